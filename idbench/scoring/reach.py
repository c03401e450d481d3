"""Reach: the largest true dimension up to which an estimator stays within 10 % on bent cubes."""

import numpy as np
import pandas as pd

from idbench.scoring import labels
from idbench.scoring.grid import Grid

DATASET = "bent-cube"  # on a flat cube, counting columns would reach any dimension
TOLERANCE = 0.1
ROUNDING = 1e-12  # so that 11 for 10 is within 10 %
COLUMNS = ["row", "n", "reach", "multiple", "at_least", "smallest"]


def cubes(grid: Grid) -> pd.DataFrame:
    """The cases that reach is measured on, the smallest first."""
    cases = grid.cases[grid.cases["exact"]]
    found: pd.DataFrame = cases[np.array([labels.split(label)[0] == DATASET for label in cases["dataset"]], bool)]
    if found.empty:
        return found
    # Cubes that differ in more than d are not one series. The longest is used, and of those the plainest.
    series = found["dataset"].map(lambda label: labels.without(label, "d"))
    lengths = found.groupby(series)["truth"].nunique()
    found = found[np.asarray(series == min(lengths.index[lengths == lengths.max()], key=len))]
    return found.sort_values("truth")


def reach(grid: Grid) -> pd.DataFrame:
    """For each estimator's `row` and each `n`: the `reach`, and that as a `multiple` of the limit.

    `at_least` says that the grid ended first. The reach is 0 if the `smallest` cube tried is already missed.
    A cube on which any seed failed is missed.
    """
    good = (np.abs(grid.average(grid.bias(relative=True))) <= TOLERANCE + ROUNDING) & ~grid.failing
    found = []
    for n, ladder in cubes(grid).groupby("n"):
        for row in range(len(grid.estimators)):
            tried = grid.ran[row, ladder.index]
            dimensions, passed = ladder["truth"].to_numpy()[tried], good[row, ladder.index][tried]
            if len(dimensions) > 1:
                furthest = dimensions[np.logical_and.accumulate(passed)].max(initial=0)
                found.append((row, n, furthest, furthest / ladder["limit"].iloc[0], passed.all(), dimensions[0]))
    return pd.DataFrame(found, columns=COLUMNS)
