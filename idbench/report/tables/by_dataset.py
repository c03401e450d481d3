"""The tables that have a row for each data set. Each is None where the run holds nothing for it."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from idbench.report.table_model import BEYOND, PARTIAL, ReportTable, TableCell, number, plain, words
from idbench.report.tables.cells import case_cells, case_stubs, heading, mean_cells, meaning, truth_cells
from idbench.report.wording import scored_sets
from idbench.scoring.grid import Grid
from idbench.scoring.metrics import METRICS, Metric


def _by_case(grid: Grid, metric: Metric, cases: Sequence[int], title: str) -> ReportTable:
    stubs, body = case_stubs(grid, cases), case_cells(grid, metric, cases)
    rows = [stub + cells for stub, cells in zip(stubs, [words(*grid.estimators), *body], strict=True)]
    description = f"Each entry is the {meaning(metric)}"
    if any(cell.spread_text for row in body for cell in row):
        description += " (mean ± standard deviation over seeds)"
    if any(cell.bold for row in body for cell in row):
        description += f"; the {'nearest to d' if metric is METRICS['estimate'] else 'best'} is in bold"
    description += ". d is the true dimension and D the ambient dimension."
    return ReportTable(title, description, rows, stubs=len(stubs[0]))


def datasets(grid: Grid, metric: Metric) -> ReportTable:
    """Data sets by estimators, with the means at the foot."""
    known = ~np.isnan(metric.by_case(grid)).all(axis=0)
    cases = np.flatnonzero(known) if metric is METRICS["pointwise"] and known.any() else grid.cases.index
    is_estimate = metric is METRICS["estimate"]
    title = "Estimates" if is_estimate else f"{metric.heading} by data set"
    table = _by_case(grid, metric, list(cases), title)
    means = [METRICS["error"], METRICS["mpe"]] if is_estimate else [metric]
    over = means[0].cases(grid, "all") & (known | (metric is not METRICS["pointwise"]))
    if not over.any():
        return table
    blank = [TableCell()] * (table.stubs - 1)
    feet = [[TableCell(heading(one) if is_estimate else "Mean"), *blank, *mean_cells(grid, one, over)] for one in means]
    about = f" The foot covers {scored_sets(grid)}." if means[0].needs_truth else ""
    if is_estimate:
        about += "".join(f" {one.heading} is the {one.meaning}." for one in means)
    return replace(table, rows=[*table.rows, *feet], feet=len(feet), description=table.description + about)


def real(grid: Grid, metric: Metric) -> ReportTable | None:
    """The sets without an exact dimension, beside what the literature gives for them."""
    cases = grid.cases[~grid.cases["exact"]]
    if cases.empty:
        return None
    table = _by_case(grid, metric, list(cases.index), "Real data against the literature")
    table = replace(table, description=table.description.replace("the true dimension", "the published dimension"))
    return table.transposed() if len(cases) < len(grid.estimators) else table


def sizes(grid: Grid, metric: Metric) -> ReportTable | None:
    """A column for each N, for the data sets that were run at several."""
    cases = grid.cases[grid.cases.duplicated("dataset", keep=False)]
    if cases.empty:
        return None
    columns, truths = sorted(set(cases["n"])), truth_cells(grid)
    cells = dict(zip(cases.index, case_cells(grid, metric, cases.index), strict=True))
    rows = [words("Data set", "d", "Estimator", *(f"N = {n:,}" for n in columns))]
    beyond = grid.cases["beyond"].to_numpy()
    for name, own in cases.groupby("dataset", sort=False)["n"]:
        at = dict(zip(own, own.index, strict=True))
        for row in np.flatnonzero(grid.ran[:, own.index].any(axis=1)):
            found = {n: cells[case][row] for n, case in at.items()}
            found = {n: c._replace(bold=False, marks=BEYOND * bool(beyond[at[n]]) + c.marks) for n, c in found.items()}
            stub = [TableCell(plain(str(name))), truths[own.index[0]], TableCell(plain(grid.estimators[row]))]
            rows.append(stub + [found.get(n, number(math.nan)) for n in columns])
    description = f"Each entry is the {meaning(metric)}; ± gives the standard deviation over several seeds."
    return ReportTable(f"{metric.heading} against the number of points", description, rows, stubs=3)


def quoted(grid: Grid) -> list[tuple[int, int, float, str]]:
    """The estimator's row, the case, the value and the source of each published figure that was run again."""
    rows = {name: row for row, name in enumerate(grid.estimators)}
    cases = {key: case for case, key in enumerate(zip(grid.cases["dataset"], grid.cases["n"], strict=True))}
    found = []
    for figure in grid.record.published:
        row, case = rows.get(figure["estimator"]), cases.get((figure["dataset"], figure["n"]))
        if row is not None and case is not None and grid.ran[row, case]:
            found.append(
                (row, case, float(figure["value"]), ". ".join(filter(None, [figure["source"], figure.get("note")])))
            )
    return found


def published(grid: Grid, _: Metric) -> ReportTable | None:
    """A paper's figures beside ours."""
    figures = quoted(grid)
    if not figures:
        return None
    ours = case_cells(grid, METRICS["estimate"], [case for _, case, _, _ in figures])
    sources = list(dict.fromkeys(source for *_, source in figures))
    rows = [words("Data set", "N", "Estimator", "Published", "This run", "Source")]
    for (row, case, value, source), cells in zip(figures, ours, strict=True):
        name, n = grid.cases["dataset"][case], grid.cases["n"][case]
        stub = [*words(name), number(n), *words(grid.estimators[row])]
        mine = cells[row]._replace(bold=False, marks=cells[row].marks.replace(PARTIAL, ""))
        rows.append([*stub, number(value, 2), mine, number(sources.index(source) + 1)])
    credit = " ".join(f"Source {index}: {source.rstrip('.')}." for index, source in enumerate(sources, 1))
    return ReportTable("Published estimates beside ours", credit, rows, stubs=3)
