"""The full correlation integral: fitting the distances between directions with those of a uniform sphere."""

import numpy as np
import scipy

import idbench
from idbench.arrays import Floats

ERBA = idbench.Citation(
    "Erba, V. and Gherardi, M. and Rotondo, P.",
    "Intrinsic dimension estimation for locally undersampled data",
    "Scientific Reports",
    2019,
    kind="article",
)
MOST_STEPS = 40
SETTLED = 1e-7  # a step in the logarithms of the two parameters
NUDGE = 1e-6  # of ln d, for a derivative
LOWEST = 1e-3  # the dimension of the sphere that stands for the two directions of a line
HIGHEST = 1e6
EDGE = 1e-9  # keeps the argument of the beta function inside its range


def sphere_integral(squares: Floats, dimension: Floats | float) -> Floats:
    """The share of the pairs on a unit sphere of this dimension that lie within these squared distances."""
    return np.asarray(scipy.special.betainc(dimension / 2, dimension / 2, np.clip(squares / 4, EDGE, 1 - EDGE)))


def levels(count: int) -> Floats:
    """Evenly spaced shares of the pairs."""
    return (np.arange(count) + 0.5) / count


def squared_quantiles(cosines: Floats, count: int) -> Floats:
    """For each square matrix of cosines, the squared distances between its directions at so many levels."""
    size = cosines.shape[-1]
    pairs = np.sort(cosines[:, np.tri(size, k=-1, dtype=bool)])[:, ::-1]
    return np.asarray(2 - 2 * pairs[:, (levels(count) * pairs.shape[1]).astype(int)])


def fit_spheres(squares: Floats) -> tuple[Floats, Floats]:
    """For each row of those quantiles, the dimension and the radius of the sphere that fits by least squares.

    All rows take Levenberg and Marquardt's steps together, in ln d and the logarithm of the squared radius.
    """
    shares = levels(squares.shape[1])

    def errors(rows: Floats, at: Floats) -> Floats:
        return sphere_integral(rows / np.exp(at[:, 1:]), np.exp(at[:, :1])) - shares

    # The cosines on a d-sphere have variance 1/(d + 1).
    start = np.clip(4 / np.maximum(squares.var(axis=1), 1 / HIGHEST) - 1, LOWEST, HIGHEST)
    found = np.log(np.column_stack([start, np.maximum(squares.mean(axis=1), EDGE) / 2]))
    misfit, damping, active = errors(squares, found), np.full(len(found), 1e-3), np.arange(len(found))
    for _ in range(MOST_STEPS):
        rows, at, now = squares[active], found[active], misfit[active]
        slopes = np.stack([(errors(rows, at + nudge) - now) / NUDGE for nudge in NUDGE * np.eye(2)], axis=1)
        normal = slopes @ slopes.mT
        normal += (normal * damping[active, None, None] + EDGE) * np.eye(2)
        step = np.linalg.solve(normal, -slopes @ now[:, :, None])[:, :, 0].clip(-1, 1)
        tried = np.clip(at + step, [np.log(LOWEST), -np.inf], [np.log(HIGHEST), np.inf])
        then = errors(rows, tried)
        better = np.vecdot(then, then) < np.vecdot(now, now)
        found[active[better]], misfit[active[better]] = tried[better], then[better]
        damping[active] *= np.where(better, 0.2, 10)
        active = active[np.abs(tried - at).max(axis=1) > SETTLED]
        if not len(active):
            break
    return np.exp(found[:, 0]), np.exp(found[:, 1] / 2)
