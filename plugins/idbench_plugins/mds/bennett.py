"""Flattening by raising the variance of the distances."""

import numpy as np

import idbench
from idbench_plugins.mds.flattening import Restored, flattened_dimension


@idbench.estimator(
    family="mds",
    title="Bennett",
    citations=[
        idbench.Citation(
            "Bennett, R. S.",
            "The intrinsic dimensionality of signal collections",
            "IEEE Transactions on Information Theory",
            1969,
            kind="article",
            volume="15",
            pages="517-525",
        ),
    ],
)
def bennett(
    cloud: idbench.PointCloud,
    rng: np.random.Generator,
    threshold: float = 0.05,
    units: int = 300,
    k: int = 8,
    restore: Restored = "lengths",
) -> idbench.Estimate:
    """The number of significant principal components after the set has been pulled flat.

    The variance of the distances in a ball falls with its dimension, so raising it flattens a set. Each round moves the
    points to raise it, and then restores the local distances. Eigenvalues above `threshold` times the largest are then
    counted. Our rules: the points are `units` k-means centers, each tied to its `k` nearest. The paper restores only
    the order of those ties, and so does `restore="ranks"`. By default their lengths are restored.

    It unrolls a Swiss roll but cannot flatten a closed surface, and flattens too far above dimension 5.
    """
    return flattened_dimension(cloud, rng, threshold, units, k, restore, weigh=np.ones_like)
