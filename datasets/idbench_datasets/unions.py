"""Unions of pieces of different dimension, with the dimension at each point, to score pointwise estimates."""

from collections.abc import Sequence

import numpy as np

import idbench
from idbench import Sample, Truth
from idbench.arrays import Floats
from idbench.interface.distortions import embedded
from idbench_datasets import shapes

PIECES = {"low": (1, 100), "high": (1, 100), "step": (1, 100)}


def _spanning(dimensions: Sequence[int]) -> Truth:
    source = "by construction: the range of the pieces, with their mean as its value"
    return Truth(sum(dimensions) / len(dimensions), min(dimensions), max(dimensions), "exact", source)


def _ladder(low: int, high: int, step: int) -> range:
    if high <= low or (high - low) % step:
        raise idbench.InputError(f"high={high} must be above low={low}, by a multiple of step={step}.")
    return range(low, high + 1, step)


def _sizes(n: int, pieces: int) -> list[int]:
    return [(n + piece) // pieces for piece in range(pieces)]


def _joined(pieces: Sequence[Floats], dimensions: Sequence[int], rng: np.random.Generator) -> Sample:
    """The pieces in shuffled rows, so that a row's place tells an estimator nothing."""
    pointwise = np.repeat(np.array(dimensions, float), [len(piece) for piece in pieces])
    order = rng.permutation(len(pointwise))
    return Sample(np.vstack(pieces)[order], pointwise=pointwise[order])


@idbench.dataset(truth=_spanning([1, 2, 3]), family="union")
def line_disc_ball(n: int, rng: np.random.Generator) -> Sample:
    """A segment, a disc and a solid ball in a row, each touching the next, with a third of the points on each."""
    pieces = [np.pad(shapes.ball(size, rng, d), [(0, 0), (0, 3 - d)]) for d, size in enumerate(_sizes(n, 3), 1)]
    return _joined([piece + np.array([2 * place, 0, 0]) for place, piece in enumerate(pieces)], [1, 2, 3], rng)


@idbench.dataset(truth=lambda low, high, step: _spanning(_ladder(low, high, step)), family="union", ranges=PIECES)
def separate_spheres(n: int, rng: np.random.Generator, low: int = 2, high: int = 8, step: int = 3) -> Sample:
    """Unit spheres of the dimensions from `low` to `high`, well apart, each rotated at random."""
    dimensions = _ladder(low, high, step)
    pieces = [
        embedded(shapes.sphere(size, rng, d), high + 2, rng)
        for d, size in zip(dimensions, _sizes(n, len(dimensions)), strict=True)
    ]
    for place, piece in enumerate(pieces):
        piece[:, 0] += 5 * place  # the gap, at least 3, is wider than any sphere
    return _joined(pieces, dimensions, rng)


@idbench.dataset(truth=lambda low, high, step: _spanning(_ladder(low, high, step)), family="union", ranges=PIECES)
def crossing_flats(n: int, rng: np.random.Generator, low: int = 1, high: int = 5, step: int = 2) -> Sample:
    """Solid balls of the dimensions from `low` to `high`, in random subspaces that meet only at their center."""
    dimensions = _ladder(low, high, step)
    pieces = [
        embedded(shapes.ball(size, rng, d), 2 * high, rng)
        for d, size in zip(dimensions, _sizes(n, len(dimensions)), strict=True)
    ]
    return _joined(pieces, dimensions, rng)
