"""A probability for each dimension, and the answer and interval that follow from it."""

from dataclasses import dataclass

import numpy as np

from idbench.arrays import Floats, Integers

TAIL, WIDE_TAIL = 0.025, 0.12  # left out at each end: by the interval, and when two are compared


@dataclass(frozen=True)
class Posterior:
    """The probability of each whole dimension, and of equally likely values that are not whole."""

    dimensions: Integers
    probabilities: Floats
    fractions: Floats

    @property
    def fractional(self) -> float:
        """The probability that the dimension is not whole."""
        return max(1 - float(self.probabilities.sum()), 0)

    @property
    def best(self) -> float:
        """The value with the least expected relative error. It is whole if that is likelier than not."""
        if self.fractional > 0.5:
            return float(np.median(self.fractions))
        values, masses = self._atoms()
        weights = masses / values
        middle = np.searchsorted(np.cumsum(weights), weights.sum() / 2)
        median, middles = values[middle], (np.cumsum(weights) - weights / 2) / weights.sum()
        if max(masses[middle], weights[middle] / weights.sum()) > 0.5:
            return float(median)
        return float(np.clip(np.interp(0.5, middles, values), median - 0.5, median + 0.5))

    @property
    def interval(self) -> tuple[float, float]:
        return self._between(TAIL)

    def _between(self, tail: float) -> tuple[float, float]:
        values, masses = self._atoms()
        low, high = values[np.searchsorted(np.cumsum(masses), [tail, 1 - tail])]
        return min(float(low), self.best), max(float(high), self.best)

    def differs_from(self, other: "Posterior") -> bool:
        """Whether the bulks of the two lie apart, by more than two estimates of one fractal might."""
        (_, high), (low, _) = sorted([self._between(WIDE_TAIL), other._between(WIDE_TAIL)])
        return low - high > 0.4

    def _atoms(self) -> tuple[Floats, Floats]:
        values = np.r_[self.dimensions, self.fractions]
        masses = np.r_[self.probabilities, np.full(len(self.fractions), self.fractional / len(self.fractions))]
        order = np.argsort(values)
        return values[order], masses[order]
