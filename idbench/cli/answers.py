"""The answers of `idbench estimate`, for people, for programs and as files."""

import csv
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import typer

from idbench.analysis.comparison import Answer, Comparison
from idbench.analysis.scales import scales
from idbench.arrays import Booleans, Floats
from idbench.cli import outputs
from idbench.errors import EstimationError
from idbench.files import Points
from idbench.geometry import limits
from idbench.interface.estimators import Curve, Estimate
from idbench.registry import Registry

POINTWISE_ESTIMATOR = "mle"  # stands in when none of those asked for has a value at each point
NAMES_SHOWN = 6


def as_records(comparisons: Sequence[Comparison], notes: Sequence[str]) -> list[dict[str, Any]]:
    """One object for each class and estimator. Where there is no answer, `error` says why."""
    records = []
    for comparison in comparisons:
        cloud = comparison.cloud
        for answer in comparison.answers:
            result = answer.result
            own = [*result.notes, *comparison.advice_on(result)] if result else [answer.failure]
            records.append(
                ({} if comparison.label is None else {"class": comparison.label})
                | {
                    "estimator": answer.method.label,
                    "dimension": result and result.dimension,
                    "interval": result and result.interval,
                    "n": cloud.n if cloud else len(comparison.rows),
                    "ambient": cloud.ambient if cloud and cloud.has_points else None,
                    "limit": limits.dimension_limit(cloud.n) if cloud else None,
                    "theiler": cloud.theiler if cloud else 0,
                    "notes": list(dict.fromkeys([*notes, *comparison.notes, *own])),
                    "error": None if result else answer.failure,
                }
            )
    return records


def show(comparisons: Sequence[Comparison], points: Points, distances: bool, notes: Sequence[str]) -> None:
    """Print the answers and what was read, and then the notes on standard error."""
    only, several = comparisons[0], len(comparisons[0].answers) > 1
    if only.label is None and not several and (result := only.headline):
        interval = f"95 % interval {_interval(result)}, " if result.interval else ""
        typer.echo(f"Dimension: {result.dimension:.2f}  ({interval}by {only.answers[0].method.label})")
    else:
        heading = [*([] if only.label is None else ["Class", "Points"]), "Estimator", "Dimension", "95 % interval"]
        outputs.print_table([[*heading, ""], *(_row(each, answer) for each in comparisons for answer in each.answers)])
    typer.echo(f"Read: {outputs.printable(_what_was_read(comparisons, points, distances))}")
    outputs.print_notes(notes)
    for comparison in comparisons:
        own = [
            f"{answer.method.label}: {note}" if several else note
            for answer in comparison.answers
            for note in (answer.result.notes if answer.result else ())
        ]
        if comparison.label is None:
            outputs.print_notes([*own, *comparison.notes, *comparison.advice_on(comparison.headline)])
        else:
            outputs.print_notes(f"Class {comparison.label}: {note}" for note in [*own, *comparison.notes])


def _row(comparison: Comparison, answer: Answer) -> list[str]:
    n, result = comparison.cloud.n if comparison.cloud else len(comparison.rows), answer.result
    start = [*([] if comparison.label is None else [comparison.label, f"{n:,}"]), answer.method.label]
    if result is None:
        return [*start, "-".rjust(9), "", answer.failure.partition("\n")[0]]
    limit = limits.dimension_limit(n)
    remark = f"beyond the limit of {limit:.1f}" if result.dimension > limit else ""
    return [*start, f"{result.dimension:9.2f}", _interval(result), remark]


def _interval(result: Estimate) -> str:
    return "{:.2f} to {:.2f}".format(*result.interval) if result.interval else ""


def _what_was_read(comparisons: Sequence[Comparison], points: Points, distances: bool) -> str:
    if distances:
        return f"the distances between {sum(len(each.cloud.inverse) for each in comparisons if each.cloud):,} points"
    rows, width = points.matrix.shape
    names = points.columns if width <= NAMES_SHOWN else [*points.columns[: NAMES_SHOWN - 2], "...", points.columns[-1]]
    listed = "" if all(name[0] in "#." for name in names) else f" ({', '.join(names)})"
    return f"{rows:,} rows in {width:,} column{'s' if width > 1 else ''}{listed}"


def panels(comparisons: Sequence[Comparison], seed: int) -> list[tuple[str, Curve]]:
    """The estimate against scale, and each method's own curve, with titles."""
    found = []
    for comparison in comparisons:
        prefix = "" if comparison.label is None else f"Class {comparison.label}, "
        if comparison.cloud:
            with suppress(EstimationError):  # ties can defeat it at every scale, and the other panels still hold
                found.append((f"{prefix}twonn against scale", scales(comparison.cloud, seed=seed).curve))
        for answer in comparison.answers:
            if answer.result and answer.result.curve:
                found.append((f"{prefix}{answer.method.label}: {answer.result.dimension:.2f}", answer.result.curve))
    return found


def write_pointwise(
    comparisons: Sequence[Comparison], kept: Booleans, target: Path, registry: Registry, seed: int
) -> list[str]:
    """Write a row for each row of the data and a column for each method. Rows that were left out stay empty."""
    columns: dict[str, Floats] = {}
    rows, notes = np.flatnonzero(kept), []

    def enter(label: str, comparison: Comparison, result: Estimate | None) -> None:
        if result and result.pointwise is not None:
            whole = comparison.label is None and kept.all()  # distances may have come as a list of pairs
            values = columns.setdefault(label, np.full(len(result.pointwise) if whole else len(kept), np.nan))
            values[slice(None) if whole else rows[comparison.rows]] = result.pointwise

    for comparison in comparisons:
        for answer in comparison.answers:
            enter(answer.method.label, comparison, answer.result)
    if not columns:
        method = registry.method(POINTWISE_ESTIMATOR)
        notes = [f"The values in {target} are by {method.label}, since what was asked for gives none at each point."]
        for comparison in comparisons:
            with suppress(EstimationError):  # a class may be too small
                enter(method.label, comparison, method.apply(comparison.cloud, seed) if comparison.cloud else None)
    if not columns:
        raise EstimationError("There are too few distinct points for a dimension at each of them.")
    table = np.column_stack(list(columns.values()))
    if target.suffix.lower() == ".npy":
        with target.open("wb") as binary:
            np.save(binary, table[:, 0] if len(columns) == 1 else table)
    else:
        with target.open("w", newline="", encoding="utf-8") as text:
            csv.writer(text).writerows([list(columns), *np.where(np.isnan(table), "", table.astype(str)).tolist()])
    return notes
