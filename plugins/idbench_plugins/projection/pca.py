"""Principal component analysis."""

import math
from typing import Literal

import numpy as np

import idbench
from idbench.geometry.spectra import NULL_VARIANCE
from idbench_plugins.cutoffs import count_significant, spectrum
from idbench_plugins.parameters import between


@idbench.estimator(
    family="projection",
    title="PCA",
    citations=[
        idbench.Citation("Jolliffe, I. T.", "Principal Component Analysis", "Springer-Verlag", 1986, kind="book")
    ],
)
def pca(
    cloud: idbench.PointCloud, rule: Literal["largest", "variance", "gap"] = "largest", threshold: float | None = None
) -> idbench.Estimate:
    """The number of principal components that matter.

    The `rule` "largest" counts the eigenvalues of the covariance matrix above `threshold` (0.05) times the largest.
    "variance" takes the fewest components that leave out at most `threshold` (0.05) of the variance. "gap" cuts where
    an eigenvalue exceeds the next by the greatest factor, and takes no threshold; it cannot find that all columns
    matter, unless there is only one.

    PCA measures the smallest flat space that holds the data, so it is high on curved sets (a circle gives 2). It is
    low when the axes have very unequal scales.
    """
    between(0, 1, threshold=threshold)
    variances = cloud.principal().variances
    if rule == "largest":
        return count_significant(variances, threshold or 0.05)
    if rule == "variance":
        left_out = 1 - np.cumsum(variances[:-1]) / variances.sum()
        dimension = 1 + int(np.sum(left_out > (threshold or 0.05)))
    elif threshold is not None:
        raise idbench.InputError("The rule 'gap' of pca takes no threshold.")
    else:
        # Null axes make a gap only if the data could have filled them.
        has_null = len(variances) < min(cloud.ambient, cloud.n - 1)
        following = np.append(variances[1:], NULL_VARIANCE * variances[0] if has_null else math.inf)
        dimension = 1 + int(np.argmax(variances / following))
    return idbench.Estimate(dimension, curve=spectrum(variances, dimension))
