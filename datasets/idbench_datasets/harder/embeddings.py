"""Random smooth embeddings, with dials for curvature, for uneven density and for unequal axes."""

import numpy as np

import idbench
from idbench.arrays import Floats
from idbench_datasets.shapes import sphere

DIMENSIONS = {"d": (1, 1000)}


def _waves(latent: Floats, rng: np.random.Generator, frequency: float) -> Floats:
    """Sines of random directions: three for each coordinate and three more, past the 2d + 1 that embed generically."""
    columns = 3 * latent.shape[1] + 3
    directions = sphere(columns, rng, latent.shape[1] - 1)
    points: Floats = np.sin(latent @ directions.T * frequency + rng.uniform(0, 2 * np.pi, columns))
    return points


@idbench.dataset(truth="d", family="harder", ranges={**DIMENSIONS, "curvature": (0.01, 100)}, properties=["curvature"])
def random_embedding(n: int, rng: np.random.Generator, d: int = 5, curvature: float = 1) -> Floats:
    """A d-cube seen only through 3d + 3 random sines.

    `curvature` is the standard deviation of each sine's argument in radians: 0.1 is nearly flat, and 2 is crumpled.
    """
    return _waves(rng.uniform(-1, 1, (n, d)), rng, curvature * np.sqrt(3))


@idbench.dataset(
    truth="d",
    family="harder",
    ranges={**DIMENSIONS, "contrast": (1, 10_000)},
    properties=["curvature", "uneven density"],
)
def uneven_density(n: int, rng: np.random.Generator, d: int = 4, contrast: float = 10) -> Floats:
    """A bent d-sphere whose points lie `contrast` times as far apart at one pole as at the other."""
    points = sphere(n, rng, d)
    # A Möbius map of the sphere onto itself, which stretches lengths by sqrt(contrast) at one pole.
    shift = (contrast - 1) / (contrast + 1)
    height = points[:, :1]
    crowded = np.hstack([height + shift, points[:, 1:] * np.sqrt(1 - shift**2)]) / (1 + shift * height)
    return _waves(crowded, rng, 1.5)


@idbench.dataset(truth="d", family="harder", ranges={**DIMENSIONS, "ratio": (1, 1_000_000)}, properties=["curvature"])
def unequal_axes(n: int, rng: np.random.Generator, d: int = 5, ratio: float = 10) -> Floats:
    """A bent box whose d sides shrink geometrically, the longest being `ratio` times the shortest."""
    return _waves(rng.uniform(-1, 1, (n, d)) * np.geomspace(1, 1 / ratio, d), rng, 2)


@idbench.dataset(truth="d", family="harder", ranges={**DIMENSIONS, "layers": (1, 10)}, properties=["curvature"])
def random_network(n: int, rng: np.random.Generator, d: int = 8, layers: int = 2) -> Floats:
    """What an untrained network of tanh layers, 3d + 3 wide, makes of a d-dimensional Gaussian."""
    width = 3 * d + 3
    points = rng.standard_normal((n, d))
    for _ in range(layers):
        inputs = points.shape[1]
        points = np.tanh(points @ rng.normal(0, inputs**-0.5, (inputs, width)) + rng.normal(0, 0.3, width))
    return points
