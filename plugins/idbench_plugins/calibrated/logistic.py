"""A rising curve through the origin, fitted as a sum of logistic functions."""

from dataclasses import dataclass

import numpy as np
import scipy

from idbench.arrays import Floats

MOST_UNITS = 3
PARAMETERS = 3  # of a unit: height, center and width
STARTS = 0.03, 0.1, 0.3, 1  # widths of the narrowest unit, as shares of the range of x
EXACT = 1e-12  # a mean squared relative residual that counts as none


@dataclass(frozen=True)
class LogisticSum:
    """Σ height · (σ((x − center)/width) − σ(−center/width)): a perceptron with one hidden layer of logistic units."""

    heights: Floats
    centers: Floats
    widths: Floats

    def __call__(self, x: Floats) -> Floats:
        return _units(x, self.centers, self.widths) @ self.heights


def fit_logistic_sum(x: Floats, y: Floats) -> LogisticSum:
    """The sum with as many units as BIC chooses. Errors are relative, as the noise is."""
    fits = [_fit(x, y, count) for count in range(1, MOST_UNITS + 1) if PARAMETERS * count < len(x) - 1]

    def criterion(fit: LogisticSum) -> float:
        residual = np.mean((fit(x) / y - 1) ** 2) + EXACT
        return float(len(x) * np.log(residual) + PARAMETERS * len(fit.heights) * np.log(len(x)))

    return min(fits, key=criterion)


def _units(x: Floats, centers: Floats, widths: Floats) -> Floats:
    return np.asarray(scipy.special.expit((x[:, None] - centers) / widths) - scipy.special.expit(-centers / widths))


def _fit(x: Floats, y: Floats, count: int) -> LogisticSum:
    """Least squares over the centers and widths. The heights follow from them, and none is negative."""

    def curve(shape: Floats) -> LogisticSum:
        # Centers are in units of the width, which keeps every unit's slope within reach of the data.
        widths = x.max() * np.exp(shape[count:])
        centers = shape[:count] * widths
        return LogisticSum(
            scipy.optimize.nnls(_units(x, centers, widths) / y[:, None], np.ones(len(x)))[0], centers, widths
        )

    starts = (np.append(np.zeros(count), np.log(np.geomspace(width, 1, count))) for width in STARTS)
    tries = [scipy.optimize.least_squares(lambda s: curve(s)(x) / y - 1, start, bounds=(-4, 4)) for start in starts]
    return curve(min(tries, key=lambda found: found.cost).x)
