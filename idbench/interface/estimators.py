"""What an estimator is, what it returns, and the one way in which it is called."""

import inspect
import math
import numbers
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, overload

import numpy as np

from idbench.arrays import Floats, Integers
from idbench.errors import EstimationError
from idbench.geometry.cloud import PointCloud
from idbench.interface import seeds
from idbench.interface.citations import Citation
from idbench.interface.plugins import Configured, Depends, Function, Plugin

FAMILIES = (
    "local",
    "projection",
    "mds",
    "fractal",
    "likelihood",
    "angle",
    "graph",
    "rank",
    "discrete",
    "calibrated",
    "baseline",
)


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
class Part:
    """Rows that share a dimension."""

    dimension: float
    rows: Integers


@dataclass(frozen=True)
class Estimate:
    """A dimension, with whatever else the method knows.

    An estimator gives `pointwise` one value for each point of the cloud; callers get one for each input row.
    Likewise it gives `parts` the numbers of the cloud's points, and callers get a list of parts that hold input
    rows, the one with the most rows first.
    """

    dimension: float
    interval: tuple[float, float] | None = None
    pointwise: Floats | None = field(default=None, repr=False)
    curve: Curve | None = field(default=None, repr=False)
    notes: Sequence[str] = ()
    parts: Sequence[Part] = field(default=(), repr=False)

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
        parts = self._checked_parts(answer.parts, cloud)
        return replace(
            answer, dimension=float(dimension), interval=interval, pointwise=pointwise, notes=notes, parts=parts
        )

    def _checked_parts(self, parts: Any, cloud: PointCloud) -> list[Part]:
        if not isinstance(parts, Sequence) or not all(isinstance(part, Part) for part in parts):
            raise EstimationError(f"{self.label} must give its parts as a list of idbench.Part.")
        checked, taken = [], np.zeros(cloud.n, bool)
        for part in parts:
            if not _are_finite([part.dimension], 1) or part.dimension < 0:
                raise EstimationError(f"{self.label} returned a part of dimension {part.dimension!r:.80}.")
            points = np.asarray(part.rows)
            is_list = points.ndim == 1 and len(points) and points.dtype.kind in "iu"
            if not is_list or points.min() < 0 or points.max() >= cloud.n:
                raise EstimationError(f"{self.label} must give each part some of the numbers 0 to {cloud.n - 1}.")
            if taken[points].any():
                raise EstimationError(f"{self.label} put a point into two parts.")
            member = np.zeros(cloud.n, bool)
            member[points] = taken[points] = True
            checked.append(Part(float(part.dimension), np.flatnonzero(member[cloud.inverse])))
        return sorted(checked, key=lambda part: -len(part.rows))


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
    title: str = ...,
    citations: Sequence[Citation] = ...,
    exceptions: Mapping[str, str] = ...,
    depends: Depends = ...,
) -> Callable[[Function], Function]: ...
def estimator(
    function: Function | None = None,
    /,
    *,
    family: str = "custom",
    name: str | None = None,
    title: str = "",
    citations: Sequence[Citation] = (),
    exceptions: Mapping[str, str] | None = None,
    depends: Depends = (),
) -> Function | Callable[[Function], Function]:
    """Mark a function as an estimator. Its name, signature and docstring give the name, parameters and help.

    `title` is the name to print in a paper's tables and figures, as plain text.
    `exceptions` maps each conformance check that the method cannot pass by its nature to the reason.
    `depends` names files, folders or patterns, from the function's own folder, that its answers depend on.
    """
    mark = Estimator.marker(
        name, family=family, title=title, citations=tuple(citations), exceptions=dict(exceptions or {}), depends=depends
    )
    return mark if function is None else mark(function)
