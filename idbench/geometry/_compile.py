"""How the geometry's kernels are compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])

# Kernels allocate nothing, so they do without numba's runtime, whose reference counts would dominate inner loops.
OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """A function that Python calls. numba caches it beside the source or, if that is read-only, in the user's cache."""
    return cast(Function, numba.njit(cache=True, **OPTIONS)(function))


def routine(function: Function) -> Function:
    """A function that only kernels call."""
    return cast(Function, numba.njit(no_cpython_wrapper=True, **OPTIONS)(function))


def inlined(function: Function) -> Function:
    """A routine so hot that a call would cost more than its work."""
    return cast(Function, numba.njit(no_cpython_wrapper=True, forceinline=True, **OPTIONS)(function))


def reordered(function: Function) -> Function:
    """A routine that may sum in any order, since its result only guides the search."""
    flags = {"reassoc", "nnan", "nsz", "contract"}
    return cast(Function, numba.njit(no_cpython_wrapper=True, fastmath=flags, **OPTIONS)(function))
