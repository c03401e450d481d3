"""What a data set is, and the samples that are drawn from it."""

import inspect
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, TypeVar

from idbench import seeds, specs
from idbench.arrays import Floats
from idbench.citations import Citation
from idbench.errors import InputError
from idbench.geometry.cloud import PointCloud

Function = TypeVar("Function", bound=Callable[..., Any])


class UnavailableError(InputError):
    """A real data set is not on this machine and cannot be downloaded. The message says where to get it."""


@dataclass(frozen=True)
class Truth:
    """The dimension that a sample is known to have: `value`, within `low` to `high`. NaN where it is unknown."""

    value: float = math.nan
    low: float = math.nan
    high: float = math.nan
    kind: Literal["exact", "literature", "unknown"] = "unknown"
    source: str = ""

    @classmethod
    def exact(cls, value: float, source: str = "by construction") -> "Truth":
        return cls(value, value, value, "exact", source)


@dataclass(frozen=True)
class Sample:
    """Points, or only their distances, with the truth about them."""

    points: Floats
    truth: Truth = Truth()
    is_distances: bool = False  # `points` is a square matrix of distances
    theiler: int = 0  # the rows are in time order, and those this close are not independent
    pointwise: Floats | None = field(default=None, repr=False)  # the dimension at each row, where it varies

    def cloud(self) -> PointCloud:
        """All that an estimator may see of the sample."""
        build = PointCloud.from_distances if self.is_distances else PointCloud
        return build(self.points, theiler=self.theiler)


@dataclass(frozen=True)
class Dataset:
    """A function of `n`, `rng` and its own parameters that returns a Sample."""

    name: str
    function: Callable[..., Any]
    citations: Sequence[Citation] = ()

    @classmethod
    def of(cls, function: Callable[..., Any]) -> "Dataset":
        """The data set that a function is, decorated or not."""
        return cls(**{"name": specs.name_of(function), **getattr(function, "idbench_dataset", {})}, function=function)

    @property
    def parameters(self) -> dict[str, specs.Parameter]:
        return specs.parameters_of(self.function, supplied=["n", "rng"])

    @property
    def help(self) -> str:
        return inspect.getdoc(self.function) or ""

    def configure(self, settings: Mapping[str, Any]) -> "Source":
        """This data set with some of its parameters set."""
        parameters = self.parameters
        given = specs.bind(self.name, parameters, settings)
        key = specs.write(self.name, specs.with_defaults(parameters, given))
        return Source(self, given, specs.write(self.name, given), key)


@dataclass(frozen=True)
class Source:
    """A data set with its settings. `label` is its spec as asked for, and `key` has the defaults filled in."""

    dataset: Dataset
    settings: Mapping[str, Any]
    label: str
    key: str

    def size(self) -> int | None:
        """The rows of a real set, fetched if need be (or UnavailableError); None for a generator."""
        return None

    def files(self) -> list[Path]:
        """The data files, outside its package, that the samples depend on."""
        return []

    def draw(self, n: int, seed: int = 0) -> Sample:
        """The sample, which depends on the key, n and the seed alone."""
        sample: Sample = self.dataset.function(n=n, rng=seeds.generator("sample", self.key, n, seed), **self.settings)
        return sample


def dataset(*, name: str | None = None, citations: Sequence[Citation] = ()) -> Callable[[Function], Function]:
    """Mark a function as a data set. Its name, signature and docstring give the name, parameters and help."""

    def mark(function: Function) -> Function:
        vars(function)["idbench_dataset"] = {"name": name or specs.name_of(function), "citations": tuple(citations)}
        return function

    return mark
