"""The dimension of a reference set as it is seen from new points."""

import numpy as np

from idbench.arrays import Floats
from idbench.geometry.cloud import PointCloud

NEIGHBORS = 20  # the growth of distances is then known to a fifth of itself
DOUBTFUL, CERTAIN = 2.5, 4.0  # standard errors; a point on the set passes the first about once in a hundred
STEEPEST = 1e6  # a dimension; it stands for that of a point so far away that all its distances are equal


def dimension_at(cloud: PointCloud, pointwise: Floats, new: Floats) -> Floats:
    """The nearest point's dimension, times the factor by which a new point sees more dimensions than its neighbors do.

    From a point off the set, all neighbors are about equally far, which is how a high dimension looks. A factor that
    chance explains counts as 1. No values are averaged, so a boundary between parts stays sharp.
    """
    k = min(NEIGHBORS, cloud.most_neighbors)
    near = cloud.nearest(new, k)
    around, place = np.unique(near.indices, return_inverse=True)
    usual = np.median(_growth(cloud.neighbors(k, around).distances)[place.reshape(-1, k)], axis=1)
    excess = np.where(near.distances[:, 0] > 0, np.log(_growth(near.distances) / usual), 0)
    weight = np.clip((excess * np.sqrt(k - 1) - DOUBTFUL) / (CERTAIN - DOUBTFUL), 0, 1)
    return np.asarray(pointwise[near.indices[:, 0]] * np.exp(weight * excess))


def _growth(distances: Floats) -> Floats:
    """Levina and Bickel's estimate at each point."""
    ratios = distances[:, -1:] / np.maximum(distances, distances[:, -1:] / STEEPEST)
    return np.asarray(1 / np.maximum(np.log(ratios).mean(axis=1), 1 / STEEPEST))
