"""Expected simplex skewness."""

import math
from typing import Literal

import numpy as np

import idbench
from idbench.arrays import Floats
from idbench.geometry.neighborhoods import cosines, map_grams, squared_lengths
from idbench_plugins.parameters import at_least, neighbor_count

JOHNSSON = idbench.Citation(
    "Johnsson, K. and Soneson, C. and Fontes, M.",
    "Low bias local intrinsic dimension estimation from expected simplex skewness",
    "IEEE Transactions on Pattern Analysis and Machine Intelligence",
    2015,
    kind="article",
    volume="37",
    pages="196-202",
    doi="10.1109/TPAMI.2014.2343220",
)
USUAL_K = 100


@idbench.estimator(family="angle", title="ESS", citations=[JOHNSSON])
def ess(cloud: idbench.PointCloud, k: int = USUAL_K, version: Literal["a", "b"] = "a") -> idbench.Estimate:
    """How nearly the vectors within a neighborhood are at right angles.

    The k nearest neighbors are centered on their mean. `version="a"` takes the mean sine of the angles between
    them, and `version="b"` the mean absolute cosine, both weighted by the vectors' lengths. A point's dimension is
    interpolated between those of the two balls with the nearest expected values; the answer is the mean.

    It holds up well in high dimension, and runs high wherever k neighbors already see curvature or noise.
    """
    at_least(3, k=k)
    k, notes = neighbor_count(cloud, k, USUAL_K)

    def skewness(gram: Floats) -> Floats:
        lengths = np.sqrt(squared_lengths(gram))
        terms = cosines(gram)
        if version == "a":
            np.subtract(1, np.square(terms, out=terms), out=terms)
        np.abs(terms, out=terms)
        if version == "a":
            np.sqrt(terms, out=terms)
        terms.reshape(-1, k * k)[:, :: k + 1] = 0
        weights = lengths.sum(axis=1) ** 2 - np.vecdot(lengths, lengths)
        return np.asarray((lengths[:, None] @ terms @ lengths[:, :, None])[:, 0, 0] / weights)

    measured = map_grams(skewness, cloud, k, centered=True)
    # No k centered vectors are nearer to right angles than a regular simplex's, which read as about k² dimensions.
    dimensions = np.arange(1, 2 * k * k + 1)
    cosine = _expected_cosines(k * k)
    if version == "a":
        pointwise = np.interp(measured, np.append(0, cosine[1:] / cosine[:-1]), dimensions)
    else:
        pointwise = np.interp(-measured, -cosine, dimensions)
    return idbench.Estimate(pointwise.mean(), pointwise=pointwise, notes=notes)


def _expected_cosines(half: int) -> Floats:
    """E|cos| = Γ(m/2) / (√π Γ((m + 1)/2)) between random directions, for m = 1 to 2·half."""
    m = np.arange(1, 2 * half - 1).reshape(-1, 2)
    return np.cumprod(np.vstack([[1, 2 / math.pi], m / (m + 1)]), axis=0).ravel()
