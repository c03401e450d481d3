"""Bennett's two stages: spread the points apart, and restore their local distances."""

from collections.abc import Callable
from typing import Literal

import numpy as np
import scipy

import idbench
from idbench.arrays import Floats, Integers
from idbench.geometry.spectra import principal_axes
from idbench_plugins.cutoffs import count_significant
from idbench_plugins.mds.graphs import connected_part, neighbor_graph
from idbench_plugins.parameters import at_least, between
from idbench_plugins.quantization import representatives

Restored = Literal["lengths", "ranks"]
STAGES = 20
ROUNDS = 10  # of a stage
RESTORING_STEPS = 10
LEVEL = 1e-3  # relative gain of a stage in the variance of the distances
FLAT = 1e-6  # of the largest variance: an axis that can be dropped
SHORTEST = 1e-6  # of a typical edge; shorter distances are taken to be this long


def flattened_dimension(
    cloud: idbench.PointCloud,
    rng: np.random.Generator,
    threshold: float,
    units: int,
    k: int,
    restored: Restored,
    weigh: Callable[[Floats], Floats],
) -> idbench.Estimate:
    """Flatten the cloud's centers, guarding each edge with the weight of its length, and count their axes."""
    between(0, 1, threshold=threshold)
    at_least(1, k=k)
    at_least(k + 1, units=units)
    centers, sampled = representatives(cloud, units, rng)
    part, notes = connected_part(idbench.PointCloud(centers), k)
    edges = scipy.sparse.triu(neighbor_graph(part, k)).tocoo()
    unit = np.median(edges.data)
    restore = _restorer(part.n, edges.row, edges.col, (edges.data / unit).clip(SHORTEST), restored, weigh)
    positions, variance = part.points / unit, 0.0
    for _ in range(STAGES):
        principal = principal_axes(positions)
        positions = principal.project(positions, int(np.sum(principal.variances > FLAT * principal.variances[0])))
        for _ in range(ROUNDS):
            positions = restore(_spread(positions))
        before, variance = variance, scipy.spatial.distance.pdist(positions).var()
        if variance < before * (1 + LEVEL):
            break
    return count_significant(principal_axes(positions).variances, threshold, (*sampled, *notes))


def _spread(positions: Floats) -> Floats:
    """A step up the gradient of the variance of the distances: far pairs part, and near pairs close in."""
    n, squares = len(positions), np.vecdot(positions, positions)
    distances = positions @ (-2 * positions.T)
    distances += squares
    distances += squares[:, None]
    np.sqrt(distances.clip(SHORTEST**2, out=distances), out=distances)
    pushes = np.divide(distances.sum() / (n * (n - 1)), distances, out=distances)
    np.fill_diagonal(pushes, 0)
    return np.asarray(2 * positions - positions.mean(0) - (pushes.sum(1)[:, None] * positions - pushes @ positions) / n)


def _restorer(
    n: int, first: Integers, second: Integers, lengths: Floats, restored: Restored, weigh: Callable[[Floats], Floats]
) -> Callable[[Floats], Floats]:
    """Majorization steps on Σ w (e − δ)² over the edges of a connected graph.

    For ranks, δ is the isotonic regression of e on the order of the lengths, scaled to their total.
    """
    count, weights = len(lengths), weigh(lengths)
    entries = np.tile([1.0, -1.0], count), np.column_stack([first, second]).ravel(), 2 * np.arange(count + 1)
    differences = scipy.sparse.csr_array(entries, shape=(count, n))
    sums = differences.T.tocsr()
    # Adding a constant makes the Laplacian invertible, and changes nothing for forces that sum to zero.
    inverse = np.linalg.inv((sums * weights @ differences).toarray() + 1 / n)
    order, targets = np.argsort(lengths), weights * lengths

    def restore(positions: Floats) -> Floats:
        for _ in range(RESTORING_STEPS):
            vectors = differences @ positions
            present = np.sqrt(np.einsum("ij,ij->i", vectors, vectors) + SHORTEST**2)
            if restored == "ranks":
                rising = scipy.optimize.isotonic_regression(present[order], weights=weights[order]).x
                targets[order] = weights[order] * rising * (lengths.sum() / rising.sum())
            vectors *= (targets / present)[:, None]
            positions = inverse @ (sums @ vectors)
        return positions

    return restore
