"""The option `sampling`, which any data set takes: ways to choose n rows from a larger pool of them."""

from typing import Literal

import numpy as np
import scipy

from idbench.arrays import Floats, Integers
from idbench.errors import InputError
from idbench.geometry.cloud import PointCloud

Sampling = Literal["random", "uneven", "patches", "spaced", "replicates"]

POOL = 4  # rows drawn for each one that is kept
CONTRAST = 30  # of the densest end to the sparsest; with this pool, more would ask for a probability above 1
PATCHES = 10
REPEATS = 4
THINNED = 0.2  # the most of the remaining points that one round of thinning takes


def chosen_rows(pool: Floats, n: int, sampling: Sampling, rng: np.random.Generator) -> Integers:
    """The rows to keep, in their order."""
    if sampling == "replicates":
        return np.sort(rng.choice(len(pool), -(-n // REPEATS), replace=False)).repeat(REPEATS)[:n]
    if sampling == "spaced":
        return _thinned(pool, n)
    if sampling == "patches":
        centers = pool[rng.choice(len(pool), min(n, PATCHES), replace=False)]
        priority = scipy.spatial.distance.cdist(pool, centers).argsort(axis=0).argsort(axis=0).min(axis=1)
    else:
        # Sequential Poisson sampling, in which a row's chance is in proportion to its weight.
        direction = rng.standard_normal(len(pool)) @ (pool - pool.mean(axis=0))
        priority = rng.random(len(pool)) / CONTRAST ** ((pool @ direction).argsort().argsort() / len(pool))
    return np.sort(np.argsort(priority, kind="stable")[:n])


def _thinned(pool: Floats, n: int) -> Integers:
    """Round after round, drop one point of each of the closest pairs."""
    cloud = PointCloud(pool)
    if cloud.n < n:
        raise InputError(f"sampling=spaced needs {n:,} distinct points, and found {cloud.n:,}.")
    while cloud.n > n:
        found = cloud.neighbors(1)
        nearest, own = found.indices[:, 0], np.arange(cloud.n)
        # Where distances tie, pairs need not be mutual. Dropping only the later of two never drops a whole chain.
        crowded = np.flatnonzero(nearest < own)
        closest = crowded[np.argsort(found.distances[crowded, 0], kind="stable")]
        cloud = cloud.subset(np.delete(own, closest[: min(cloud.n - n, int(np.ceil(THINNED * cloud.n)))]))
    return np.asarray(cloud.rows)
