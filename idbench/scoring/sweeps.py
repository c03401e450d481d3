"""Series of cases that differ in one thing: the size of the sample, or the noise."""

from collections import Counter
from typing import Any

import numpy as np
import pandas as pd
import scipy

from idbench.arrays import Booleans, Floats
from idbench.scoring import bootstrap, labels
from idbench.scoring.grid import Grid, ratio

Sweep = dict[float, Booleans]  # the cases at each level, in rising order; empty if nothing varies


def over_size(grid: Grid) -> Sweep:
    return _sweep(grid, grid.cases["n"], grid.cases["dataset"])


def over_noise(grid: Grid) -> Sweep:
    levels = grid.cases["dataset"].map(lambda label: labels.number(label, "noise", default=0))
    return _sweep(grid, levels, grid.cases.groupby(["block", "n"]).ngroup())


def has_seeds(grid: Grid, sweep: Sweep) -> bool:
    """Whether every estimator has several seeds wherever it ran."""
    return not (grid.count(grid.asked)[:, np.any(list(sweep.values()), axis=0)] == 1).any()


def bands(grid: Grid, sweep: Sweep) -> Floats:
    """The 95 % interval of the score at each level, as (2, estimators, levels).

    It is over seeds, since the data sets are the same at every level. With one seed it is over data sets.
    """
    if not has_seeds(grid, sweep):
        return np.array([bootstrap.interval(*grid.by_block(grid.charged, cases)) for cases in sweep.values()]).T
    seeds = grid.count(grid.entered)
    variances = ratio(grid.deviation(grid.charged_cells) ** 2, seeds)
    found = []
    for cases in sweep.values():
        freedom = np.maximum((seeds[:, cases] - 1).sum(axis=1), 1)
        half = scipy.special.stdtrit(freedom, 0.975) * np.sqrt(variances[:, cases].sum(axis=1)) / cases.sum()
        found.append(grid.charged[:, cases].mean(axis=1) + np.outer([-1, 1], half))
    return np.stack(found, axis=2)


def _sweep(grid: Grid, levels: "pd.Series[Any]", series: "pd.Series[Any]") -> Sweep:
    """Every level holds the same series, so that a trend is not a change of data sets."""
    scored = grid.select("all") | (not grid.select("all").any())
    held: dict[Any, set[float]] = {}
    for name, level in zip(series[scored], levels[scored], strict=True):
        held.setdefault(name, set()).add(level)
    votes = Counter(frozenset(own) for own in held.values() if len(own) > 1)
    if not votes:
        return {}
    shared = max(votes, key=lambda own: len(own) * sum(count for other, count in votes.items() if own <= other))
    whole = scored & series.isin([name for name, own in held.items() if shared <= own]).to_numpy()
    return {level: whole & np.asarray(levels == level) for level in sorted(shared)}
