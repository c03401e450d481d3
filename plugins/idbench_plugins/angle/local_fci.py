"""The multiscale full correlation integral."""

import numpy as np

import idbench
from idbench.arrays import Floats
from idbench.geometry.neighborhoods import cosines, map_grams
from idbench_plugins.angle.sphere_fit import ERBA, fit_spheres, squared_quantiles
from idbench_plugins.parameters import at_least, between

FEWEST_NEIGHBORS = 20  # fewer have too few pairs to fit
MOST_NEIGHBORS = 2000  # each center holds a square matrix of this size
SCALES = 4
QUANTILES = 40


@idbench.estimator(family="angle", title="Local FCI", citations=[ERBA])
def local_fci(cloud: idbench.PointCloud, rng: np.random.Generator, k: int = 160, centers: int = 50) -> idbench.Estimate:
    """The least dimension that `fci` finds in neighborhoods of growing size.

    A small neighborhood has too few points, and a large one is curved, and both raise the estimate. The paper reads
    the lowest plateau of the curves by eye. Our rule: at 4 geometric sizes from 20 neighbors to `k`, or to all if there
    are fewer, take the median over so many random `centers`, and answer the least of these medians.

    It is low where neighborhoods are flattened by an edge or by uneven density.
    """
    between(FEWEST_NEIGHBORS - 1, MOST_NEIGHBORS + 1, k=k)
    at_least(1, centers=centers)
    queries = rng.permutation(cloud.n)[:centers]
    largest = max(FEWEST_NEIGHBORS, min(k, cloud.most_neighbors))
    sizes = np.unique(np.geomspace(FEWEST_NEIGHBORS, largest, SCALES).round().astype(int))

    def quantiles(grams: Floats) -> Floats:
        return squared_quantiles(cosines(grams), QUANTILES)

    squares = [map_grams(quantiles, cloud, int(size), queries, centered=True) for size in sizes[::-1]]
    medians = 1 + np.median(fit_spheres(np.vstack(squares))[0].reshape(len(sizes), -1), axis=1)[::-1]
    curve = idbench.Curve(sizes.astype(float), medians, "neighbors", "dimension", True, chosen=sizes[medians.argmin()])
    return idbench.Estimate(medians.min(), curve=curve)
