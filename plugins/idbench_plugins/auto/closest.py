"""What more rows show than the model can take. A tightly folded set passes for a solid but in its closest pairs."""

from dataclasses import replace

import numpy as np
import scipy

import idbench
from idbench.arrays import Floats

FIRST_ROWS, MOST_ROWS = 40_000, 250_000  # the search is quadratic, so all are searched only if the first show a sign
FEW_ROWS = 1000  # their closest pairs show the coarse scale
MOST_COLUMNS = 128  # in more, no affordable sample has pairs that are close enough
PAIRS = 25_000
CLOSEST = 100  # pairs that are nearly all true neighbors
SIGN, FOLDED = 0.85, 0.65  # ratios of the dimension among the closest pairs to that among the rest
AGREEMENT = 1.7  # the most by which the fitted dimension may differ from that of the closest pairs alone
SPREAD = 1.25  # of the interval, either way; few pairs carry the estimate


def unfolded(solid: idbench.Estimate, cloud: idbench.PointCloud, rng: np.random.Generator) -> idbench.Estimate:
    """The estimate of a sample that looked like a solid, unless the closest pairs of the whole cloud are thinner."""
    if cloud.n < FIRST_ROWS / 2 or cloud.ambient > MOST_COLUMNS:
        return solid
    coarse = _exponent(np.log(cloud.subsample(FEW_ROWS, rng).smallest_distances(PAIRS // 10)))
    for most in (FIRST_ROWS, MOST_ROWS)[: 1 + (cloud.n > FIRST_ROWS)]:
        logs = np.log(cloud.subsample(most, rng).smallest_distances(PAIRS))
        closest, rest = _exponent(logs[:CLOSEST]), _exponent(logs)
        if not 1 < closest < SIGN * max(rest, coarse):
            return solid
    is_mixed = closest < SIGN * rest
    near, far = two_exponents(logs - logs[-1], closest, rest) if is_mixed else (_exponent(logs[: PAIRS // 10]), coarse)
    if near > FOLDED * min(far, solid.dimension) or not 1 / AGREEMENT < near / closest < AGREEMENT:
        return solid
    note = (
        f"The set is tightly folded. The answer is how distances grow among the closest pairs of {min(cloud.n, most):,}"
        f" rows. At any coarser scale it looks like a solid of dimension {solid.dimension:.3g}."
    )
    return replace(solid, dimension=near, interval=(near / SPREAD, near * SPREAD), curve=None, notes=[note])


def _exponent(logs: Floats) -> float:
    """Takens' estimate from the smallest log distances, in ascending order."""
    return float(1 / max(logs[-1] - logs[:-1].mean(), 1e-9))


def two_exponents(logs: Floats, low: float, high: float) -> tuple[float, float]:
    """Close pairs are true neighbors or chance meetings of two folds, and the number of each grows as a power."""

    def surprise(parameters: Floats) -> float:
        near, far, share = parameters
        return float(-np.log(share * near * np.exp(near * logs) + (1 - share) * far * np.exp(far * logs)).mean())

    bounds = [(low / 2, high), (high, 4 * high), (1e-3, 0.999)]
    near, far, _ = scipy.optimize.minimize(surprise, [low, 1.2 * high, 0.2], method="Nelder-Mead", bounds=bounds).x
    return float(near), float(far)
