"""Covering the set with clusters in place of boxes."""

import numpy as np

import idbench
from idbench.geometry.scaling import slope
from idbench.geometry.threads import parallel_map
from idbench_plugins.parameters import at_least
from idbench_plugins.quantization import coordinates, farthest_points, fitting_cell_size, k_means, sample_for_cells

COVERS = 6
FEWEST_CLUSTERS = 8
STEPS = 15
USUAL_CELL = 20
FEWEST_CELLS = 4  # of the finest cover


@idbench.estimator(
    family="fractal",
    title="k-means cover",
    citations=[
        idbench.Citation(
            "Tolle, C. R. and McJunkin, T. R. and Gorsich, D. J.",
            "Suboptimal minimum cluster volume cover-based method for measuring fractal dimension",
            "IEEE Transactions on Pattern Analysis and Machine Intelligence",
            2003,
            kind="article",
            volume="25",
            pages="32-41",
        )
    ],
)
def cluster_cover(cloud: idbench.PointCloud, rng: np.random.Generator, cell_size: int = USUAL_CELL) -> idbench.Estimate:
    """The dimension from how the radius of K clusters that cover the set shrinks, as K^(−1/d).

    This is the paper's idea and not its algorithm, which fits fuzzy clusters and sums the volumes of their ellipsoids.
    Our rules: k-means from farthest-point seeds, for 6 values of K from 8 to one for every `cell_size` points (at most
    2,000); the radius is the pooled standard deviation within the clusters.

    It needs no grid, but runs low at high dimension, and a distant outlier takes a cluster for itself.
    """
    at_least(2, cell_size=cell_size)
    cell_size, lowered = fitting_cell_size(cloud, cell_size, USUAL_CELL, FEWEST_CELLS)
    cloud.require(FEWEST_CELLS * cell_size)
    sample, notes = sample_for_cells(cloud, cell_size, rng)
    points, most = coordinates(sample), sample.n // cell_size
    counts = np.unique(np.geomspace(min(FEWEST_CLUSTERS, most // 2), most, COVERS).round())
    seeds = farthest_points(points, most, rng)

    def radius(count: float) -> float:
        centers, cells = k_means(points, seeds[: int(count)], STEPS)
        return float(np.sqrt(np.sum((points - centers[cells]) ** 2) / (sample.n - count)))

    radii = np.array(parallel_map(radius, counts[::-1])[::-1])
    if not 0 < radii[-1] < radii[0]:
        raise idbench.EstimationError("More clusters do not cover the points more tightly, so they show no scaling.")
    curve = idbench.Curve(counts, radii, "clusters", "relative radius", True, True, (counts[0], counts[-1]))
    return idbench.Estimate(-1 / slope(np.log(counts), np.log(radii)), curve=curve, notes=[*lowered, *notes])
