"""Telling whether two machines drew the same sample, though their last bits may differ."""

import math

import numpy as np

from idbench.arrays import Floats

TOLERANCE = 1e-7  # far above rounding; two different samples differ by about 1 in each of the sums
FREQUENCIES = (math.sqrt(2), math.sqrt(3))  # irrational, so that no two rows or columns weigh the same


def fingerprint(points: Floats) -> str:
    """The shape, the logarithm of the spread, and two weighted sums in units of the spread.

    A hash of rounded values would not do: some value of a large sample always lies at the edge of its rounding step.
    """
    moved = points - points[0]
    unit = max(moved.max(), -moved.min()) or 1.0
    moved /= unit
    length = math.sqrt(np.einsum("ij,ij->", moved, moved)) or 1.0
    rows, columns = (np.arange(1, size + 1) for size in points.shape)
    sums = [np.einsum("ij,j->i", moved, np.cos(f * columns)) @ np.cos(f * rows) / length for f in FREQUENCIES]
    figures = [math.log(unit) + math.log(length), *sums]
    return ":".join(["x".join(map(str, points.shape)), *(f"{figure:.8f}" for figure in figures)])


def same_sample(first: str, second: str) -> bool:
    """Whether two fingerprints are those of one sample."""
    (shape, *figures), (other_shape, *others) = first.split(":"), second.split(":")
    try:
        close = [abs(float(a) - float(b)) <= TOLERANCE for a, b in zip(figures, others, strict=True)]
    except ValueError:
        return False
    return shape == other_shape and bool(close) and all(close)
