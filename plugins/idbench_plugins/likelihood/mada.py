"""Manifold-adaptive dimension estimation."""

import numpy as np

import idbench
from idbench_plugins.likelihood.ties import DEFEAT, NEARLY_TIED, mean_of_quotients
from idbench_plugins.parameters import at_least

FARAHMAND = idbench.Citation(
    "Farahmand, A. M. and Szepesvári, C. and Audibert, J.-Y.",
    "Manifold-adaptive dimension estimation",
    "International Conference on Machine Learning",
    2007,
    kind="inproceedings",
    pages="265-272",
    doi="10.1145/1273496.1273530",
)


@idbench.estimator(family="likelihood", title="MADA", citations=[FARAHMAND])
def mada(cloud: idbench.PointCloud, k: int = 20) -> idbench.Estimate:
    """How much a ball must grow to hold twice as many neighbors.

    d_i = ln 2 / ln(r_k / r_(k/2)), with k/2 rounded down; the answer is their mean, not rounded.

    The mean of such quotients is about 8 % high at k = 20, and one far outlier can dominate it. Like every method
    that reads only distances, it runs low in high dimension.
    """
    at_least(2, k=k)
    radii = cloud.neighbors(k).distances
    inner = radii[:, k // 2 - 1]
    logs = np.log(radii[:, -1] / inner)
    # On a lattice the inner ball holds more than k/2 points, by the same number everywhere, so nothing averages out.
    overfull = radii[:, k // 2] < (1 + NEARLY_TIED) * inner
    if overfull.mean() > DEFEAT and np.mean(np.abs(logs - np.median(logs)) < NEARLY_TIED) > DEFEAT:
        raise idbench.EstimationError("Ties defeat this method: the points lie on a lattice. Use another method.")
    return mean_of_quotients(np.log(2), logs)
