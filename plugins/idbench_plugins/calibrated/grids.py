"""The grid of sizes and dimensions that the tables of neighbor statistics share."""

import numpy as np

import idbench
from idbench.arrays import Floats, Integers

SIZES = tuple(2**power for power in range(5, 18))
# Every small dimension, where statistics change fast, and then steps that interpolation in ln d bridges.
DIMENSIONS = (1, 2, 3, 4, 5, 6, 8, 10, 13, 16, 20, 25, 32, 40, 50, 64, 80, 100)
PROBES = 4096  # points of a simulated cloud whose neighbors are looked up
MOST_REPEATS = 64


def repeats(n: int) -> int:
    """Clouds for one entry: enough for 16,384 points, whose mean is far steadier than a user's sample of n."""
    return min(MOST_REPEATS, max(1, 4 * PROBES // n))


def probes(cloud: idbench.PointCloud) -> Integers | None:
    """The points that stand for a simulated cloud, whose rows are in random order."""
    return np.arange(PROBES) if cloud.n > PROBES else None


def at_dimensions(table: Floats, dimensions: Floats) -> Floats:
    """The columns of a table with a row for each of the first DIMENSIONS, interpolated in ln d."""
    known = np.log(DIMENSIONS[: len(table)])
    return np.column_stack([np.interp(np.log(dimensions), known, column) for column in table.T])
