"""The rank of the centered points."""

import idbench


@idbench.estimator(family="baseline", title="Linear span")
def linear_span(cloud: idbench.PointCloud) -> float:
    """The dimension of the smallest flat space that holds the points. It is exact on any flat set without noise."""
    return len(cloud.principal().variances)
