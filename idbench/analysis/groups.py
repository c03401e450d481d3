"""Classes compared at equal size, since most estimates grow with the number of points."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from idbench.analysis import progress
from idbench.analysis.comparison import Comparison, outcomes
from idbench.geometry.cloud import PointCloud
from idbench.interface import seeds
from idbench.interface.estimators import Estimate, Method

FEWEST_POINTS = 30  # a smaller class would spoil the comparison of all the others
SPLITS = 10
STUDENT = 2.23  # the 97.5 % quantile of t with SPLITS degrees of freedom


@dataclass(frozen=True)
class Contrast:
    """A class's dimension at the common size `n`, and its `difference` from that of the class `against`."""

    n: int
    dimension: float
    interval: tuple[float, float] | None
    against: str
    difference: float
    difference_interval: tuple[float, float] | None


def at_equal_size(
    comparisons: Sequence[Comparison], seed: int = 0, seconds: float | None = None
) -> dict[tuple[str, str], Contrast]:
    """By class and method's key. Each class is cut at random to the size of the smallest, and set against the first."""
    classes = [(each, each.cloud) for each in comparisons if each.cloud and each.cloud.n >= FEWEST_POINTS]
    if len(classes) < 2:
        return {}
    size, firsts, contrasts = min(cloud.n for _, cloud in classes), dict[str, tuple[str, Estimate]](), {}
    with progress.step(f"comparing classes at {size:,} points", len(classes)) as advance:
        for comparison, cloud in classes:
            label, rng = str(comparison.label), seeds.generator("equal size", str(comparison.label), seed)
            methods = [answer.method for answer in comparison.answers if answer.result]
            found: Sequence[Estimate | Exception] = [answer.result for answer in comparison.answers if answer.result]
            if cloud.n > size:
                cloud = cloud.subsample(size, rng)
                found = outcomes(methods, cloud, seed, seconds)
            for method, estimate in zip(methods, found, strict=True):
                if isinstance(estimate, Estimate):
                    if estimate.interval is None and seconds is None:
                        estimate = replace(estimate, interval=_by_halves(method, cloud, estimate.dimension, seed, rng))
                    against, first = firsts.setdefault(method.key, (label, estimate))
                    difference = estimate.dimension - first.dimension
                    interval = None if against == label else _of_difference(estimate, first)
                    contrasts[label, method.key] = Contrast(
                        size, estimate.dimension, estimate.interval, against, difference, interval
                    )
            advance()
    return contrasts


def _by_halves(
    method: Method, cloud: PointCloud, dimension: float, seed: int, rng: np.random.Generator
) -> tuple[float, float] | None:
    """A sampling interval for a method that has none: the whole varies half as much as its halves differ."""
    differences = []
    for _ in range(SPLITS):
        halves = np.array_split(rng.permutation(cloud.n), 2)
        one, other = (outcomes([method], cloud.subset(half), seed)[0] for half in halves)
        if not (isinstance(one, Estimate) and isinstance(other, Estimate)):
            return None
        differences.append(one.dimension - other.dimension)
    margin = STUDENT * math.sqrt(np.mean(np.square(differences))) / 2
    return max(0.0, dimension - margin), dimension + margin


def _of_difference(one: Estimate, other: Estimate) -> tuple[float, float] | None:
    """From two independent intervals, which may be lopsided (Zou and Donner, 2008)."""
    if one.interval is None or other.interval is None:
        return None
    a, b = one.dimension, other.dimension
    below = math.hypot(a - one.interval[0], other.interval[1] - b)
    above = math.hypot(one.interval[1] - a, b - other.interval[0])
    return a - b - below, a - b + above
