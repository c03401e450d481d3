"""Compiling a loop with numba. Importing this loads numba, so keep such loops in a module that is imported on use."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def compiled(**options: Any) -> Callable[[Function], Function]:
    """`numba.njit` with these options, free of the interpreter's lock, and cached on disk.

    The cache lies beside the source or, where that is read-only, in the user's cache folder.
    """

    def decorate(function: Function) -> Function:
        try:
            return cast(Function, numba.njit(cache=True, nogil=True, **options)(function))
        except RuntimeError:  # numba refuses to cache where it can write to neither, as in some containers
            return cast(Function, numba.njit(nogil=True, **options)(function))

    return decorate
