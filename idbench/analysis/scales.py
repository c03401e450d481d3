"""An estimate as a function of scale, which tells noise from signal."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from idbench.analysis.preparation import Preparation
from idbench.arrays import Floats, Integers
from idbench.errors import EstimationError, InputError, require_known
from idbench.geometry.cautions import cautions_about
from idbench.geometry.cloud import PointCloud
from idbench.interface import seeds
from idbench.interface.estimators import Curve, Method
from idbench.registry import installed

FEWEST_POINTS = 32  # a smaller subsample is as wide as the whole set
MOST_PARTS = 8  # disjoint subsamples of one size; more would hardly steady the mean
FIRST_ORDER, LAST_ORDER = 4, 256
ORDERS, OUTER_ORDERS = ("k", "n1"), ("n2",)  # what estimators call their numbers of neighbors
WAYS = ("decimation", "neighbors")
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
    point and doubles the estimator's parameter `k` (or `n1` and `n2`), from 4 or the value given, up to 256.
    """
    require_known("way to change the scale", WAYS, by)
    method = installed().method(estimator, **settings)
    data = Preparation().of(points)
    cloud, made = data.cloud, data.remarks.all
    # From the highest order down, one neighbor search serves every order.
    steps = _decimated(cloud, method, seed) if by == "decimation" else reversed(list(_widened(cloud, method)))
    rows, refusals = [], []
    for parts, step in steps:
        try:
            rows.append(_measured(parts, step, seed))
        except (EstimationError, InputError) as error:  # a method may also refuse an order
            refusals.append(error)
    if not rows:
        raise refusals[0]
    rows.sort(key=lambda row: (-row[0], row[1]))
    skipped = [f"{method.label} had no answer at {len(refusals)} of the scales. {refusals[0]}"] if refusals else []
    n, order, radius, dimension, lows, highs = map(np.array, zip(*rows, strict=True))
    notes = (*made, *skipped, *cautions_about(cloud))
    return Scales(method.label, by, n, order, radius, dimension, lows, highs, notes)


def _measured(parts: list[PointCloud], method: Method, seed: int) -> tuple[float, ...]:
    """The arrays of `Scales` at one scale."""
    parts[0].require(_order(method) + 1)  # a method may lower its default, and would then be at another scale
    answers = [method.apply(part, seed) for part in parts]
    values = [answer.dimension for answer in answers]
    ends = [answer.interval for answer in answers if answer.interval]
    low, high = np.mean(ends, axis=0) if len(ends) == len(values) else (min(values), max(values))
    k = _order(method)
    return parts[0].n, k, _radius(parts[0], k), float(np.mean(values)), low, high


def _decimated(cloud: PointCloud, method: Method, seed: int) -> Iterator[tuple[list[PointCloud], Method]]:
    yield [cloud], method
    rng = seeds.generator("scales", seed)
    for halvings in range(1, (cloud.n // FEWEST_POINTS).bit_length()):
        shape = min(1 << halvings, MOST_PARTS), cloud.n >> halvings
        yield [cloud.subset(part) for part in rng.choice(cloud.n, shape, replace=False)], method


def _widened(cloud: PointCloud, method: Method) -> Iterator[tuple[list[PointCloud], Method]]:
    name = _order_name(method)
    if name is None:
        raise InputError(f"{method.label} has no number of neighbors to vary. Use by='decimation'.")
    first = max(1, method.settings.get(name) or FIRST_ORDER)
    for doublings in range(max(1, (min(LAST_ORDER, cloud.n // 4) // first).bit_length())):
        orders = {key: value << doublings for key, value in method.settings.items() if key in OUTER_ORDERS and value}
        yield [cloud], method.plugin.configure({**method.settings, **orders, name: first << doublings})


def _order_name(method: Method) -> str | None:
    return next((name for name in ORDERS if name in method.plugin.parameters), None)


def _order(method: Method) -> int:
    """The neighbor that sets a method's scale, or the second if it does not say."""
    name = _order_name(method)
    k = name and method.settings.get(name, method.plugin.parameters[name].default)
    return k if isinstance(k, int) and k > 0 else 2


def _radius(cloud: PointCloud, k: int) -> float:
    probes = np.arange(0, cloud.n, max(1, cloud.n // PROBES))
    return float(np.median(cloud.neighbors(min(k, cloud.most_neighbors or 1), probes).distances[:, -1]))
