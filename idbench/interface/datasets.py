"""What a data set is, and the samples that are drawn from it."""

import inspect
import math
import numbers
import warnings
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, overload

import numpy as np

from idbench.errors import InputError
from idbench.geometry import checks, threads
from idbench.interface import distortions, seeds, specs
from idbench.interface.citations import Citation
from idbench.interface.plugins import Configured, Function, Plugin
from idbench.interface.samples import Sample
from idbench.interface.truths import DeclaredTruth, Truth, as_truth

MOST_POINTS = 100_000_000  # a hundred times the largest samples in the literature
MOST_VALUES = 2_000_000_000  # points times columns; 16 GB
PROBED_ABOVE = 100_000  # points; before a larger sample, a small one shows how wide it would be
PROBE = 100
OPTIONS = {
    "ambient": specs.Parameter("ambient", None, (int, type(None))),
    "noise": specs.Parameter("noise", 0.0, (float,)),
    "outliers": specs.Parameter("outliers", 0.0, (float,)),
}
OPTION_RANGES = {"ambient": (1, 1_000_000), "noise": (0, 1000), "outliers": (0, 1)}


class UnavailableError(InputError):
    """A real data set is not on this machine and cannot be downloaded. The message says where to get it."""


@dataclass(frozen=True)
class Dataset(Plugin):
    """A generator, which is a function of `n`, `rng` and its own parameters, or a fixed set, which has no `n`."""

    kind = "dataset"
    declared: DeclaredTruth | None = None  # the `truth` that the decorator was given
    ranges: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    files: Sequence[Path] = ()

    @property
    def is_fixed(self) -> bool:
        return "n" not in inspect.signature(self.function).parameters

    @property
    def settable(self) -> dict[str, specs.Parameter]:
        return self.parameters | {key: option for key, option in OPTIONS.items() if key not in self.parameters}

    @property
    def truth(self) -> Truth:
        """The truth at the default settings, without drawing or downloading anything."""
        return self.truth_at(specs.with_defaults(self.parameters, {}))

    @property
    def dimension(self) -> str:
        """The truth for a listing: a number, a range, the name of the parameter that sets it, or "unknown"."""
        return self.declared if isinstance(self.declared, str) else str(self.truth)

    def truth_at(self, values: Mapping[str, Any]) -> Truth:
        """The truth that was declared for these values of all the parameters."""
        declared = values[self.declared] if isinstance(self.declared, str) else self.declared
        if declared is specs.REQUIRED:
            return Truth.exact(math.nan)
        if callable(declared):
            needed = {key: values[key] for key in inspect.signature(declared).parameters}
            declared = None if specs.REQUIRED in needed.values() else declared(**needed)
        return as_truth(declared, self.name)

    def configure(self, settings: Mapping[str, Any]) -> "Source":
        """This data set with some of its parameters and options set. Its own parameter hides an option so named."""
        source = Source.of(self, settings)
        given, options = source.settings, [key for key in OPTIONS if key not in self.parameters]
        for key, (low, high) in {**{key: OPTION_RANGES[key] for key in options}, **self.ranges}.items():
            if given.get(key) is not None and not low <= given[key] <= high:
                raise InputError(
                    f"Parameter {key!r} of {self.name} must be from {low:,} to {high:,}, not {specs.spell(given[key])}."
                )
        _ = source.truth  # settings that have no truth together are refused before anything runs
        return source


class Source(Configured[Dataset]):
    """A data set with its settings."""

    @property
    def truth(self) -> Truth:
        """The declared truth, without drawing or downloading anything. A generator may return its own instead."""
        return self.plugin.truth_at(self._values)

    def size(self) -> int | None:
        """The rows of a real set, fetched if need be (or UnavailableError); None for a generator."""
        if not self.plugin.is_fixed:
            return None
        whole = self._call(None, self._generator("sample"))
        for note in whole.notes:  # asked before a run, which is when the user should hear of a column left out
            warnings.warn(f"{self.plugin.name}: {note}", stacklevel=1)
        return len(whole.points)

    def draw(self, n: int | None = None, seed: int = 0) -> Sample:
        """The sample, which depends on the key, n and the seed alone. A fixed set gives at most all its rows."""
        if n is None and not self.plugin.is_fixed:
            raise InputError(f"{self.label} is a generator. Say how many points to draw, with n.")
        n = MOST_POINTS if n is None else checked_n(n)
        if not isinstance(seed, numbers.Integral) or isinstance(seed, bool):
            raise InputError(f"The seed is a whole number, not {seed!r}.")
        with threads.single_blas():  # how BLAS rounds depends on how many threads share a product
            sample = self._clean(n, seed)
            sample = replace(sample, points=checks.as_matrix(sample.points))
            return self._distorted(sample, seed)

    @property
    def _values(self) -> dict[str, Any]:
        return specs.with_defaults(self.plugin.parameters, self.settings)

    def _generator(self, *purpose: object) -> np.random.Generator:
        # The options are left out, so that the clean points are the same whatever is then done to them.
        # So are objects such as functions, whose text holds an address that changes from process to process.
        plain = {key: value for key, value in self._values.items() if isinstance(value, str | numbers.Number | None)}
        return seeds.generator(specs.write(self.plugin.name, plain), *purpose)

    def _clean(self, n: int, seed: int) -> Sample:
        rng = self._generator("sample", n, seed)
        if self.plugin.is_fixed:
            return self._call(None, self._generator("sample")).subsample(n, rng)
        if n > PROBED_ABOVE:
            self._require_room(n, self._call(PROBE, self._generator("probe")).points[0].size)
        return self._call(n, rng)

    def _call(self, n: int | None, rng: np.random.Generator) -> Sample:
        function = self.plugin.function
        arguments = self._values if n is None else {"n": n, **self._values}
        if "rng" in inspect.signature(function).parameters:
            answer = function(rng=rng, **arguments)
        else:
            with nullcontext() if n is None else seeds.global_state_from(rng):
                answer = function(**arguments)
        if isinstance(answer, tuple) and len(answer) == 2:
            answer = Sample(answer[0], as_truth(answer[1], self.label))
        sample = answer if isinstance(answer, Sample) else Sample(answer)
        points = sample.points if isinstance(sample.points, np.ndarray) else checks.as_matrix(sample.points)
        if points.ndim == 0 or n not in (None, len(points)):
            raise InputError(f"{self.label} must return {n or 'its'} points, one to a row, not shape {points.shape}.")
        return replace(sample, points=points, truth=self.truth if sample.truth.kind == "unknown" else sample.truth)

    def _require_room(self, n: int, columns: int) -> None:
        if n * columns > MOST_VALUES:
            raise InputError(f"{n:,} points of {self.label} hold {n * columns:,} values. The limit is {MOST_VALUES:,}.")

    def _distorted(self, sample: Sample, seed: int) -> Sample:
        ambient, noise, outliers = (None if key in self._values else self.settings.get(key) for key in OPTIONS)
        if sample.is_distances and (ambient or noise or outliers):
            raise InputError(f"{self.plugin.name} has only distances, and ambient, noise and outliers need points.")
        points, pointwise, n = sample.points, sample.pointwise, len(sample.points)
        if ambient:
            self._require_room(n, ambient)
            points = distortions.embedded(points, ambient, self._generator("ambient", n, seed))
        if noise:
            points = distortions.noisy(points, sample.points, noise, self._generator("noise", n, seed))
        if outliers:
            points, rows = distortions.with_outliers(points, outliers, self._generator("outliers", n, seed))
            if pointwise is not None:
                pointwise = np.array(pointwise, float)
                pointwise[rows] = points.shape[1]
        return replace(sample, points=points, pointwise=pointwise)


def checked_n(n: Any) -> int:
    """A number of points that can be drawn."""
    fewest = checks.FEWEST_POINTS
    if not isinstance(n, int | float | np.integer | np.floating) or not fewest <= n <= MOST_POINTS or n % 1:
        raise InputError(f"n must be a whole number of points from {fewest} to {MOST_POINTS:,}, not {n!r:.80}.")
    return int(n)


@overload
def dataset(function: Function, /) -> Function: ...
@overload
def dataset(
    *,
    truth: DeclaredTruth | None = ...,
    name: str | None = ...,
    family: str = ...,
    ranges: Mapping[str, tuple[float, float]] | None = ...,
    citations: Sequence[Citation] = ...,
) -> Callable[[Function], Function]: ...
def dataset(
    function: Function | None = None,
    /,
    *,
    truth: DeclaredTruth | None = None,
    name: str | None = None,
    family: str = "custom",
    ranges: Mapping[str, tuple[float, float]] | None = None,
    citations: Sequence[Citation] = (),
) -> Function | Callable[[Function], Function]:
    """Mark a function as a data set. Its name, signature and docstring give the name, parameters and help.

    It is given `n` and `rng` if it has those parameters, and without `n` it is a fixed set that idbench subsamples.
    It returns the points, a pair of the points and their dimension, or a Sample. `truth` is a number, a Truth, the
    name of the parameter that is the dimension, or a function of some parameters. `ranges` gives a parameter's
    least and greatest value.
    """
    mark = Dataset.marker(name, family=family, citations=tuple(citations), declared=truth, ranges=dict(ranges or {}))
    return mark if function is None else mark(function)
