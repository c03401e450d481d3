"""The built-in estimators: a folder for each family, a module for each method."""

from collections.abc import Callable
from typing import Any

import idbench


@idbench.hookimpl
def idbench_estimators() -> list[Callable[..., Any]]:
    return idbench.decorated(__name__, "estimator")
