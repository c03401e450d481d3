"""What a user should know about an answer: whether the sample can support it, and what follows from it."""

import itertools
import math

import numpy as np

from idbench.geometry import limits
from idbench.geometry.cautions import cautions_about
from idbench.geometry.cloud import PointCloud
from idbench.interface.estimators import Estimate

PROBES = 300  # points whose neighbors give a dimension within about 3 %
ORDERS = (1, 4, 16, 64, 256)
LARGEST_SHARE = 0.1  # of the points; a wider neighborhood sees the edge of any set
CHANGE = 1.4  # between scales; the edges of a cube alone account for up to 1.3


def beyond_limit(dimension: float, n: int) -> list[str]:
    """A note if the dimension is more than n points can show."""
    return against_limit(dimension, n) if dimension > limits.dimension_limit(n) else []


def against_limit(dimension: float, n: int) -> list[str]:
    """Where a dimension lies against 2·log10 N, and how many points the two classic rules ask for."""
    limit = limits.dimension_limit(n)
    beyond = dimension > limit
    return [
        f"{dimension:.3g} lies {'beyond' if beyond else 'within'} the limit 2·log10 N = {limit:.1f} for {n:,} points"
        f"{', where most methods run low' if beyond else ''}. For this dimension the Eckmann-Ruelle rule asks for"
        f" {_count(dimension / 2)} points, and Smith's 42^D for"
        f" {_count(dimension * math.log10(limits.SMITH_BASE))}."
    ]


def bottleneck(estimate: Estimate, ambient: int | None) -> list[str]:
    """The width to try for an autoencoder. Whitney's theorem bounds what a curved or closed set may need."""
    least = max(1, math.ceil(estimate.dimension - 0.25))  # 5.1 is a measurement of 5, not a reason for 6
    if ambient is not None and least >= ambient:
        return [
            f"The data fills its {ambient} column{'s' if ambient > 1 else ''}, so an autoencoder has nothing to remove."
        ]
    most = min(2 * least, ambient or 2 * least)
    return [f"For an autoencoder, try a bottleneck of {least}. A closed or knotted set may need up to {most}."]


def about_cloud(cloud: PointCloud, verbose: bool = False) -> list[str]:
    """What would mislead any method on these points. `verbose` also says so when the dimension is steady in scale."""
    return [*cautions_about(cloud), *_change_with_scale(cloud, verbose)]


def _change_with_scale(cloud: PointCloud, verbose: bool) -> list[str]:
    """Whether near and far neighbors show the same dimension, read from a few hundred points."""
    orders = [order for order in ORDERS if order <= min(LARGEST_SHARE * cloud.n, cloud.most_neighbors)]
    if len(orders) < 3:
        return []
    probes = np.random.default_rng(0).choice(cloud.n, min(PROBES, cloud.n), replace=False)
    logs = np.log(cloud.neighbors(orders[-1], np.sort(probes)).distances).mean(axis=0)
    # In d dimensions, ln r grows from one neighbor to the next by 1/(k d) on average.
    growth = [(sum(1 / k for k in range(a, b)), logs[b - 1] - logs[a - 1]) for a, b in itertools.pairwise(orders)]
    if min(observed for _, observed in growth) < 1e-9:
        return []
    dimensions = [expected / observed for expected, observed in growth]
    found = (
        f"distances give {dimensions[0]:.1f} among the nearest {orders[1]} neighbors"
        f" and {dimensions[-1]:.1f} among the nearest {orders[-1]}"
    )
    if dimensions[0] > CHANGE * dimensions[-1]:
        return [f"The dimension falls with scale: {found}. Noise, a lattice or a thin direction does that."]
    if dimensions[-1] > CHANGE * dimensions[0]:
        return [f"The dimension rises with scale: {found}. Clusters, near-duplicates or tight folds do that."]
    if max(dimensions) > CHANGE * min(dimensions):
        return [f"The dimension wavers with scale, from {min(dimensions):.1f} to {max(dimensions):.1f}."]
    return [f"The dimension changes little with scale: {found}."] if verbose else []


def _count(exponent: float) -> str:
    return f"{math.ceil(float(f'{10**exponent:.2g}')):,}" if exponent < 7 else f"10^{exponent:.0f}"
