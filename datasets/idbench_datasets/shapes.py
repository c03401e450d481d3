"""Plain shapes, each sampled uniformly, and the Gaussian."""

import numpy as np

import idbench
from idbench.arrays import Floats
from idbench.interface.distortions import random_frame

DIMENSIONS = {"d": (1, 10_000)}  # far above what any sample can show


@idbench.dataset(truth="d", family="shape", ranges=DIMENSIONS)
def hypercube(n: int, rng: np.random.Generator, d: int = 5) -> Floats:
    """The solid unit cube of d dimensions."""
    return rng.random((n, d))


@idbench.dataset(truth="d", family="shape", ranges=DIMENSIONS, properties=["curvature"])
def sphere(n: int, rng: np.random.Generator, d: int = 2) -> Floats:
    """The surface of the unit ball in d + 1 columns: d is the surface's own dimension."""
    points = rng.standard_normal((n, d + 1))
    points /= np.sqrt(np.einsum("ij,ij->i", points, points))[:, None]
    return points


@idbench.dataset(truth="d", family="shape", ranges=DIMENSIONS)
def ball(n: int, rng: np.random.Generator, d: int = 3) -> Floats:
    """The solid unit ball of d dimensions."""
    return sphere(n, rng, d - 1) * rng.random((n, 1)) ** (1 / d)


@idbench.dataset(truth="d", family="shape", ranges=DIMENSIONS)
def gaussian(n: int, rng: np.random.Generator, d: int = 5) -> Floats:
    """The standard normal distribution of d dimensions."""
    return rng.standard_normal((n, d))


@idbench.dataset(truth=1, family="shape", properties=["curvature"])
def circle(n: int, rng: np.random.Generator) -> Floats:
    """The unit circle."""
    return on_circle(rng.uniform(0, 2 * np.pi, n))


@idbench.dataset(truth=1, family="shape", properties=["curvature"])
def semicircle(n: int, rng: np.random.Generator) -> Floats:
    """Half of the unit circle: a curve that linear methods take for a plane."""
    return on_circle(rng.uniform(0, np.pi, n))


@idbench.dataset(truth=1, family="shape", ranges={"turns": (0.01, 1000)}, properties=["curvature"])
def helix(n: int, rng: np.random.Generator, turns: float = 2) -> Floats:
    """The curve (cos t, sin t, t/4)."""
    t = rng.uniform(0, 2 * np.pi * turns, n)
    return np.column_stack([on_circle(t), t / 4])


@idbench.dataset(truth=2, family="shape", properties=["curvature"])
def swiss_roll(n: int, rng: np.random.Generator) -> Floats:
    """A sheet rolled one and a half times, uniform in angle and so denser towards its axis."""
    u = rng.random((n, 2))
    t = 1.5 * np.pi * (1 + 2 * u[:, 0])
    return np.column_stack([t * np.cos(t), 21 * u[:, 1], t * np.sin(t)])


@idbench.dataset(truth=2, family="shape", ranges={"tube": (0.001, 0.9)}, properties=["curvature"])
def torus(n: int, rng: np.random.Generator, tube: float = 0.5) -> Floats:
    """The surface of a ring of radius 1 whose tube has radius `tube`, uniform by area."""
    around, share = rng.uniform(-np.pi, np.pi, (n, 2)).T
    # The area up to the angle v round the tube is v + tube·sin v. Newton's method inverts that to rounding.
    grid = np.linspace(-np.pi, np.pi, 1025)
    v = np.interp(share, grid + tube * np.sin(grid), grid)
    for _ in range(2):
        v -= (v + tube * np.sin(v) - share) / (1 + tube * np.cos(v))
    return np.column_stack([(1 + tube * np.cos(v))[:, None] * on_circle(around), tube * np.sin(v)])


@idbench.dataset(truth="d", family="shape", ranges={"d": (1, 2000), "curvature": (0.01, 100)}, properties=["curvature"])
def bent_cube(n: int, rng: np.random.Generator, d: int = 5, curvature: float = 1) -> Floats:
    """A cube bent by d random sines into a linear span of 2d, so that the rank of the points is not d.

    The cube [-1, 1]^d keeps its coordinates and gains the sines of d random directions, with random phases; the
    whole is then rotated at random. `curvature` is the standard deviation of each sine's argument, in radians.
    """
    directions, phases, rotation = sphere(d, rng, d - 1), rng.uniform(0, 2 * np.pi, d), random_frame(2 * d, 2 * d, rng)
    cube = rng.uniform(-1, 1, (n, d))
    return np.hstack([cube, np.sin(cube @ directions.T * (curvature * np.sqrt(3)) + phases)]) @ rotation


def on_circle(angles: Floats) -> Floats:
    """The cosine and the sine of each angle, in a new last axis."""
    return np.stack([np.cos(angles), np.sin(angles)], axis=-1)
