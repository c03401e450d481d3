"""The principal coordinates of a cloud, less a floor of white noise."""

from dataclasses import dataclass

import numpy as np

import idbench
from idbench.arrays import Floats

FEWEST_NOISE_AXES = 3  # one or two equal variances are common by chance
EDGE_SLACK = 1.15  # the largest variance of noise scatters about the Marchenko-Pastur edge
LARGEST_NOISE_SHARE = 0.3  # of the total variance
LOUDEST_NOISE = 0.1  # the variance along one axis of noise, over the mean of the axes that are kept
WHITE = 0.85  # noise differs as much between neighbors as between any two points; curvature differs less
PROBES = 300


@dataclass(frozen=True)
class Span:
    """`cloud` is in principal coordinates of total variance 1. `variances` also has those of the dropped axes."""

    cloud: idbench.PointCloud
    variances: Floats
    noise: float  # the variance along each dropped axis, or 0


def denoised_span(cloud: idbench.PointCloud, drops_floor: bool = True) -> Span:
    """Rotate to principal axes, and drop the last ones if they are small, equal and unrelated to the rest."""
    principal = cloud.principal()
    total = principal.variances.sum()
    points, variances = principal.project(cloud.points) / np.sqrt(total), principal.variances / total
    # With fewer points than columns, noise has more axes than the sample can show.
    axes = len(variances) if len(variances) < cloud.n - 1 else cloud.ambient
    kept = _above_floor(variances, axes, cloud.n)
    if drops_floor and kept < len(variances):
        leading = cloud.with_points(points[:, :kept])
        if leading.n == cloud.n and _is_white(points[:, kept:], leading):
            return Span(leading, variances, float(variances[kept:].sum() / (axes - kept)))
    return Span(cloud.with_points(points), variances, 0.0)


def _above_floor(variances: Floats, axes: int, n: int) -> int:
    tails = np.cumsum(variances[::-1])[::-1]
    for kept in range(1, len(variances) - FEWEST_NOISE_AXES + 1):
        level = tails[kept] / (axes - kept)
        if variances[kept] < EDGE_SLACK * level * (1 + np.sqrt((axes - kept) / (n - 1 - kept))) ** 2:
            is_quiet = tails[kept] < LARGEST_NOISE_SHARE and level < LOUDEST_NOISE * variances[:kept].mean()
            # Any few axes pass for noise once nearly all the freedom of a small sample is spent.
            return kept if is_quiet and kept < n / 2 else len(variances)
    return len(variances)


def _is_white(rest: Floats, leading: idbench.PointCloud) -> bool:
    probes = np.arange(0, leading.n, max(1, leading.n // PROBES))
    nearest = leading.neighbors(1, probes).indices[:, 0]
    return bool(np.mean((rest[probes] - rest[nearest]) ** 2) > WHITE * 2 * np.mean(rest**2))
