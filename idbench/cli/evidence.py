"""What `idbench estimate` writes to files: the dimension at each row, and the panels of its plot."""

import csv
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from idbench.analysis.comparison import outcomes
from idbench.analysis.preparation import Prepared
from idbench.analysis.scales import scales
from idbench.analysis.stacks import Study
from idbench.analysis.summary import number
from idbench.arrays import Floats
from idbench.cli.answers import entries
from idbench.errors import EstimationError
from idbench.interface.estimators import Estimate
from idbench.registry import Registry

if TYPE_CHECKING:
    from idbench.analysis.figures import Panel

POINTWISE_ESTIMATOR = "auto-local"  # stands in when none of those asked for has a value at each point


@dataclass(frozen=True)
class Local:
    """The dimension at each row of one class, or of all the data, by each method."""

    label: str | None
    data: Prepared
    values: dict[str, Floats]


def local_dimensions(study: Study, registry: Registry | None = None, seed: int = 0) -> list[Local]:
    """The pointwise values that the methods gave or, with a `registry`, failing any, those of the default for them."""
    found = []
    for each in study.comparisons:
        results = [answer.result for answer in each.answers if answer.result]
        if each.data:
            values = {result.estimator: result.pointwise for result in results if result.pointwise is not None}
            found.append(Local(each.label, each.data, values))
    if registry and not any(local.values for local in found):
        for local in found:
            (result,) = outcomes([registry.method(POINTWISE_ESTIMATOR)], local.data.cloud, seed)
            if isinstance(result, Estimate) and result.pointwise is not None:  # a class may be too small
                local.values[POINTWISE_ESTIMATOR] = result.pointwise
        if not any(local.values for local in found):
            raise EstimationError(f"{POINTWISE_ESTIMATOR} has no dimension at each point. {result}")
    return [local for local in found if local.values]


def write_pointwise(found: Sequence[Local], target: Path) -> None:
    """Write a row for each row of the data and a column for each method. Rows that were left out stay empty."""
    columns: dict[str, Floats] = {}
    for local in found:
        for label, values in local.values.items():
            columns.setdefault(label, np.full(local.data.length, np.nan))[local.data.rows] = values
    table = np.column_stack(list(columns.values()))
    if target.suffix.lower() == ".npy":
        with target.open("wb") as binary:
            np.save(binary, table[:, 0] if len(columns) == 1 else table)
    else:
        with target.open("w", newline="", encoding="utf-8") as text:
            csv.writer(text).writerows([list(columns), *np.where(np.isnan(table), "", table.astype(str)).tolist()])


def panels(studies: Sequence[Study], local: Sequence[Local] | None, seed: int) -> list["Panel"]:
    """A stack's profile; or that of any classes, local dimensions, the estimate against scale, and methods' curves."""
    from idbench.analysis import figures

    if studies[0].item is not None:
        return [_profile(studies)]
    comparisons = studies[0].comparisons
    found = [] if comparisons[0].label is None else [_profile(studies)]
    found += [_profile(studies, at_equal_size=True)] if studies[0].contrasts else []
    for each in local or local_dimensions(studies[0]):
        label, values = next(iter(each.values.items()))
        found += figures.of_local_dimension(f"{_prefix(each.label)}{label}", each.data.cloud, values)
    for comparison in comparisons:
        prefix = _prefix(comparison.label)
        if comparison.cloud:
            with suppress(EstimationError):  # ties can defeat it at every scale, and the other panels still hold
                curve = scales(comparison.cloud, seed=seed).curve
                found += [figures.of_curve(f"{prefix}twonn against scale", curve)] if len(curve.x) > 1 else []
        for result in (answer.result for answer in comparison.answers):
            if result and result.curve:
                found.append(figures.of_curve(f"{prefix}{result.estimator}: {number(result.dimension)}", result.curve))
    return found


def _profile(studies: Sequence[Study], at_equal_size: bool = False) -> "Panel":
    from idbench.analysis import figures

    is_stack = studies[0].item is not None
    items = [study.item for study in studies] if is_stack else [each.label for each in studies[0].comparisons]
    places, lines = {item: place for place, item in enumerate(items)}, dict[str, Floats]()
    for study, comparison, answer, contrast in entries(studies):
        if found := contrast if at_equal_size else answer.result:
            line = f"{_prefix(comparison.label) if is_stack else ''}{answer.method.label}"
            row = lines.setdefault(line, np.full((len(items), 3), np.nan))[
                places[study.item if is_stack else comparison.label]
            ]
            row[:] = found.dimension, *(found.interval or (np.nan, np.nan))
    return figures.of_profile(items, lines, "At equal size" if at_equal_size else "")


def _prefix(label: str | None) -> str:
    return "" if label is None else f"Class {label}, "
