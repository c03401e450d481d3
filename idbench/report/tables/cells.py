"""Scores as cells: rounded, marked where something is missing, and the best in bold."""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from idbench.arrays import Booleans, Floats
from idbench.report.table_model import (
    ABSENT,
    BEYOND,
    FAILED,
    IMPORTED,
    NO_ANSWER,
    PARTIAL,
    TableCell,
    decimal,
    number,
    plain,
    words,
)
from idbench.scoring.grid import Grid
from idbench.scoring.metrics import METRICS, Metric


def heading(metric: Metric) -> str:
    return f"{metric.heading} (%)" if metric.percent else metric.heading


def meaning(metric: Metric) -> str:
    return f"{metric.meaning}, in %" if metric.percent else metric.meaning


def scale(metric: Metric) -> int:
    return 100 if metric.percent else 1


def _marks(grid: Grid, metric: Metric) -> list[tuple[str, Booleans]]:
    failed = [] if metric is METRICS["failures"] else [(FAILED, grid.failing)]
    return [*failed, (PARTIAL, grid.partial), *([(IMPORTED, grid.imported)] if metric is METRICS["time"] else [])]


def embolden(cells: Sequence[TableCell], losses: Iterable[float]) -> list[TableCell]:
    """The cells with those in bold that show the least loss. A marked cell does not compete."""
    rivals = [(loss, cell.text) for cell, loss in zip(cells, losses, strict=True) if not cell.marks and loss < math.inf]
    if len(cells) < 2 or not rivals:
        return list(cells)
    least = min(rivals)[0]
    best = {text for loss, text in rivals if loss == least}
    return [cell._replace(bold=True) if cell.text in best and not cell.marks else cell for cell in cells]


def _losses(metric: Metric, values: Floats) -> Floats:
    return {"least": np.abs(values), "most": -values, "none": values * np.nan}[metric.best]


def mean_cells(grid: Grid, metric: Metric, cases: Booleans) -> list[TableCell]:
    """Each estimator's mean over some cases."""
    values = metric.overall(metric.by_case(grid)[:, cases]) * scale(metric)
    flags = [(mark, np.asarray(where[:, cases].any(axis=1))) for mark, where in _marks(grid, metric)]
    cells = [
        number(value, metric.digits)._replace(marks="".join(mark for mark, flagged in flags if flagged[row]))
        for row, value in enumerate(values)
    ]
    return embolden(cells, _losses(metric, values))


def case_cells(grid: Grid, metric: Metric, cases: Iterable[int]) -> list[list[TableCell]]:
    """For each of some cases, each estimator's mean over seeds. The best estimate is the nearest to the truth."""
    values = metric.by_case(grid) * scale(metric)
    spreads = values * np.nan if metric.of_seeds else grid.deviation(metric.cells(grid)) * scale(metric)
    losses = METRICS["mpe"].by_case(grid) if metric is METRICS["estimate"] else _losses(metric, values)
    marks = np.full(values.shape, "", object)
    for mark, where in _marks(grid, metric):
        marks[where] += mark
    lost = grid.failing & (grid.count(grid.ok) == 0) & np.isnan(values)

    def cell(row: int, case: int) -> TableCell:
        value, spread = float(values[row, case]), float(spreads[row, case])
        if not grid.ran[row, case]:
            return TableCell(ABSENT, value, marks=PARTIAL)
        if lost[row, case]:
            return TableCell(NO_ANSWER, value, source=(row, case))
        shown = "" if math.isnan(spread) else decimal(spread, metric.digits)
        return TableCell(decimal(value, metric.digits), value, spread, shown, False, marks[row, case], (row, case))

    rows = range(len(grid.estimators))
    return [embolden([cell(row, case) for row in rows], losses[:, case].tolist()) for case in cases]


def truth_cells(grid: Grid) -> list[TableCell]:
    """Each case's true dimension, or its range."""

    def cell(low: float, high: float) -> TableCell:
        ends = dict.fromkeys(f"{round(end, 2):g}" for end in (low, high))
        return TableCell("?", low) if math.isnan(low) else TableCell("–".join(ends), low if len(ends) == 1 else None)

    return [cell(low, high) for low, high in zip(grid.cases["truth_low"], grid.cases["truth_high"], strict=True)]


def case_stubs(grid: Grid, cases: Sequence[int]) -> list[list[TableCell]]:
    """The heading and a row for each case: the data set, d, D and, unless the caption can give it, N."""
    chosen, truths = grid.cases.loc[list(cases)], truth_cells(grid)
    rows = [words("Data set", "d", "D", "N")]
    for case, name, beyond, ambient, n in chosen[["dataset", "beyond", "ambient", "n"]].itertuples():
        rows.append([TableCell(plain(name), marks=BEYOND * beyond), truths[case], number(ambient), number(n)])
    return rows if grid.cases["n"].nunique() > 1 else [row[:-1] for row in rows]
