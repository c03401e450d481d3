"""One sample of a data set, by name."""

from typing import Any

from idbench.errors import InputError
from idbench.interface.datasets import Source
from idbench.interface.samples import Sample
from idbench.registry.lookup import Registry, installed


def one_source(registry: Registry, spec: Any, /, **settings: Any) -> Source:
    """The one data set that a spec and further settings stand for."""
    sources = registry.sources(spec, **settings)
    if len(sources) != 1:
        raise InputError(f"{spec!r} stands for {len(sources)} data sets. Name one.")
    return sources[0]


def sample(spec: Any, n: int | None = None, seed: int = 0, **settings: Any) -> Sample:
    """Draw n points of a data set. Of real data, n and the seed choose a subsample, and no n gives the whole set."""
    return one_source(installed(), spec, **settings).draw(n, seed)
