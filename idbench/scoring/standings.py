"""Each estimator's mean scores, and the order of the leaderboard."""

import numpy as np
import pandas as pd

from idbench.arrays import Floats
from idbench.scoring.grid import Grid, mean, ratio
from idbench.scoring.metrics import METRICS, Metric

RESAMPLES = 2000  # puts the ends of an interval within about 3 % of its width
BATCH = 100  # resamples drawn at once, which bounds the memory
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
    absent = (~grid.ran[:, scored]).sum(axis=1)
    board = pd.DataFrame({"row": range(len(score)), "score": score, "absent": absent}, index=grid.estimators)
    board["rounded"] = board["score"].round(TIE_DIGITS)
    board["place"] = board["rounded"].where(absent == 0).rank(method="min")
    return board.sort_values(["absent", "rounded", "row"]).drop(columns="rounded")


def best_first(grid: Grid) -> list[int]:
    """The grid's rows in the order of the leaderboard."""
    return list(leaderboard(grid)["row"])


def interval(grid: Grid, metric: Metric) -> Floats:
    """The 95 % bootstrap interval of each estimator's mean on the scored cases, as (estimators, 2).

    Whole blocks are drawn, so it says how the mean would vary with another choice of data sets.
    """
    with np.errstate(over="ignore", invalid="ignore"):
        totals, counts = grid.by_block(metric.by_case(grid) ** metric.power)
        ends, blocks = np.full((len(totals), 2), np.nan), totals.shape[1]
        enough = (counts > 0).sum(axis=1) > 1
        if enough.any():
            rng, shares = np.random.default_rng(0), np.full(blocks, 1 / blocks)
            draws = (rng.multinomial(blocks, shares, BATCH).T.astype(float) for _ in range(RESAMPLES // BATCH))
            means = np.hstack([ratio(totals[enough] @ drawn, counts[enough] @ drawn) for drawn in draws])
            ends[enough] = np.nanquantile(means, [0.025, 0.975], axis=1).T ** (1 / metric.power)
    return ends
