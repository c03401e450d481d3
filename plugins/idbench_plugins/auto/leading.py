"""The leading principal components of a matrix that may have thousands of rows and columns."""

from dataclasses import dataclass

import numpy as np

import idbench
from idbench.arrays import Floats
from idbench.geometry.spectra import NULL_VARIANCE

ALL_AXES, LEADING_AXES = 400, 200  # up to the first, all axes are found; beyond it, as many as the second
POWER_STEPS = 3
FLAT = 12  # the first variance over the last of the leading ones, below which those that follow matter as much


@dataclass(frozen=True)
class Leading:
    """Principal variances and their axes, with the sum and the sum of squares of the variances that were not found."""

    variances: Floats
    axes: Floats
    rest: float
    rest_squares: float
    count: int  # of all the axes that carry variance, found or not


def leading(centered: Floats) -> Leading:
    """From the smaller Gram matrix, by subspace iteration if that is large."""
    n, columns = centered.shape
    gram = (centered.T @ centered if columns <= n else centered @ centered.T) / (n - 1)
    if len(gram) <= ALL_AXES:
        variances, vectors = np.linalg.eigh(gram)
    else:
        # A start that is made of the rows turns with them, so that a rotation of the data changes nothing.
        basis = np.random.default_rng(0).standard_normal((n, LEADING_AXES))
        basis = centered.T @ basis if columns <= n else gram @ basis
        for _ in range(POWER_STEPS):
            basis = np.linalg.qr(gram @ basis)[0]
        variances, vectors = np.linalg.eigh(basis.T @ gram @ basis)
        vectors = basis @ vectors
    kept = np.flatnonzero(variances > NULL_VARIANCE * variances[-1])[::-1]
    found, axes = variances[kept], vectors[:, kept]
    if columns > n:
        axes = centered.T @ axes / np.sqrt(found * (n - 1))
    if len(gram) <= ALL_AXES or len(kept) < LEADING_AXES:
        return Leading(found, axes, 0, 0, len(kept))
    rest, squares = np.trace(gram) - found.sum(), np.vdot(gram, gram) - found @ found
    return Leading(found, axes, max(rest, 0), max(squares, 0), min(n - 1, columns))


def narrowed(cloud: idbench.PointCloud) -> tuple[idbench.PointCloud, float]:
    """A wide cloud on its leading axes, and the share of its variance that they leave out."""
    if cloud.ambient <= LEADING_AXES:
        return cloud, 0.0
    centered = cloud.points - cloud.points.mean(0)
    found = leading(centered)
    if found.rest and found.variances[0] < FLAT * found.variances[-1]:
        return cloud, 0.0
    return cloud.with_points(centered @ found.axes), found.rest / (found.rest + found.variances.sum())
