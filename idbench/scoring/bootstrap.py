"""How a mean would vary with another choice of data sets."""

from collections.abc import Iterator

import numpy as np

from idbench.arrays import Floats
from idbench.scoring.grid import ratio

RESAMPLES = 2000  # puts the ends of an interval within about 3 % of its width
BATCH = 100  # resamples drawn at once, which bounds the memory
ENDS = (0.025, 0.975)
# The generator of d3.randomLcg, so that the report's page draws the same resamples for the same choice.
MULTIPLIER, INCREMENT, SEED = 0x19660D, 0x3C6EF35F, 1


def _resamples(blocks: int) -> Iterator[Floats]:
    """How often each block is drawn in each resample of a batch, as (blocks, resamples)."""
    powers = np.cumprod(np.full(BATCH * blocks, MULTIPLIER, np.uint32), dtype=np.uint32)
    offsets = np.cumsum(np.r_[np.uint32(1), powers[:-1]], dtype=np.uint32) * np.uint32(INCREMENT)
    states = np.array([SEED], np.uint32)
    for _ in range(RESAMPLES // BATCH):
        states = powers * states[-1] + offsets
        drawn = (states / 2**32 * blocks).astype(int) + blocks * np.repeat(np.arange(BATCH), blocks)
        yield np.bincount(drawn, minlength=BATCH * blocks).reshape(BATCH, blocks).T.astype(float)


def interval(totals: Floats, counts: Floats) -> Floats:
    """The 95 % percentile interval of each row's mean, as (rows, 2), from its sum and count in each block."""
    ends, enough = np.full((len(totals), 2), np.nan), (counts > 0).sum(axis=1) > 1
    if enough.any():
        totals, counts = totals[enough], counts[enough]
        means = np.hstack([ratio(totals @ drawn, counts @ drawn) for drawn in _resamples(totals.shape[1])])
        ends[enough] = np.nanquantile(means, ENDS, axis=1).T
    return ends
