"""The kissing-number conjecture."""

import numpy as np

import idbench
from idbench_plugins.local.network import CITATION, FEWEST_UNITS, Quantizer, network
from idbench_plugins.quantization import fitting_cell_size

KISSING_NUMBERS = np.array([2, 6, 12, 24, 40, 72, 126, 240])  # in 1 to 8 dimensions; 40, 72 and 126 are the best known
USUAL_CELL = 30
TRUSTED = 3  # the highest answer that higher dimensions do not give too


@idbench.estimator(
    family="local",
    title="Frisone",
    citations=[
        idbench.Citation(
            "Frisone, F. and Firenze, F. and Morasso, P. and Ricciardiello, L.",
            "Application of topology-representing networks to the estimation of the intrinsic dimensionality of data",
            "International Conference on Artificial Neural Networks",
            1995,
            kind="inproceedings",
            pages="323-329",
        ),
        CITATION,
    ],
)
def frisone(
    cloud: idbench.PointCloud,
    rng: np.random.Generator,
    cell_size: int = USUAL_CELL,
    quantizer: Quantizer = "k-means",
    maps: int = 1,
) -> idbench.Estimate:
    """The dimension whose kissing number is nearest to the largest degree in a topology-representing network.

    The conjecture is that a unit has as many links as there are spheres that can touch one of their own size: 2, 6,
    12, 24, 40, 72, 126 and 240 in 1 to 8 dimensions. The `quantizer` places one unit for every `cell_size` points, at
    most 2,000 in all, and each point links its two nearest units. Of `maps` networks, the one with the least
    quantization error is kept. The notes give its largest degree.

    It cannot pass 8, and is already low at 5: a link needs a point to make it, so degrees grow far more slowly than
    kissing numbers.
    """
    cell_size, notes = fitting_cell_size(cloud, cell_size, USUAL_CELL, FEWEST_UNITS)
    net = network(cloud, rng, cell_size, quantizer, maps)
    degree = int(net.degrees.max())
    # Halfway between two, the higher is taken: a kissing number is the most that a dimension allows.
    dimension = 1 + int(np.sum(2 * degree >= KISSING_NUMBERS[:-1] + KISSING_NUMBERS[1:]))
    note = f"The largest degree is {degree}, and the nearest kissing number is {KISSING_NUMBERS[dimension - 1]}."
    if dimension > TRUSTED or 2 * degree > len(net.units):
        note += f" Degrees among {len(net.units):,} units level off, so the dimension may be much higher."
    units = np.bincount(net.degrees).astype(float)
    curve = idbench.Curve(np.arange(degree + 1.0), units, "links of a unit", "units", chosen=degree)
    return idbench.Estimate(dimension, curve=curve, notes=[*notes, *net.notes, note])
