"""Pickling methods and data sources for the workers, each with the key under which its results are kept."""

import glob
import inspect
import io
import os
import platform
import sys
import warnings
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

import cloudpickle

from idbench.errors import InputError
from idbench.harness.cache import modules, state
from idbench.harness.messages import Module, Payload
from idbench.interface import specs
from idbench.interface.datasets import Source
from idbench.interface.estimators import Method
from idbench.registry.digests import digest, path_digest

NUMERICAL_PACKAGES = ("numpy", "scipy", "scikit-learn", "numba")  # those that the built-ins compute with
VERSION_LENGTH = 12


class _ModuleRecorder(cloudpickle.Pickler):  # type: ignore[misc]
    """A pickler that notes which module each function and class comes from."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.modules: set[str] = set()

    def reducer_override(self, value: Any) -> Any:
        self.modules.add(value.__name__ if isinstance(value, ModuleType) else modules.origin_of(value))
        return super().reducer_override(value)


class Serializer:
    """Makes the payloads of one run. `modules` gathers the user's own source files that they may need."""

    def __init__(self) -> None:
        self.modules: dict[str, Module] = {}
        self.digests: dict[str, str] = {}  # of each package and module of the user's met so far
        self.versions = {name: modules.version_of(name) for name in NUMERICAL_PACKAGES}
        self.versions["python"] = platform.python_version()
        self._package_digest, self._path_digest = cache(modules.package_digest), cache(path_digest)

    def method(self, method: Method) -> Payload:
        return self._pack(method, (), ())

    def source(self, source: Source, content: str) -> Payload:
        return self._pack(source, (source.plugin.declared, content), tuple(source.plugin.files))

    def _pack(self, entry: Method | Source, essence: object, files: tuple[Path, ...]) -> Payload:
        plugin = entry.plugin
        pickled, named = _pickled(entry.label, (entry, []))
        used = modules.reached_from(named)
        assigned = [] if plugin.is_registered else state.assignments(used.values(), plugin.function)
        if assigned:
            pickled, named = _pickled(entry.label, (entry, assigned))
        if missing := [name for name in named | used.keys() if name not in self.modules]:
            self.modules = modules.snapshot(missing) | self.modules
        sources = {
            name: modules.module_digest(name, str(module.__file__), self.modules) for name, module in used.items()
        }
        home = modules.origin_of(plugin.function)
        package = home.partition(".")[0]
        is_built_in = bool(files) or (package in modules.OWN_PACKAGES and package != "idbench")
        # Other libraries go by their versions, which are noted as a worker loads them.
        own = [package] if plugin.is_registered and home not in used and package in sys.modules else []
        installed = {name: self._package_digest(name) for name in (*modules.OWN_PACKAGES, *own)}
        self.digests |= installed | sources
        data = {str(file): self._path_digest(file) for file in _declared_files(entry)}
        settings = specs.with_defaults(plugin.parameters, entry.settings)
        held = state.state_of((entry.key, None if files else plugin.function, settings, essence, assigned))
        code = held or pickled, sorted(sources.values()), list(data.values()), [installed[name] for name in own]
        return Payload(
            pickled,
            digest(code, installed, self.versions),
            # Built-in data sets are told apart by their samples.
            "" if is_built_in and isinstance(entry, Source) and not files else digest(code)[:VERSION_LENGTH],
            reusable=held is not None,
            installed=installed,
            files=data | {str(file): self._path_digest(file) for file in files},
            home="" if is_built_in else home,
            covered=frozenset(used),
        )


def _pickled(label: str, value: object) -> tuple[bytes, set[str]]:
    recorder = _ModuleRecorder(pickled := io.BytesIO())
    try:
        recorder.dump(value)
    except Exception as error:
        raise InputError(
            f"{label} cannot be sent to a worker process: {error}. Create such objects inside the function."
        ) from error
    return pickled.getvalue(), recorder.modules


def _declared_files(entry: Method | Source) -> Iterator[Path]:
    """What a plugin's `depends` names, from its file's folder or, in a notebook, from the current one."""
    depends, module = entry.plugin.depends, inspect.getmodule(inspect.unwrap(entry.plugin.function))
    folder = Path(getattr(module, "__file__", None) or "notebook").absolute().parent
    for given in [depends] if isinstance(depends, str | os.PathLike) else depends:
        pattern = Path(given).expanduser()
        matches = glob.glob(str(pattern), root_dir=folder, recursive=True)  # noqa: PTH207, since it may be absolute
        found = [folder / pattern] if (folder / pattern).exists() else [folder / match for match in sorted(matches)]
        if not found:
            warnings.warn(
                f"{entry.plugin.name} depends on {folder / pattern}, and there is no such file.", stacklevel=1
            )
        yield from found
