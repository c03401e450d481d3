"""A sequence of Tracy-Widom tests."""

import math

import numpy as np

import idbench
from idbench_plugins.rank.noise import Spectrum, known_variance

KRITCHMAN_NADLER = idbench.Citation(
    "Kritchman, S. and Nadler, B.",
    "Determining the number of components in a factor model from limited noisy data",
    "Chemometrics and Intelligent Laboratory Systems",
    2008,
    kind="article",
    volume="94",
    pages="19-32",
    doi="10.1016/j.chemolab.2008.06.002",
)
TRACY_WIDOM = {0.1: 0.4501, 0.05: 0.9793, 0.01: 2.0234, 0.005: 2.4223, 0.001: 3.2722}  # upper quantiles, real case
MOST_STEPS = 30
SETTLED = 1e-5  # relative change of the noise's variance


@idbench.estimator(family="rank", title="Kritchman–Nadler", citations=[KRITCHMAN_NADLER])
def kritchman_nadler(
    cloud: idbench.PointCloud, alpha: float = 0.05, sigma: float | None = None, under_null: bool = True
) -> idbench.Estimate:
    """The number of leading eigenvalues that are, one after another, too large to be the largest of white noise.

    Each is tested against the Tracy-Widom law at the level `alpha`, which is 0.1, 0.05, 0.01, 0.005 or 0.001. Unless
    `sigma` gives its standard deviation, the noise is estimated at each step from the later eigenvalues, with what
    the signal has drawn from them put back. With `under_null`, as in scikit-dimension, the eigenvalue under test
    counts as noise, which keeps false alarms to `alpha`. Without it, as in the paper, it counts as signal.

    It finds weak components, and so takes any unevenness of the noise across columns for signal.
    """
    if alpha not in TRACY_WIDOM:
        raise idbench.InputError(f"Parameter 'alpha' must be one of {', '.join(map(str, TRACY_WIDOM))}, not {alpha:g}.")
    found, given = Spectrum.of(cloud), known_variance(cloud, sigma)
    last = min(len(found.values), found.most - 1)
    for rank in range(last):
        signals = rank + (not under_null)
        a, b = math.sqrt(found.freedom - 0.5), math.sqrt(found.columns - signals - 0.5)
        bound = ((a + b) ** 2 + TRACY_WIDOM[alpha] * (a + b) * (1 / a + 1 / b) ** (1 / 3)) / found.freedom
        if found.values[rank] <= bound * (given or _noise_variance(found, signals)):
            return found.answer(rank)
    return found.answer(last)


def _noise_variance(found: Spectrum, signals: int) -> float:
    """The fixed point of σ² and the true sizes of this many signals, which the sample overstates."""
    leading, rest, room = found.values[:signals], found.values[signals:].sum(), found.columns - signals
    variance = rest / room
    for _ in range(MOST_STEPS):
        middle = (leading + variance * (1 - room / found.freedom)) / 2
        sizes = middle + np.sqrt(np.maximum(middle**2 - leading * variance, 0))
        before, variance = variance, (rest + np.sum(leading - sizes)) / room
        if abs(variance - before) <= SETTLED * before:
            break
    return float(variance)
