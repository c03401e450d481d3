"""Sparse coordinates that are too many to be made dense."""

import sys
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import scipy

from idbench.arrays import Floats, Integers
from idbench.errors import InputError
from idbench.geometry.metrics import Metric
from idbench.geometry.spaces import PROBES, Space, safe_unit
from idbench.geometry.spectra import NULL_VARIANCE

MOST_DENSE = 1 << 25  # values; up to here a dense copy is small, and far quicker to search
DISTANCES_AT_ONCE = 1 << 21  # a sparse product has a cost for each call
ENTRIES_AT_ONCE = 1 << 21
CANCELLED = 1e-4  # of |x|² + |y|²; a smaller squared distance has lost digits in that sum
POWER_ITERATIONS, SPARE_AXES = 2, 10  # of the randomized singular value decomposition


def is_sparse(data: Any) -> bool:
    """Whether this is a matrix of SciPy's, which is not imported just to ask."""
    return "scipy.sparse" in sys.modules and bool(scipy.sparse.issparse(data))


def compacted(data: Any) -> Any:
    """A sparse matrix as a dense array if that is small, and else as a CSR copy without its empty columns."""
    if data.ndim != 2 or data.shape[0] * data.shape[1] <= MOST_DENSE:
        return data.toarray()
    if data.dtype.kind not in "biuf":
        raise InputError(f"The points must be real numbers, not {data.dtype}.")
    rows = scipy.sparse.csr_array(data, dtype=float, copy=True)
    rows.sum_duplicates()
    rows.eliminate_zeros()
    if not np.isfinite(rows.data).all():
        entry = int(np.isfinite(rows.data).argmin())
        raise InputError(
            f"Row {np.searchsorted(rows.indptr, entry, 'right') - 1}, column {rows.indices[entry]} (counting from 0)"
            " is NaN or infinite. Remove such rows, or fill them in."
        )
    used = np.unique(rows.indices)
    places = np.searchsorted(used, rows.indices).astype(rows.indices.dtype)
    rows = scipy.sparse.csr_array((rows.data, places, rows.indptr), (rows.shape[0], max(1, len(used))))
    return rows.toarray() if rows.shape[0] * rows.shape[1] <= MOST_DENSE else rows


def indicators(codes: Any) -> Any:
    """A sparse matrix with a column for each value but 0 of each column, and a 1 where a row has that value."""
    entries = scipy.sparse.coo_array(codes)
    values, ranks = np.unique(entries.data, return_inverse=True)
    used, places = np.unique(entries.col.astype(np.int64) * len(values) + ranks, return_inverse=True)
    return scipy.sparse.csr_array((np.ones(len(places)), (entries.row, places)), (codes.shape[0], len(used)))


@dataclass(frozen=True, eq=False)
class SparseCoordinates(Space):
    """A row of a CSR matrix for each point. Products of rows give the distances, so every pair is looked at."""

    matrix: Any
    metric: Metric

    def __len__(self) -> int:
        return int(self.matrix.shape[0])

    @property
    def lack(self) -> str:
        return "This method needs dense coordinates, and the sparse matrix is too large to be made dense."

    @property
    def rows_at_once(self) -> int:
        return max(1, DISTANCES_AT_ONCE // len(self))

    def take(self, chosen: Integers) -> Self:
        return replace(self, matrix=self.matrix[chosen])

    def first_equal(self) -> Integers:
        columns, values, ends = self.matrix.indices, self.matrix.data, self.matrix.indptr
        seen: dict[tuple[bytes, bytes], int] = {}
        rows = (slice(ends[row], ends[row + 1]) for row in range(len(self)))
        return np.array([seen.setdefault((columns[r].tobytes(), values[r].tobytes()), i) for i, r in enumerate(rows)])

    def between(self, first: Integers, second: Integers) -> Floats:
        step = max(1, ENTRIES_AT_ONCE * len(self) // max(1, self.matrix.nnz))
        sums: list[Floats] = [np.empty(0)]
        for top in range(0, len(first), step):
            sums.append(self._sums(self.matrix[first[top : top + step]] - self.matrix[second[top : top + step]]))
        return np.concatenate(sums) ** (1 / self.metric.power)

    def block(self, rows: Integers, left: int = 0) -> Floats:
        whole = self._sizes[rows, None] + self._sizes[left:]
        if self.metric.name == "manhattan":
            from sklearn.metrics.pairwise import manhattan_distances

            return np.asarray(manhattan_distances(self.matrix[rows], self.matrix[left:]))
        sums: Floats = whole - sum((one[rows] @ other).toarray()[:, left:] for one, other in self._factors)
        if self.metric.power == 1:
            return sums
        row, column = np.nonzero(sums <= CANCELLED * whole)
        distances = np.sqrt(np.maximum(sums, 0, out=sums), out=sums)
        distances[row, column] = self.between(rows[row], column + left)
        return distances

    def across(self, rows: Integers, others: Integers) -> Floats:
        return self.block(rows)[:, others] if len(rows) <= len(others) else self.block(others)[:, rows].T

    def in_safe_unit(self) -> tuple[Space, float]:
        lengths = abs(self.matrix[:: max(1, len(self) // PROBES)]).max(axis=1).toarray().ravel()
        unit = 1.0 if self.metric.name == "hamming" else safe_unit(lengths, self.matrix.data)
        return self if unit == 1 else replace(self, matrix=self.matrix / unit), unit

    def _sums(self, differences: Any) -> Floats:
        terms = differences != 0 if self.metric.name == "hamming" else abs(differences).power(self.metric.power)
        return np.asarray(terms.sum(axis=1), float)

    @cached_property
    def _sizes(self) -> Floats:
        return self._sums(self.matrix)

    @cached_property
    def _factors(self) -> list[tuple[Any, Any]]:
        """Matrices whose products add up to what two rows share. Hamming's share a column, and perhaps its value."""
        if self.metric.name == "hamming":
            return [(one, one.T.tocsr()) for one in ((self.matrix != 0).astype(float), indicators(self.matrix))]
        return [(self.matrix, 2 * self.matrix.T.tocsr())]


def leading_coordinates(matrix: Any, most: int) -> tuple[Floats, float]:
    """A sparse matrix's first principal coordinates, and their share of the variance (Halko et al., 2011)."""
    mean, (n, columns) = np.asarray(matrix.mean(axis=0)), matrix.shape
    axes = np.random.default_rng(0).standard_normal((columns, min(most + SPARE_AXES, n, columns)))
    for _ in range(POWER_ITERATIONS + 1):
        scores = np.linalg.qr(matrix @ axes - mean @ axes)[0]
        axes = matrix.T @ scores - np.outer(mean, scores.sum(axis=0))
    axes = np.linalg.qr(axes)[0]
    scores = matrix @ axes - mean @ axes
    squares, turn = np.linalg.eigh(scores.T @ scores)
    kept = np.flatnonzero(squares > NULL_VARIANCE * squares[-1])[::-1][:most]
    return scores @ turn[:, kept], min(1.0, float(squares[kept].sum() / (matrix.data @ matrix.data - n * mean @ mean)))
