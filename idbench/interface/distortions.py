"""The options `ambient` and `outliers`, which any data set takes."""

import numpy as np

from idbench.arrays import Floats, Integers
from idbench.errors import InputError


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


def with_outliers(points: Floats, share: float, rng: np.random.Generator) -> tuple[Floats, Integers]:
    """The points with a share of them scattered over the smallest cube around them all, and which rows those are."""
    rows = rng.choice(len(points), round(share * len(points)), replace=False)
    low, high = points.min(axis=0), points.max(axis=0)
    spoiled = points.copy()
    spoiled[rows] = (low + high) / 2 + (high - low).max() * rng.uniform(-0.5, 0.5, (len(rows), points.shape[1]))
    return spoiled, rows
