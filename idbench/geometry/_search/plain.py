"""The plain search, for matrices of distances, sparse rows, and inputs too small to wait for the compiler."""

from collections.abc import Iterator

import numpy as np

from idbench.arrays import Floats, Integers
from idbench.geometry.spaces import Space


class PlainSearch:
    """Exact neighbors and counts, by looking at every pair."""

    def __init__(self, space: Space, times: Integers, theiler: int) -> None:
        self._space, self._times, self._theiler = space, times, theiler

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
        queries, step = np.arange(len(self._times)) if queries is None else queries, self._space.rows_at_once
        for top in range(0, len(queries), step):
            rows, left = queries[top : top + step], top if once else 0
            block = self._space.block(rows, left)
            apart = self._times[left:] - self._times[rows, None]
            block[(apart if once else np.abs(apart)) <= self._theiler] = np.nan
            yield block
