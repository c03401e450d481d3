"""Objects in scikit-learn's style, entered as estimators."""

import copy
from typing import Any

import numpy as np

from idbench import specs
from idbench.estimators import Estimator
from idbench.geometry.cloud import PointCloud


def from_sklearn(model: Any, name: str | None = None, **fit_arguments: Any) -> Estimator:
    """An estimator from any object or class whose `fit(points)` sets `dimension_`.

    Every sample gets a fresh copy of it. `fit_arguments` go to `fit`.
    """
    template = model() if isinstance(model, type) else model

    def fitted_dimension(cloud: PointCloud) -> Any:
        fresh = copy.deepcopy(template)
        fresh.fit(np.array(cloud.points), **fit_arguments)  # a copy, since it may write to its input
        return fresh.dimension_

    fitted_dimension.__doc__ = type(template).__doc__
    package = type(template).__module__.partition(".")[0].strip("_")
    return Estimator(name or f"{package}-{specs.name_of(type(template))}", fitted_dimension)
