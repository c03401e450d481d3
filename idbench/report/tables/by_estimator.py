"""The tables that have a row for each estimator. Each is None where the run holds nothing for it."""

import math

import numpy as np

from idbench.report import wording
from idbench.report.table_model import ABSENT, ReportTable, TableCell, number, words
from idbench.report.tables.cells import embolden, heading, mean_cells, meaning, scale
from idbench.scoring import ranks, reach, standings, sweeps
from idbench.scoring.grid import Grid
from idbench.scoring.metrics import METRICS, Metric
from idbench.scoring.tuning import tunings

INTERVAL = "; Low and High bound its 95 % bootstrap interval over data sets"
PARTS = {"all": "", "within": " within the limit", "beyond": " beyond the limit"}


def _rows(grid: Grid, columns: dict[str, list[TableCell]]) -> list[list[TableCell]]:
    """The columns that hold anything, after the estimators' names, in the order of the leaderboard."""
    columns = {name: cells for name, cells in columns.items() if any(cell.text != ABSENT for cell in cells)}
    body = [
        [*words(grid.estimators[row]), *(cells[row] for cells in columns.values())]
        for row in standings.best_first(grid)
    ]
    return [words("Estimator", *columns), *body]


def leaderboard(grid: Grid, metric: Metric) -> ReportTable | None:
    scored = grid.select("all")
    if not scored.any():
        return None
    board, columns = standings.leaderboard(grid), {}
    description = f"{metric.heading} is the {meaning(metric)}, over {wording.scored_sets(grid)}"
    columns[heading(metric)] = mean_cells(grid, metric, scored)
    ends = standings.interval(grid, metric) * scale(metric)
    if not np.isnan(ends).all():
        columns["Low"], columns["High"] = ([number(end, metric.digits) for end in side] for side in ends.T)
        description += INTERVAL
    description += ". Within and Beyond split it at the limit d = 2·log₁₀ N."
    columns |= {part.title(): mean_cells(grid, metric, grid.select(part)) for part in ("within", "beyond")}
    if len(board) > 1:
        mean_ranks = ranks.mean_ranks(grid)
        columns["Mean rank"] = embolden([number(rank, 1) for rank in mean_ranks], mean_ranks)
    if grid.failed.any():
        columns["Failed cells"] = [number(count) for count in grid.failed.sum(axis=1)]
    columns["Time (s)"] = mean_cells(grid, METRICS["time"], np.ones_like(scored))
    placed = board.dropna()
    if (grid.failing | grid.partial)[placed["row"]][:, scored].any() or metric is not METRICS["error"]:
        score = placed["score"].reindex(grid.estimators).to_numpy() * 100
        columns = {"Score (%)": embolden([number(value, 1) for value in score], score), **columns}
        description += " The order is by Score: the error with each failure charged as the worst answer on its sample,"
        description += " and at least 100 %."
    if board["absent"].any():
        description += " An estimator that was not run on all of these has no place."
    places = [TableCell("#"), *(number(place) for place in board["place"])]
    rows = [[place, *row] for place, row in zip(places, _rows(grid, columns), strict=True)]
    return ReportTable("Leaderboard", description, rows, stubs=2)


def scores(grid: Grid, _: Metric, part: str) -> ReportTable | None:
    """Every metric at once."""
    metrics = [metric for name, metric in METRICS.items() if name != "estimate"]
    if not METRICS["time"].cases(grid, part).any():
        return None
    rows = _rows(grid, {heading(metric): mean_cells(grid, metric, metric.cases(grid, part)) for metric in metrics})
    shown = {cell.text for cell in rows[0]}
    legend = "; ".join(f"{metric.heading}: {metric.meaning}" for metric in metrics if heading(metric) in shown)
    return ReportTable(f"All scores{PARTS[part]}", f"Means over data sets. {legend}.", rows)


def _swept(grid: Grid, metric: Metric, sweep: sweeps.Sweep, symbol: str, against: str) -> ReportTable | None:
    if not sweep:
        return None
    columns = {f"{symbol} = {level:,.10g}": mean_cells(grid, metric, cases) for level, cases in sweep.items()}
    sets = wording.counted(grid.cases["dataset"][next(iter(sweep.values()))].nunique(), "data set")
    description = f"Each entry is the {meaning(metric)}, over the same {sets}."
    return ReportTable(f"{metric.heading} against {against}", description, _rows(grid, columns))


def noise(grid: Grid, metric: Metric) -> ReportTable | None:
    return _swept(grid, metric, sweeps.over_noise(grid), "η", "the level of noise η")


def mean_by_size(grid: Grid, metric: Metric) -> ReportTable | None:
    return _swept(grid, metric, sweeps.over_size(grid), "N", "the number of points N")


def reaches(grid: Grid, _: Metric) -> ReportTable | None:
    found = reach.reach(grid)
    if found.empty:
        return None
    columns: dict[str, list[TableCell]] = {}
    for row, n, furthest, multiple, at_least, smallest in found.itertuples(index=False):
        dimensions, multiples = (
            columns.setdefault(name, [number(math.nan)] * len(grid.estimators))
            for name in (f"N = {n:,}", f"× limit at {n:,}")
        )
        sign = "≥" * bool(at_least)
        dimensions[row] = TableCell(f"{sign}{furthest:g}" if furthest else f"<{smallest:g}", furthest)
        multiples[row] = TableCell(f"{sign}{multiple:.1f}", multiple) if furthest else number(math.nan)
    description = (
        "The largest dimension of a bent cube up to which the mean relative bias stays within 10 %, and that as a "
        "multiple of the limit 2·log₁₀ N. With ≥, the largest cube tried was reached."
    )
    return ReportTable("Reach", description, _rows(grid, columns))


def versus(grid: Grid, _: Metric, chosen: int | None = None) -> ReportTable | None:
    """One estimator, by default the leader, against each other one."""
    chosen = standings.best_first(grid)[0] if chosen is None else chosen
    outcome = ranks.versus(grid, chosen)
    if outcome.empty:
        return None
    rows = [words("Against", "Wins", "Ties", "Losses", "p", "Verdict")]
    for rival, wins, ties, losses, p, ahead in outcome.itertuples():
        shown = TableCell(f"<{wording.SMALLEST_P}", p) if p < wording.SMALLEST_P else number(p, 3)
        verdict = "undecided" if p >= ranks.ALPHA else "better" if ahead else "worse"
        rows.append([*words(rival), number(wins), number(ties), number(losses), shown, TableCell(verdict)])
    description = (
        "The data sets on which its error, with failures charged, is lower, the same or higher. p is from Wilcoxon's "
        "signed-rank test, with Holm's correction for the rows of this table."
    )
    return ReportTable(f"Wins and losses of {grid.estimators[chosen]}", description, rows)


def tuning(grid: Grid, _: Metric) -> ReportTable | None:
    rows = [words("Estimator", "Settings", "Default", "Tuned, held out", "Best in hindsight", "Best setting")]
    for one in tunings(grid):
        errors = [one.errors.get(one.default or "", math.nan), one.held_out, one.errors[one.best]]
        cells = [number(100 * error, 1) for error in errors]
        rows.append([*words(one.name), number(len(one.errors)), *cells, *words(one.best)])
    description = (
        "Error in %, with failures charged. Held out: each data set is scored with the setting that is best on the "
        "others. The best in hindsight is chosen on the sets that it is scored on, which flatters it."
    )
    return ReportTable("Default and tuned parameters", description, rows) if len(rows) > 1 else None
