"""Classical scaling of distances along the set."""

import numpy as np
import scipy

import idbench
from idbench_plugins.cutoffs import LARGEST_DIMENSION, by_dimension
from idbench_plugins.mds.classical import classical_scaling, distances_by_dimension, linear_span
from idbench_plugins.mds.graphs import connected_part, neighbor_graph
from idbench_plugins.parameters import at_least, checked_sample

MARGIN = 1.25  # times the least residual variance, which counts as having levelled off
SLACK = 0.002  # the same, for a least residual variance near 0
PATIENCE = 3  # dimensions without a gain, after which the scan stops


@idbench.estimator(
    family="mds",
    title="Isomap",
    citations=[
        idbench.Citation(
            "Tenenbaum, J. B. and de Silva, V. and Langford, J. C.",
            "A global geometric framework for nonlinear dimensionality reduction",
            "Science",
            2000,
            kind="article",
            volume="290",
            pages="2319-2323",
            doi="10.1126/science.290.5500.2319",
        ),
    ],
)
def isomap(
    cloud: idbench.PointCloud,
    rng: np.random.Generator,
    k: int = 10,
    points: int = 1000,
    largest: int = LARGEST_DIMENSION,
) -> idbench.Estimate:
    """The dimension at which an embedding of the shortest paths through the data stops improving.

    The paths run through the graph of `k` nearest neighbors on a sample of `points`, and are embedded by classical
    scaling in 1, 2, … up to `largest` dimensions. The residual variance is 1 − r², for the correlation r between path
    lengths and embedded distances. Our rule takes the first dimension at which it is within 1.25 times its least value
    plus 0.002.

    It unrolls a Swiss roll but cannot flatten a closed surface. One edge that cuts across a fold spoils it.
    """
    at_least(1, k=k, largest=largest)
    sample, notes = connected_part(checked_sample(cloud, points, rng), k)
    graph = neighbor_graph(sample, k)
    paths = scipy.sparse.csgraph.dijkstra(graph / graph.max())
    centered = scipy.spatial.distance.squareform(paths, checks=False)
    centered -= centered.mean()
    span = linear_span(sample)
    residuals: list[float] = []
    for distances in distances_by_dimension(classical_scaling(paths, min(largest, span))):
        distances -= distances.mean()
        spreads = (centered @ centered) * (distances @ distances)
        residuals.append(max(0, 1 - (centered @ distances) ** 2 / spreads) if spreads else 1)
        if len(residuals) > np.argmin(residuals) + PATIENCE:
            break
    if largest < span and np.argmin(residuals) == largest - 1:
        notes += (f"The residual variance still falls at dimension {largest}, where the scan ends. Raise `largest`.",)
    dimension = int(np.argmax(np.array(residuals) <= MARGIN * min(residuals) + SLACK)) + 1
    return idbench.Estimate(dimension, curve=by_dimension(residuals, "residual variance", dimension), notes=notes)
