"""The normals of the quadrics that nearly vanish on a cloud.

Constraints are often quadratic, as fixed lengths and angles are. In whitened coordinates the variance of a quadric,
over the energy of its gradient, is the squared distance of the cloud from it. Summing gradients with the inverse
cube of that variance leaves only those of the quadrics that hold, even under noise and in dozens of dimensions.
"""

import numpy as np
import scipy

from idbench.arrays import Floats

MOST_ROWS, ROWS_TO_A_TERM = 2500, 1.3
QUERIES = 6
NUGGET = 1e-3  # the squared distance, in standard deviations, within which a quadric counts as holding exactly
ROUNDING = 3e-7  # of single precision, which heavy tails can make larger than the nugget
CLEAR_GAP = 1.3  # in a spectrum; steps by chance are a tenth of this


def constraints(points: Floats) -> int:
    """How many independent quadrics clearly hold."""
    steps = np.r_[-np.diff(spectra(points).mean(0)), 0]
    return len(steps) - 1 - int(steps.argmax()) if steps.max() > CLEAR_GAP else 0


def spectra(points: Floats) -> Floats:
    """Descending logarithms at a few of these principal coordinates, tangents first. One column if rows are too few."""
    points = points[np.linspace(0, len(points) - 1, min(len(points), MOST_ROWS)).astype(int)]
    n, axes = points.shape
    if axes < 3 or ROWS_TO_A_TERM * axes * (axes + 3) / 2 > n:
        return np.zeros((1, 1))
    white = np.array(((points - points.mean(0)) / (points.std(0) + 1e-150)).T, np.float32, order="C")
    first, second = np.triu_indices(axes)
    units = np.where(first == second, 0.5, 0.5**0.5).astype(np.float32)  # give each gradient an energy of 1
    terms = np.vstack([white, white[first] * white[second] * units[:, None]])
    terms -= terms.mean(1, keepdims=True)
    covariance = (terms @ terms.T).astype(float) / n
    covariance[np.diag_indices(len(terms))] += (
        max(NUGGET, ROUNDING * np.trace(covariance)) + 1e-6 * covariance.diagonal()
    )
    queried = white[:, np.argsort((white**2).sum(0), kind="stable")[np.linspace(0.2 * n, 0.7 * n, QUERIES).astype(int)]]
    slopes, places = np.zeros((len(terms), QUERIES, axes)), axes + np.arange(len(first))
    slopes[np.arange(axes), :, np.arange(axes)] = 1
    slopes[places, :, first] += queried[second] * units[:, None]
    slopes[places, :, second] += queried[first] * units[:, None]
    factor = scipy.linalg.cho_factor(covariance, lower=True, overwrite_a=True, check_finite=False)
    solved = scipy.linalg.cho_solve(factor, slopes.reshape(len(terms), -1), check_finite=False)
    solved = scipy.linalg.solve_triangular(factor[0], solved, lower=True, check_finite=False)
    roots = solved.reshape(slopes.shape).transpose(1, 2, 0)
    return np.asarray(-np.log(np.maximum(np.linalg.eigvalsh(roots @ roots.mT), 1e-6)) / 3)
