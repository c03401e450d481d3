"""Intervals from a likelihood, widened because neighborhoods overlap and so are not independent."""

import math
from dataclasses import dataclass

NORMAL_95 = 1.959964


@dataclass(frozen=True)
class Widening:
    """An estimate's spread over samples of a sphere, as a multiple of the likelihood's standard error.

    It hardly depends on the dimension, except on a curve. `scripts/interval_coverage.py` checks the outcome.
    """

    usual: float
    on_curve: float

    def interval(self, dimension: float, relative_error: float) -> tuple[float, float]:
        """The 95 % sampling interval, which does not cover bias. It is symmetric in ln d, and so stays positive."""
        widening = self.usual + (self.on_curve - self.usual) / max(dimension, 1) ** 2
        factor = math.exp(NORMAL_95 * widening * relative_error)
        return dimension / factor, dimension * factor
