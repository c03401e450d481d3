"""The index of condensation."""

import numpy as np

import idbench
from idbench_plugins.cutoffs import LARGEST_DIMENSION, knee
from idbench_plugins.mds.classical import distances_by_dimension
from idbench_plugins.mds.stress import Layout
from idbench_plugins.parameters import checked_sample


@idbench.estimator(
    family="mds",
    title="Kruskal condensation",
    citations=[
        idbench.Citation(
            "Kruskal, J. B.",
            "Linear transformation of multivariate data to reveal clustering",
            "Multidimensional Scaling",
            1972,
            kind="incollection",
            volume="1",
            pages="101-115",
            publisher="Seminar Press",
        ),
    ],
)
def kruskal_condensation(
    cloud: idbench.PointCloud, rng: np.random.Generator, points: int = 300, largest: int = LARGEST_DIMENSION
) -> idbench.Estimate:
    """The knee of how much a linear projection crowds the points together.

    The index of condensation c is the standard deviation of the distances over their mean. The rest is our rule: a
    sample of `points` is projected on 1, 2, … up to `largest` principal axes, and the answer is the dimension at which
    |1 − c(data)/c(projection)| falls by the greatest factor.

    Kruskal searches for the linear map, and that search is not implemented. The projection is linear, so curved sets
    give the dimension of the flat space that holds them.
    """
    sample = checked_sample(cloud, points, rng)
    layout = Layout.of(sample.distance_matrix(), largest)
    given = layout.pairs.std()  # their mean is 1
    indices = (distances.std() / distances.mean() for distances in distances_by_dimension(layout.axes))
    return knee((abs(1 - given / index) if index else 0 for index in indices), "excess condensation", sample.notes)
