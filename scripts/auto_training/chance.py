"""Random numbers, frames and functions that all the families draw on."""

import numpy as np

from idbench.arrays import Floats

Rng = np.random.Generator


def between(rng: Rng, low: float, high: float) -> float:
    """A number whose logarithm is uniform."""
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def standardized(points: Floats) -> Floats:
    """Centered, with a mean variance of 1 in each column."""
    centered = points - points.mean(0)
    return centered / np.sqrt(centered.var(0).mean())


def frame(rng: Rng, rows: int, columns: int) -> Floats:
    """A random matrix with orthonormal rows, or orthonormal columns if those are fewer."""
    tall = np.linalg.qr(rng.normal(size=(max(rows, columns), min(rows, columns))))[0]
    return tall.T if rows <= columns else tall


def directions(rng: Rng, n: int, size: int) -> Floats:
    points = rng.normal(size=(n, size))
    return points / np.linalg.norm(points, axis=1, keepdims=True)


def waves(rng: Rng, points: Floats, count: int, frequency: float) -> Floats:
    """Sines along random directions, with `frequency` radians to a standard deviation."""
    phases = points @ directions(rng, count, points.shape[1]).T * frequency
    return np.sin(phases + rng.uniform(0, 2 * np.pi, count))
