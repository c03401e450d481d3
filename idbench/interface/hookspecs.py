"""The three hooks through which everything, built-ins included, enters idbench."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import pluggy

hookspec = pluggy.HookspecMarker("idbench")
hookimpl = pluggy.HookimplMarker("idbench")


@hookspec
def idbench_estimators() -> Iterable[Callable[..., Any]]:
    """Return functions marked with `@idbench.estimator`."""
    raise NotImplementedError


@hookspec
def idbench_datasets() -> Iterable[Callable[..., Any]]:
    """Return functions marked with `@idbench.dataset`."""
    raise NotImplementedError


@hookspec
def idbench_suites() -> Iterable[Path]:
    """Return the paths of suite files. A suite is named after its file, less `.toml`."""
    raise NotImplementedError
