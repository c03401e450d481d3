"""Locally linear embedding."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np
import scipy

import idbench
from idbench.arrays import Floats, Integers
from idbench.geometry.neighborhoods import map_grams
from idbench_plugins.cutoffs import knee
from idbench_plugins.mds.classical import linear_span
from idbench_plugins.mds.graphs import connected_part
from idbench_plugins.parameters import between, checked_sample

MOST_NEIGHBORS = 100  # each point holds a square matrix of this size
TRIED_K = 15, 30, 60, MOST_NEIGHBORS  # by default, until the error has a knee
REGULARIZATION = 1e-3  # of the trace; more neighbors than dimensions leave the weights undetermined
SHIFT = 1e-12  # makes the singular matrix of the embedding cost invertible


@idbench.estimator(
    family="mds",
    title="LLE",
    citations=[
        idbench.Citation(
            "Roweis, S. T. and Saul, L. K.",
            "Nonlinear dimensionality reduction by locally linear embedding",
            "Science",
            2000,
            kind="article",
            volume="290",
            pages="2323-2326",
            doi="10.1126/science.290.5500.2323",
        ),
    ],
)
def lle(
    cloud: idbench.PointCloud, rng: np.random.Generator, k: int | None = None, points: int = 1500
) -> idbench.Estimate:
    """The knee of how well a locally linear embedding keeps each point's place among its neighbors.

    Each of a sample of `points` is written as a weighted mean of its `k` neighbors, and the embedding keeps those
    weights best. Its eigenvalues show only the linear span, so our rule is another: weights are found again from the
    embedding in 1, 2, … dimensions and used to rebuild the input, and the answer is the dimension at which that error
    falls by the greatest factor.

    `k` must exceed the dimension. By default it is 15, and is raised up to 100 until there is an answer. The method
    cannot flatten a closed surface, and an edge that cuts across a fold spoils it.
    """
    between(1, MOST_NEIGHBORS, k=k)
    cloud.require((k or TRIED_K[0]) + 2)
    sample = checked_sample(cloud, points, rng)
    *early, last = [k] if k else sorted({min(each, sample.most_neighbors - 1) for each in TRIED_K})
    for each in early:
        with suppress(idbench.EstimationError):
            return _knee_at(sample, each, rng, each > TRIED_K[0])
    return _knee_at(sample, last, rng, bool(early))


def _knee_at(cloud: idbench.PointCloud, k: int, rng: np.random.Generator, is_raised: bool) -> idbench.Estimate:
    sample, notes = connected_part(cloud, k)
    notes += (f"With {TRIED_K[0]} neighbors the error has no knee, so the method took {k}.",) * is_raised
    neighbors, grams = sample.neighbors(k).indices, map_grams(_unit_trace, sample, k)
    embedding = _embedding(neighbors, _weights(grams), rng)[:, : linear_span(sample)]
    return knee(_errors(grams, neighbors, embedding), "reconstruction error", notes, "Raise `k` above the dimension.")


def _unit_trace(grams: Floats) -> Floats:
    """Every neighborhood at one size, so that an outlier's counts no more than another."""
    traces = np.trace(grams, axis1=1, axis2=2)[:, None, None]
    return np.asarray(grams / np.where(traces > 0, traces, 1))


def _weights(grams: Floats) -> Floats:
    """The weights, summing to 1, that best rebuild each point from the Gram matrix of its neighbors' offsets."""
    ridged = _unit_trace(grams) + REGULARIZATION * np.eye(grams.shape[1])
    weights = np.linalg.solve(ridged, np.ones(grams.shape[1]))
    return np.asarray(weights / weights.sum(1, keepdims=True))


def _embedding(neighbors: Integers, weights: Floats, rng: np.random.Generator) -> Floats:
    """The k − 1 lowest eigenvectors of (I − W)ᵀ(I − W) after the constant one, by Lanczos on its inverse."""
    n, k = neighbors.shape
    rebuild = scipy.sparse.csr_array((weights.ravel(), neighbors.ravel(), np.arange(n + 1) * k), shape=(n, n))
    misfit = scipy.sparse.eye_array(n) - rebuild
    cost = (misfit.T @ misfit + SHIFT * scipy.sparse.eye_array(n)).toarray(order="F")
    cost += 1 / n  # lifts the constant vector out of the way
    factor = scipy.linalg.cholesky(cost, overwrite_a=True, check_finite=False)
    solve = scipy.linalg.blas.dtrsv
    inverse = scipy.sparse.linalg.LinearOperator(
        (n, n), lambda v: solve(factor, solve(factor, v, trans=1)), dtype=float
    )
    vectors = scipy.sparse.linalg.eigsh(inverse, k - 1, v0=rng.standard_normal(n), tol=1e-6)[1]
    return np.asarray(vectors[:, ::-1])


def _errors(grams: Floats, neighbors: Integers, embedding: Floats) -> Iterator[float]:
    """The error of rebuilding the input with the weights of each dimension, over that with equal weights."""
    embedded, plain = np.zeros_like(grams), grams.mean(axis=(1, 2)).sum()
    for column in embedding.T:
        offsets = column[neighbors] - column[:, None]
        embedded += offsets[:, :, None] * offsets[:, None, :]
        weights = _weights(embedded)[:, None, :]
        yield max(0, float((weights @ grams @ weights.mT).sum() / plain))
