"""Sharing work among threads, without more of them than the process was given."""

import contextvars
import importlib
import os
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, nullcontext
from functools import cache
from typing import Any, TypeVar

import threadpoolctl

from idbench import machine

Item = TypeVar("Item")
Result = TypeVar("Result")


class _Pool:
    """This process's threads, and what was taken from BLAS."""

    def __init__(self) -> None:
        self.pool = ThreadPoolExecutor(os.cpu_count(), "idbench")  # kept, since a start costs as much as a small search
        self.busy = threading.Lock()  # of whoever has the pool
        self.guard = threading.Lock()  # of the two below
        self.holders = 0
        self.held: dict[str, int] = {}  # the threads that each library had


_shared = cache(_Pool)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_shared.cache_clear)  # the threads do not exist in the child


@cache
def _libraries(with_scipy: bool) -> list[Any]:
    """The BLAS libraries that are loaded. SciPy brings its own, so they are looked up again once it is there."""
    import numpy  # noqa: F401

    return list(threadpoolctl.ThreadpoolController().select(user_api="blas").lib_controllers)


def _blas() -> list[Any]:
    return _libraries("scipy.linalg" in sys.modules)


def count() -> int:
    """The threads that this process may use: as many as BLAS, so OMP_NUM_THREADS and threadpoolctl govern both."""
    with _shared().guard:
        given = [_shared().held.get(library.filepath, library.num_threads or 1) for library in _blas()]
    return int(min(given)) if given else machine.threads()  # threadpoolctl does not see Apple's Accelerate


@contextmanager
def single_blas(with_scipy: bool = False) -> Iterator[None]:
    """Keep BLAS to one thread, in a block or a decorated function. `parallel_map` and the search use them all.

    On many small products its threads only wait for each other, and numpy's and SciPy's compete: ten times slower.
    """
    if with_scipy:
        importlib.import_module("scipy.linalg")
    shared = _shared()
    with shared.guard:
        shared.holders += 1
        for library in _blas():
            shared.held.setdefault(library.filepath, library.num_threads or 1)
            library.set_num_threads(1)
    try:
        yield
    finally:
        with shared.guard:
            shared.holders -= 1
            for library in () if shared.holders else _blas():
                if library.filepath in shared.held:
                    library.set_num_threads(shared.held.pop(library.filepath))


def parallel_map(work: Callable[[Item], Result], items: Iterable[Item], uses_blas: bool = True) -> list[Result]:
    """`work` on each item, in order of the items. It gains where `work` is numpy's, or compiled with nogil.

    BLAS keeps to one thread meanwhile. A call made while another has the threads does its work alone.
    """
    pending, results = deque(enumerate(items)), {}
    lock, pool = _shared().busy, _shared().pool
    if len(pending) < 2 or not lock.acquire(blocking=False):
        return [work(item) for _, item in pending]

    def take_turns() -> None:
        try:
            while True:
                try:
                    number, item = pending.popleft()
                except IndexError:
                    return
                results[number] = work(item)
        finally:
            pending.clear()  # after a failure or Ctrl-C, the others stop too

    try:
        others = min(count(), len(pending)) - 1
        with single_blas() if uses_blas and others else nullcontext():
            turns = [pool.submit(contextvars.copy_context().run, take_turns) for _ in range(others)]
            try:
                take_turns()
            finally:
                started = [turn for turn in turns if not turn.cancel()]
                wait(started)
    finally:
        lock.release()
    for turn in started:
        turn.result()
    return [results[number] for number in range(len(results))]
