"""Vector quantization: Voronoi cells and k-means."""

import numpy as np
import scipy

import idbench
from idbench.arrays import Floats, Integers
from idbench.geometry.spectra import NULL_VARIANCE

BLOCK = 1 << 16  # scores at once, so that they stay in the processor's cache
FEWEST_ROWS = 64  # of a block, below which a matrix product slows down
MEDIAN_SAMPLE = 1000
LOST_DETAIL = 1e-3  # of a typical point's length: the most that dropping the null axes may cost


def coordinates(cloud: idbench.PointCloud) -> Floats:
    """The points in as few columns as keep their distances, with the typical point at distance 1 from the origin."""
    principal = cloud.principal()
    points, length = _centered(principal.project(cloud.points))
    # Beside a very distant outlier every other axis looks null, and has to be kept.
    if np.sqrt(NULL_VARIANCE * principal.variances[0]) > LOST_DETAIL * length:
        points, length = _centered(cloud.points)
    return points / length


def _centered(points: Floats) -> tuple[Floats, float]:
    """The points about their median, and their median length. Unlike means, these ignore an outlier."""
    step = max(1, len(points) // MEDIAN_SAMPLE)
    centered = points - np.median(points[::step], axis=0)
    return centered, float(np.median(np.linalg.norm(centered[::step], axis=1)))


def nearest_centers(points: Floats, centers: Floats, count: int = 1) -> Integers:
    """For each point, its `count` nearest centers, the nearest first."""
    lifted = np.column_stack([points, np.ones(len(points))])
    weights = np.vstack([-2 * centers.T, (centers * centers).sum(1)])
    nearest = np.empty((len(points), count), np.intp)
    step = max(FEWEST_ROWS, BLOCK // len(centers))
    for top in range(0, len(points), step):
        scores = lifted[top : top + step] @ weights
        for rank in range(count):
            nearest[top : top + step, rank] = best = scores.argmin(1)
            scores[np.arange(len(best)), best] = np.inf
    return nearest


def weighted_means(points: Floats, nearest: Integers, weights: Floats, centers: Floats) -> Floats:
    """Each center moved to the mean of the points that list it, weighted by its place in their lists."""
    n, count = nearest.shape
    shares = np.tile(weights, n)
    pulls = scipy.sparse.csc_array((shares, nearest.ravel(), np.arange(n + 1) * count), shape=(len(centers), n))
    totals = np.bincount(nearest.ravel(), shares, len(centers))[:, None]
    return np.asarray(np.divide(pulls @ points, totals, out=centers.copy(), where=totals > 0))


def k_means(points: Floats, centers: Floats, steps: int) -> tuple[Floats, Integers]:
    """Lloyd's steps from these centers. Returns the last means, and the cell of each point."""
    cells = np.empty(0, np.intp)
    for _ in range(steps):
        before, cells = cells, nearest_centers(points, centers)
        if np.array_equal(before, cells):
            break
        centers = weighted_means(points, cells, np.ones(1), centers)
    return centers, cells[:, 0]


def random_centers(points: Floats, count: int, rng: np.random.Generator) -> Floats:
    """Some of the points, as a start that follows their density."""
    return points[rng.choice(len(points), count, replace=False)]
