"""The largest dimension that a method will consider, and saying so when an answer stops there."""

import idbench
from idbench_plugins.cutoffs import LARGEST_DIMENSION


def largest_candidate(cloud: idbench.PointCloud) -> int:
    """The last dimension worth trying on a cloud."""
    return min(cloud.ambient, LARGEST_DIMENSION) if cloud.has_points else LARGEST_DIMENSION


def cap_notes(cloud: idbench.PointCloud, dimension: float) -> list[str]:
    """A note if the answer is the last candidate, and the data has room for more."""
    if dimension < LARGEST_DIMENSION or (cloud.has_points and cloud.ambient <= LARGEST_DIMENSION):
        return []
    return [f"The method tries no dimension above {LARGEST_DIMENSION}, so read this as {LARGEST_DIMENSION} or more."]


def within_columns(cloud: idbench.PointCloud, dimension: float) -> tuple[float, list[str]]:
    """The estimate lowered to the ambient dimension, with a note if that changed it."""
    if not cloud.has_points or dimension <= cloud.ambient:
        return dimension, []
    return cloud.ambient, [f"The estimate, {dimension:.4g}, was capped at the ambient dimension, {cloud.ambient}."]
