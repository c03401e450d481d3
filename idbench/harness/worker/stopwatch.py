"""A clock that stands still while Python imports a module or numba compiles or loads a function."""

import importlib
import sys
import threading
import time
from collections.abc import Callable
from typing import Any

from idbench.harness.messages import Signal


class Stopwatch:
    """The time spent on work that every call would repeat. `announce` hears of each stop and start."""

    def __init__(self, announce: Callable[[Signal], None]) -> None:
        self._announce = announce
        self._lock = threading.RLock()
        self._depth = 0
        self._stopped_at = self._excluded = 0.0

    def now(self) -> float:
        with self._lock:
            return (self._stopped_at if self._depth else time.perf_counter()) - self._excluded

    def pause(self) -> None:
        with self._lock:
            self._depth += 1
            if self._depth == 1:
                self._stopped_at = time.perf_counter()
                self._announce(Signal.PAUSE)

    def resume(self) -> None:
        with self._lock:
            self._depth -= 1
            if self._depth == 0:
                self._announce(Signal.RESUME)
                self._excluded += time.perf_counter() - self._stopped_at

    def install(self) -> None:
        """Watch this process's imports from now on, and numba's compiler once something imports it."""
        # Python has no public hook around a whole import. This is the function that `-X importtime` times.
        machinery = vars(importlib)["_bootstrap"]
        find_and_load = machinery._find_and_load

        def paused_import(name: str, *arguments: Any) -> Any:
            if name in sys.modules:
                return find_and_load(name, *arguments)
            self.pause()
            try:
                return find_and_load(name, *arguments)
            finally:
                if name == "numba" and name in sys.modules:
                    self._listen_to_numba()
                self.resume()

        machinery._find_and_load = paused_import

    def _listen_to_numba(self) -> None:
        from numba.core import event

        class Listener(event.Listener):  # type: ignore[misc]
            def on_start(_, __: object) -> None:
                self.pause()

            def on_end(_, __: object) -> None:
                self.resume()

        event.register("numba:compiler_lock", Listener())  # held while compiling, and while reading the cache
