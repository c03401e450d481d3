"""The state of a process that would otherwise leak into a sample."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import numpy as np
from threadpoolctl import ThreadpoolController


@contextmanager
def one_thread() -> Iterator[None]:
    """How BLAS rounds depends on how many threads share a product."""
    with _thread_pools().limit(limits=1, user_api="blas"):
        yield


@contextmanager
def global_state_from(rng: np.random.Generator) -> Iterator[None]:
    """A generator that calls np.random.rand and the like must give every estimator the same sample too."""
    before = np.random.get_state()  # noqa: NPY002
    np.random.seed(rng.integers(1 << 32))  # noqa: NPY002
    try:
        yield
    finally:
        np.random.set_state(before)  # noqa: NPY002


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()
