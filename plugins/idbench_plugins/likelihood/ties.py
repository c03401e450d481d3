"""Neighbors at equal distances, as on a lattice, where a ratio of distances says nothing."""

from collections.abc import Sequence

import numpy as np

import idbench
from idbench.arrays import Booleans, Floats

TIED = 1e-9  # a relative gap below this is the rounding of float64
NEARLY_TIED = 1e-5  # and below this, the rounding of values that were once float32
SUSPECT = 0.02  # with most gaps above this, the cloud is spared its search for a lattice that rounding has blurred
DEFEAT = 0.5  # with a larger share of ties, the remaining points no longer stand for the set


def nearly_tied(cloud: idbench.PointCloud) -> float:
    """The relative gap between two distances that rounding may have made in this cloud."""
    return max(NEARLY_TIED, cloud.tie)


def untied(cloud: idbench.PointCloud, gaps: Floats) -> tuple[Booleans, list[str]]:
    """Which points' relative gaps between two neighbor distances are real, with a note on the others."""
    is_suspect = np.count_nonzero(gaps < SUSPECT) > DEFEAT * len(gaps)
    nearly = np.count_nonzero(gaps < nearly_tied(cloud)) if is_suspect else 0
    if nearly > DEFEAT * len(gaps):
        raise idbench.EstimationError(
            f"Ties defeat this method: {nearly:,} of {len(gaps):,} points have neighbors at equal distances, as on a"
            " lattice or in rounded data. Use more neighbors, or another method."
        )
    real = gaps >= TIED
    tied = len(gaps) - np.count_nonzero(real)
    note = f"Ties: {tied:,} of {len(gaps):,} points have neighbors at equal distances, which can bias the estimate."
    return real, [note] if tied else []


def mean_of_quotients(
    cloud: idbench.PointCloud, tops: Floats | float, gaps: Floats, notes: Sequence[str] = ()
) -> idbench.Estimate:
    """The mean of pointwise estimates `tops / gaps`. A point with no gap is left out, and is given the mean."""
    real, tied = untied(cloud, gaps)
    pointwise = tops / np.where(real, gaps, 1)
    pointwise[~real] = mean = pointwise[real].mean()
    return idbench.Estimate(mean, pointwise=pointwise, notes=[*notes, *tied])
