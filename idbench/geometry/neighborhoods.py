"""The vectors from each point to its neighbors, their Gram matrices and their spectra, a few points at a time.

Each function takes `queries`, the numbers of the points to visit, and by default visits all. With `centered`,
vectors start at the mean of the k neighbors instead of at the point, which is not one of them.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from idbench.arrays import Floats, Integers
from idbench.geometry.cloud import PointCloud
from idbench.geometry.threads import parallel_map

VALUES_AT_ONCE = 1 << 16  # in one chunk's largest array, so that a few such arrays stay in the cache

Work = Callable[[Floats], NDArray[Any]]


def in_chunks(work: Callable[[slice], NDArray[Any]], count: int, width: int) -> NDArray[Any]:
    """`work` on slices of `count` points that need `width` values each, shared among threads and joined."""
    step = max(1, VALUES_AT_ONCE // width)
    return np.concatenate(parallel_map(work, (slice(top, top + step) for top in range(0, count, step))))


def map_vectors(
    work: Work, cloud: PointCloud, k: int, queries: Integers | None = None, centered: bool = False
) -> NDArray[Any]:
    """`work` on arrays (points, k, columns) of vectors to the neighbors, nearest first. It may overwrite them."""
    points, indices = cloud.points, cloud.neighbors(k, queries).indices
    origins = points if queries is None else points[queries]

    def chunk(rows: slice) -> NDArray[Any]:
        vectors = points.take(indices[rows], axis=0)
        vectors -= origins[rows, None]
        if centered:
            vectors -= (np.full(k, 1 / k) @ vectors)[:, None]
        return work(vectors)

    return in_chunks(chunk, len(indices), k * max(k, cloud.ambient))


def map_grams(
    work: Work, cloud: PointCloud, k: int, queries: Integers | None = None, centered: bool = False
) -> NDArray[Any]:
    """`work` on arrays (points, k, k) of those vectors' inner products. Distances alone suffice for them."""
    if cloud.has_points:
        return map_vectors(lambda vectors: work(_gram(vectors)), cloud, k, queries, centered)
    neighbors, distances = cloud.neighbors(k, queries), cloud.distance_matrix()

    def chunk(rows: slice) -> NDArray[Any]:
        indices, squares = neighbors.indices[rows], neighbors.distances[rows] ** 2
        gram = (squares[:, :, None] + squares[:, None] - distances[indices[:, :, None], indices[:, None]] ** 2) / 2
        if centered:
            gram -= gram.mean(axis=1, keepdims=True)
            gram -= gram.mean(axis=2, keepdims=True)
        return work(gram)

    return in_chunks(chunk, len(neighbors.indices), k * k)


def spectra(cloud: PointCloud, k: int, queries: Integers | None = None, centered: bool = True) -> Floats:
    """For each point, the min(k, columns) squared singular values of those vectors, the largest first."""
    if cloud.has_points and cloud.ambient < k:
        ascending = map_vectors(lambda vectors: np.linalg.eigvalsh(_gram(vectors.mT)), cloud, k, queries, centered)
    else:
        ascending = map_grams(np.linalg.eigvalsh, cloud, k, queries, centered)
    return np.asarray(np.maximum(ascending[:, ::-1], 0))


def squared_lengths(gram: Floats) -> Floats:
    """The diagonals of Gram matrices, as a new array."""
    return np.maximum(gram.diagonal(axis1=1, axis2=2), 0)


def cosines(gram: Floats) -> Floats:
    """The cosines between vectors, written over their Gram matrices. A zero vector is at right angles to all."""
    lengths = np.sqrt(squared_lengths(gram))
    inverse = np.divide(1, lengths, out=np.zeros_like(lengths), where=lengths > 0)
    gram *= inverse[:, :, None]
    gram *= inverse[:, None]
    return gram


def _gram(vectors: Floats) -> Floats:
    return vectors @ vectors.mT
