"""From a time series to points."""

import numpy as np

import idbench
from idbench.arrays import Floats

RANGES = {"m": (1, 1000), "lag": (1, 1000)}


def delay_embedding(series: Floats, m: int, lag: int, memory: int) -> idbench.Sample:
    """Rows of m values `lag` apart. The Theiler window is a row's span plus the series' own `memory`."""
    span = (m - 1) * lag
    if span >= len(series):
        raise idbench.InputError(f"m={m} and lag={lag} need over {span:,} values, and there are {len(series):,}.")
    return idbench.Sample(np.lib.stride_tricks.sliding_window_view(series, span + 1)[:, ::lag], theiler=span + memory)


def projected(truth: idbench.Truth, m: int | None) -> idbench.Truth:
    """Too few delays cast a shadow of the attractor, which fills the embedding space."""
    if m is not None and m <= truth.low:
        return idbench.Truth.literature(m, m, "a projection of the attractor fills its embedding dimension m")
    return truth
