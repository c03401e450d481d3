"""The dimension of a set of points."""

from dataclasses import replace
from typing import Any

import numpy as np

from idbench.analysis import advice
from idbench.analysis.preparation import Metric, Preparation
from idbench.arrays import Booleans, Floats
from idbench.errors import InputError
from idbench.files import objects, select
from idbench.geometry.checks import as_matrix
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
    distances: bool | None = None,
    theiler: int | None = None,
    **settings: Any,
) -> Estimate:
    """The intrinsic dimension of an array, a DataFrame, a sparse matrix, a tensor or a PointCloud.

    Each row is a point, or with `distances` a point's distances to all; by default a symmetric matrix with zeros on
    its diagonal is taken for that. `settings` are the estimator's parameters.
    A DataFrame's counter, date and text columns are left out, as are its rows with missing cells; these rows are
    masked in `pointwise`. Rows that look like a trajectory get a Theiler window, unless `theiler` sets one.
    """
    method = installed().method(estimator, **settings)
    cloud, notes, kept = prepared(points, Preparation(standardize, metric, distances, theiler))
    result = method.apply(cloud, seed)
    notes += [*result.notes, *advice.about_cloud(cloud), *advice.beyond_limit(result.dimension, cloud.n)]
    return replace(result, notes=list(dict.fromkeys(notes)), pointwise=_for_each_row(result.pointwise, kept))


def prepared(points: Any, preparation: Preparation) -> tuple[PointCloud, list[str], Booleans | None]:
    """The cloud of whatever `estimate` accepts, notes on how it was made, and which rows of a table it holds."""
    if isinstance(points, PointCloud):
        if preparation != Preparation():
            raise InputError("A PointCloud is used as it is. To standardize it or the like, pass its array instead.")
        return points, list(points.notes), None
    if objects.is_frame(points):
        chosen = select(objects.as_table(points), distances=bool(preparation.distances))
        matrix, notes, kept = chosen.matrix, chosen.notes, chosen.kept
    else:
        matrix, notes, kept = objects.as_array(points), [], None
        if type(matrix) is not np.ndarray or matrix.ndim != 2 or matrix.dtype.kind != "f" or not matrix.size:
            matrix = as_matrix(matrix)  # a matrix of floats is spared this copy
    preparation, guesses = preparation.fitted_to(matrix)
    cloud, made = preparation.cloud(matrix)
    return cloud, [*notes, *guesses, *made], kept


def _for_each_row(pointwise: Floats | None, kept: Booleans | None) -> Floats | None:
    if pointwise is None or kept is None or kept.all():
        return pointwise
    values = np.full(len(kept), np.nan)
    values[kept] = pointwise
    return np.ma.masked_array(values, ~kept)
