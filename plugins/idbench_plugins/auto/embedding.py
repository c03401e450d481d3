"""Coordinates for a cloud that is known only by its distances."""

import numpy as np

import idbench
from idbench.geometry.spectra import NULL_VARIANCE

LANDMARKS = 1000
DISTORTION = 0.02  # the most that nine in ten of the distances to nearest neighbors may change


def embedded(cloud: idbench.PointCloud, rng: np.random.Generator) -> idbench.PointCloud | None:
    """Classical scaling from landmarks, or None if no Euclidean space keeps the distances between neighbors."""
    landmarks = rng.permutation(cloud.n)[:LANDMARKS]
    distances = cloud.distance_matrix()[:, landmarks]
    unit = distances.max()
    products = -((distances / unit) ** 2) / 2
    products -= products[landmarks].mean(0)
    products -= products.mean(1, keepdims=True)
    values, vectors = np.linalg.eigh(products[landmarks])
    # Errors in the distances give eigenvalues of both signs, so the negative ones show their size.
    kept = values > max(-2 * values[0], NULL_VARIANCE * values[-1])
    points = products @ (vectors[:, kept] / np.sqrt(values[kept]))
    near = cloud.neighbors(1)
    ratios = unit * np.linalg.norm(points - points[near.indices[:, 0]], axis=1) / near.distances[:, 0]
    return cloud.with_points(points) if np.quantile(np.abs(ratios - 1), 0.9) < DISTORTION else None
