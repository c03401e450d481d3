"""The slope of a log-log curve, and the scaling region over which to take it."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from idbench.arrays import Floats
from idbench.errors import EstimationError
from idbench.geometry.cloud import PointCloud
from idbench.geometry.ties import TIE as TIE

RADII = 32
SHORTEST_REGION = 12  # of RADII; any curve looks straight over fewer
LARGEST_BEND = 0.03
FEWEST_PAIRS = 100  # at the smallest radius, for a counting error of 10 %
LARGEST_SHARE = 0.1  # of the pairs, at the largest radius; beyond it the edge of the set flattens the curve


@dataclass(frozen=True)
class ScalingRegion:
    """The entries `start:stop` of a curve and their slope. `straight` is false if even they bend too much."""

    start: int
    stop: int
    slope: float
    bend: float
    straight: bool


def slope(x: ArrayLike, y: ArrayLike) -> Any:
    """The least-squares slope of y on x, along the last axis."""
    x, y = np.asarray(x, float), np.asarray(y, float)
    offsets = x - x.mean(axis=-1, keepdims=True)
    return (offsets * (y - y[..., :1])).sum(axis=-1) / (offsets * offsets).sum(axis=-1)


def scaling_region(
    log_x: Floats, log_y: Floats, shortest: int = SHORTEST_REGION, tolerance: float = LARGEST_BEND
) -> ScalingRegion:
    """The longest straight stretch of a curve, and of several the straightest.

    A stretch's bend is the difference between the slopes of its halves, relative to its own slope, and it is straight
    if that is at most `tolerance`. If none is, the answer is the least bent stretch of `shortest` entries.
    """
    shortest = min(shortest, len(log_x))
    if shortest < 4:
        raise EstimationError(f"A scaling region needs at least 4 points of the curve, not {shortest}.")
    for length in range(len(log_x), shortest - 1, -1):
        windows = np.arange(len(log_x) - length + 1)[:, None] + np.arange(length)
        parts = windows, windows[:, : length // 2], windows[:, length // 2 :]
        whole, first, second = (slope(log_x[part], log_y[part]) for part in parts)
        # A flat half lies on one step of a staircase, and says nothing about scaling.
        bends = np.divide(abs(first - second), abs(whole), out=np.full(len(whole), np.inf), where=first * second > 0)
        best = int(np.argmin(bends))
        if bends[best] <= tolerance:
            break
    if bends[best] == np.inf:
        raise EstimationError("The curve is a staircase with no scaling region: too many distances are tied.")
    return ScalingRegion(best, best + length, float(whole[best]), float(bends[best]), bool(bends[best] <= tolerance))


def geometric_radii(low: float, high: float, count: int) -> Floats:
    """Radii evenly spaced in their logarithm, and a hair wider, so that rounding cannot split a tie at either end."""
    if not 0 < low * (1 + 100 * TIE) < high:
        raise EstimationError("So many distances are tied that they leave no range of radii to measure over.")
    return np.geomspace(low, high, count) * (1 + TIE)


def correlation_radii(cloud: PointCloud, count: int = RADII) -> Floats:
    """Radii from the one that holds max(100, N/2) pairs to the one that holds a tenth of all pairs."""
    # Below 90 points a tenth of the pairs is hardly more than 100, so start at a quarter of that.
    rank = max(1, min(max(FEWEST_PAIRS, cloud.n // 2), int(cloud.pairs * LARGEST_SHARE / 4)))
    high = cloud.distance_quantile(LARGEST_SHARE)
    return geometric_radii(float(cloud.smallest_distances(rank)[-1]), high, count)
