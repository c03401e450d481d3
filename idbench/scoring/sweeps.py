"""Series of cases that differ in one thing: the size of the sample, or the noise."""

from collections import Counter
from typing import Any

import numpy as np
import pandas as pd

from idbench.arrays import Booleans
from idbench.scoring import labels
from idbench.scoring.grid import Grid

Sweep = dict[float, Booleans]  # the cases at each level, in rising order; empty if nothing varies


def over_size(grid: Grid) -> Sweep:
    return _sweep(grid, grid.cases["n"], grid.cases["dataset"])


def over_noise(grid: Grid) -> Sweep:
    levels = grid.cases["dataset"].map(lambda label: labels.number(label, "noise", default=0))
    return _sweep(grid, levels, grid.cases.groupby(["block", "n"]).ngroup())


def _sweep(grid: Grid, levels: "pd.Series[Any]", series: "pd.Series[Any]") -> Sweep:
    """Every level holds the same series, so that a trend is not a change of data sets."""
    scored = grid.select("all")
    held: dict[Any, set[float]] = {}
    for name, level in zip(series[scored], levels[scored], strict=True):
        held.setdefault(name, set()).add(level)
    votes = Counter(frozenset(own) for own in held.values() if len(own) > 1)
    if not votes:
        return {}
    shared = max(votes, key=lambda own: len(own) * sum(count for other, count in votes.items() if own <= other))
    whole = scored & series.isin([name for name, own in held.items() if shared <= own]).to_numpy()
    return {level: whole & np.asarray(levels == level) for level in sorted(shared)}
