"""What a data set is, and the samples that are drawn from it."""

import inspect
import math
import numbers
import warnings
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from idbench import distortions, seeds, specs
from idbench.arrays import Floats
from idbench.citations import Citation
from idbench.errors import InputError
from idbench.geometry import checks, threads
from idbench.geometry.cloud import PointCloud
from idbench.truths import Claim, as_truth
from idbench.truths import Truth as Truth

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


@dataclass(frozen=True)
class Dataset:
    """A generator, which is a function of `n`, `rng` and its own parameters, or a fixed set, which has no `n`."""

    name: str
    function: Callable[..., Any]
    citations: Sequence[Citation] = ()
    family: str = "custom"
    claim: Claim | None = None  # the `truth` that the decorator was given
    ranges: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    files: Sequence[Path] = ()

    @classmethod
    def of(cls, function: Callable[..., Any]) -> "Dataset":
        """The data set that a function is, decorated or not."""
        return cls(**{"name": specs.name_of(function), **getattr(function, "idbench_dataset", {})}, function=function)

    @cached_property
    def parameters(self) -> dict[str, specs.Parameter]:
        """Its own parameters, without the options that every data set has."""
        return specs.parameters_of(self.function, supplied=["n", "rng"])

    @property
    def is_fixed(self) -> bool:
        return "n" not in inspect.signature(self.function).parameters

    @property
    def help(self) -> str:
        return inspect.getdoc(self.function) or ""

    @property
    def summary(self) -> str:
        return " ".join(self.help.partition("\n\n")[0].split())

    @property
    def truth(self) -> Truth:
        """The truth at the default settings, without drawing or downloading anything."""
        return self.truth_at(specs.with_defaults(self.parameters, {}))

    @property
    def dimension(self) -> str:
        """The truth for a listing: a number, a range, the name of the parameter that sets it, or "unknown"."""
        return self.claim if isinstance(self.claim, str) else str(self.truth)

    def truth_at(self, values: Mapping[str, Any]) -> Truth:
        """The truth that was declared for these values of all the parameters."""
        claim = values[self.claim] if isinstance(self.claim, str) else self.claim
        if claim is specs.REQUIRED:
            return Truth.exact(math.nan)
        if callable(claim):
            needed = {key: values[key] for key in inspect.signature(claim).parameters}
            claim = None if specs.REQUIRED in needed.values() else claim(**needed)
        return as_truth(claim, self.name)

    def configure(self, settings: Mapping[str, Any]) -> "Source":
        """This data set with some of its parameters and options set. Its own parameter hides an option so named."""
        options = {key: option for key, option in OPTIONS.items() if key not in self.parameters}
        parameters = self.parameters | options
        given = specs.bind(self.name, parameters, settings)
        for key, (low, high) in {**{key: OPTION_RANGES[key] for key in options}, **self.ranges}.items():
            if given.get(key) is not None and not low <= given[key] <= high:
                raise InputError(
                    f"Parameter {key!r} of {self.name} must be from {low:,} to {high:,}, not {specs.spell(given[key])}."
                )
        key = specs.write(self.name, specs.with_defaults(parameters, given))
        source = Source(self, given, specs.write(self.name, given), key)
        _ = source.truth  # settings that have no truth together are refused before anything runs
        return source


@dataclass(frozen=True)
class Source:
    """A data set with its settings. `label` is its spec as asked for, and `key` has the defaults filled in."""

    dataset: Dataset
    settings: Mapping[str, Any]
    label: str
    key: str

    @property
    def truth(self) -> Truth:
        """The declared truth, without drawing or downloading anything. A generator may return its own instead."""
        return self.dataset.truth_at(self._values)

    @property
    def is_default(self) -> bool:
        """Whether every parameter and option is at its default, spelled out or not."""
        known = OPTIONS | self.dataset.parameters
        return all(value == known[key].default for key, value in self.settings.items())

    def size(self) -> int | None:
        """The rows of a real set, fetched if need be (or UnavailableError); None for a generator."""
        if not self.dataset.is_fixed:
            return None
        whole = self._call(None, self._generator("sample"))
        for note in whole.notes:  # asked before a run, which is when the user should hear of a column left out
            warnings.warn(f"{self.dataset.name}: {note}", stacklevel=1)
        return len(whole.points)

    def files(self) -> list[Path]:
        """The data files, outside its package, that the samples depend on."""
        return list(self.dataset.files)

    def draw(self, n: int | None = None, seed: int = 0) -> Sample:
        """The sample, which depends on the key, n and the seed alone. A fixed set gives at most all its rows."""
        if n is None and not self.dataset.is_fixed:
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
        return specs.with_defaults(self.dataset.parameters, self.settings)

    def _option(self, key: str) -> Any:
        return None if key in self.dataset.parameters else self.settings.get(key)

    def _generator(self, *purpose: object) -> np.random.Generator:
        # The options are left out, so that the clean points are the same whatever is then done to them.
        # So are objects such as functions, whose text holds an address that changes from process to process.
        plain = {key: value for key, value in self._values.items() if isinstance(value, str | numbers.Number | None)}
        return seeds.generator(specs.write(self.dataset.name, plain), *purpose)

    def _clean(self, n: int, seed: int) -> Sample:
        rng = self._generator("sample", n, seed)
        if self.dataset.is_fixed:
            return self._call(None, self._generator("sample")).subsample(n, rng)
        if n > PROBED_ABOVE:
            self._require_room(n, self._call(PROBE, self._generator("probe")).points[0].size)
        return self._call(n, rng)

    def _call(self, n: int | None, rng: np.random.Generator) -> Sample:
        function = self.dataset.function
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
        ambient, noise, outliers = map(self._option, OPTIONS)
        if sample.is_distances and (ambient or noise or outliers):
            raise InputError(f"{self.dataset.name} has only distances, and ambient, noise and outliers need points.")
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
    if (
        not isinstance(n, int | float | np.integer | np.floating)
        or not checks.FEWEST_POINTS <= n <= MOST_POINTS
        or n % 1
    ):
        raise InputError(
            f"n must be a whole number of points from {checks.FEWEST_POINTS} to {MOST_POINTS:,}, not {n!r:.80}."
        )
    return int(n)
