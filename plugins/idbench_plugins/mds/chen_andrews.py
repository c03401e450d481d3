"""Bennett's flattening, with a cost that favors the most local distances."""

import numpy as np

import idbench
from idbench_plugins.mds.flattening import Restored, flattened_dimension


@idbench.estimator(
    family="mds",
    title="Chen–Andrews",
    citations=[
        idbench.Citation(
            "Chen, C. K. and Andrews, H. C.",
            "Nonlinear intrinsic dimensionality computations",
            "IEEE Transactions on Computers",
            1974,
            kind="article",
            volume="C-23",
        ),
    ],
)
def chen_andrews(
    cloud: idbench.PointCloud,
    rng: np.random.Generator,
    threshold: float = 0.05,
    units: int = 300,
    k: int = 8,
    restore: Restored = "lengths",
) -> idbench.Estimate:
    """The number of significant principal components after a flattening that guards the shortest distances most.

    As in `bennett`, `units` k-means centers are spread apart while the distances to their `k` nearest are restored, and
    eigenvalues above `threshold` times the largest are counted. Here a cost makes the restoring more sensitive to the
    most local pairs. Our rule: a distance δ has the weight 1/δ. `restore` is as in `bennett`.

    It unrolls a Swiss roll but cannot flatten a closed surface, and flattens too far above dimension 5.
    """
    return flattened_dimension(cloud, rng, threshold, units, k, restore, weigh=np.reciprocal)
