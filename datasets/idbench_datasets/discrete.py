"""Lattices, spins and sequences: data in whole steps, on which most distances are tied."""

import numpy as np

import idbench
from idbench import Sample
from idbench.arrays import Floats

LETTERS = 4
MOST_BY_DISTANCES = 10_000  # points; their matrix takes 800 MB


@idbench.dataset(truth="d", family="discrete", ranges={"d": (1, 100), "side": (2, 1000)})
def lattice_cube(n: int, rng: np.random.Generator, d: int = 3, side: int = 50) -> Floats:
    """Random sites of a cubic lattice with `side` sites along each axis. A site may be drawn twice."""
    return rng.integers(side, size=(n, d)).astype(float)


@idbench.dataset(truth="d", family="discrete", ranges={"d": (1, 100), "side": (3, 1000)})
def lattice_torus(n: int, rng: np.random.Generator, d: int = 5, side: int = 50) -> Sample:
    """Random sites of a periodic lattice, which has no edge, given by the number of steps between them."""
    if n > MOST_BY_DISTANCES:
        raise idbench.InputError(f"lattice-torus is a matrix of distances, of at most {MOST_BY_DISTANCES:,} points.")
    distances = np.zeros((n, n))
    for column in rng.integers(side, size=(d, n), dtype=np.int16):
        steps = np.abs(column[:, None] - column)
        distances += np.minimum(steps, side - steps)
    return Sample(distances, is_distances=True)


@idbench.dataset(truth="d", family="discrete", ranges={"d": (1, 100), "width": (0.5, 1000)})
def lattice_gaussian(n: int, rng: np.random.Generator, d: int = 5, width: float = 5) -> Floats:
    """Gaussian points of standard deviation `width`, rounded to whole numbers."""
    return np.round(rng.normal(0, width, (n, d)))


@idbench.dataset(truth="d", family="discrete", ranges={"d": (4, 10_000), "frozen": (0, 10_000)})
def free_spins(n: int, rng: np.random.Generator, d: int = 64, frozen: int = 32) -> Floats:
    """Spins of ±1, of which d are independent and `frozen` more never change. The dimension counts free bits."""
    fixed = np.tile(rng.integers(2, size=frozen), (n, 1))
    return np.asarray(2.0 * np.hstack([rng.integers(2, size=(n, d)), fixed])[:, rng.permutation(d + frozen)] - 1)


@idbench.dataset(truth="d", family="discrete", ranges={"d": (1, 30), "length": (2, 300)})
def recombinants(n: int, rng: np.random.Generator, d: int = 3, length: int = 30) -> Floats:
    """Sequences of four letters, one-hot encoded, in which each of d genes crosses over once between two parents.

    The parents differ at all `length` sites of a gene, so the Hamming distance is that of a d-dimensional lattice.
    """
    first = rng.integers(LETTERS, size=(d, length))
    second = (first + rng.integers(1, LETTERS, size=(d, length))) % LETTERS
    letters = np.where(np.arange(length) < rng.integers(length + 1, size=(n, d, 1)), first, second)
    return np.eye(LETTERS)[letters].reshape(n, -1)
