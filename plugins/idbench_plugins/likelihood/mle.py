"""Levina and Bickel's maximum likelihood estimator."""

import math
from dataclasses import replace
from typing import Literal

import numpy as np

import idbench
from idbench_plugins.likelihood.intervals import Widening
from idbench_plugins.likelihood.ties import mean_of_quotients
from idbench_plugins.parameters import at_least

LEVINA_BICKEL = idbench.Citation(
    "Levina, E. and Bickel, P. J.",
    "Maximum likelihood estimation of intrinsic dimension",
    "Advances in Neural Information Processing Systems",
    2004,
    kind="inproceedings",
    volume="17",
    pages="777-784",
)
MACKAY_GHAHRAMANI = idbench.Citation(
    "MacKay, D. J. C. and Ghahramani, Z.",
    "Comments on 'Maximum likelihood estimation of intrinsic dimension' by E. Levina and P. Bickel",
    "Online note",
    2005,
)
WIDENING = Widening(usual=1.28, on_curve=1.4)


@idbench.estimator(family="likelihood", title="MLE", citations=[LEVINA_BICKEL, MACKAY_GHAHRAMANI])
def mle(
    cloud: idbench.PointCloud, k: int = 20, average: Literal["inverse", "mean"] = "inverse", unbiased: bool = False
) -> idbench.Estimate:
    """Maximum likelihood from the distances to the k nearest neighbors.

    Where the density is constant, d_i = (k − 1) / Σ_j ln(r_k / r_j) at each point. `average="inverse"` pools the
    likelihoods, which averages 1/d_i (MacKay and Ghahramani). `average="mean"` is the paper's plain mean, high by
    (k − 1)/(k − 2); `unbiased` puts k − 2 on top, and belongs with that average only. The pooled likelihood
    also gives an interval, which covers sampling error and not bias.

    It runs low in high dimension, where most points are near a boundary, and high below the scale of noise.
    """
    at_least(2 + unbiased, k=k)
    radii = cloud.neighbors(k).distances
    gaps = np.log(radii[:, -1:] / radii[:, :-1]).mean(axis=1)
    top = (k - 1 - unbiased) / (k - 1)
    result = mean_of_quotients(top, gaps)
    dimension = top / gaps.mean() if average == "inverse" else result.dimension
    pooled = average == "inverse" and not unbiased
    interval = WIDENING.interval(dimension, 1 / math.sqrt(cloud.n * (k - 1))) if pooled else None
    return replace(result, dimension=dimension, interval=interval)
