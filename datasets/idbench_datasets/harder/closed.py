"""Closed manifolds built from circles and spheres."""

import numpy as np

import idbench
from idbench.arrays import Floats
from idbench_datasets.shapes import on_circle, sphere


@idbench.dataset(truth="d", family="harder", ranges={"d": (1, 1000)}, properties=["curvature"])
def flat_torus(n: int, rng: np.random.Generator, d: int = 3) -> Floats:
    """The product of d unit circles in ambient dimension 2d, uniformly."""
    return on_circle(rng.uniform(0, 2 * np.pi, (n, d))).reshape(n, -1)


@idbench.dataset(
    truth=lambda factors, each: factors * each,
    family="harder",
    ranges={"factors": (1, 100), "each": (1, 100)},
    properties=["curvature"],
)
def sphere_product(n: int, rng: np.random.Generator, factors: int = 2, each: int = 2) -> Floats:
    """The product of several spheres of `each` dimensions, uniformly."""
    return np.hstack([sphere(n, rng, each) for _ in range(factors)])


@idbench.dataset(truth=2, family="harder", properties=["curvature"])
def klein_bottle(n: int, rng: np.random.Generator) -> Floats:
    """The Klein bottle in ambient dimension 4, where it does not cross itself."""
    u, v = rng.uniform(0, 2 * np.pi, (n, 2)).T
    return np.hstack([(2 + np.cos(v))[:, None] * on_circle(u), np.sin(v)[:, None] * on_circle(u / 2)])


@idbench.dataset(truth=1, family="harder", ranges={"harmonics": (2, 1000)}, properties=["curvature"])
def random_loop(n: int, rng: np.random.Generator, harmonics: int = 6) -> Floats:
    """A closed curve in 5 coordinates, each a random Fourier series whose terms fall off as 1/frequency."""
    frequencies = np.arange(1, harmonics + 1)
    coefficients = rng.standard_normal((2 * harmonics, 5)) / frequencies.repeat(2)[:, None]
    points: Floats = on_circle(rng.uniform(0, 2 * np.pi, (n, 1)) * frequencies).reshape(n, -1) @ coefficients
    return points
