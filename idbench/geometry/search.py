"""Exact neighbors and pairs, from whichever search suits the input. Both give the same bits."""

import importlib
import math
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any

import numpy as np
import scipy

from idbench.arrays import Floats, Integers
from idbench.geometry._search.plain import PlainSearch
from idbench.geometry.meter import Meter

COMPILED = "idbench.geometry._search.tree"
SAMPLED_PAIRS = 20_000  # puts the share below a 10 % quantile within 2 % of itself
SAFE_EXPONENT = 200  # beyond 2 to this power, or its inverse, squares come near the ends of float64
OVERHEAD_COLUMNS = 8  # the plain search spends on a pair what this many more columns would cost
WORTH_LOADING = 4e8  # pairs times columns that the plain search does while the compiled one would load
TINY = 5e5  # likewise; up to about 200 points, either search takes under a millisecond


def warm_up() -> None:
    """Load the compiled search. It serves inputs of every size from then on."""
    with _falling_back():
        importlib.import_module(COMPILED)


@contextmanager
def _falling_back() -> Iterator[None]:
    """The kernels use private options of numba and compile on first call, so any call may fail, with any error."""
    try:
        yield
    except MemoryError:
        raise
    except Exception as error:
        if not Search.fallback:
            cause = f"{type(error).__name__}: {' '.join(str(error).split()):.200}"
            Search.fallback = f"The compiled search failed ({cause}). The plain one gives the same answers, slowly."
            warnings.warn(Search.fallback, RuntimeWarning, stacklevel=1)


class Search:
    """The questions of a PointCloud, on its points or its matrix of distances. `times` are the input rows."""

    by_size = False  # a benchmark sets it, since a time must not depend on what the process did before
    _plain_work = 0.0  # of this whole process
    fallback = ""  # why this process has given up the compiled search

    def __init__(self, matrix: Floats, times: Integers, theiler: int, has_points: bool, meter: Meter) -> None:
        self._given, self._times, self._has_points, self._meter = matrix, times, has_points, meter
        self._theiler = min(theiler, int(times[-1]))

    @cached_property
    def partners(self) -> Integers:
        """For each point, how many others lie outside its Theiler window."""
        n, times = len(self._times), self._times
        if not self._theiler:
            return np.full(n, n - 1)
        return self._later + np.searchsorted(times, times - self._theiler)

    def neighbors(self, k: int, queries: Integers | None) -> tuple[Floats, Integers]:
        distances, indices = self._ask("neighbors", queries, k, queries)
        return distances if self._unit == 1 else distances * self._unit, indices

    def pair_counts(self, radii: Floats) -> Integers:
        return np.asarray(self._ask("pair_counts", None, radii / self._unit))

    def point_counts(self, radii: Floats, queries: Integers | None) -> Integers:
        return np.asarray(self._ask("point_counts", queries, radii / self._unit, queries))

    def smallest_distances(self, count: int) -> Floats:
        """Gathers all pairs below a radius that the sampled pairs suggest, and a wider one if that falls short."""
        sampled, pairs = self._sampled, int(self._later.sum())
        expected = count * len(sampled) / pairs
        rank = int(expected + 3 * math.sqrt(expected) + 2)
        while True:
            radius = float(sampled[rank]) * (1 + 1e-12) if rank < len(sampled) else math.inf
            below, within = self._ask("distances_below", None, radius, min(pairs, rank * pairs // len(sampled)))
            if within >= count:
                break
            rank *= 3
        return np.asarray(np.r_[np.sort(below)[:count], np.full(max(0, count - len(below)), radius)] * self._unit)

    def sampled_distances(self) -> Floats:
        return self._sampled * self._unit

    def distance_matrix(self) -> Floats:
        if not self._has_points:
            return self._given.copy()
        matrix: Floats = scipy.spatial.distance.squareform(scipy.spatial.distance.pdist(self._matrix) * self._unit)
        return matrix

    @cached_property
    def _unit(self) -> float:
        """A power of two, so that dividing by it is exact, which keeps squares from overflowing or vanishing."""
        if not self._has_points:
            return 1.0
        exponent = math.frexp(max(self._given.max(), -self._given.min()))[1]
        return math.ldexp(1, exponent - 1) if abs(exponent) > SAFE_EXPONENT else 1.0

    @cached_property
    def _matrix(self) -> Floats:
        matrix = self._given if self._unit == 1 else self._given / self._unit
        matrix.flags.writeable = False
        return matrix

    @cached_property
    def _later(self) -> Integers:
        """For each point, how many come after its Theiler window."""
        return len(self._times) - np.searchsorted(self._times, self._times + self._theiler, "right")

    @property
    def _sampled(self) -> Floats:
        return self._meter.cached("sampled pairs", self._sample_pairs)

    def _sample_pairs(self) -> Floats:
        """The sorted distances of a fixed, stratified sample of the pairs, or of all if they are few."""
        ends = np.cumsum(self._later)
        size = min(SAMPLED_PAIRS + 2 * len(ends), int(ends[-1]))
        edges = (np.arange(size + 1) * (ends[-1] / size)).astype(np.int64)
        chosen = edges[:-1] + (np.random.default_rng(0).random(size) * np.diff(edges)).astype(np.int64)
        first = np.searchsorted(ends, chosen, "right")
        second = len(ends) - (ends[first] - chosen)
        if not self._has_points:
            return np.sort(self._matrix[first, second])
        squares, step = np.empty(size), max(1, (1 << 15) // self._matrix.shape[1])
        for top in range(0, size, step):
            offsets = self._matrix.take(first[top : top + step], axis=0)
            offsets -= self._matrix.take(second[top : top + step], axis=0)
            np.einsum("ij,ij->i", offsets, offsets, out=squares[top : top + step])
        return np.sqrt(np.sort(squares))

    def _build_tree(self) -> None:
        """The meter gets only its cost: the tree holds the meter, and a circle would keep both in memory."""
        tree = importlib.import_module(COMPILED).Tree
        self._tree = tree(self._matrix, np.array(self._times), self._theiler, self._meter)

    def _suits_compiled(self, queries: Integers | None) -> bool:
        """Outside a benchmark, the plain search answers until it has cost as much as loading the compiled one would."""
        n, columns = self._matrix.shape
        work = n * (n if queries is None else len(queries)) * (columns + OVERHEAD_COLUMNS)
        if Search.by_size:
            return bool(work > TINY)
        Search._plain_work += work
        return Search._plain_work > WORTH_LOADING or COMPILED in sys.modules

    def _ask(self, question: str, queries: Integers | None, *arguments: object) -> Any:
        if self._has_points and not Search.fallback and self._suits_compiled(queries):
            with _falling_back():
                self._meter.cached("tree", self._build_tree)
                return getattr(self._tree, question)(*arguments)
        return getattr(PlainSearch(self._matrix, self._times, self._theiler, self._has_points), question)(*arguments)
