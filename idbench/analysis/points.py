"""The dimension of a set of points."""

from dataclasses import replace
from typing import Any

from idbench.estimators import Estimate
from idbench.geometry.cloud import PointCloud
from idbench.registry import installed


def estimate(points: Any, estimator: Any = "auto", /, *, seed: int = 0, **settings: Any) -> Estimate:
    """The intrinsic dimension of an array, a DataFrame or a PointCloud, with one point to a row."""
    method = installed().method(estimator, **settings)
    cloud = points if isinstance(points, PointCloud) else PointCloud(points)
    result = method.apply(cloud, seed)
    return replace(result, notes=[*cloud.notes, *result.notes, *cloud.cautions])
