"""The registry: every plugin's entries, by name and by spec."""

import importlib.metadata
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, cached_property, partial
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar

import pluggy

from idbench.errors import InputError, require_known, unknown
from idbench.interface import hookspecs, specs
from idbench.interface.datasets import Dataset, Source
from idbench.interface.estimators import FAMILIES, Estimator, Method
from idbench.interface.samples import Sample
from idbench.registry import data_files
from idbench.registry.adapters import from_sklearn
from idbench.registry.discovery import decorated, import_file

Entry = TypeVar("Entry")


class PluginWarning(UserWarning):
    """An installed plugin failed to load. The others are unaffected."""


class Registry:
    """The installed plugins, and those in the given files. Each kind of entry is gathered on first use."""

    def __init__(self, files: Iterable[str | Path | ModuleType] = ()) -> None:
        self._manager = pluggy.PluginManager("idbench")
        self._manager.add_hookspecs(hookspecs)
        for point in importlib.metadata.entry_points(group="idbench"):
            with _left_out_on_failure(point.value):
                self._manager.register(point.load(), point.value)
        distinct = {Path(getattr(file, "__file__", None) or str(file)).resolve(): file for file in files}
        self.files = [file if isinstance(file, ModuleType) else import_file(path) for path, file in distinct.items()]
        for module in self.files:
            self._manager.register(module, module.__file__)
            if not any(self._offered(module, kind) for kind in ("estimator", "dataset", "suite")):
                raise InputError(f"{module.__file__} has no function marked @idbench.estimator or @idbench.dataset.")

    @cached_property
    def estimators(self) -> dict[str, Estimator]:
        return self._gather(
            "estimator", lambda found: replace(_as_estimator(found), is_registered=True), lambda entry: entry.name
        )

    @cached_property
    def datasets(self) -> dict[str, Dataset]:
        return self._gather(
            "dataset", lambda found: replace(_as_dataset(found), is_registered=True), lambda entry: entry.name
        )

    @cached_property
    def suites(self) -> dict[str, Path]:
        return self._gather("suite", Path, lambda entry: entry.stem)

    def in_files(self, kind: str, files: Iterable[ModuleType] | None = None) -> list[str]:
        """The names of the estimators or data sets (`kind` is "estimator" or "dataset") in all or some plugin files."""
        read = _as_estimator if kind == "estimator" else _as_dataset
        return [
            read(entry).name
            for module in (self.files if files is None else files)
            for entry in self._offered(module, kind)
        ]

    def methods(self, spec: Any) -> list[Method]:
        """Every method that a spec, a family, `all`, a function or an object with `fit` stands for.

        A mapping gives each of its entries the name that is its key.
        """
        if isinstance(spec, Mapping):
            return [replace(self.method(entry), label=str(label)) for label, entry in spec.items()]
        if not isinstance(spec, str):
            return [spec if isinstance(spec, Method) else self.method(spec)]
        name, grid = specs.parse(spec)
        return [member.configure(settings) for member in self._members(name) for settings in grid]

    def method(self, spec: Any, **settings: Any) -> Method:
        """The one method that a spec and further settings stand for."""
        if isinstance(spec, str):
            name, grid = specs.parse(spec)
            members = self._members(name)
            if len(members) * len(grid) != 1:
                raise InputError(f"{spec!r} stands for {len(members) * len(grid)} estimators. Name one.")
            return members[0].configure(_merged(spec, grid[0], settings))
        if isinstance(spec, Method):
            return spec.plugin.configure(_merged(spec.label, dict(spec.settings), settings))
        if isinstance(spec, partial) and not spec.args:
            return self.method(spec.func, **spec.keywords | settings)
        return _as_estimator(spec).configure(settings)

    def sources(self, spec: Any, folder: Path = Path(), /, **settings: Any) -> list[Source]:
        """Every data set that a spec, a function or the path of a file in `folder` stands for."""
        if isinstance(spec, Source):
            return [spec]
        if isinstance(spec, Mapping):
            return data_files.from_entry({**spec, **settings}, folder)
        if data_files.names_file(spec, self.datasets):
            return data_files.from_spec(spec, folder, **settings)
        if not isinstance(spec, str):
            return [_as_dataset(spec).configure(settings)]
        name, grid = specs.parse(spec)
        require_known("data set", self.datasets, name)
        return [self.datasets[name].configure(_merged(spec, point, settings)) for point in grid]

    def source(self, spec: Any, /, **settings: Any) -> Source:
        """The one data set that a spec and further settings stand for."""
        sources = self.sources(spec, **settings)
        if len(sources) != 1:
            raise InputError(f"{spec!r} stands for {len(sources)} data sets. Name one.")
        return sources[0]

    def _members(self, name: str) -> list[Estimator]:
        if name in self.estimators:
            return [self.estimators[name]]
        members = [entry for entry in self.estimators.values() if name in ("all", entry.family)]
        if not members:
            raise unknown("estimator", name, {*self.estimators, *FAMILIES, "all"} - {name})
        return members

    def _offered(self, plugin: Any, kind: str) -> list[Any]:
        if not self._manager.get_hookcallers(plugin):
            return list(decorated(plugin, kind))
        implementations = getattr(self._manager.hook, f"idbench_{kind}s").get_hookimpls()
        return [entry for hook in implementations if hook.plugin is plugin for entry in hook.function() or ()]

    def _gather(self, kind: str, read: Callable[[Any], Entry], name_of: Callable[[Entry], str]) -> dict[str, Entry]:
        found: dict[str, tuple[str, Entry]] = {}
        # Plugins are asked one by one: a call through the hook would let one failure lose every answer.
        for origin, plugin in self._manager.list_name_plugin():
            entries = []
            with _left_out_on_failure(origin):
                entries = [read(entry) for entry in self._offered(plugin, kind)]
            for entry in entries:
                if (name := name_of(entry)) in found:
                    raise InputError(f"Both {found[name][0]} and {origin} define the {kind} {name!r}. Rename one.")
                found[name] = origin, entry
        return {name: found[name][1] for name in sorted(found)}


@cache
def installed() -> Registry:
    """The registry of installed plugins, built once."""
    return Registry()


def sample(spec: Any, n: int | None = None, seed: int = 0, **settings: Any) -> Sample:
    """Draw n points of a data set. Of real data, n and the seed choose a subsample, and no n gives the whole set."""
    return installed().source(spec, **settings).draw(n, seed)


@contextmanager
def _left_out_on_failure(origin: str) -> Iterator[None]:
    try:
        yield
    except (Exception, SystemExit) as error:
        message = f"The plugin {origin} failed to load and is left out: {type(error).__name__}: {error}"
        warnings.warn(message, PluginWarning, stacklevel=1)


def _merged(spec: str, written: dict[str, Any], passed: dict[str, Any]) -> dict[str, Any]:
    for key in written.keys() & passed.keys():
        raise InputError(f"{key!r} is set both in {spec!r} and as a keyword. Keep one.")
    return written | passed


def _as_estimator(entry: Any) -> Estimator:
    if isinstance(entry, Estimator):
        return entry
    if hasattr(entry, "fit"):
        return from_sklearn(entry)
    if not callable(entry):
        raise InputError(f"An estimator is a spec, a function or an object with fit(), not {entry!r:.80}.")
    return Estimator.of(entry)


def _as_dataset(entry: Any) -> Dataset:
    if isinstance(entry, Dataset):
        return entry
    if not callable(entry):
        raise InputError(f"A data set is a spec or a function, not {entry!r:.80}.")
    return Dataset.of(entry)
