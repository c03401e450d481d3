"""Sharing work among threads, without more of them than the process was given."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from typing import Any, TypeVar

import threadpoolctl

Item = TypeVar("Item")
Result = TypeVar("Result")

_busy = threading.Lock()


def _forget_lock() -> None:
    global _busy
    _busy = threading.Lock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget_lock)  # its holder does not exist in the child


@cache
def _blas() -> Any:
    import numpy  # noqa: F401  # a controller sees only the libraries that are loaded

    return threadpoolctl.ThreadpoolController().select(user_api="blas")


def count() -> int:
    """The threads that this process may use: as many as BLAS, so OMP_NUM_THREADS and threadpoolctl govern both."""
    return min((library.num_threads or 1 for library in _blas().lib_controllers), default=os.cpu_count() or 1)


@contextmanager
def _claimed() -> Iterator[int]:
    """The cores, or just one if another call has them. BLAS keeps to one thread meanwhile."""
    if not _busy.acquire(blocking=False):
        yield 1
        return
    try:
        threads = count()
        with _blas().limit(limits=1):
            yield threads
    finally:
        _busy.release()


def spread(work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """`work` on each item, in order of the items. It gains where `work` is numpy's, or compiled with nogil."""
    pending = list(items)
    if len(pending) < 2:
        return [work(item) for item in pending]
    with _claimed() as threads:
        if threads == 1:
            return [work(item) for item in pending]
        with ThreadPoolExecutor(threads) as pool:
            return list(pool.map(work, pending))
