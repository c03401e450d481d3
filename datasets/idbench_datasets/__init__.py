"""The built-in data sets and suites."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import idbench


@idbench.hookimpl
def idbench_datasets() -> list[Callable[..., Any]]:
    return idbench.decorated(__name__, "dataset")


@idbench.hookimpl
def idbench_suites() -> list[Path]:
    return sorted(Path(__file__).with_name("suites").glob("*.toml"))
