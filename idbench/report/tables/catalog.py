"""The kinds of table, and how one is asked for."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from idbench.errors import InputError, require_known, unknown
from idbench.report.formats.latex import latex
from idbench.report.formats.markdown import markdown
from idbench.report.formats.spreadsheet import csv
from idbench.report.table_model import ReportTable
from idbench.report.tables import by_dataset, by_estimator
from idbench.report.wording import what_ran
from idbench.scoring import metrics
from idbench.scoring.grid import Grid
from idbench.scoring.record import Record
from idbench.scoring.selection import restricted

Builder = Callable[[Grid, metrics.Metric], ReportTable | None]
TRUTHS = "a data set whose dimension is known"

# Each kind's builder, its default metric, and what a run must hold for it.
KINDS: dict[str, tuple[Builder, str, str]] = {
    "leaderboard": (by_estimator.leaderboard, "error", TRUTHS),
    "published": (by_dataset.published, "estimate", "a suite that quotes a paper's figures"),
    "datasets": (by_dataset.datasets, "error", "any cell"),
    "versus": (by_estimator.versus, "error", f"two estimators on {TRUTHS}"),
    "reach": (by_estimator.reaches, "error", "bent-cube at several d"),
    "sizes": (by_dataset.sizes, "estimate", "a data set at several n"),
    "mean-by-size": (by_estimator.mean_by_size, "error", f"{TRUTHS} at several n"),
    "noise": (by_estimator.noise, "error", f"{TRUTHS} at several levels of noise"),
    "real": (by_dataset.real, "estimate", "a data set without an exact dimension"),
    "tuning": (by_estimator.tuning, "error", f"a parameter grid, such as mle:k=5,10,20, on {TRUTHS}"),
    "scores": (partial(by_estimator.scores, part="all"), "error", "any cell"),
    "scores-within": (partial(by_estimator.scores, part="within"), "error", "a data set within the limit"),
    "scores-beyond": (partial(by_estimator.scores, part="beyond"), "error", "a data set beyond the limit"),
}
FORMATS: dict[str, Callable[[ReportTable], str]] = {"latex": latex, "markdown": markdown, "csv": csv}


def build(grid: Grid, kind: str, metric: str | None = None, against: int | None = None) -> ReportTable | None:
    """One table with the run described in its caption, or None if the run holds nothing for it."""
    builder, default, _ = KINDS[kind]
    if against is not None:
        builder = partial(by_estimator.versus, chosen=against)
    built = builder(grid, metrics.named(metric or default))
    suite = str(grid.record.provenance.get("suite", ""))
    return built and replace(built, suite=suite, description=f"{what_ran(grid)} {built.description}")


def all_tables(grid: Grid) -> dict[str, ReportTable]:
    """Every table that the run supports, by the name of its file."""
    wanted: dict[str, tuple[str, str | None]] = {}
    for kind in KINDS:
        if kind != "datasets":
            wanted[kind] = kind, None
            continue
        wanted["estimates"] = kind, "estimate"
        for name, metric in (("errors", "error"), ("pointwise", "pointwise")):
            if not np.isnan(metrics.named(metric).by_case(grid)).all():
                wanted[name] = kind, metric
    return {name: built for name, request in wanted.items() if (built := build(grid, *request))}


def table(
    record: Record,
    metric: str | None = None,
    format: str = "latex",
    kind: str | None = None,
    estimators: Sequence[str] | None = None,
    datasets: Sequence[str] | None = None,
    transpose: bool = False,
    against: str | None = None,
) -> str:
    """One table as `latex`, `markdown` or `csv`. By default it is the `error` of each estimator on each data set.

    `estimators` and `datasets` choose a part of the results, which is then scored as if nothing else had been run.
    `against` names the estimator whose wins and losses the kind `versus` counts, and implies that kind.
    """
    kind = kind or ("versus" if against else "datasets")
    require_known("format", FORMATS, format)
    require_known("kind of table", KINDS, kind)
    grid = Grid(restricted(record, estimators, datasets))
    if against and kind != "versus":
        raise InputError(f"'against' belongs to the table 'versus', not to {kind!r}.")
    if against and against not in grid.estimators:
        raise unknown("estimator in these results", against, grid.estimators)
    if kind in ("published", "versus", "reach", "tuning") and metric not in (None, "error", KINDS[kind][1]):
        raise InputError(f"The table {kind!r} has a fixed metric, so it cannot show {metric!r}.")
    built = build(grid, kind, metric, grid.estimators.index(against) if against else None)
    if built is None:
        raise InputError(f"These results have no table {kind!r}: it needs {KINDS[kind][2]}.")
    return FORMATS[format](built.transposed() if transpose else built)
