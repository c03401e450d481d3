"""Pickling methods and data sources for the workers, each with the key under which its results are kept."""

import io
import pickle
import sys
import types
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cloudpickle

from idbench.errors import InputError
from idbench.harness.cache import imports
from idbench.harness.cache.digests import digest, path_digest
from idbench.harness.messages import Module, Payload
from idbench.interface import specs
from idbench.interface.datasets import Source
from idbench.interface.estimators import Method

# One wheel holds all three, and any plugin may call a built-in by its name.
OWN_PACKAGES = ("idbench", "idbench_plugins", "idbench_datasets")


@dataclass(frozen=True)
class _Code:
    """A package or a lone module. Only one of the user's own has `needs` (its imports) and `sources` (its files)."""

    digest: str
    needs: frozenset[str] = frozenset()
    sources: tuple[str, ...] = ()
    installed: bool = True


class _ModuleRecorder(cloudpickle.Pickler):  # type: ignore[misc]
    """A pickler that notes which module each function and class comes from."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.modules: set[str] = set()

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, types.ModuleType):
            self.modules.add(value.__name__)
        else:
            owner = value if isinstance(value, type) or hasattr(value, "__code__") else type(value)
            self.modules.add(owner.__module__ or "__main__")
            if callable(value) and "__wrapped__" in getattr(value, "__dict__", ()):  # as under functools.cache
                self.modules.add(value.__module__)
        return super().reducer_override(value)


class _HashPickler(cloudpickle.Pickler):  # type: ignore[misc]
    """A pickler whose output is only hashed. It has no memo, whose use depends on which strings are one object."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.fast = True

    def reducer_override(self, value: Any) -> Any:
        recipe = super().reducer_override(value)
        # A function's recipe sets its state in a second step, which would name the function again.
        return (tuple, (recipe[1:3],)) if isinstance(recipe, tuple) else recipe


class Serializer:
    """Makes the payloads of one run. `modules` gathers the user's own source files that they need."""

    def __init__(self) -> None:
        self.modules: dict[str, Module] = {}
        self._code: dict[str, _Code] = {}
        self._homes: dict[str, tuple[str, Path] | None] = {}

    @property
    def digests(self) -> dict[str, str]:
        """The hash of each package and lone file met so far."""
        return {name: code.digest for name, code in sorted(self._code.items())}

    def method(self, method: Method) -> Payload:
        settings = specs.with_defaults(method.plugin.parameters, method.settings)
        return self._pack(method, (method.key, method.plugin.function, settings))

    def source(self, source: Source, content: str) -> Payload:
        settings = specs.with_defaults(source.plugin.parameters, source.settings)
        essence = source.key, source.plugin.function, source.plugin.declared, settings, content
        return self._pack(source, essence, source.plugin.files)

    def _pack(self, entry: Method | Source, essence: object, files: Iterable[Path] = ()) -> Payload:
        recorder = _ModuleRecorder(pickled := io.BytesIO())
        try:
            recorder.dump(entry)
        except Exception as error:
            raise InputError(
                f"{entry.label} cannot be sent to a worker process: {error}. Create such objects inside the function."
            ) from error
        names = {name for name in recorder.modules if not _is_neutral(name)}
        code = self._code_of([*OWN_PACKAGES, *names])
        data = {str(file.absolute()): path_digest(file) for file in files}
        state, digests = _state(essence), {name: part.digest for name, part in code.items()}
        return Payload(
            pickled.getvalue(),
            digest(state or pickled.getvalue(), sorted(digests.items()), list(data.values())),
            reusable=state is not None and all(map(self._home, names)),
            installed={name: part.digest for name, part in code.items() if part.installed},
            files=data,
            sources=[path for part in code.values() for path in part.sources],
        )

    def _home(self, name: str) -> tuple[str, Path] | None:
        if name not in self._homes:
            self._homes[name] = None if name.partition(".")[0] == "__main__" else imports.home_of(name)
        return self._homes[name]

    def _code_of(self, names: Iterable[str]) -> dict[str, _Code]:
        """The packages and lone files that hold these modules, and those of the user's own that they import."""
        found: dict[str, _Code] = {}
        pending = list(names)
        while pending:
            home = self._home(pending.pop())
            if home and home[0] not in found:
                if home[0] not in self._code:
                    self._code[home[0]] = self._read(*home)
                found[home[0]] = self._code[home[0]]
                pending += found[home[0]].needs
        return found

    def _read(self, name: str, home: Path) -> _Code:
        if name in OWN_PACKAGES or imports.is_installed(home):
            return _Code(path_digest(home))
        modules = imports.snapshot(name, home)
        self.modules |= modules
        wanted = {other for item in modules.items() for other in imports.imported_by(*item) if not _is_neutral(other)}
        homes = filter(None, map(self._home, wanted))
        needs = frozenset(other for other, place in homes if not imports.is_installed(place))
        content = digest(path_digest(home), *(module.source for module in modules.values()))
        return _Code(content, needs, tuple(module.path for module in modules.values()), installed=False)


def _is_neutral(module: str) -> bool:
    """Whether a module is part of Python, or of the pickle's own machinery."""
    package = module.partition(".")[0]
    return package in ("cloudpickle", "numpy") or package in sys.stdlib_module_names


def _state(value: object) -> bytes | None:
    """Bytes that differ whenever the value does, closures included. None if it refers to itself."""
    try:
        _HashPickler(written := io.BytesIO()).dump(value)
    except (RecursionError, ValueError, pickle.PicklingError):
        return None
    return written.getvalue()
