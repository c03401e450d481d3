"""Any of idbench's estimators, in scikit-learn's style."""

from collections.abc import Mapping
from typing import Any, Self

from sklearn.base import BaseEstimator
from sklearn.utils.validation import validate_data

from idbench.analysis.points import estimate
from idbench.geometry.checks import FEWEST_POINTS


class IntrinsicDimension(BaseEstimator):  # type: ignore[misc]
    """The intrinsic dimension of the rows of X, as `idbench.estimate` gives it.

    `estimator` is a spec such as "mle:k=10", or a function. `parameters` holds further settings for it, and
    `random_state` is the seed of its generator.

    `fit` sets `dimension_`, `interval_` and `dimension_pw_` (one value for each row; these two are None if the method
    has none), `notes_`, and `estimate_`, which is the whole `idbench.Estimate`.
    """

    def __init__(
        self, estimator: Any = "auto", parameters: Mapping[str, Any] | None = None, random_state: int = 0
    ) -> None:
        self.estimator = estimator
        self.parameters = parameters
        self.random_state = random_state

    def fit(self, X: Any, y: object = None) -> Self:
        """Estimate the dimension. `y` is ignored."""
        points = validate_data(self, X, ensure_min_samples=FEWEST_POINTS)
        self.estimate_ = estimate(points, self.estimator, seed=self.random_state, **(self.parameters or {}))
        self.dimension_ = self.estimate_.dimension
        self.interval_ = self.estimate_.interval
        self.dimension_pw_ = self.estimate_.pointwise
        self.notes_ = list(self.estimate_.notes)
        return self
