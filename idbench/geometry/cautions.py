"""Traits of a cloud that mislead most estimators, put into words."""

import numpy as np

from idbench.geometry.cloud import PointCloud

UNEQUAL_SCALES = 100  # a column this much narrower than the widest is invisible to a neighbor search
PROBES = 2000  # rows that suffice to measure a column's spread
CLOSE = 1e-3  # of the cloud's size: rows further apart are no near-duplicates
TWIN, TIGHT = 1e-4, 1e-2  # ratios of the first neighbor's distance to the fourth's
SUSPECTS = 200


def cautions_about(cloud: PointCloud) -> list[str]:
    """A sentence for each such trait of these points."""
    return [*near_duplicates(cloud), *unequal_scales(cloud)] if cloud.has_points else []


def unequal_scales(cloud: PointCloud) -> list[str]:
    """A note if a few columns dwarf the rest, as happens when they are in different units."""
    spread = cloud.points[:: max(1, cloud.n // PROBES)].std(axis=0)
    spread = spread[spread > 1e-12 * spread.max()]
    # Among many columns, such as pixels, a few that hardly vary are normal; so the typical column is compared.
    if len(spread) < 2 or spread.max() < UNEQUAL_SCALES * np.quantile(spread, 0.25, method="lower"):
        return []
    return [
        f"The columns have very unequal scales (the widest is {spread.max() / spread.min():.2g} times the narrowest),"
        " so distances hardly see the narrow ones. If they are in different units, standardize them."
    ]


def near_duplicates(cloud: PointCloud) -> list[str]:
    """A note if some rows are copies of others but for rounding."""
    if cloud.most_neighbors < 9:
        return []
    # Near-duplicates are next to each other along any direction, which finds them without a full search.
    # einsum, because BLAS would leave threads spinning in the way of the next search.
    along = np.einsum("ij,j->i", cloud.points, np.random.default_rng(0).standard_normal(cloud.ambient))
    order = np.argsort(along)
    size = np.median(np.linalg.norm(cloud.points[order[:: max(1, cloud.n // 50)]] - cloud.points[0], axis=1))
    places = np.flatnonzero(np.diff(along[order]) < CLOSE * size)
    for column in cloud.points.T[:: max(1, cloud.ambient // 8)]:
        places = places[np.abs(column[order[places]] - column[order[places + 1]]) < CLOSE * size]
    if len(places) < 2:
        return []
    probes = order[places[:: -(-len(places) // SUSPECTS)]]
    radii = cloud.neighbors(4, probes).distances
    twins, tight = (int(np.sum(radii[:, 0] < ratio * radii[:, 3])) for ratio in (TWIN, TIGHT))
    # A fractal has a few very close pairs too, but then it has many more that are fairly close.
    if twins < 2 or twins < 2 * (tight - twins):
        return []
    return [
        f"About {round(twins * len(places) / len(probes)):,} rows are near-duplicates of others, equal but for"
        " rounding. They pull estimates from the nearest neighbors toward 0; round the data to merge them."
    ]
