"""A clock that stands still while Python imports a module or numba compiles or loads a function."""

import sys
import threading
import time
from collections.abc import Callable
from importlib.abc import Loader
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any, cast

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
        sys.meta_path.insert(0, self)

    def find_spec(self, name: str, *arguments: Any) -> ModuleSpec | None:
        """The spec that the other finders give, with a loader that stops this clock."""
        for finder in sys.meta_path[sys.meta_path.index(self) + 1 :]:
            if hasattr(finder, "find_spec") and (spec := finder.find_spec(name, *arguments)):
                if hasattr(spec.loader, "exec_module"):
                    spec.loader = cast(Loader, _PausingLoader(spec.loader, self))
                return spec
        return None

    def listen_to_numba(self) -> None:
        from numba.core import event

        class Listener(event.Listener):  # type: ignore[misc]
            def on_start(_, __: object) -> None:
                self.pause()

            def on_end(_, __: object) -> None:
                self.resume()

        event.register("numba:compiler_lock", Listener())  # held while compiling, and while reading the cache


class _PausingLoader:
    """Stands in for a module's loader until the module has run."""

    def __init__(self, loader: Any, stopwatch: Stopwatch) -> None:
        self._loader, self._stopwatch = loader, stopwatch

    def __getattr__(self, name: str) -> Any:
        return getattr(self._loader, name)

    def create_module(self, spec: ModuleSpec) -> Any:
        return self._paused(self._loader.create_module, spec)

    def exec_module(self, module: ModuleType) -> None:
        if module.__spec__ and module.__spec__.loader is cast(Loader, self):
            module.__spec__.loader = module.__loader__ = self._loader
        self._paused(self._loader.exec_module, module)
        if module.__name__ == "numba":
            self._stopwatch.listen_to_numba()

    def _paused(self, step: Callable[[Any], Any], argument: object) -> Any:
        self._stopwatch.pause()
        try:
            return step(argument)
        finally:
            self._stopwatch.resume()
