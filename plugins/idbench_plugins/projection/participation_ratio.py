"""The participation ratio of the covariance."""

from typing import Literal

import numpy as np

import idbench
from idbench.geometry.spectra import NULL_VARIANCE
from idbench_plugins.cutoffs import spectrum

GAO = idbench.Citation(
    "Gao, P. and Trautmann, E. and Yu, B. and Santhanam, G. and Ryu, S. and Shenoy, K. and Ganguli, S.",
    "A theory of multineuronal dimensionality, dynamics and measurement",
    "bioRxiv 214262",
    2017,
)
CHUN = idbench.Citation(
    "Chun, C. and Canatar, A. and Chung, S. and Lee, D.",
    "Estimating dimensionality of neural representations from finite samples",
    "International Conference on Learning Representations",
    2026,
    kind="inproceedings",
)


@idbench.estimator(family="projection", title="Participation ratio", citations=[GAO, CHUN])
def participation_ratio(
    cloud: idbench.PointCloud, correct: Literal["none", "rows", "columns", "both"] = "none"
) -> idbench.Estimate:
    """The effective number of principal components, (Σλ)² / Σλ².

    A finite sample spreads the eigenvalues, which lowers the ratio. `correct` estimates its two terms without that
    bias (Chun et al.), where the "rows" are a sample of all stimuli, the "columns" a sample of all neurons, or "both".

    It needs no threshold, but equals the dimension only for a flat set that is equally wide in every direction:
    curvature raises it, and unequal widths lower it.
    """
    variances, n = cloud.principal().variances, cloud.n
    shares = variances / variances.sum()
    # Over the squared trace of the scatter matrix: that square, the matrix's squared norm, and the rows' fourth powers.
    trace, norm, fourth = 1.0, float(shares @ shares), 0.0
    if correct != "none":
        cloud.require(4)
        squares = np.square(cloud.points - cloud.principal().mean)
        squares /= squares.sum()
        fourth = float(np.sum(squares.sum(axis=1) ** 2))
        if correct != "rows":  # no column is paired with itself
            own = float(np.sum(squares.sum(axis=0) ** 2))
            trace, norm, fourth = trace - own, norm - own, fourth - float(np.vdot(squares, squares))
    if correct in ("rows", "both"):  # nor is any row
        pairs, fourth = (n - 1) * (n - 2), fourth * n / (n - 2)
        trace, norm = trace - fourth + (2 * norm - trace) / pairs, norm - fourth + trace / pairs
    if min(trace, norm) <= NULL_VARIANCE:
        raise idbench.EstimationError("The corrected ratio is not positive: the columns share too little to measure.")
    return idbench.Estimate(trace / norm, curve=spectrum(variances, trace / norm))
