"""Flattening by raising the variance of the distances."""

import numpy as np

import idbench
from idbench_plugins.mds.flattening import flattened_dimension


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
    cloud: idbench.PointCloud, rng: np.random.Generator, threshold: float = 0.05, units: int = 300, k: int = 8
) -> idbench.Estimate:
    """The number of significant principal components after the set has been pulled flat.

    The variance of the distances in a ball falls with its dimension, so raising it flattens a set. Each round moves the
    points to raise it, and then restores the local distances. Eigenvalues above `threshold` times the largest are then
    counted. Our rules: the points are `units` k-means centers, each tied to its `k` nearest; the lengths of those ties
    are restored, since restoring only their ranks lets a square collapse to a line.

    It unrolls a Swiss roll but cannot flatten a closed surface, and flattens too far above dimension 5.
    """
    return flattened_dimension(cloud, rng, threshold, units, k, weigh=np.ones_like)
