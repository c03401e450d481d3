"""The default estimator."""

import numpy as np

import idbench
from idbench_plugins.local import kernel_tangent


@idbench.estimator(family="calibrated")
def auto(cloud: idbench.PointCloud, *, rng: np.random.Generator) -> idbench.Estimate:
    """Count tangent directions where a gap shows, and read the distances to neighbors where none does."""
    cloud.require(12)
    cloud = cloud.subsample(kernel_tangent.MOST_POINTS, rng)
    rough = kernel_tangent.rough_dimensions(cloud)[:2]
    dimension = kernel_tangent.kernel_tangent(cloud, rng=rng).dimension if cloud.has_points else float(rough.min())
    interval = min(dimension, *rough), max(dimension, *rough)
    return idbench.Estimate(dimension, interval, notes=cloud.notes)
