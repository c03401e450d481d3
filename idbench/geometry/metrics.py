"""How far apart two rows of coordinates are: Euclidean, Manhattan or Hamming, in plain or periodic columns."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from idbench.arrays import Floats
from idbench.errors import InputError, require_known

METRICS = ("euclidean", "manhattan", "hamming")
OPEN_ARC = 0.25  # of the period; neighbors do not reach across a gap this wide in an angle's values


@dataclass(frozen=True, eq=False)
class Metric:
    """`periods` has infinity for a plain column, and is None if all are. Hamming's counts the columns that differ."""

    name: str = "euclidean"
    periods: Floats | None = None

    @classmethod
    def of(cls, name: str, period: Any, columns: int) -> "Metric":
        """From what a user gives: one period for all columns, or one for each with None for a plain one."""
        require_known("metric", METRICS, name)
        if period is None:
            return cls(name)
        if name == "hamming":
            raise InputError("Hamming distances count the columns that differ, so a period has no meaning for them.")
        try:
            given = [period] * columns if np.ndim(period) == 0 else list(period)
            periods = np.array([math.inf if each is None else float(each) for each in given])
        except (TypeError, ValueError) as error:
            raise InputError(f"A period is a number, or None for a plain column, not {period!r:.80}.") from error
        if len(periods) != columns:
            raise InputError(f"There are {len(periods):,} periods for {columns:,} columns. Give one, or one for each.")
        if not (periods > 0).all():
            raise InputError(f"A period must be positive, not {periods[~(periods > 0)][0]:g}.")
        return cls(name, periods if np.isfinite(periods).any() else None)

    @property
    def is_flat(self) -> bool:
        """Whether this is the distance of ordinary space."""
        return self.name == "euclidean" and self.periods is None

    @property
    def power(self) -> int:
        """The power of the columns' differences that is summed."""
        return 2 if self.name == "euclidean" else 1

    def bounds(self, columns: int) -> Floats:
        """Each column's period P, and below it its cap. A difference d counts as the least of |d|, P − |d| and cap."""
        bounds = np.full((2, columns), np.inf)
        bounds[0] = np.inf if self.periods is None else self.periods
        bounds[1] = 1 if self.name == "hamming" else np.inf
        return bounds

    def canonical(self, matrix: Floats) -> Floats:
        """The matrix, overwritten so that equal points have equal rows: angles in [0, P), categories as 0, 1, ..."""
        if self.name == "hamming" and not ((matrix == 0) | (matrix == 1)).all():
            for column in matrix.T:
                column[:] = np.unique(column, return_inverse=True)[1]
        for place, period in self._periodic():
            wrapped = matrix[:, place] % period
            matrix[:, place] = np.where(wrapped < period, wrapped, 0)  # the remainder of −1e-20 rounds to the period
        return matrix

    def between(self, x: Floats, y: Floats) -> Floats:
        """Distances over the first axis. The compiled search adds in this very order, so both give the same bits."""
        if self.is_flat:
            return np.sqrt(_squared_distances(x, y))
        total = np.zeros(np.broadcast_shapes(x.shape[1:], y.shape[1:]))
        for one, other, period, cap in zip(x, y, *self.bounds(len(x)), strict=True):
            apart = np.abs(one - other)
            if min(period, cap) < np.inf:
                apart = np.minimum(apart, period - apart if period < np.inf else cap)
            total += apart * apart if self.power == 2 else apart
        return np.sqrt(total) if self.power == 2 else total

    def shortest(self, vectors: Floats) -> Floats:
        """Differences of rows, with the columns last, overwritten to go the short way round."""
        for place, period in self._periodic():
            vectors[..., place] -= period * np.rint(vectors[..., place] / period)
        return vectors

    def flattened(self, matrix: Floats) -> Floats:
        """Ordinary coordinates for the set. An arc is laid out straight, and a full circle takes two columns."""
        columns = [[column] for column in matrix.T]
        for place, period in self._periodic():
            angles = matrix[:, place]
            ordered = np.sort(angles)
            gaps = np.diff(ordered, prepend=ordered[-1] - period)
            radius = period / math.tau
            circle = [radius * np.cos(angles / radius), radius * np.sin(angles / radius)]
            columns[place] = [(angles - ordered[gaps.argmax()]) % period] if gaps.max() > OPEN_ARC * period else circle
        return np.column_stack([column for group in columns for column in group])

    def _periodic(self) -> list[tuple[int, float]]:
        return [] if self.periods is None else [pair for pair in enumerate(self.periods.tolist()) if pair[1] < math.inf]


def _squared_distances(x: Floats, y: Floats) -> Floats:
    """Sums of squared differences over the first axis: eight running sums, and then the rest."""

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
