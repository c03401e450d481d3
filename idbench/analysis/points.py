"""The dimension of a set of points."""

from dataclasses import replace
from typing import Any

import numpy as np

from idbench.analysis import advice
from idbench.analysis.preparation import Metric, Preparation
from idbench.arrays import Booleans, Floats
from idbench.errors import InputError
from idbench.files import objects, select
from idbench.geometry.cautions import cautions_about
from idbench.geometry.cloud import PointCloud
from idbench.interface.estimators import Estimate
from idbench.registry import installed


def estimate(
    points: Any,
    estimator: Any = "auto",
    *,
    seed: int = 0,
    standardize: bool = False,
    metric: Metric = "euclidean",
    distances: bool = False,
    theiler: int | None = None,
    **settings: Any,
) -> Estimate:
    """The intrinsic dimension of an array, a DataFrame, a sparse matrix, a tensor or a PointCloud.

    Each row is a point, or with `distances` a point's distances to all. `settings` are the estimator's parameters.
    A DataFrame's counter, date and text columns are left out, as are its rows with missing cells; these rows are
    masked in `pointwise`. Rows that look like a trajectory get a Theiler window, unless `theiler` sets one.
    """
    method = installed().method(estimator, **settings)
    cloud, notes, kept = prepared(points, Preparation(standardize, metric, distances, theiler))
    result = method.apply(cloud, seed)
    notes += [*result.notes, *cautions_about(cloud), *advice.beyond_limit(result.dimension, cloud.n)]
    return replace(result, notes=list(dict.fromkeys(notes)), pointwise=_for_each_row(result.pointwise, kept))


def prepared(points: Any, preparation: Preparation) -> tuple[PointCloud, list[str], Booleans | None]:
    """The cloud of whatever `estimate` accepts, notes on how it was made, and which rows of a table it holds."""
    if isinstance(points, PointCloud):
        if preparation != Preparation():
            raise InputError("A PointCloud is used as it is. To standardize it or the like, pass its array instead.")
        return points, list(points.notes), None
    if not objects.is_frame(points):
        return *preparation.cloud(objects.as_array(points)), None
    chosen = select(objects.as_table(points), distances=preparation.distances)
    cloud, notes = preparation.cloud(chosen.matrix)
    return cloud, chosen.notes + notes, chosen.kept


def _for_each_row(pointwise: Floats | None, kept: Booleans | None) -> Floats | None:
    if pointwise is None or kept is None or kept.all():
        return pointwise
    values = np.full(len(kept), np.nan)
    values[kept] = pointwise
    return np.ma.masked_array(values, ~kept)
