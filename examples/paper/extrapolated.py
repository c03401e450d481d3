"""A small new estimator, for the paper in this folder."""

from typing import Literal

import numpy as np

import idbench


@idbench.estimator(title="XMLE")
def xmle(
    cloud: idbench.PointCloud, k: int = 20, extrapolate: bool = True, scale: Literal["area", "radius"] = "area"
) -> float:
    """Maximum likelihood at every scale up to k neighbors, extrapolated to radius 0.

    The inverse of the estimate is fitted as a line in the squared radius, the order at which curvature enters.
    """
    distances = cloud.neighbors(k).distances
    logs, ranks = np.log(distances).mean(axis=0), np.arange(1, k)
    inverses = logs[1:] - logs.cumsum()[:-1] / ranks
    if not extrapolate:
        return 1 / inverses[-1]
    sizes = np.exp(logs[1:] - logs[-1]) ** (2 if scale == "area" else 1)
    intercept = np.polynomial.polynomial.polyfit(sizes, inverses, 1, w=np.sqrt(ranks))[0]
    return 1 / max(intercept, inverses[-1] / 2)  # a long extrapolation is not trusted past a factor of two
