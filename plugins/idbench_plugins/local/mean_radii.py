"""The mean distance to the k-th neighbor, which grows as k^(1/d)."""

import numpy as np

import idbench
from idbench.arrays import Floats
from idbench.geometry.scaling import TIE


def mean_radii(distances: Floats, first: int) -> idbench.Curve:
    """The curve of the mean distance against k, which must grow over the range from `first` on."""
    radii, last = distances.mean(0), distances.shape[1]
    if radii[-1] <= radii[first - 1] * (1 + TIE):
        raise idbench.EstimationError(
            f"The mean distances to neighbors {first} to {last} are tied, and show no growth."
        )
    ranks = np.arange(1.0, last + 1)
    return idbench.Curve(ranks, radii, "neighbor k", "mean distance", log_x=True, log_y=True, fitted=(first, last))
