"""The points that an estimator is given, with their neighbors and pairs."""

import numbers
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from idbench.arrays import Floats, Integers
from idbench.errors import EstimationError, InputError, UnsupportedError
from idbench.geometry import checks, meter
from idbench.geometry.search import Search
from idbench.geometry.spectra import Principal, principal_axes

Array = TypeVar("Array", bound=np.ndarray[Any, Any])
LARGEST_MATRIX = 30_000  # points; their distances take 7 GB


@dataclass(frozen=True)
class Neighbors:
    """For each query, the distances to its nearest other points in ascending order, and which points they are."""

    distances: Floats
    indices: Integers


class PointCloud:
    """Checked, distinct points, with exact and cached answers to the questions that estimators ask.

    Input rows no more than `theiler` apart are close in time, and are never neighbors or pairs.
    `rows` gives each point's row in the input, and `inverse` each input row's point.
    """

    notes: tuple[str, ...] = ()

    def __init__(self, points: ArrayLike, theiler: int = 0) -> None:
        self._keep_distinct(checks.as_matrix(points), theiler, has_points=True)

    @classmethod
    def from_distances(cls, matrix: ArrayLike, theiler: int = 0) -> "PointCloud":
        """A cloud known only by its square matrix of distances."""
        cloud = cls.__new__(cls)
        cloud._keep_distinct(checks.as_distances(matrix), theiler, has_points=False)
        return cloud

    def _keep_distinct(self, matrix: Floats, theiler: int, has_points: bool, times: Integers | None = None) -> None:
        if not isinstance(theiler, numbers.Integral) or theiler < 0:
            raise InputError(f"The Theiler window is a number of rows, 0 or more, not {theiler!r}.")
        first = checks.first_equal_rows(matrix) if has_points else checks.first_coincident_rows(matrix)
        rows = np.flatnonzero(first == np.arange(len(matrix)))
        if len(rows) < checks.FEWEST_POINTS:
            raise InputError(f"At least {checks.FEWEST_POINTS} distinct points are needed, and there are {len(rows)}.")
        repeats = len(matrix) - len(rows)
        if repeats:
            matrix = matrix[rows] if has_points else matrix[np.ix_(rows, rows)]
        self._start(
            matrix, rows if times is None else times[rows], np.searchsorted(rows, first), int(theiler), has_points
        )
        if repeats:
            self.notes = (f"{repeats:,} repeated {'row was' if repeats == 1 else 'rows were'} left out.",)

    def _start(self, matrix: Floats, rows: Integers, inverse: Integers, theiler: int, has_points: bool) -> None:
        self._matrix, self.rows, self.inverse = _frozen(matrix), _frozen(rows), _frozen(inverse)
        self.n, self.theiler, self.has_points = len(rows), theiler, has_points
        self.meter = meter.Meter()
        self._search = Search(matrix, rows, theiler, has_points, self.meter)

    def __len__(self) -> int:
        return self.n

    def __repr__(self) -> str:
        return f"<PointCloud of {self.n} points {f'in {self.ambient} columns' if self.has_points else 'by distances'}>"

    @property
    def points(self) -> Floats:
        """The distinct points in their input order, as read-only float64."""
        if not self.has_points:
            raise UnsupportedError("This method needs coordinates, and only distances were given.")
        return self._matrix

    @property
    def ambient(self) -> int:
        """The ambient dimension: the number of coordinates."""
        return int(self.points.shape[1])

    @property
    def pairs(self) -> int:
        """The number of pairs of points outside the Theiler window."""
        return int(self._search.partners.sum()) // 2

    @property
    def most_neighbors(self) -> int:
        """The largest k that `neighbors` can give: how many points lie outside every point's Theiler window."""
        return int(self._search.partners.min())

    def require(self, fewest: int) -> None:
        """Refuse a cloud with fewer points than the method needs."""
        if self.n < fewest:
            raise EstimationError(f"This method needs at least {fewest:,} distinct points, and there are {self.n:,}.")

    def neighbors(self, k: int, queries: ArrayLike | None = None) -> Neighbors:
        """The k nearest other points of every point, or of those numbered in `queries`. Ties break by row."""
        if not isinstance(k, numbers.Integral) or k < 1:
            raise InputError(f"The number of neighbors must be a whole number, 1 or more, not {k!r}.")
        self.require(k + self.n - self.most_neighbors)
        chosen = self._queries(queries)
        held = self.meter.widest(
            ("neighbors", _identity(chosen)), k, lambda: Neighbors(*map(_frozen, self._search.neighbors(k, chosen)))
        )
        return Neighbors(held.distances[:, :k], held.indices[:, :k])

    def pair_counts(self, radii: ArrayLike) -> Integers:
        """For each radius, the number of pairs i < j at that distance or less."""
        return self._counts("pairs", radii, None, self._search.pair_counts)

    def point_counts(self, radii: ArrayLike, queries: ArrayLike | None = None) -> Integers:
        """For every point (or each of `queries`) and each radius, the number of other points that near."""
        chosen = self._queries(queries)
        return self._counts("points", radii, chosen, lambda ascending: self._search.point_counts(ascending, chosen))

    def smallest_distances(self, count: int) -> Floats:
        """The `count` smallest distances between pairs, in ascending order."""
        if count < 1:
            raise InputError(f"The number of distances must be 1 or more, not {count}.")
        if count > self.pairs:
            raise EstimationError(
                f"This method needs {count:,} pairs of distinct points, and there are {self.pairs:,}."
            )
        return self.meter.cached(("smallest", count), lambda: _frozen(self._search.smallest_distances(count)))

    def distance_quantile(self, share: float) -> float:
        """The distance that this share of the pairs lie within, read from a fixed sample of the pairs."""
        if not self.pairs:
            raise EstimationError(f"A Theiler window of {self.theiler:,} rows leaves no pair of distinct points.")
        distances = self.meter.cached("sampled distances", self._search.sampled_distances)
        return float(distances[min(int(share * len(distances)), len(distances) - 1)])

    def distance_matrix(self) -> Floats:
        """A new square matrix of all distances, whatever the Theiler window. Take a `subsample` of a large cloud."""
        if self.n > LARGEST_MATRIX:
            raise EstimationError(f"A matrix of distances is limited to {LARGEST_MATRIX:,} points, not {self.n:,}.")
        return self._search.distance_matrix()

    def principal(self) -> Principal:
        """The principal axes that carry any variance."""

        def analyze() -> Principal:
            found = principal_axes(self.points)
            return Principal(_frozen(found.variances), _frozen(found.axes), _frozen(found.mean))

        return self.meter.cached("principal", analyze)

    def subset(self, indices: ArrayLike) -> "PointCloud":
        """The cloud of some of these points, in their present order and with their times."""
        chosen = np.unique(np.arange(self.n)[np.asarray(indices)])
        if len(chosen) < checks.FEWEST_POINTS:
            raise EstimationError(f"A subset needs at least {checks.FEWEST_POINTS} distinct points.")
        matrix = self._matrix[chosen] if self.has_points else self._matrix[np.ix_(chosen, chosen)]
        cloud = PointCloud.__new__(PointCloud)
        cloud._start(matrix, self.rows[chosen], np.arange(len(chosen)), self.theiler, self.has_points)
        return cloud

    def with_points(self, points: ArrayLike) -> "PointCloud":
        """A cloud of new coordinates for these points, with their rows and Theiler window. Equal ones are merged."""
        matrix = checks.as_matrix(points)
        if len(matrix) != self.n:
            raise InputError(f"New coordinates need a row for each of the {self.n:,} points, not {len(matrix):,}.")
        cloud = PointCloud.__new__(PointCloud)
        cloud._keep_distinct(matrix, self.theiler, has_points=True, times=self.rows)
        return cloud

    def subsample(self, most: int, rng: np.random.Generator) -> "PointCloud":
        """At most this many of the points, at random. Its `notes` say so if any were left out."""
        cloud = self.subset(rng.choice(self.n, most, replace=False) if most < self.n else np.arange(self.n))
        if most < self.n:
            cloud.notes = (f"The method ran on a random {most:,} of the {self.n:,} points.",)
        return cloud

    def _queries(self, queries: ArrayLike | None) -> Integers | None:
        if queries is None:
            return None
        try:
            chosen: Integers = np.ravel(np.arange(self.n)[np.asarray(queries)])
        except IndexError as error:
            raise InputError(f"Queries are the numbers of points, from 0 to {self.n - 1}: {error}.") from error
        if not len(chosen):
            raise InputError("Give at least one query.")
        return chosen

    def _counts(
        self, kind: str, radii: ArrayLike, queries: Integers | None, count: Callable[[Floats], Integers]
    ) -> Integers:
        ascending, place = np.unique(np.asarray(radii, float), return_inverse=True)
        if not len(ascending) or not (ascending >= 0).all():
            raise InputError("Give at least one radius, and none that is negative or NaN.")
        counts = self.meter.cached((kind, ascending.tobytes(), _identity(queries)), lambda: count(ascending))
        return counts[..., place]


def _identity(queries: Integers | None) -> bytes | None:
    return None if queries is None else queries.tobytes()


def _frozen(array: Array) -> Array:
    array.flags.writeable = False
    return array
