"""An estimate as a function of scale, which tells noise from signal."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from idbench import seeds
from idbench.arrays import Floats, Integers
from idbench.errors import EstimationError, InputError, unknown
from idbench.estimators import Curve, Method
from idbench.geometry.cloud import PointCloud
from idbench.registry import installed

FEWEST_POINTS = 32  # a smaller subsample is as wide as the whole set
MOST_PARTS = 8  # disjoint subsamples of one size; more would hardly steady the mean
FIRST_ORDER, LAST_ORDER = 4, 256
PROBES = 1000  # points that suffice for a median distance


@dataclass(frozen=True)
class Scales:
    """One entry for each scale, the finest first. Noise shows as a fall, curvature as a rise, and d as a plateau.

    `radius` is the median distance to neighbor number `k` among `n` points. `low` and `high` are the mean ends of
    the estimator's intervals; if it gives none, they are the least and the greatest estimate at that scale.
    """

    estimator: str
    by: str
    n: Integers
    k: Integers
    radius: Floats
    dimension: Floats
    low: Floats
    high: Floats
    notes: tuple[str, ...]

    @property
    def curve(self) -> Curve:
        return Curve(self.radius, self.dimension, "distance to neighbors", "dimension", log_x=True)


def scales(
    points: Any,
    estimator: Any = "twonn",
    /,
    *,
    by: Literal["decimation", "neighbors"] = "decimation",
    seed: int = 0,
    **settings: Any,
) -> Scales:
    """An estimator's answer at ever larger scales, as far as it can answer.

    `by="decimation"` halves the sample again and again, and suits any estimator. `by="neighbors"` keeps every
    point and doubles the estimator's parameter `k`.
    """
    walks = {"decimation": _decimated, "neighbors": _widened}
    if by not in walks:
        raise unknown("way to change the scale", str(by), walks)
    method = installed().method(estimator, **settings)
    cloud = points if isinstance(points, PointCloud) else PointCloud(points)
    rows, refusals = [], []
    for part_clouds, step in walks[by](cloud, method, seed):
        k = _order(step)
        try:
            answers = [step.apply(part, seed) for part in part_clouds]
        except EstimationError as error:
            refusals.append(error)
            continue
        values = [answer.dimension for answer in answers]
        ends = [answer.interval for answer in answers if answer.interval]
        low, high = np.mean(ends, axis=0) if len(ends) == len(values) else (min(values), max(values))
        rows.append((part_clouds[0].n, k, _radius(part_clouds[0], k), np.mean(values), low, high))
    if not rows:
        raise refusals[0]
    skipped = [f"{method.label} had no answer at {len(refusals)} of the scales. {refusals[0]}"] if refusals else []
    n, order, radius, dimension, lows, highs = map(np.array, zip(*rows, strict=True))
    notes = (*cloud.notes, *skipped, *cloud.cautions)
    return Scales(method.label, by, n, order, radius, dimension, lows, highs, notes)


def _decimated(cloud: PointCloud, method: Method, seed: int) -> Iterator[tuple[list[PointCloud], Method]]:
    yield [cloud], method
    rng = seeds.generator("scales", seed)
    for halvings in itertools.count(1):
        size, parts = cloud.n >> halvings, min(1 << halvings, MOST_PARTS)
        if size < FEWEST_POINTS:
            return
        yield [cloud.subset(part) for part in rng.choice(cloud.n, (parts, size), replace=False)], method


def _widened(cloud: PointCloud, method: Method, seed: int) -> Iterator[tuple[list[PointCloud], Method]]:
    if "k" not in method.estimator.parameters:
        raise InputError(f"{method.label} has no number of neighbors k to vary. Use by='decimation'.")
    k = method.settings.get("k") or FIRST_ORDER
    last = max(k, min(LAST_ORDER, cloud.n // 2))
    if last < cloud.n - 2 * cloud.theiler - 1:
        cloud.neighbors(k << (last // k).bit_length() - 1)  # one search serves every order
    while k <= last:
        yield [cloud], method.estimator.configure({**method.settings, "k": k})
        k *= 2


def _order(method: Method) -> int:
    """The farthest neighbor that a method looks at, or the second if it does not say."""
    parameter = method.estimator.parameters.get("k")
    k = method.settings.get("k", parameter.default if parameter else None)
    return k if isinstance(k, int) and k > 0 else 2


def _radius(cloud: PointCloud, k: int) -> float:
    probes = np.arange(0, cloud.n, max(1, cloud.n // PROBES))
    return float(np.median(cloud.neighbors(min(k, cloud.n - 1), probes).distances[:, -1]))
