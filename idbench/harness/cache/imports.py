"""Finding the user's own modules that a plugin needs, and importing a snapshot of them in a worker.

A snapshot reaches machines that lack the files, and an edit made during a run cannot slip into its results.
"""

import ast
import importlib.abc
import importlib.machinery
import importlib.util
import itertools
import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from idbench.harness.cache.digests import files_of
from idbench.harness.messages import Module


def home_of(name: str) -> tuple[str, Path] | None:
    """The outermost package around a module with its folder, or the lone module with its file. Nothing is run."""
    for outer in itertools.accumulate(name.split("."), "{}.{}".format):
        file = getattr(sys.modules.get(outer), "__file__", None)
        if outer not in sys.modules:
            with suppress(ImportError, ValueError):
                spec = importlib.util.find_spec(outer)
                file = spec.origin if spec and spec.has_location else None
        if file and (path := Path(file).absolute()).is_file():
            return outer, path.parent if path.name == "__init__.py" else path
    return None


def is_installed(home: Path) -> bool:
    return not {"site-packages", "dist-packages"}.isdisjoint(home.parts)


def snapshot(name: str, home: Path) -> dict[str, Module]:
    """The source of a lone module, or of every module in a package."""
    if home.is_file():
        compiled = home.name.endswith(tuple(importlib.machinery.EXTENSION_SUFFIXES))
        return {} if compiled else {name: Module(str(home), home.read_bytes())}
    return {
        ".".join([name, *file.relative_to(home).with_suffix("").parts]).removesuffix(".__init__"): Module(
            str(file), file.read_bytes()
        )
        for file in files_of(home)
        if file.suffix == ".py"
    }


def imported_by(name: str, module: Module) -> Iterator[str]:
    """Every name that an import statement in the module may refer to, inside functions too."""
    package = name if module.is_package else name.rpartition(".")[0]
    with suppress(SyntaxError, ValueError):  # such a file cannot be imported, so it imports nothing
        for node in ast.walk(ast.parse(module.source)):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                with suppress(ImportError):
                    parent = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
                    yield from (f"{parent}.{alias.name}" for alias in node.names)


class SnapshotImporter(importlib.abc.MetaPathFinder, importlib.abc.SourceLoader):  # type: ignore[misc]
    """Imports the given modules from their snapshots. It belongs at the front of `sys.meta_path`."""

    def __init__(self, modules: Mapping[str, Module]) -> None:
        self._modules = modules
        self._sources = dict(modules.values())
        self._folders = {name.rsplit(".", up)[0] for name in modules for up in range(1, name.count(".") + 1)}

    def find_spec(self, name: str, path: object = None, target: object = None) -> importlib.machinery.ModuleSpec | None:
        if module := self._modules.get(name):
            folders = [str(Path(module.path).parent)] if module.is_package else None
            return importlib.util.spec_from_file_location(
                name, module.path, loader=self, submodule_search_locations=folders
            )
        if name in self._folders:  # a package with no __init__.py
            parent = getattr(sys.modules.get(name.rpartition(".")[0]), "__path__", None)
            on_disk = importlib.machinery.PathFinder.find_spec(name, parent)
            return on_disk or importlib.machinery.ModuleSpec(name, None, is_package=True)
        return None

    def get_filename(self, name: str) -> str:
        return self._modules[name].path

    def get_data(self, path: str) -> bytes:
        return self._sources[path] if path in self._sources else Path(path).read_bytes()
