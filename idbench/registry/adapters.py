"""Objects in scikit-learn's style, entered as estimators."""

import copy
import inspect
from typing import Any

import numpy as np

from idbench.errors import EstimationError, InputError
from idbench.geometry.cloud import PointCloud
from idbench.interface import specs
from idbench.interface.estimators import Estimate, Estimator

LARGEST_SEED = 2**32  # of a scikit-learn random_state


def from_sklearn(model: Any, name: str | None = None, **fit_arguments: Any) -> Estimator:
    """An estimator from any object or class whose `fit(points)` sets `dimension_`.

    Every sample gets a fresh copy of it, and `fit_arguments` go to `fit`. A `random_state` of None is seeded, so that
    runs repeat. A `dimension_pw_` becomes the pointwise values. The default name is the package and the class, with
    any parameters that differ from their defaults: `skdim-twonn`, `skdim-twonn[discard_fraction 0.2]`.
    """
    if not callable(getattr(model, "fit", None)):
        raise InputError(f"{model!r:.80} has no method fit().")
    try:
        template = model() if isinstance(model, type) else copy.deepcopy(model)
        inspect.signature(template.fit).bind(None, **fit_arguments)
    except TypeError as error:
        raise InputError(f"{model!r:.80} cannot be set up and fitted with these arguments: {error}.") from error
    label = name or _name(template, fit_arguments)

    def fitted_dimension(cloud: PointCloud, rng: np.random.Generator) -> Estimate:
        fresh = copy.deepcopy(template)
        if getattr(fresh, "random_state", 0) is None:
            fresh.random_state = int(rng.integers(LARGEST_SEED))
        fresh.fit(np.array(cloud.points), **fit_arguments)  # a copy, since it may write to its input
        if not hasattr(fresh, "dimension_"):
            raise EstimationError(f"{label} has no attribute dimension_ after fit().")
        dimension: Any = np.squeeze(fresh.dimension_)
        pointwise = np.asarray(getattr(fresh, "dimension_pw_", ()), float)
        usable = pointwise.shape == (cloud.n,) and np.isfinite(pointwise).all()
        return Estimate(dimension, pointwise=pointwise if usable else None)

    fitted_dimension.__doc__ = type(template).__doc__
    return Estimator(label, fitted_dimension)


def _name(template: Any, fit_arguments: dict[str, Any]) -> str:
    """A name that tells two settings of one class apart, and avoids the punctuation of specs."""
    kind = type(template)
    defaults = {key: entry.default for key, entry in inspect.signature(kind).parameters.items()}
    settings = {key: getattr(template, key, default) for key, default in defaults.items()} | fit_arguments
    changed = [
        f"{key} {specs.spell(value)}"
        for key, value in settings.items()
        if np.isscalar(value) and (key in fit_arguments or not np.array_equal(value, defaults[key]))
    ]
    plain = f"{kind.__module__.partition('.')[0].strip('_')}-{specs.name_of(kind)}"
    return f"{plain}[{'; '.join(changed)}]" if changed else plain
