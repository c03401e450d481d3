"""The 24 standard manifolds, in the form that scikit-dimension gives them and published scores refer to."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import Generator

import idbench
from idbench.arrays import Floats
from idbench_datasets import shapes

CITATIONS = (
    idbench.Citation(
        "Hein, M. and Audibert, J.-Y.",
        "Intrinsic dimensionality estimation of submanifolds in R^d",
        "International Conference on Machine Learning",
        2005,
        kind="inproceedings",
        pages="289-296",
        doi="10.1145/1102351.1102388",
    ),
    idbench.Citation(
        "Campadelli, P. and Casiraghi, E. and Ceruti, C. and Rozza, A.",
        "Intrinsic dimension estimation: relevant techniques and a benchmark framework",
        "Mathematical Problems in Engineering",
        2015,
        kind="article",
        volume="2015",
        pages="759567",
        doi="10.1155/2015/759567",
    ),
)
AFFINE_MAP = np.array([[1.2, 0.5, -0.5, 0.4, 1.1], [-0.5, 0.9, -0.2, -0.9, -0.3], [0, 0, 1, -0.1, 0]])
AFFINE_SHIFT = np.array([3, -1, 0, 0, 8])


def _standard(dimension: int, flat: bool = False) -> Callable[[Callable[[int, Generator], Floats]], Any]:
    return idbench.dataset(
        truth=dimension, family="standard", citations=CITATIONS, properties=[] if flat else ["curvature"]
    )


@_standard(10)
def m1_sphere(n: int, rng: Generator) -> Floats:
    """The 10-sphere in ambient dimension 11."""
    return shapes.sphere(n, rng, 10)


@_standard(3, flat=True)
def m2_affine(n: int, rng: Generator) -> Floats:
    """An affine image of the 3-cube in ambient dimension 5."""
    points: Floats = rng.uniform(0, 4, (n, 3)) @ AFFINE_MAP + AFFINE_SHIFT
    return points


@_standard(4)
def m3_nonlinear(n: int, rng: Generator) -> Floats:
    """A concentrated figure of 4 dimensions in ambient dimension 6, easily taken for one of 3."""
    a, b, c, e = rng.random((n, 4)).T
    waves = [b**2 * np.cos(2 * np.pi * a), c**2 * np.sin(2 * np.pi * a)]
    quadrics = [b + c + (b - e) ** 2, b - 2 * c + (a - e) ** 2, -b - 2 * c + (c - e) ** 2, a**2 - b**2 + c**2 - e**2]
    return np.column_stack(waves + quadrics)


@_standard(4)
def m4_nonlinear(n: int, rng: Generator) -> Floats:
    """A ring of 4 discs, each with the next one's angle as its radius, in ambient dimension 8."""
    return _linked_discs(n, rng, 4)


@_standard(1)
def m5a_helix(n: int, rng: Generator) -> Floats:
    """A closed curve wound eight times round a torus."""
    t = rng.uniform(0, 2 * np.pi, n)
    return np.column_stack([(2 + np.cos(8 * t))[:, None] * shapes.on_circle(t), np.sin(8 * t)])


@_standard(2)
def m5b_helicoid(n: int, rng: Generator) -> Floats:
    """A helicoid of five turns."""
    r, t = rng.uniform(0, 10 * np.pi, (n, 2)).T
    return np.column_stack([r[:, None] * shapes.on_circle(t), t / 2])


@_standard(6)
def m6_nonlinear(n: int, rng: Generator) -> Floats:
    """A ring of 6 linked discs, written three times over in ambient dimension 36."""
    return np.tile(_linked_discs(n, rng, 6), 3)


@_standard(2)
def m7_roll(n: int, rng: Generator) -> Floats:
    """The Swiss roll."""
    return shapes.swiss_roll(n, rng)


@_standard(12)
def m8_nonlinear(n: int, rng: Generator) -> Floats:
    """A ring of 12 linked discs, written three times over in ambient dimension 72."""
    return np.tile(_linked_discs(n, rng, 12), 3)


@_standard(20, flat=True)
def m9_affine(n: int, rng: Generator) -> Floats:
    """The solid 20-cube of side 5."""
    return rng.uniform(-2.5, 2.5, (n, 20))


@_standard(10)
def m10a_cubic(n: int, rng: Generator) -> Floats:
    """The surface of the 11-cube."""
    return _cube_surface(n, rng, 10)


@_standard(17)
def m10b_cubic(n: int, rng: Generator) -> Floats:
    """The surface of the 18-cube."""
    return _cube_surface(n, rng, 17)


@_standard(24)
def m10c_cubic(n: int, rng: Generator) -> Floats:
    """The surface of the 25-cube."""
    return _cube_surface(n, rng, 24)


@_standard(70)
def m10d_cubic(n: int, rng: Generator) -> Floats:
    """The surface of the 71-cube."""
    return _cube_surface(n, rng, 70)


@_standard(2)
def m11_moebius(n: int, rng: Generator) -> Floats:
    """A band with ten half-twists."""
    t, w = rng.uniform((0, -0.5), (2 * np.pi, 0.5), (n, 2)).T
    return np.column_stack([(1 + w * np.cos(5 * t))[:, None] * shapes.on_circle(t), w * np.sin(5 * t)])


@_standard(20, flat=True)
def m12_norm(n: int, rng: Generator) -> Floats:
    """The standard normal distribution of 20 dimensions."""
    return shapes.gaussian(n, rng, 20)


@_standard(2)
def m13a_scurve(n: int, rng: Generator) -> Floats:
    """A sheet bent into an S."""
    t, width = rng.uniform((-1.5 * np.pi, 0), (1.5 * np.pi, 2), (n, 2)).T
    return np.column_stack([np.sin(t), width, np.sign(t) * (np.cos(t) - 1)])


@_standard(1)
def m13b_spiral(n: int, rng: Generator) -> Floats:
    """A tight coil of five turns, padded with zeros to ambient dimension 13."""
    t = rng.uniform(0, 10 * np.pi, n)
    return np.column_stack([100 * shapes.on_circle(t), t, np.zeros((n, 10))])


@_standard(10)
def mbeta(n: int, rng: Generator) -> Floats:
    """Ten Beta(10, 0.5) variables, bent and written twice over in ambient dimension 40."""
    b = rng.beta(10, 0.5, (n, 10))
    return np.tile(np.hstack([b * np.sin(np.cos(2 * np.pi * b)), b * np.cos(np.sin(2 * np.pi * b))]), 2)


@_standard(18)
def mn1_nonlinear(n: int, rng: Generator) -> Floats:
    """The 18-cube bent by tangents and arctangents, written twice over in ambient dimension 72."""
    return _tangents(n, rng, 18)


@_standard(24)
def mn2_nonlinear(n: int, rng: Generator) -> Floats:
    """The 24-cube bent by tangents and arctangents, written twice over in ambient dimension 96."""
    return _tangents(n, rng, 24)


@_standard(3)
def mp1_paraboloid(n: int, rng: Generator) -> Floats:
    """A paraboloid of 3 dimensions with its sines and squares, in ambient dimension 12."""
    return _paraboloid(n, rng, 3)


@_standard(6)
def mp2_paraboloid(n: int, rng: Generator) -> Floats:
    """A paraboloid of 6 dimensions with its sines and squares, in ambient dimension 21."""
    return _paraboloid(n, rng, 6)


@_standard(9)
def mp3_paraboloid(n: int, rng: Generator) -> Floats:
    """A paraboloid of 9 dimensions with its sines and squares, in ambient dimension 30."""
    return _paraboloid(n, rng, 9)


def _linked_discs(n: int, rng: Generator, d: int) -> Floats:
    u = rng.random((n, d))
    return (np.roll(u, -1, axis=1)[..., None] * shapes.on_circle(2 * np.pi * u)).reshape(n, 2 * d)


def _cube_surface(n: int, rng: Generator, d: int) -> Floats:
    # Each point draws its face. Filling the faces in turn, as scikit-dimension does, leaves the last ones empty.
    points = rng.random((n, d + 1))
    column, side = np.divmod(rng.integers(2 * (d + 1), size=n), 2)
    points[np.arange(n), column] = side
    return points


def _tangents(n: int, rng: Generator, d: int) -> Floats:
    u = rng.random((n, d))
    mirrored = u[:, ::-1]
    return np.tile(np.hstack([np.tan(u * np.cos(mirrored)), np.arctan(mirrored * np.sin(u))]), 2)


def _paraboloid(n: int, rng: Generator, d: int) -> Floats:
    waits = rng.standard_exponential((n, d + 1))
    y = waits[:, :1] / (waits[:, :1] + waits[:, 1:])
    z = np.column_stack([y, (y**2).sum(axis=1)])
    return np.hstack([z, np.sin(z), z**2])
