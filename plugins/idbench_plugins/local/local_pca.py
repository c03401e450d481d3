"""Principal components of each point's neighborhood."""

import idbench
from idbench.geometry.neighborhoods import spectra
from idbench.geometry.spectra import significant
from idbench_plugins.local.fukunaga_olsen import FUKUNAGA_OLSEN
from idbench_plugins.parameters import at_least, between, neighbor_count

USUAL_K = 100


@idbench.estimator(family="local", title="Local PCA", citations=[FUKUNAGA_OLSEN])
def local_pca(cloud: idbench.PointCloud, k: int = USUAL_K, threshold: float = 0.05) -> idbench.Estimate:
    """The number of principal components that matter among each point's k nearest neighbors.

    A component matters if its variance exceeds `threshold` times the largest. The answer is the mean count.

    It counts noise and curvature once they pass the threshold, and cannot exceed k − 1.
    """
    at_least(2, k=k)
    between(0, 1, threshold=threshold)
    k, notes = neighbor_count(cloud, k, USUAL_K)
    pointwise = significant(spectra(cloud, k), threshold)
    return idbench.Estimate(pointwise.mean(), pointwise=pointwise, notes=notes)
