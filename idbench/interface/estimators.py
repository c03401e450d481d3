"""What an estimator is, what it returns, and the one way in which it is called."""

import inspect
import math
import numbers
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, overload

import numpy as np

from idbench.arrays import Floats
from idbench.errors import EstimationError
from idbench.geometry.cloud import PointCloud
from idbench.interface import seeds
from idbench.interface.citations import Citation
from idbench.interface.plugins import Configured, Function, Plugin

FAMILIES = ("local", "projection", "mds", "fractal", "likelihood", "angle", "graph", "calibrated", "baseline")


@dataclass(frozen=True)
class Curve:
    """What an answer was read from. `x` and `y` are the quantities themselves, never their logarithms."""

    x: Floats
    y: Floats
    x_label: str
    y_label: str
    log_x: bool = False
    log_y: bool = False
    fitted: tuple[float, float] | None = None  # the range of x that a line was fitted to
    chosen: float | None = None  # the x at which the answer was read


@dataclass(frozen=True)
class Estimate:
    """A dimension, with whatever else the method knows.

    An estimator gives `pointwise` one value for each point of the cloud; callers get one for each input row.
    """

    dimension: float
    interval: tuple[float, float] | None = None
    pointwise: Floats | None = field(default=None, repr=False)
    curve: Curve | None = field(default=None, repr=False)
    notes: Sequence[str] = ()

    def __float__(self) -> float:
        return float(self.dimension)


@dataclass(frozen=True)
class Estimator(Plugin):
    """A function from a PointCloud to a dimension, with what idbench knows about it."""

    kind = "estimator"
    exceptions: Mapping[str, str] = field(default_factory=dict)  # conformance check -> why it cannot hold

    def configure(self, settings: Mapping[str, Any]) -> "Method":
        """This estimator with some of its parameters set."""
        return Method.of(self, settings)


class Method(Configured[Estimator]):
    """An estimator with its settings."""

    def apply(self, cloud: PointCloud, seed: object = 0) -> Estimate:
        """Run the method and check its answer. Its generator depends on its key and the seed alone."""
        function, arguments = self.plugin.function, dict(self.settings)
        if "rng" in inspect.signature(function).parameters:
            arguments["rng"] = seeds.generator("estimator", self.key, seed)
        answer = function(cloud, **arguments)
        return self._checked(answer if isinstance(answer, Estimate) else Estimate(answer), cloud)

    def _checked(self, answer: Estimate, cloud: PointCloud) -> Estimate:
        dimension: Any = answer.dimension
        if isinstance(dimension, np.ndarray) and dimension.ndim == 0:
            dimension = dimension.item()
        if not isinstance(dimension, numbers.Real) or isinstance(dimension, bool):
            raise EstimationError(f"{self.label} returned {dimension!r:.80}, which is not a number.")
        if not 0 <= float(dimension) < math.inf:
            raise EstimationError(f"{self.label} returned {dimension}, but a dimension is finite and not negative.")
        interval, pointwise = answer.interval, answer.pointwise
        if interval is not None:
            if not _are_finite(interval, 2) or interval[0] > interval[1]:
                raise EstimationError(f"{self.label} returned the interval {interval}, which is not a finite range.")
            interval = float(interval[0]), float(interval[1])
        if pointwise is not None:
            if not _are_finite(pointwise, cloud.n):
                raise EstimationError(f"{self.label} must give a finite pointwise value for each of {cloud.n} points.")
            pointwise = np.asarray(pointwise, float)[cloud.inverse]
        notes = [answer.notes] if isinstance(answer.notes, str) else list(answer.notes)
        return replace(answer, dimension=float(dimension), interval=interval, pointwise=pointwise, notes=notes)


def _are_finite(values: Any, count: int) -> bool:
    array = np.asarray(values)
    return array.shape == (count,) and array.dtype.kind in "iuf" and bool(np.isfinite(array).all())


@overload
def estimator(function: Function, /) -> Function: ...
@overload
def estimator(
    *,
    family: str = ...,
    name: str | None = ...,
    citations: Sequence[Citation] = ...,
    exceptions: Mapping[str, str] = ...,
) -> Callable[[Function], Function]: ...
def estimator(
    function: Function | None = None,
    /,
    *,
    family: str = "custom",
    name: str | None = None,
    citations: Sequence[Citation] = (),
    exceptions: Mapping[str, str] | None = None,
) -> Function | Callable[[Function], Function]:
    """Mark a function as an estimator. Its name, signature and docstring give the name, parameters and help.

    `exceptions` maps each conformance check that the method cannot pass by its nature to the reason.
    """
    mark = Estimator.marker(name, family=family, citations=tuple(citations), exceptions=dict(exceptions or {}))
    return mark if function is None else mark(function)
