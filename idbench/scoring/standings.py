"""Each estimator's mean scores, and the order of the leaderboard."""

import numpy as np
import pandas as pd

from idbench.arrays import Floats
from idbench.scoring import bootstrap
from idbench.scoring.grid import Grid, mean
from idbench.scoring.metrics import METRICS, Metric

TIE_DIGITS = 12  # errors that agree to here differ only by rounding


def scores(grid: Grid, part: str = "all") -> pd.DataFrame:
    """Every metric's mean over the cells that were answered: on `all` cases, or `within` or `beyond` the limit."""
    means = {
        name: metric.overall(metric.by_case(grid)[:, metric.cases(grid, part)])
        for name, metric in METRICS.items()
        if name != "estimate"
    }
    return pd.DataFrame(means, index=grid.estimators)


def leaderboard(grid: Grid) -> pd.DataFrame:
    """The estimators, best first, by `score`: their error with failures charged. `row` is the row in the grid.

    Only those that ran on every scored case have a `place`. The others follow, the most complete first.
    """
    scored = grid.select("all")
    score = mean(grid.charged[:, scored])
    absent = np.isnan(grid.charged[:, scored]).sum(axis=1)
    board = pd.DataFrame({"row": range(len(score)), "score": score, "absent": absent}, index=grid.estimators)
    board["key"] = board["score"].round(TIE_DIGITS)
    board["place"] = board["key"].where(absent == 0).rank(method="min")
    return board.sort_values(["absent", "key", "row"]).drop(columns="key")


def best_first(grid: Grid) -> list[int]:
    """The grid's rows in the order of the leaderboard."""
    return list(leaderboard(grid)["row"])


def interval(grid: Grid, metric: Metric) -> Floats:
    """The 95 % bootstrap interval of each estimator's mean on the scored cases, as (estimators, 2).

    Whole blocks are drawn, so it says how the mean would vary with another choice of data sets.
    """
    ends = bootstrap.interval(*grid.by_block(metric.by_case(grid) ** metric.power))
    return np.asarray(ends ** (1 / metric.power))


def median(grid: Grid, metric: Metric) -> Floats:
    """Each estimator's median over the scored cases, which one wild answer does not move."""
    return np.asarray(pd.DataFrame(metric.by_case(grid)[:, grid.select("all")]).median(axis=1), float)
