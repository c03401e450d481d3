"""The mean distance to the k-th neighbor, which grows as k^(1/d)."""

import numpy as np

import idbench
from idbench.arrays import Floats


def mean_radii(cloud: idbench.PointCloud, distances: Floats, first: int, most_tied: float) -> idbench.Curve:
    """The curve of the mean distance against k. From `first` on, under `most_tied` of the steps in k may be ties."""
    last, used = distances.shape[1], distances[:, first - 1 :]
    if np.mean(used[:, 1:] <= used[:, :-1] * (1 + cloud.tie)) >= most_tied:
        raise idbench.EstimationError(
            f"The distances to neighbors {first} to {last} are mostly tied, as on a grid, so they do not grow smoothly."
        )
    ranks, radii = np.arange(1.0, last + 1), distances.mean(0)
    if radii[-1] <= radii[first - 1]:
        raise idbench.EstimationError("A far outlier sets the mean distances, so they do not grow with the neighbor.")
    return idbench.Curve(ranks, radii, "neighbor k", "mean distance", log_x=True, log_y=True, fitted=(first, last))
