"""The capacity dimension, from packing numbers."""

import numpy as np

import idbench
from idbench.arrays import Booleans, Integers
from idbench.geometry.scaling import geometric_radii, slope
from idbench_plugins.parameters import at_least, checked_sample

RANK_RATIO = 10  # between the neighbors that set the two radii


@idbench.estimator(
    family="fractal",
    title="Packing numbers",
    citations=[
        idbench.Citation(
            "Kégl, B.",
            "Intrinsic dimension estimation using packing numbers",
            "Advances in Neural Information Processing Systems",
            2002,
            kind="inproceedings",
            volume="15",
        )
    ],
    exceptions={"easy-sets": "It is always low at practical sizes: 500 points of a 3-cube give about 2.2."},
)
def packing(
    cloud: idbench.PointCloud, rng: np.random.Generator, k: int = 100, orders: int = 5, points: int = 3000
) -> idbench.Estimate:
    """The dimension from how many points can be kept at least r apart, at two values of r.

    A sample of `points` is visited in random order, and each is kept if none kept so far is within r. The count falls
    as r^(−d), and its logarithm is averaged over several `orders`. Our rule: the radii are the median distances to the
    `k`-th neighbor and to the (`k`/10)-th, with `k` at most a quarter of the points.

    A finite sample cannot fill the finer packing, so it is always low: 1.7 on a square and 5 on a 10-cube.
    """
    at_least(2, k=k)
    at_least(1, orders=orders)
    sample = checked_sample(cloud, points, rng)
    k = min(k, sample.n // 4)
    low, high = np.median(sample.neighbors(k).distances[:, [max(0, k // RANK_RATIO - 1), -1]], axis=0)
    radii, distances = geometric_radii(low, high, 2), sample.distance_matrix()
    visits = [rng.permutation(sample.n) for _ in range(orders)]
    logs = [np.mean([np.log(_packed(near, order)) for order in visits]) for near in distances <= radii[:, None, None]]
    if logs[0] <= logs[1]:
        raise idbench.EstimationError("As many points can be packed at both radii, so they show no scaling.")
    curve = idbench.Curve(radii, np.exp(logs), "radius r", "packing number", True, True, (radii[0], radii[1]))
    return idbench.Estimate(-slope(np.log(radii), logs), curve=curve, notes=sample.notes)


def _packed(near: Booleans, order: Integers) -> int:
    covered, count = np.zeros(len(order), bool), 0
    for point in order.tolist():
        if not covered[point]:
            covered |= near[point]
            count += 1
    return count
