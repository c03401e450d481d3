"""The ambient dimension."""

import idbench


@idbench.estimator(
    family="baseline", title="Ambient dimension", exceptions={"easy-sets": "It never looks at the points."}
)
def ambient(cloud: idbench.PointCloud) -> float:
    """The ambient dimension. A data set on which this is right proves nothing."""
    return cloud.ambient
