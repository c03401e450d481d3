"""From a user's matrix to the cloud that estimators are given."""

import math
from dataclasses import dataclass, replace
from typing import Any, Literal, get_args

import numpy as np
import scipy

from idbench.analysis.trajectories import trajectory_window
from idbench.arrays import Floats
from idbench.errors import InputError, require_known
from idbench.files import interpret
from idbench.geometry import checks
from idbench.geometry.cloud import PointCloud

Metric = Literal["euclidean", "cosine"]


@dataclass(frozen=True)
class Preparation:
    """How to treat the data. `distances` and the `theiler` window are told from the data where they are None."""

    standardize: bool = False
    metric: Metric = "euclidean"
    distances: bool | None = None
    theiler: int | None = None

    def __post_init__(self) -> None:
        require_known("metric", get_args(Metric), self.metric)
        if self.distances and (self.standardize or self.metric != "euclidean"):
            raise InputError("A matrix of distances cannot be standardized or given another metric.")

    def fitted_to(self, matrix: Floats, is_transposed: bool = False) -> tuple["Preparation", list[str]]:
        """With `distances` settled for this matrix, and notes on that."""
        needs_points = self.standardize or self.metric != "euclidean"
        distances, notes = interpret(matrix, False if needs_points else self.distances, is_transposed)
        return replace(self, distances=distances), notes

    def cloud(self, data: Any) -> tuple[PointCloud, list[str]]:
        """The cloud of an array, and notes on how it was made."""
        build = PointCloud.from_distances if self.distances else PointCloud
        if self.distances:
            data = _square(checks.as_matrix(data))
        if self.standardize:
            data = standardized(checks.as_matrix(data))
        if self.metric == "cosine":
            data = _directions(checks.as_matrix(data))
        cloud = build(data, 0 if self.theiler is None else self.theiler)
        window = trajectory_window(cloud, data) if self.theiler is None else 0
        if not window:
            return cloud, list(cloud.notes)
        note = (
            f"The rows look like a trajectory in time order, so those within {window:,} rows of each other were not"
            " taken as neighbors (a Theiler window). A window of 0 turns this off. Methods that read only the"
            " nearest few neighbors, such as twonn, can still run high on a densely sampled path."
        )
        return build(data, window), [*cloud.notes, note]


def standardized(matrix: Floats) -> Floats:
    """Each column with mean 0 and variance 1, or all 0 if it varies only by rounding. NaN stays NaN."""
    size = np.nanmax(np.abs(matrix), axis=0)
    scaled = matrix / np.where(size > 0, size, 1)
    scaled -= np.nanmean(scaled, axis=0)
    spread = np.nanstd(scaled, axis=0)
    scaled /= np.where(spread > 4 * np.finfo(float).eps, spread, np.inf)
    return np.asarray(scaled)


def _directions(matrix: Floats) -> Floats:
    """Rows of length 1. Their distances order pairs as the cosine does, and unlike 1 − cos they grow as lengths."""
    size = np.abs(matrix).max(axis=1, keepdims=True)
    if not size.all():
        raise InputError(f"Row {int(size.argmin())} (counting from 0) is all zeros, and has no angle to the others.")
    matrix /= size
    matrix /= np.linalg.norm(matrix, axis=1, keepdims=True)
    return matrix


def _square(matrix: Floats) -> Floats:
    """Distances as a square matrix, also if they came as the list of pairs that scipy's pdist gives."""
    n = (1 + math.isqrt(1 + 8 * len(matrix))) // 2
    return scipy.spatial.distance.squareform(matrix[:, 0]) if matrix.shape == (n * (n - 1) // 2, 1) else matrix
