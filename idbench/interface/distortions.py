"""The options that apply to any data set: more columns, noise and outliers."""

import math
from collections.abc import Callable

import numpy as np

from idbench.arrays import Floats, Integers
from idbench.errors import InputError
from idbench.geometry import threads
from idbench.geometry.cloud import PointCloud

NOISE_NEIGHBOR = 10  # noise is measured against the distance to this neighbor, as in published noise studies
NOISE_QUERIES = 400  # points whose neighbors are found; a search for all would cost as much as an estimate


def random_frame(rows: int, columns: int, rng: np.random.Generator) -> Floats:
    """Orthonormal rows, uniformly distributed among all such."""
    frame, triangle = np.linalg.qr(rng.standard_normal((columns, rows)))
    oriented: Floats = frame * np.sign(triangle.diagonal())
    return oriented.T


def embedded(points: Floats, ambient: int, rng: np.random.Generator) -> Floats:
    """The points in `ambient` columns, rotated at random. Every distance is kept."""
    if ambient < points.shape[1]:
        raise InputError(f"ambient={ambient} is too few: these points already have {points.shape[1]} columns.")
    return points @ random_frame(points.shape[1], ambient, rng)


def noisy(points: Floats, clean: Floats, level: float, rng: np.random.Generator) -> Floats:
    """The points with Gaussian noise that puts two copies of one point `level` times the spacing of `clean` apart.

    The spacing is the median distance to the 10th neighbor. `clean` is the same set, perhaps in fewer columns.
    """
    cloud = PointCloud(clean)
    if cloud.n <= NOISE_NEIGHBOR:
        raise InputError(f"noise= needs more than {NOISE_NEIGHBOR} distinct points, and there are {cloud.n}.")
    queries = rng.choice(cloud.n, min(cloud.n, NOISE_QUERIES), replace=False)
    # The search and the draw take about equally long, so they run side by side.
    tasks: list[Callable[[], Floats]] = [
        lambda: cloud.neighbors(NOISE_NEIGHBOR, queries).distances,
        lambda: rng.standard_normal(points.shape),
    ]
    distances, moved = threads.parallel_map(lambda task: task(), tasks, uses_blas=False)
    moved *= level * float(np.median(distances[:, -1])) / math.sqrt(2 * points.shape[1])
    moved += points
    return moved


def with_outliers(points: Floats, share: float, rng: np.random.Generator) -> tuple[Floats, Integers]:
    """The points with a share of them scattered over the smallest cube around them all, and which rows those are."""
    rows = rng.choice(len(points), round(share * len(points)), replace=False)
    low, high = points.min(axis=0), points.max(axis=0)
    spoiled = points.copy()
    spoiled[rows] = (low + high) / 2 + (high - low).max() * rng.uniform(-0.5, 0.5, (len(rows), points.shape[1]))
    return spoiled, rows
