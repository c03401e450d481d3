"""Curvilinear component analysis."""

from typing import Literal

import numpy as np
import scipy

import idbench
from idbench.arrays import Floats
from idbench_plugins.cutoffs import LARGEST_DIMENSION, knee
from idbench_plugins.mds.stress import Layout, output_distances
from idbench_plugins.quantization import representatives

EPOCHS = 20
RATES = 0.5, 0.01  # first and last
LAST_REACH = 1.5  # times the median distance to a unit's fifth neighbor


@idbench.estimator(
    family="mds",
    title="CCA",
    citations=[
        idbench.Citation(
            "Demartines, P. and Hérault, J.",
            "Curvilinear component analysis: a self-organizing neural network for nonlinear mapping of data sets",
            "IEEE Transactions on Neural Networks",
            1997,
            kind="article",
            volume="8",
            pages="148-154",
        ),
    ],
)
def cca(
    cloud: idbench.PointCloud,
    rng: np.random.Generator,
    units: int = 150,
    quantizer: Literal["k-means", "som"] = "k-means",
    largest: int = LARGEST_DIMENSION,
) -> idbench.Estimate:
    """The knee of the error in the distances that are short in the embedding, which may tear the set to unfold it.

    The `quantizer`, k-means or Kohonen's self-organizing map, reduces the data to about `units` points. Each in turn is
    pinned, and those within a reach of it in the output move towards their input distances. Our rules: in 20 epochs the
    reach shrinks from the whole set to about a unit's ten nearest; the error is the relative one within the last reach;
    of 1, 2, … up to `largest` dimensions, the knee is that at which it falls by the greatest factor.

    It unrolls curves, but seldom a Swiss roll, and flattens no closed surface.
    """
    from idbench_plugins.mds._relaxation import pin_and_pull

    centers, notes = representatives(cloud, units, rng, quantizer)
    layout = Layout.of(scipy.spatial.distance.cdist(centers, centers), largest)
    reach = LAST_REACH * np.median(np.sort(layout.matrix)[:, min(5, len(centers) - 1)])
    rates, reaches = np.geomspace(*RATES, EPOCHS), np.geomspace(layout.pairs.max(), reach, EPOCHS)
    orders = rng.permuted(np.tile(np.arange(len(centers)), (EPOCHS, 1)), axis=1)

    def error(positions: Floats) -> float:
        pin_and_pull(positions, layout.matrix, orders, rates, reaches)
        distances = output_distances(positions)
        near = distances <= max(reach, distances.min())
        return float(np.linalg.norm((layout.pairs - distances)[near]) / np.linalg.norm(layout.pairs[near]))

    return knee(map(error, layout.starts(rng)), "local error", notes)
