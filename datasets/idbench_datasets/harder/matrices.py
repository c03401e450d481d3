"""Manifolds of matrices, each written out as a row of its entries."""

from typing import Any

import numpy as np

import idbench
from idbench.arrays import Floats

SIZES = {"k": (2, 100), "p": (1, 100)}


def _frames(n: int, rng: np.random.Generator, k: int, p: int, is_complex: bool = False) -> Any:
    """n uniformly random sets of p orthonormal vectors of length k, with the axes (vector, entry, point)."""
    drawn = rng.standard_normal((n, p, k * (1 + is_complex)))
    vectors = np.ascontiguousarray((drawn.view(complex) if is_complex else drawn).transpose(1, 2, 0))
    for j, vector in enumerate(vectors):  # Gram-Schmidt on all points at once; LAPACK would take them one by one
        vector /= np.sqrt(np.einsum("en,en->n", vector.conj(), vector).real)
        vectors[j + 1 :] -= np.einsum("en,ven->vn", vector.conj(), vectors[j + 1 :])[:, None] * vector
    return vectors


def _rows(matrices: Any) -> Floats:
    """From the axes (row, column, point) to one real row for each point."""
    return np.ascontiguousarray(matrices.reshape(-1, matrices.shape[-1]).T).view(float)


def _projectors(frames: Any) -> Floats:
    """The projections onto the frames' spans, by their distinct entries, weighted to keep the Frobenius distance."""
    full = np.einsum("vin,vjn->ijn", frames, frames.conj())
    above = full[np.triu_indices(len(full), 1)]
    return np.hstack([full.diagonal().real, np.sqrt(2) * _rows(above)])


def _below(p: int, k: int, name: str = "p") -> int:
    if p >= k:
        raise idbench.InputError(f"{name} must be less than {k} here, not {p}.")
    return p


@idbench.dataset(truth=lambda k: k * (k - 1) // 2, family="harder", ranges=SIZES, properties=["curvature"])
def rotations(n: int, rng: np.random.Generator, k: int = 3) -> Floats:
    """The group SO(k) of rotations, uniformly: k(k − 1)/2 dimensions in ambient dimension k²."""
    frames = _frames(n, rng, k, k)
    frames[0] *= np.sign(np.linalg.det(frames.T))
    return _rows(frames)


@idbench.dataset(truth=lambda k: k * k, family="harder", ranges=SIZES, properties=["curvature"])
def unitaries(n: int, rng: np.random.Generator, k: int = 2) -> Floats:
    """The unitary group U(k), uniformly: k² dimensions in ambient dimension 2k²."""
    return _rows(_frames(n, rng, k, k, is_complex=True))


@idbench.dataset(
    truth=lambda k, p: k * _below(p, k) - p * (p + 1) // 2, family="harder", ranges=SIZES, properties=["curvature"]
)
def stiefel(n: int, rng: np.random.Generator, k: int = 5, p: int = 2) -> Floats:
    """The orthonormal frames of p vectors in k-space, uniformly: kp − p(p + 1)/2 dimensions."""
    return _rows(_frames(n, rng, k, p))


@idbench.dataset(truth=lambda k, p: _below(p, k) * (k - p), family="harder", ranges=SIZES, properties=["curvature"])
def grassmannian(n: int, rng: np.random.Generator, k: int = 5, p: int = 2) -> Floats:
    """The p-planes of k-space as projection matrices, uniformly: p(k − p) dimensions."""
    return _projectors(_frames(n, rng, k, p))


@idbench.dataset(truth="d", family="harder", ranges={"d": (1, 100)}, properties=["curvature"])
def veronese(n: int, rng: np.random.Generator, d: int = 2) -> Floats:
    """Real projective space of d dimensions in its Veronese embedding, uniformly."""
    return grassmannian(n, rng, d + 1, 1)


@idbench.dataset(truth=lambda k: 2 * (k - 1), family="harder", ranges=SIZES, properties=["curvature"])
def pure_states(n: int, rng: np.random.Generator, k: int = 3) -> Floats:
    """Complex projective space, as the density matrices of k levels, uniformly: 2(k − 1) dimensions."""
    return _projectors(_frames(n, rng, k, 1, is_complex=True))


@idbench.dataset(
    truth=lambda rows, columns, rank: _below(rank, min(rows, columns), "rank") * (rows + columns - rank),
    family="harder",
    ranges={"rows": (2, 100), "columns": (2, 100), "rank": (1, 100)},
    properties=["curvature"],
)
def low_rank(n: int, rng: np.random.Generator, rows: int = 4, columns: int = 5, rank: int = 1) -> Floats:
    """Products of two Gaussian matrices that have this rank: rank · (rows + columns − rank) dimensions."""
    return (rng.standard_normal((n, rows, rank)) @ rng.standard_normal((n, rank, columns))).reshape(n, -1)
