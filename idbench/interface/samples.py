"""A sample: what a data set gives, and what an estimator may see of it."""

from dataclasses import dataclass, field, replace

import numpy as np

from idbench.arrays import Floats
from idbench.geometry.cloud import PointCloud
from idbench.interface.truths import Truth


@dataclass(frozen=True)
class Sample:
    """Points, or only their distances, with the truth about them."""

    points: Floats
    truth: Truth = field(default_factory=Truth)
    is_distances: bool = False  # `points` is a square matrix of distances
    theiler: int = 0  # the rows are in time order, and those this close are not independent
    pointwise: Floats | None = field(default=None, repr=False)  # the dimension at each row, where it varies
    notes: tuple[str, ...] = ()  # what was done to the data in reading it

    def cloud(self) -> PointCloud:
        """All that an estimator may see of the sample."""
        build = PointCloud.from_distances if self.is_distances else PointCloud
        cloud = build(self.points, theiler=self.theiler)
        cloud.notes = (*self.notes, *cloud.notes)
        return cloud

    def subsample(self, n: int, rng: np.random.Generator) -> "Sample":
        """At most n rows at random, in their order. Rows in time order are taken as one unbroken stretch."""
        size = len(self.points)
        if n >= size:
            return self
        rows = rng.integers(size - n + 1) + np.arange(n) if self.theiler else np.sort(rng.choice(size, n, False))
        points = self.points[np.ix_(rows, rows)] if self.is_distances else self.points[rows]
        return replace(self, points=points, pointwise=None if self.pointwise is None else self.pointwise[rows])
