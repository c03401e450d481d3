"""A test of a series against linear noise with the same spectrum and the same values."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from idbench.arrays import Floats

ROUNDS = 50  # the spectrum stops improving after a few dozen
MOST_VALUES = 4000  # that are tested; determinism shows in far fewer
TRIMMED = 0.1  # of the series, at most, from each end
MOST_TRIMMED = 200
CLEARLY = 0.9  # of the surrogates' median dimension


def surrogate(series: Floats, rng: np.random.Generator) -> Floats:
    """An iterated amplitude-adjusted Fourier surrogate (Schreiber and Schmitz).

    All columns get the same change of phase, which keeps the correlations between them too.
    """
    columns = np.ascontiguousarray(series.T)
    spectrum, ascending = np.fft.rfft(columns), np.sort(columns)
    current = columns[:, rng.permutation(len(series))]
    for _ in range(ROUNDS):
        turn = (np.fft.rfft(current) * spectrum.conj()).sum(axis=0)
        linear = np.fft.irfft(spectrum * np.exp(1j * np.angle(turn)), len(series))
        previous, current = current, np.empty_like(columns)
        np.put_along_axis(current, np.argsort(linear), ascending, axis=1)
        if np.array_equal(current, previous):
            break
    return current.T


def tested_part(series: Floats) -> Floats:
    """The longest stretch without gaps, cut so that its end leads into its start.

    The Fourier transform joins the two. A jump there would make every surrogate rougher than the data.
    """
    gaps = np.concatenate([[-1], np.flatnonzero(np.isnan(series[:, 0])), [len(series)]])
    longest = int(np.diff(gaps).argmax())
    part = series[gaps[longest] + 1 : gaps[longest + 1]][:MOST_VALUES]
    slack = min(MOST_TRIMMED, math.floor(TRIMMED * len(part)))
    if slack < 2:
        return part
    starts, ends = np.arange(slack)[:, None], np.arange(len(part) - slack - 1, len(part) - 1)
    mismatch = sum(((column[starts + k] - column[ends + k]) ** 2 for column in part.T for k in (0, 1)), np.zeros(1))
    start, end = np.unravel_index(mismatch.argmin(), mismatch.shape)
    return part[start : ends[end]]


@dataclass(frozen=True)
class Test:
    """`p_value` is the chance that linear noise would show so low a dimension.

    The series `stands_out` if it is well below nearly all surrogates. Those of a narrow band are a little rougher than
    the data, so that rank alone would find dynamics in filtered noise.
    """

    p_value: float
    stands_out: bool


def tested(series: Floats, dimension: Callable[[Floats], float], count: int, rng: np.random.Generator) -> Test:
    """The series' dimension among those of `count` surrogates."""
    observed, others = dimension(series), np.array([dimension(surrogate(series, rng)) for _ in range(count)])
    stands_out = observed < min(np.quantile(others, 0.05, method="lower"), CLEARLY * np.median(others))
    return Test((1 + int(np.sum(others <= observed))) / (count + 1), bool(stands_out))
