"""The participation ratio of the covariance."""

import idbench
from idbench_plugins.cutoffs import spectrum

GAO = idbench.Citation(
    "Gao, P. and Trautmann, E. and Yu, B. and Santhanam, G. and Ryu, S. and Shenoy, K. and Ganguli, S.",
    "A theory of multineuronal dimensionality, dynamics and measurement",
    "bioRxiv 214262",
    2017,
)


@idbench.estimator(family="projection", title="Participation ratio", citations=[GAO])
def participation_ratio(cloud: idbench.PointCloud) -> idbench.Estimate:
    """The effective number of principal components, (Σλ)² / Σλ².

    It needs no threshold, but equals the dimension only for a flat set that is equally wide in every direction:
    curvature raises it, and unequal widths lower it.
    """
    variances = cloud.principal().variances
    shares = variances / variances.sum()
    dimension = float(1 / (shares @ shares))
    return idbench.Estimate(dimension, curve=spectrum(variances, dimension))
