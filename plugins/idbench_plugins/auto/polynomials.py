"""Principal components, each taken from what polynomials of the earlier ones leave unexplained.

Curvature makes linear components that are functions of the first few. Here they vanish, so the variances have a gap
at the dimension even where some true directions are much shorter than the bends of others. The idea is that of
Laparra, Malo and Camps-Valls's dimensionality reduction via regression.
"""

import math

import numpy as np

from idbench.arrays import Floats

MOST_ROWS, MOST_AXES = 2000, 80
ROWS_TO_A_TERM, ROWS_TO_A_NEW_TERM = 3.3, 35  # for all terms, and for those that one component brings
HIGHEST_DEGREE, LAST_CUBIC = 7, 9
SOFT_LIMIT = 4  # standard deviations; powers of larger values would fit single rows


def components(points: Floats) -> Floats:
    """Three rows of logarithms, with a column for each component of these principal coordinates.

    They are its variance, the share of the linear variance along its axis that this is, and the factor by which it
    and its products lower the variance of the components that follow.
    """
    residuals = np.array(points[:MOST_ROWS, :MOST_AXES].T, order="C")
    residuals -= residuals.mean(1, keepdims=True)
    axes, n = residuals.shape
    linear = residuals @ residuals.T
    basis, used = np.empty((int(n / ROWS_TO_A_TERM) + 1, n)), 1
    basis[0] = n**-0.5
    monomials = [np.ones((1, n)), *[np.empty((0, n))] * HIGHEST_DEGREE]  # by degree
    found: list[Floats] = []
    covariance, least = linear, 1e-13 * np.trace(linear) / n
    while True:
        squares, vectors = np.linalg.eigh(covariance)
        count = len(found) + 1
        variances, vectors = np.maximum(squares[::-1] / (n - used), least)[: axes - len(found)], vectors[:, ::-1]
        shares = variances / (np.einsum("ij,ij->j", vectors, linear @ vectors)[: len(variances)] / (n - 1) + least)
        if count >= axes or used + count + 1 > len(basis) or variances[0] <= 100 * least:
            rest = np.column_stack([variances, shares, np.ones(len(shares))])
            return np.asarray(np.log(np.vstack([*found, rest])).T)
        coordinate = vectors[:, 0] @ residuals / np.sqrt(variances[0])
        softened, degree = (
            coordinate / np.sqrt(1 + (coordinate / SOFT_LIMIT) ** 2),
            _degree(count, n, len(basis) - used),
        )
        terms = [coordinate[None]]
        for power in range(1, degree + 1):
            new = monomials[power - 1] * softened
            monomials[power] = np.vstack([monomials[power], new])
            terms += [new] if power > 1 else []
        added = _orthonormal(np.vstack(terms), basis[:used])
        basis[used : used + len(added)], used = added, used + len(added)
        residuals -= (residuals @ added.T) @ added
        covariance = residuals @ residuals.T
        gain = variances[1:].sum() / max(np.trace(covariance) / (n - used), least * (len(variances) - 1))
        found.append(np.array([variances[0], shares[0], gain]))


def _degree(count: int, n: int, room: int) -> int:
    """The highest degree that the rows can afford for the products of the count-th component with those before it."""
    most = min(n / ROWS_TO_A_NEW_TERM, room) if count <= LAST_CUBIC else 0
    return max(
        (degree for degree in range(3, HIGHEST_DEGREE + 1) if math.comb(count + degree - 1, count) <= most), default=2
    )


def _orthonormal(terms: Floats, basis: Floats) -> Floats:
    """Rows that span what the terms add to the basis."""
    terms = terms / np.sqrt(np.einsum("ij,ij->i", terms, terms) + 1e-300)[:, None]
    terms -= (terms @ basis.T) @ basis
    squares, vectors = np.linalg.eigh(terms @ terms.T)
    kept = squares > 1e-7
    return np.asarray((vectors[:, kept] / np.sqrt(squares[kept])).T @ terms)
