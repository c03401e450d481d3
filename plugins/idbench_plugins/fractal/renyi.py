"""The generalized dimensions."""

import numpy as np

import idbench
from idbench.geometry.scaling import geometric_radii, slope
from idbench_plugins.fractal.grassberger_procaccia import CITATION
from idbench_plugins.parameters import between

RADII = 12
FIRST_NEIGHBOR = 20
MOST_CENTERS = 5000
RADIUS_SAMPLE = 1000  # points; they show as well as all how far a tenth of the set lies
LARGEST_ORDER = 30  # beyond it a single point decides, and the powers overflow


@idbench.estimator(family="fractal", title="Rényi", citations=[CITATION])
def renyi(cloud: idbench.PointCloud, rng: np.random.Generator, q: float = 2) -> idbench.Estimate:
    """The Rényi dimension of order `q`: the box dimension at 0, the information dimension at 1, correlation at 2.

    It is the slope, on ln r, of the logarithm of the power mean of order q − 1 of the number of points within r of a
    point. At q ≤ 1 the point counts itself, since one empty ball would make the mean zero. Our rules: 12 radii from the
    median distance to the 20th neighbor to that to the (N/10)-th, around at most 5,000 of the points.

    The radii are wide, so it runs lower than `grassberger-procaccia` on sets with an edge. Below q = 1 the rarest
    regions dominate, and it runs low.
    """
    between(-LARGEST_ORDER, LARGEST_ORDER, q=q)
    cloud.require(50)
    centers = rng.choice(cloud.n, MOST_CENTERS, replace=False) if cloud.n > MOST_CENTERS else None
    sample = cloud.subsample(RADIUS_SAMPLE, rng)
    low = np.median(cloud.neighbors(min(FIRST_NEIGHBOR, cloud.n // 40), centers).distances[:, -1])
    high = np.median(sample.neighbors(sample.n // 10).distances[:, -1])
    radii = geometric_radii(float(low), float(high), RADII)
    counts = cloud.point_counts(radii, centers) + float(q <= 1)
    means = np.exp(np.log(counts).mean(0)) if q == 1 else np.mean(counts ** (q - 1), axis=0) ** (1 / (q - 1))
    if not means[0] > 0:
        raise idbench.EstimationError(f"Empty balls make the mean of order {q:g} vanish. Take q = 1, or well above it.")
    curve = idbench.Curve(radii, means / cloud.n, "radius r", "mean share within r", True, True, (radii[0], radii[-1]))
    notes = [] if centers is None else [f"The balls lie around a random {MOST_CENTERS:,} of the {cloud.n:,} points."]
    return idbench.Estimate(slope(np.log(radii), np.log(means)), curve=curve, notes=notes)
