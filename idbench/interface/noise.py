"""The option `noise`, which any data set takes, and its kinds. All kinds have the same mean square at one level."""

import math
from collections.abc import Callable
from typing import Literal

import numpy as np
import scipy

from idbench.arrays import Floats
from idbench.errors import InputError
from idbench.geometry import threads
from idbench.geometry.cloud import PointCloud

NoiseKind = Literal["gaussian", "unequal", "correlated", "heavy-tailed", "uneven", "shot", "rounding"]

NEIGHBOR = 10  # noise is measured against the distance to this neighbor, as in published noise studies
QUERIES = 400  # points whose neighbors are found; a search for all would cost as much as an estimate
RATIO = 30  # of the noisiest column or row to the quietest, where they differ
CORRELATION = 0.9  # between neighboring columns, where they are correlated
FREEDOM = 3  # of Student's t; the fewest whole degrees with a variance


def unit_noise(points: Floats, kind: NoiseKind, rng: np.random.Generator) -> Floats:
    """Random errors for these points, with a mean square of 1."""
    rows, columns = points.shape
    if kind == "heavy-tailed":
        return rng.standard_t(FREEDOM, points.shape) * math.sqrt(1 - 2 / FREEDOM)
    white = rng.standard_normal(points.shape)
    if kind == "correlated":
        innovation = math.sqrt(1 - CORRELATION**2)
        white[:, 0] /= innovation  # so that the first column varies as much as the others
        return np.asarray(scipy.signal.lfilter([innovation], [1, -CORRELATION], white))
    if kind == "unequal":
        spreads = rng.permutation(np.geomspace(1, RATIO, columns))
    elif kind == "uneven":
        spreads = rng.permutation(np.geomspace(1, RATIO, rows))[:, None]
    elif kind == "shot":
        spreads = np.sqrt(points - points.min(axis=0))
    else:
        return white
    white *= spreads / np.sqrt(np.mean(spreads**2))
    return white


def noisy(points: Floats, clean: Floats, level: float, kind: NoiseKind, rng: np.random.Generator) -> Floats:
    """The points with noise that puts two copies of one point `level` times the spacing of `clean` apart.

    The spacing is the median distance to the 10th neighbor. `clean` is the same set, perhaps of a lower ambient
    dimension.
    """
    cloud = PointCloud(clean)
    if cloud.n <= NEIGHBOR:
        raise InputError(f"noise= needs more than {NEIGHBOR} distinct points, and there are {cloud.n}.")
    queries = rng.choice(cloud.n, min(cloud.n, QUERIES), replace=False)
    # The search and the draw take about equally long, so they run side by side.
    tasks: list[Callable[[], Floats]] = [
        lambda: cloud.neighbors(NEIGHBOR, queries).distances,
        lambda: unit_noise(points, kind, rng),
    ]
    distances, moved = threads.parallel_map(lambda task: task(), tasks, uses_blas=False)
    spread = level * float(np.median(distances[:, -1])) / math.sqrt(2 * points.shape[1])
    if kind == "rounding":
        step = spread * math.sqrt(12)
        return np.asarray(np.round(points / step) * step)
    moved *= spread
    moved += points
    return moved
