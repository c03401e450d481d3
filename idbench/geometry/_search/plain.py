"""The plain search, for matrices of distances and for inputs too small to wait for the compiler."""

from collections.abc import Iterator

import numpy as np

from idbench.arrays import Floats, Integers

BLOCK = 1 << 15  # distances at a time; the temporaries of a block stay in the cache


def squared_distances(x: Floats, y: Floats) -> Floats:
    """Sums of squared differences over the first axis.

    The compiled search adds in this very order, eight running sums and then the rest, so both give the same bits.
    """

    def add(total: Floats, columns: range) -> Floats:
        for column in columns:
            np.subtract(x[column], y[column], out=difference)
            total += np.square(difference, out=difference)
        return total

    difference, whole = np.empty(np.broadcast_shapes(x.shape[1:], y.shape[1:])), len(x) // 8 * 8
    sums = [add(np.zeros_like(difference), range(lane, whole, 8)) for lane in range(8 if whole else 1)]
    while len(sums) > 1:
        sums = [sums[lane] + sums[lane + 1] for lane in range(0, len(sums), 2)]
    return add(sums[0], range(whole, len(x)))


class PlainSearch:
    """Exact neighbors and counts, by looking at every pair."""

    def __init__(self, matrix: Floats, times: Integers, theiler: int, has_points: bool) -> None:
        self._matrix, self._times, self._theiler, self._has_points = matrix, times, theiler, has_points

    def neighbors(self, k: int, queries: Integers | None) -> tuple[Floats, Integers]:
        distances, indices = [], []
        for block in self._blocks(queries):
            row, column = np.nonzero(block <= np.partition(block, k - 1)[:, k - 1 : k])
            order = np.lexsort((block[row, column], row))  # stable, so ties stay in the order of their rows
            indices.append(column[order][np.searchsorted(row, np.arange(len(block)))[:, None] + np.arange(k)])
            distances.append(np.take_along_axis(block, indices[-1], axis=1))
        return np.vstack(distances), np.vstack(indices)

    def pair_counts(self, radii: Floats) -> Integers:
        counts = np.zeros(len(radii), np.int64)
        for block in self._blocks(None, once=True):
            counts += np.searchsorted(np.sort(block[block <= radii[-1]]), radii, "right")
        return counts

    def point_counts(self, radii: Floats, queries: Integers | None) -> Integers:
        return np.array([row.searchsorted(radii, "right") for block in self._blocks(queries) for row in np.sort(block)])

    def distances_below(self, radius: float, expected: int) -> tuple[Floats, int]:
        parts = [(block[block < radius], np.sum(block <= radius)) for block in self._blocks(None, once=True)]
        return np.concatenate([below for below, _ in parts]), sum(int(within) for _, within in parts)

    def _blocks(self, queries: Integers | None, once: bool = False) -> Iterator[Floats]:
        """Rows of distances with NaN at pairs too close in time. If `once`, each row has only the later points."""
        n = len(self._matrix)
        queries = np.arange(n) if queries is None else queries
        columns = np.ascontiguousarray(self._matrix.T) if self._has_points else self._matrix
        step = max(1, BLOCK // n)
        for top in range(0, len(queries), step):
            rows, left = queries[top : top + step], top if once else 0
            if self._has_points:
                block = np.sqrt(squared_distances(columns[:, rows, None], columns[:, None, left:]))
            else:
                block = self._matrix[rows, left:]
            apart = self._times[left:] - self._times[rows, None]
            block[(apart if once else np.abs(apart)) <= self._theiler] = np.nan
            yield block
