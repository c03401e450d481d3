"""The evidence, as it looks from each candidate dimension."""

import numpy as np

from idbench.arrays import Floats, Integers
from idbench_plugins.auto.evidence import VIEWS, Evidence
from idbench_plugins.tangent_spectra.views import steps_beside

GENEROUS = 4  # times the neighbors' reading; no larger dimension is a candidate, but for the span itself
PER_VIEW = 18  # features


def candidates(evidence: Evidence, reading: float) -> Integers:
    """The whole dimensions worth scoring, given the log dimension that the neighbors suggest."""
    largest = min(evidence.span, int(GENEROUS * np.exp(reading)) + 4)
    return np.unique(np.r_[1 : largest + 1, evidence.rank, evidence.span, max(evidence.rank - 1, 1)])


def context(evidence: Evidence) -> Floats:
    """What is the same for every candidate."""
    sizes = np.log([evidence.rank, evidence.span]) - evidence.growth[0]
    return np.concatenate([evidence.growth, evidence.shape, sizes])


def table(evidence: Evidence, dimensions: Integers, readings: Floats) -> Floats:
    """A row of features for each candidate. `readings` has rows of a log dimension and the log of its uncertainty."""
    logs, rank = np.log(dimensions), evidence.rank
    misses = logs - readings[:, :1]
    raw = logs - evidence.growth[0]
    place = [
        logs, 1 / dimensions, np.log(rank) - logs, np.log(evidence.span) - logs, raw, np.tanh(4 * raw),
        dimensions == rank, dimensions == rank - 1, dimensions == rank - 2, dimensions > rank,
        dimensions == evidence.span,
        *np.tanh(3 * misses), *np.tanh(misses / np.exp(readings[:, 1:]) / 4),
        *np.log1p((misses / np.exp(readings[:, 1:])) ** 2),
    ]  # fmt: skip
    views = [_around(evidence.spectra[view], dimensions) for view in VIEWS]
    shared = np.tile(np.r_[context(evidence), readings[:, 1]], (len(dimensions), 1))
    return np.column_stack([*views, *place, shared]).astype(np.float32)


def _around(spectra: Floats, dimensions: Integers) -> Floats:
    """How one view's spectra fall at, beside, before and after each dimension. Zeros where they do not reach."""
    levels, size = spectra.mean(0), spectra.shape[1]
    gaps = np.column_stack([-np.diff(spectra), np.zeros(len(spectra))])
    steps, at = gaps.mean(0), np.arange(size)
    floor = 0.3 / (at + 5)  # the steps of a spectrum with no gap shrink as it lengthens
    beside, usual = steps_beside(steps[:-1], at)
    before = np.r_[0, np.maximum.accumulate(steps)[:-1]]
    after = np.r_[np.maximum.accumulate(steps[::-1])[::-1][1:], 0]
    reach = 2 + at // 6
    fall_before = (levels[np.maximum(at - reach, 0)] - levels) / reach
    fall_after = (levels[np.minimum(at + 1, size - 1)] - levels[np.minimum(at + 1 + reach, size - 1)]) / reach
    falls = [
        *np.quantile(gaps, [0.2, 0.8], axis=0),
        steps,
        beside[2],
        beside[3],
        before,
        after,
        fall_before,
        fall_after,
    ]
    weights = np.exp(levels - levels[0])
    columns = [
        *np.log1p(np.maximum(falls, 0) / floor),
        np.log((steps + floor / 3) / (usual + floor / 3)) * (at < size - 1),
        np.tanh(2 * np.log((steps + floor / 9) / (np.maximum(beside[2], beside[3]) + floor / 9))),
        np.mean(gaps.argmax(1)[:, None] == at, axis=0),
        levels / 5,
        np.r_[levels[1:], levels[-1]] / 5,
        np.log1p(levels[0] - levels),
        np.log1p(levels - levels[-1]),
        np.log(np.maximum(1 - np.cumsum(weights) / weights.sum(), 0) + 1e-3) / 3,
        at < size - 1,
    ]
    rows: Floats = np.vstack([np.column_stack(columns), np.zeros(PER_VIEW)])[np.minimum(dimensions - 1, size)]
    return rows
