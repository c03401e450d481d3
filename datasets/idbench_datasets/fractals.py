"""Self-similar sets, all drawn by one iterated-function-system generator."""

import itertools
import math

import numpy as np
from numpy.typing import ArrayLike

import idbench
from idbench.arrays import Floats
from idbench_datasets.shapes import on_circle

MOST_WORDS = 1024  # compositions of maps that are tabulated, so that one step applies several maps
MANTISSA = 2.0**-53  # maps are applied until the starting point is lost in rounding


def attractor(
    n: int, rng: np.random.Generator, linear: ArrayLike, shifts: ArrayLike, weights: ArrayLike | None = None
) -> Floats:
    """Independent points of the attractor of the maps x → linear[i] @ x + shifts[i], taken with these weights."""
    shift = np.asarray(shifts, float)
    maps, columns = shift.shape
    matrix = np.broadcast_to(linear, (maps, columns, columns))
    chance = np.ones(maps) / maps if weights is None else np.asarray(weights, float)
    matrices, offsets, chances = matrix, shift, chance
    while len(offsets) * maps <= MOST_WORDS:
        offsets = (offsets @ matrix.mT + shift[:, None]).reshape(-1, columns)
        matrices = (matrix[:, None] @ matrices).reshape(-1, columns, columns)
        chances = np.outer(chance, chances).ravel()
    ratio = math.sqrt((matrices**2).sum(axis=(1, 2)).max() / columns)  # of a similarity
    points = np.zeros((n, columns))
    for _ in range(math.ceil(math.log(MANTISSA, ratio))):
        words = rng.integers(len(offsets), size=n) if weights is None else rng.choice(len(offsets), n, p=chances)
        points = np.einsum("nij,nj->ni", matrices.take(words, axis=0), points)
        points += offsets.take(words, axis=0)
    return points


def _similar(copies: float, scale: int) -> idbench.Truth:
    return idbench.Truth.exact(math.log(copies, scale), f"self-similarity: ln {copies:g} / ln {scale}")


def _renyi_range(p: float) -> idbench.Truth:
    information = -(p * math.log(p, 3) + (1 - p) * math.log(1 - p, 3))
    low, high = -math.log(p**2 + (1 - p) ** 2, 3), math.log(2, 3)
    value = min(max(information, low), high)  # at p = ½ the three differ only by rounding
    return idbench.Truth(value, low, high, "exact", "closed form: the range from D_2 to D_0, with D_1 as its value")


def _thirds(columns: int, most_middles: int) -> Floats:
    """The corners of the cells of a grid of thirds that are in the middle along at most so many axes."""
    cells = np.array(list(itertools.product(range(3), repeat=columns)))
    corners: Floats = cells[(cells == 1).sum(axis=1) <= most_middles] / 3
    return corners


@idbench.dataset(truth=_similar(2, 3), family="fractal")
def cantor(n: int, rng: np.random.Generator) -> Floats:
    """The middle-thirds Cantor set."""
    return attractor(n, rng, 1 / 3, _thirds(1, 0))


@idbench.dataset(truth=lambda factors: _similar(2**factors, 3), family="fractal", ranges={"factors": (1, 1000)})
def cantor_dust(n: int, rng: np.random.Generator, factors: int = 2) -> Floats:
    """The product of several Cantor sets."""
    return cantor(n * factors, rng).reshape(n, factors)


@idbench.dataset(truth=_renyi_range, family="fractal", ranges={"p": (0.01, 0.99)})
def weighted_cantor(n: int, rng: np.random.Generator, p: float = 0.25) -> Floats:
    """The Cantor set with a share p of the points in each left third, so that its dimensions D_q differ."""
    return attractor(n, rng, 1 / 3, _thirds(1, 0), [p, 1 - p])


@idbench.dataset(truth=_similar(4, 3), family="fractal")
def koch(n: int, rng: np.random.Generator) -> Floats:
    """The Koch curve."""
    turns = np.array([[[cos, -sin], [sin, cos]] for cos, sin in on_circle(np.radians([0, 60, -60, 0]))])
    return attractor(n, rng, turns / 3, [(0, 0), (1 / 3, 0), (1 / 2, math.sqrt(3) / 6), (2 / 3, 0)])


@idbench.dataset(truth=_similar(3, 2), family="fractal")
def sierpinski_triangle(n: int, rng: np.random.Generator) -> Floats:
    """Sierpinski's triangle."""
    return attractor(n, rng, np.eye(2) / 2, [(0, 0), (1 / 2, 0), (1 / 4, math.sqrt(3) / 4)])


@idbench.dataset(truth=_similar(8, 3), family="fractal")
def sierpinski_carpet(n: int, rng: np.random.Generator) -> Floats:
    """Sierpinski's carpet: a square without its middle ninth, at every scale."""
    return attractor(n, rng, np.eye(2) / 3, _thirds(2, 1))


@idbench.dataset(truth=_similar(20, 3), family="fractal")
def menger_sponge(n: int, rng: np.random.Generator) -> Floats:
    """The Menger sponge: 20 of a cube's 27 parts, at every scale."""
    return attractor(n, rng, np.eye(3) / 3, _thirds(3, 1))


@idbench.dataset(truth=_similar(9, 3), family="fractal")
def peano(n: int, rng: np.random.Generator) -> Floats:
    """The Peano curve in the limit, where it fills the unit square evenly."""
    corners = _thirds(2, 2)
    mirrored = np.isclose(corners, 1 / 3)[:, ::-1]  # the curve runs backwards along x in the middle row, and so on
    return attractor(n, rng, np.eye(2) * np.where(mirrored, -1, 1)[:, None] / 3, corners + mirrored / 3)
