"""The roughness of a signal's graph, from 1 for a smooth line to 2 for noise. It is no dimension of an attractor."""

import math
import numbers
from typing import Any

import numpy as np

from idbench.arrays import Floats
from idbench.errors import EstimationError, InputError
from idbench.files import objects
from idbench.geometry.checks import as_matrix
from idbench.geometry.scaling import slope


def higuchi(values: Any, kmax: int = 10) -> float:
    """Higuchi's (1988) dimension: the graph's length, in steps of k = 1 to `kmax` values, falls as k^(−D)."""
    if not isinstance(kmax, numbers.Integral) or kmax < 2:
        raise InputError(f"kmax must be a whole number, 2 or more, not {kmax!r}.")
    signal, steps = _signal(values, 2 * kmax), np.arange(1, kmax + 1)
    lengths = np.empty(kmax)
    for k in steps:
        rises = np.abs(signal[k:] - signal[:-k])
        lengths[k - 1] = np.mean([rises[start::k].mean() for start in range(k)]) / k**2
    if not lengths.all():
        raise EstimationError(f"The signal repeats every {lengths.argmin() + 1} values, so its graph has no length.")
    return float(-slope(np.log(steps), np.log(lengths)))


def katz(values: Any) -> float:
    """Katz's (1988) dimension, ln n / ln(n·d/L), of n steps with total length L that reach d from the start."""
    signal = _signal(values, 3)
    reach = np.abs(signal - signal[0]).max() / np.abs(np.diff(signal)).mean()
    if reach <= 1 + 1e-9:
        raise EstimationError("The signal never gets further from its start than its mean step, so the formula fails.")
    return math.log(len(signal) - 1) / math.log(reach)


def _signal(values: Any, fewest: int) -> Floats:
    signal = as_matrix(objects.as_array(values))
    if min(signal.shape) > 1:
        raise InputError(f"Give one signal, not {signal.shape[0]:,} x {signal.shape[1]:,} values.")
    if signal.size < fewest or signal.min() == signal.max():
        raise InputError(f"The signal needs at least {fewest} values, and must not be constant.")
    return np.asarray(signal.ravel() / np.abs(signal).max())
