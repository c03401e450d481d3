"""Scores as cells: rounded, marked where something is missing, with the best and the second best set off."""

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
    words,
)
from idbench.report.tables.request import Request
from idbench.scoring.grid import Grid
from idbench.scoring.metrics import METRICS, Metric


def heading(metric: Metric) -> str:
    return f"{metric.heading} (%)" if metric.percent else metric.heading


def meaning(metric: Metric) -> str:
    return f"{metric.meaning}, in %" if metric.percent else metric.meaning


def scale(metric: Metric) -> int:
    return 100 if metric.percent else 1


def _marks(grid: Grid, metric: Metric) -> list[tuple[str, Booleans]]:
    failed = [] if metric.name == "failures" else [(FAILED, grid.failing)]
    return [*failed, (PARTIAL, grid.partial), *([(IMPORTED, grid.imported)] if metric.name == "time" else [])]


def with_places(cells: Sequence[TableCell], losses: Iterable[float]) -> list[TableCell]:
    """The cells with the best in bold and, of three or more, the second best. Those that read alike share a place.

    A mean that lacks failed cells does not compete. Nothing does where some times are from another machine.
    """
    rivals = [
        (loss, index)
        for index, (cell, loss) in enumerate(zip(cells, losses, strict=True))
        if FAILED not in cell.marks and loss < math.inf
    ]
    found = list(cells)
    if len(cells) > 1 and not any(IMPORTED in cell.marks for cell in cells):
        best, second, *_ = *dict.fromkeys(cells[index].text for _, index in sorted(rivals)), None, None
        shared = sum(cells[index].text == best for _, index in rivals) > 1
        for _, index in rivals:
            if cells[index].text == best:
                found[index] = cells[index]._replace(bold=True)
            elif cells[index].text == second and len(rivals) > 2 and not shared:
                found[index] = cells[index]._replace(second=True)
    return found


def ranked_numbers(values: Floats, digits: int) -> list[TableCell]:
    """Numbers of which the least is the best."""
    return with_places([number(value, digits) for value in values], values)


def _losses(metric: Metric, values: Floats) -> Floats:
    return {"least": np.abs(values), "most": -values, "none": values * np.nan}[metric.best]


def case_losses(grid: Grid, metric: Metric) -> Floats:
    """What decides the best on each case. The best estimate is the nearest to the truth."""
    return METRICS["mpe"].by_case(grid) if metric.name == "estimate" else _losses(metric, metric.by_case(grid))


def case_spreads(grid: Grid, metric: Metric) -> Floats:
    return np.full(grid.ran.shape, np.nan) if metric.of_seeds else grid.deviation(metric.cells(grid))


def mean_cells(grid: Grid, metric: Metric, cases: Booleans, values: Floats | None = None) -> list[TableCell]:
    """Each estimator's mean over some cases, or another summary of them. One that lacks a case does not compete."""
    values = (metric.overall(metric.by_case(grid)[:, cases]) if values is None else values) * scale(metric)
    flags = [(mark, np.asarray(where[:, cases].any(axis=1))) for mark, where in _marks(grid, metric)]
    cells = [
        number(value, metric.digits)._replace(marks="".join(mark for mark, flagged in flags if flagged[row]))
        for row, value in enumerate(values)
    ]
    return with_places(cells, np.where(grid.ran[:, cases].all(axis=1), _losses(metric, values), np.nan))


def case_cells(grid: Grid, metric: Metric, cases: Iterable[int]) -> list[list[TableCell]]:
    """For each of some cases, each estimator's mean over seeds."""
    values, spreads = metric.by_case(grid) * scale(metric), case_spreads(grid, metric) * scale(metric)
    marks, losses = np.full(values.shape, "", object), case_losses(grid, metric)
    for mark, where in _marks(grid, metric):
        marks[where] += mark
    lost = grid.failing & (grid.count(grid.ok) == 0) & np.isnan(values)

    def cell(row: int, case: int) -> TableCell:
        value, spread = float(values[row, case]), float(spreads[row, case])
        if not grid.ran[row, case]:
            return TableCell(ABSENT, value, marks=PARTIAL)
        if lost[row, case]:
            return TableCell(NO_ANSWER, value)
        shown = "" if math.isnan(spread) else decimal(spread, metric.digits)
        return TableCell(decimal(value, metric.digits), value, spread, shown, marks[row, case])

    rows = range(len(grid.estimators))
    return [with_places([cell(row, case) for row in rows], losses[:, case].tolist()) for case in cases]


def truth_cells(grid: Grid) -> list[TableCell]:
    """Each case's true dimension, or its range."""

    def cell(low: float, high: float) -> TableCell:
        ends = dict.fromkeys(f"{round(end, 2):g}" for end in (low, high))
        return TableCell("?", low) if math.isnan(low) else TableCell("–".join(ends), low if len(ends) == 1 else None)

    return [cell(low, high) for low, high in zip(grid.cases["truth_low"], grid.cases["truth_high"], strict=True)]


def case_stubs(request: Request, cases: Sequence[int]) -> list[list[TableCell]]:
    """The heading and a row for each case: the data set, d, D and N."""
    chosen, truths = request.grid.cases.loc[list(cases)], truth_cells(request.grid)
    rows = [words("Data set", "d", "D", "N")]
    for case, name, beyond, ambient, n in chosen[["dataset", "beyond", "ambient", "n"]].itertuples():
        rows.append([request.names.cell(name, BEYOND * beyond), truths[case], number(ambient), number(n)])
    return rows
