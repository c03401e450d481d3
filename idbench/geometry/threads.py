"""Sharing work among threads, without more of them than the process was given."""

import contextvars
import os
import threading
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import nullcontext
from functools import cache
from typing import Any, TypeVar

import threadpoolctl

Item = TypeVar("Item")
Result = TypeVar("Result")


@cache
def _crew() -> tuple[threading.Lock, ThreadPoolExecutor]:
    """Threads that are kept, since starting one takes as long as a small search, and the lock of whoever has them."""
    return threading.Lock(), ThreadPoolExecutor(os.cpu_count(), "idbench")


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_crew.cache_clear)  # the threads do not exist in the child


@cache
def _blas() -> Any:
    import numpy  # noqa: F401  # a controller sees only the libraries that are loaded

    return threadpoolctl.ThreadpoolController().select(user_api="blas")


def count() -> int:
    """The threads that this process may use: as many as BLAS, so OMP_NUM_THREADS and threadpoolctl govern both."""
    return min((library.num_threads or 1 for library in _blas().lib_controllers), default=os.cpu_count() or 1)


def spread(work: Callable[[Item], Result], items: Iterable[Item], uses_blas: bool = True) -> list[Result]:
    """`work` on each item, in order of the items. It gains where `work` is numpy's, or compiled with nogil.

    BLAS keeps to one thread meanwhile. A call made while another has the threads does its work alone.
    """
    pending, results = deque(enumerate(items)), {}
    lock, pool = _crew()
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
        with _blas().limit(limits=1) if uses_blas and others else nullcontext():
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
