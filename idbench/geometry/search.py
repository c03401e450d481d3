"""Exact neighbors and pair counts, by blocks of distances."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
import scipy

from idbench.arrays import Floats, Integers


class Search:
    def __init__(self, matrix: Floats, times: Integers, theiler: int, has_points: bool) -> None:
        self.matrix, self.times, self.theiler, self.has_points = matrix, times, theiler, has_points

    @cached_property
    def partners(self) -> Integers:
        t, w = self.times, self.theiler
        return len(t) - (np.searchsorted(t, t + w, "right") - np.searchsorted(t, t - w))

    def share_of_cost(self, k: int, held: int) -> float:
        return (k + 20) / (held + 20)

    def _blocks(self, queries: Integers | None) -> Iterator[Floats]:
        queries = np.arange(len(self.matrix)) if queries is None else queries
        step = max(1, 500_000 // len(self.matrix))
        for top in range(0, len(queries), step):
            rows = queries[top : top + step]
            block = self.matrix[rows]
            if self.has_points:
                block = scipy.spatial.distance.cdist(block, self.matrix)
            block[np.abs(self.times[rows, None] - self.times) <= self.theiler] = np.nan
            yield block

    def neighbors(self, k: int, queries: Integers | None) -> tuple[Floats, Integers]:
        parts = []
        for block in self._blocks(queries):
            row, column = np.nonzero(block <= np.partition(block, k - 1)[:, k - 1 : k])
            order = np.lexsort((block[row, column], row))
            index = column[order][np.searchsorted(row, np.arange(len(block)))[:, None] + np.arange(k)]
            parts.append((np.take_along_axis(block, index, 1), index))
        return np.vstack([part[0] for part in parts]), np.vstack([part[1] for part in parts])

    def point_counts(self, radii: Floats, queries: Integers | None) -> Integers:
        return np.array([np.searchsorted(row, radii, "right") for b in self._blocks(queries) for row in np.sort(b)])

    def pair_counts(self, radii: Floats) -> Integers:
        return np.asarray(self.point_counts(radii, None).sum(0) // 2)

    def smallest_distances(self, count: int) -> Floats:
        kept = np.empty(0)
        for block in self._blocks(None):
            kept = np.concatenate([kept, block[block <= (kept.max() if len(kept) >= 2 * count else np.inf)]])
            if len(kept) > 2 * count:
                kept = np.partition(kept, 2 * count)[: 2 * count]
        return np.sort(kept)[::2]

    def sampled_distances(self) -> Floats:
        n = len(self.matrix)
        rows = np.sort(np.random.default_rng(0).permutation(n)[:500])
        part = self.matrix[rows] if self.has_points else self.matrix[np.ix_(rows, rows)]
        search = Search(part, self.times[rows], self.theiler, self.has_points)
        return search.smallest_distances(int(search.partners.sum()) // 2)

    def distance_matrix(self) -> Floats:
        if not self.has_points:
            return self.matrix.copy()
        return np.asarray(scipy.spatial.distance.squareform(scipy.spatial.distance.pdist(self.matrix)))
