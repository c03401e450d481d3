"""What a data set is, and the samples that are drawn from it."""

import inspect
import math
import numbers
import warnings
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, get_args, overload

import numpy as np

from idbench.errors import InputError
from idbench.geometry import checks, threads
from idbench.interface import distortions, noise, sampling, seeds, specs
from idbench.interface.citations import Citation
from idbench.interface.plugins import Configured, Depends, Function, Plugin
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
    "noise_kind": specs.Parameter("noise_kind", "gaussian", get_args(noise.NoiseKind)),
    "sampling": specs.Parameter("sampling", "random", get_args(sampling.Sampling)),
}
KEYED_IF_SET = ("noise_kind", "sampling")  # keys seed the estimators, and identify the rows of stored results
OPTION_RANGES = {"ambient": (1, 1_000_000), "noise": (0, 1000), "outliers": (0, 1)}
PROPERTIES = ("curvature", "noise", "uneven density", "dimension")
HIGH_DIMENSION = 10  # the limit 2·log10 N reaches it only at 100,000 points

DeclaredProperties = Sequence[str] | Callable[..., Sequence[str]]


class UnavailableError(InputError):
    """A real data set is not on this machine and cannot be downloaded. The message says where to get it."""


@dataclass(frozen=True)
class Dataset(Plugin):
    """A generator, which is a function of `n`, `rng` and its own parameters, or a fixed set, which has no `n`."""

    kind = "dataset"
    declared: DeclaredTruth | None = None  # the `truth` that the decorator was given
    ranges: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    files: Sequence[Path] = ()
    properties: DeclaredProperties = ()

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
            declared = _evaluated(declared, values)
        return as_truth(declared, self.name)

    def configure(self, settings: Mapping[str, Any]) -> "Source":
        """This data set with some of its parameters and options set. Its own parameter hides an option so named."""
        source = Source.of(self, settings)
        given, ranges = (
            source.settings,
            {key: ends for key, ends in OPTION_RANGES.items() if key not in self.parameters},
        )
        for key, (low, high) in {**ranges, **self.ranges}.items():
            if given.get(key) is not None and not low <= given[key] <= high:
                raise InputError(
                    f"Parameter {key!r} of {self.name} must be from {low:,} to {high:,}, not {specs.spell(given[key])}."
                )
        _ = source.truth  # settings that have no truth together are refused before anything runs
        if not source.option("noise") and (
            source.option("noise_kind") != "gaussian" or source.option("sampling") == "replicates"
        ):
            raise InputError(f"{source.label} also needs a level of noise, such as noise=0.1.")
        unset = [
            key for key in KEYED_IF_SET if key not in self.parameters and source.option(key) == OPTIONS[key].default
        ]
        values = {key: value for key, value in specs.with_defaults(self.settable, given).items() if key not in unset}
        return replace(source, key=specs.write(self.name, values))


def _evaluated(function: Callable[..., Any], values: Mapping[str, Any]) -> Any:
    """A function of some of a data set's parameters, or None if one of them has no value."""
    needed = {key: values[key] for key in inspect.signature(function).parameters}
    return None if specs.REQUIRED in needed.values() else function(**needed)


class Source(Configured[Dataset]):
    """A data set with its settings."""

    @property
    def truth(self) -> Truth:
        """The declared truth, without drawing or downloading anything. A generator may return its own instead."""
        return self.plugin.truth_at(self._values)

    @property
    def properties(self) -> tuple[str, ...]:
        """What makes it hard: what it declares, and what follows from its options and its dimension."""
        declared = self.plugin.properties
        found = {*(_evaluated(declared, self._values) if callable(declared) else declared)}
        implied = {
            "noise": self.option("noise") or self.option("outliers"),
            "uneven density": self.option("sampling") != "random",
            "dimension": self.truth.value >= HIGH_DIMENSION,
        }
        found |= {name for name, holds in implied.items() if holds}
        return (*(name for name in PROPERTIES if name in found), *sorted(found - {*PROPERTIES}))

    def option(self, key: str) -> Any:
        """The value of one of the options that every data set has. Its own parameter hides an option so named."""
        default = OPTIONS[key].default
        return default if key in self.plugin.parameters else self.settings.get(key, default)

    def size(self) -> int | None:
        """The rows of a real set, fetched if need be (or UnavailableError); None for a generator."""
        if not self.plugin.is_fixed:
            return None
        whole = self._call(None, self._generator("sample"))
        for note in whole.notes:  # asked before a run, which is when the user should hear of a column left out
            warnings.warn(f"{self.plugin.name}: {note}", stacklevel=1)
        return len(whole.points) // self._pool

    def draw(self, n: int | None = None, seed: int = 0) -> Sample:
        """The sample, which depends on the key, n and the seed alone. A fixed set gives at most all its rows."""
        if n is None and not self.plugin.is_fixed:
            raise InputError(f"{self.label} is a generator. Say how many points to draw, with n.")
        n = MOST_POINTS if n is None else checked_n(n)
        if not isinstance(seed, numbers.Integral) or isinstance(seed, bool):
            raise InputError(f"The seed is a whole number, not {seed!r}.")
        with threads.single_blas():  # how BLAS rounds depends on how many threads share a product
            sample = self._clean(n * self._pool, self._generator("sample", n, seed))
            sample = replace(sample, points=checks.as_matrix(sample.points))
            if sample.is_distances and any(self.option(key) != option.default for key, option in OPTIONS.items()):
                raise InputError(f"{self.plugin.name} has only distances, and these need points: {', '.join(OPTIONS)}.")
            return self._distorted(self._selected(sample, seed), seed)

    @property
    def _values(self) -> dict[str, Any]:
        return specs.with_defaults(self.plugin.parameters, self.settings)

    @property
    def _pool(self) -> int:
        """The rows that are drawn for each one of the sample."""
        return 1 if self.option("sampling") == "random" else sampling.POOL

    def _generator(self, *purpose: object) -> np.random.Generator:
        # The options are left out, so that the clean points are the same whatever is then done to them.
        # So are objects such as functions, whose text holds an address that changes from process to process.
        plain = {key: value for key, value in self._values.items() if isinstance(value, str | numbers.Number | None)}
        return seeds.generator(specs.write(self.plugin.name, plain), *purpose)

    def _clean(self, n: int, rng: np.random.Generator) -> Sample:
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

    def _selected(self, pool: Sample, seed: int) -> Sample:
        if self._pool == 1:
            return pool
        kind, n = self.option("sampling"), len(pool.points) // self._pool
        if n < checks.FEWEST_POINTS:
            raise InputError(f"{self.label} keeps one row in {self._pool}, and {len(pool.points)} rows are too few.")
        rows = sampling.chosen_rows(pool.points, n, kind, self._generator("sampling", n, seed))
        theiler = (pool.theiler + 1) * sampling.REPEATS - 1 if pool.theiler and kind == "replicates" else pool.theiler
        pointwise = None if pool.pointwise is None else np.asarray(pool.pointwise)[rows]
        return replace(pool, points=pool.points[rows], pointwise=pointwise, theiler=theiler)

    def _distorted(self, sample: Sample, seed: int) -> Sample:
        ambient, level, outliers, kind = map(self.option, ("ambient", "noise", "outliers", "noise_kind"))
        points, pointwise, n = sample.points, sample.pointwise, len(sample.points)
        if ambient:
            self._require_room(n, ambient)
            points = distortions.embedded(points, ambient, self._generator("ambient", n, seed))
        if level:
            points = noise.noisy(points, sample.points, level, kind, self._generator("noise", n, seed))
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
    properties: DeclaredProperties = ...,
    depends: Depends = ...,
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
    properties: DeclaredProperties = (),
    depends: Depends = (),
) -> Function | Callable[[Function], Function]:
    """Mark a function as a data set. Its name, signature and docstring give the name, parameters and help.

    It is given `n` and `rng` if it has those parameters, and without `n` it is a fixed set that idbench subsamples.
    It returns the points, a pair of the points and their dimension, or a Sample. `truth` is a number, a Truth, the
    name of the parameter that is the dimension, or a function of some parameters. `ranges` gives a parameter's
    least and greatest value. A report groups sets by `family`, and by `properties`: a list of what makes the set
    hard, such as "curvature", "noise" and "uneven density", or a function of some parameters that gives one.
    `depends` names files, folders or patterns, from the function's own folder, that its samples depend on.
    """
    if isinstance(properties, str):
        raise InputError(f"`properties` is a list. Write properties=[{properties!r}].")
    mark = Dataset.marker(
        name,
        family=family,
        citations=tuple(citations),
        declared=truth,
        ranges=dict(ranges or {}),
        properties=properties,
        depends=depends,
    )
    return mark if function is None else mark(function)
