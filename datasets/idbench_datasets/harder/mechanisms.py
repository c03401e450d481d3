"""What physical systems with a known number of degrees of freedom look like when measured."""

import numpy as np

import idbench
from idbench.arrays import Floats
from idbench_datasets.shapes import on_circle

BOND_COSINE = 1 / 3  # between successive bonds of a carbon chain, which meet at 109.5 degrees
CHANNELS_PER_PEAK = 16


@idbench.dataset(truth="joints", family="harder", ranges={"joints": (1, 1000)}, properties=["curvature"])
def robot_arm(n: int, rng: np.random.Generator, joints: int = 4) -> Floats:
    """The positions of the joints of a planar arm, each of which bends up to 90 degrees either way."""
    headings = rng.uniform(-np.pi / 2, np.pi / 2, (n, joints)).cumsum(axis=1)
    return on_circle(headings).cumsum(axis=1).reshape(n, -1)


@idbench.dataset(truth="torsions", family="harder", ranges={"torsions": (1, 1000)}, properties=["curvature"])
def polymer(n: int, rng: np.random.Generator, torsions: int = 5) -> Floats:
    """The atoms of a chain with fixed bond lengths and angles and free torsions, held by its first two bonds."""
    cos, sin = on_circle(rng.uniform(0, 2 * np.pi, (n, torsions))).T
    along, across, normal = np.eye(3)[..., None]
    bend = np.sqrt(1 - BOND_COSINE**2)
    bonds = np.empty((torsions, 3, n))
    for j in range(torsions):
        across, normal = cos[j] * across + sin[j] * normal, cos[j] * normal - sin[j] * across
        along, across = BOND_COSINE * along + bend * across, BOND_COSINE * across - bend * along
        bonds[j] = along
    return bonds.cumsum(axis=0).reshape(-1, n).T


@idbench.dataset(truth=lambda peaks: 3 * peaks, family="harder", ranges={"peaks": (1, 100)}, properties=["curvature"])
def spectra(n: int, rng: np.random.Generator, peaks: int = 2) -> Floats:
    """Spectra of overlapping Lorentzian lines, each with its own position, width and height."""
    drawn = rng.uniform((0.3, 0.1, 0.5), (0.7, 0.25, 1), (n, peaks, 3))
    channels = np.linspace(0, peaks, CHANNELS_PER_PEAK * peaks)
    points = np.zeros((n, len(channels)))
    for line, (position, width, height) in enumerate(drawn.transpose(1, 2, 0)[..., None]):
        points += height * width**2 / (width**2 + (channels - (line + position)) ** 2)
    return points
