"""The rules that count the principal components that matter, each for many spectra at once."""

from typing import Literal

import numpy as np

import idbench
from idbench.arrays import Floats, Integers
from idbench.geometry.spectra import NULL_VARIANCE, significant
from idbench_plugins.parameters import between

Rule = Literal["largest", "variance", "gap", "kaiser", "broken-stick", "fan"]
THRESHOLD = 0.05
FAN_GAP, FAN_SHARE = 10, 0.8  # the paper's α and β


def count_components(
    spectra: Floats, rule: Rule, threshold: float | None, gap: float | None = None, share: float | None = None
) -> Integers:
    """For each row of descending eigenvalues, which ends with the null ones that the data could have filled."""
    between(0, 1, threshold=threshold, share=share)
    between(1, np.inf, gap=gap)
    if rule != "fan" and (gap, share) != (None, None):
        raise idbench.InputError("Only the rule 'fan' takes a gap and a share.")
    if threshold is not None and rule in ("gap", "kaiser", "broken-stick"):
        raise idbench.InputError(f"The rule {rule!r} takes no threshold.")
    threshold, count = threshold or THRESHOLD, spectra.shape[1]
    if count == 1:
        return np.ones(len(spectra), int)
    if rule == "largest":
        return np.asarray(significant(spectra, threshold))
    shares = spectra / spectra.sum(axis=1, keepdims=True)
    if rule == "gap":
        floored = np.maximum(shares, NULL_VARIANCE * shares[:, :1])
        return np.asarray(1 + np.argmax(floored[:, :-1] / floored[:, 1:], axis=1))
    if rule == "kaiser":
        return np.asarray(np.sum(shares > 1 / count, axis=1))
    if rule == "broken-stick":
        pieces = np.cumsum(1 / np.arange(count, 0, -1))[::-1] / count
        return np.asarray(np.argmax(shares < pieces, axis=1))
    before = np.sum(1 - np.cumsum(shares[:, :-1], axis=1) > threshold, axis=1)
    if rule == "variance":
        return np.asarray(1 + before)
    noise = np.arange(count) >= before[:, None]
    denoised = shares - np.mean(shares, axis=1, where=noise, keepdims=True)
    with np.errstate(divide="ignore", invalid="ignore"):
        ends = np.cumsum(denoised, axis=1) / denoised.sum(axis=1, keepdims=True) > (share or FAN_SHARE)
        ends[:, :-1] |= denoised[:, :-1] / denoised[:, 1:] > (gap or FAN_GAP)
    return np.asarray(1 + ends.argmax(axis=1))
