"""The scores, each as a value for every estimator and case, and their means over cases."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from idbench.arrays import Booleans, Floats
from idbench.errors import require_known
from idbench.scoring.grid import Grid, mean, miss


@dataclass(frozen=True)
class Metric:
    """One score. `cells` gives its value on each sample or, if `of_seeds`, on each case's seeds together."""

    heading: str
    meaning: str
    cells: Callable[[Grid], Floats]
    percent: bool = False
    digits: int = 2
    best: Literal["least", "most", "none"] = "least"  # the least is the nearest to 0
    of_seeds: bool = False
    needs_truth: bool = True
    power: int = 1  # cases are averaged in this power

    def by_case(self, grid: Grid) -> Floats:
        return self.cells(grid) if self.of_seeds else grid.average(self.cells(grid))

    def cases(self, grid: Grid, part: str) -> Booleans:
        """The cases that a mean is taken over. Overall, a score that needs no truth uses them all."""
        return grid.select(part) | (part == "all" and not self.needs_truth)

    def overall(self, by_case: Floats) -> Floats:
        with np.errstate(over="ignore"):
            return np.asarray(mean(by_case**self.power) ** (1 / self.power))


def _error_of_mean(grid: Grid) -> Floats:
    low, high = (grid.average(grid.cells(end)) for end in ("truth_low", "truth_high"))
    return np.abs(miss(grid.average(grid.estimate), low, high, relative=True))


def _root_mean_square(grid: Grid) -> Floats:
    with np.errstate(over="ignore"):
        return np.sqrt(grid.average(grid.bias(relative=False) ** 2))


def _right_when_rounded(grid: Grid) -> Floats:
    low, high, rounded = grid.cells("truth_low"), grid.cells("truth_high"), np.floor(grid.estimate + 0.5)
    return np.where(np.ceil(low) <= high, (low <= rounded) & (rounded <= high), np.nan)


def _covered(grid: Grid) -> Floats:
    overlap = np.minimum(grid.cells("high") - grid.cells("truth_low"), grid.cells("truth_high") - grid.cells("low"))
    return np.where(np.isnan(overlap), np.nan, overlap >= 0)


def _share(heading: str, meaning: str, cells: Callable[[Grid], Floats]) -> Metric:
    return Metric(heading, meaning, cells, percent=True, digits=0, best="most", of_seeds=True)


METRICS = {
    "estimate": Metric("Estimate", "estimated dimension", lambda grid: grid.estimate, best="none"),
    "error": Metric("Error", "mean of each seed's relative error", lambda grid: grid.error, percent=True, digits=1),
    "mpe": Metric(
        "MPE", "relative error of the mean over seeds", _error_of_mean, percent=True, digits=1, of_seeds=True
    ),
    "bias": Metric("Bias", "estimate minus truth", lambda grid: grid.bias(relative=False)),
    "relative-bias": Metric(
        "Rel. bias", "bias relative to the truth", lambda grid: grid.bias(relative=True), percent=True, digits=1
    ),
    "rmse": Metric("RMSE", "root mean square error", _root_mean_square, of_seeds=True, power=2),
    "spread": Metric(
        "Spread",
        "standard deviation over seeds",
        lambda grid: grid.deviation(grid.estimate),
        of_seeds=True,
        needs_truth=False,
    ),
    "exact": _share(
        "Exact", "share of estimates that round to the truth", lambda grid: grid.average(_right_when_rounded(grid))
    ),
    "coverage": _share("Coverage", "share of intervals that hold the truth", lambda grid: grid.average(_covered(grid))),
    "pointwise": Metric(
        "Pointwise",
        "mean relative error over the points",
        lambda grid: grid.cells("pointwise_error"),
        percent=True,
        digits=1,
        needs_truth=False,
    ),
    "failures": Metric(
        "Failed",
        "share of cells without an answer",
        lambda grid: grid.average(np.where(grid.asked, grid.failed, np.nan)),
        percent=True,
        digits=1,
        best="none",
        of_seeds=True,
        needs_truth=False,
    ),
    "time": Metric(
        "Time (s)",
        "seconds for one estimate, neighbor search included",
        lambda grid: grid.cells("seconds") + np.nan_to_num(grid.cells("geometry_seconds")),
        digits=4,
        needs_truth=False,
    ),
}


def named(name: str) -> Metric:
    require_known("metric", METRICS, name)
    return METRICS[name]
