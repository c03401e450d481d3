"""The log-log ratio of the two nearest neighbors' distances."""

import math
from typing import Literal

import numpy as np

import idbench
from idbench.geometry.scaling import slope
from idbench_plugins.calibrated import grids
from idbench_plugins.calibrated.references import Reference, gaussian
from idbench_plugins.likelihood.mind_ml import log_ratios
from idbench_plugins.likelihood.twonn import FEWEST

ONG = idbench.Citation(
    "Ong, E.-J. and Bobrowski, O. and Reinert, G. and Skraba, P.",
    "A universal nearest-neighbor estimator for intrinsic dimensionality",
    "arXiv:2603.10493",
    2026,
)
SLOPE, INTERCEPT = 0.9048, 0.6567  # in public use with this method, for a few thousand points


def _statistic(cloud: idbench.PointCloud) -> float:
    return float(-np.log(log_ratios(cloud.neighbors(2, grids.probes(cloud)).distances)[0]).mean())


REFERENCE = Reference("l2n2", _statistic, gaussian, range(1, 21), grids.SIZES, grids.repeats)


@idbench.estimator(family="calibrated", title="L2N2", citations=[ONG])
def l2n2(
    cloud: idbench.PointCloud,
    rng: np.random.Generator,
    calibration: Literal["constant", "table", "afresh"] = "constant",
) -> idbench.Estimate:
    """The mean of −ln ln(r_2 / r_1), which is nearly linear in ln d.

    With infinitely many points it is ln d plus Euler's constant, whatever the distribution. For a finite sample the
    line is α ln d + β. `calibration="constant"` takes α = 0.9048 and β = 0.6567, which suit a few thousand points;
    `"table"` fits them to Gaussians of the data's size in 1 to 20 dimensions, and `"afresh"` simulates those anew.

    It is always slightly low on a curve. It looks at the smallest scale, so noise raises it, and ties defeat it.
    """
    cloud.require(FEWEST)
    part = cloud if calibration == "constant" else REFERENCE.covered(cloud, rng)
    logs, notes = log_ratios(part.neighbors(2).distances)
    notes += () if part is cloud else part.notes
    alpha, beta = SLOPE, INTERCEPT
    if calibration != "constant":
        x, y = np.log(REFERENCE.dimensions), REFERENCE.at(part.n, afresh=calibration == "afresh")
        alpha = slope(x, y)
        beta = y.mean() - alpha * x.mean()
    return idbench.Estimate(math.exp((-np.log(logs).mean() - beta) / alpha), notes=notes)
