"""Importing a plugin file, and finding the marked functions in a module."""

import hashlib
import importlib
import importlib.util
import pkgutil
import sys
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

from idbench.errors import InputError


def decorated(module: ModuleType | str, mark: str) -> list[Callable[..., Any]]:
    """The functions that a module defines with `@idbench.estimator` or `@idbench.dataset`, as `mark` says.

    A package is searched to the bottom, except for modules whose names start with an underscore.
    """
    top = importlib.import_module(module) if isinstance(module, str) else module
    found = [
        value
        for value in vars(top).values()
        if callable(value) and f"idbench_{mark}" in getattr(value, "__dict__", ()) and value.__module__ == top.__name__
    ]
    for child in pkgutil.iter_modules(getattr(top, "__path__", [])):
        if not child.name.startswith("_"):
            found += decorated(f"{top.__name__}.{child.name}", mark)
    return list(dict.fromkeys(found))


def import_file(path: str | Path) -> ModuleType:
    """Run a plugin file as a module, afresh. As a script may, it can import the files beside it."""
    file = Path(path).resolve()
    if not file.is_file():
        raise InputError(f"There is no plugin file {path}.")
    if str(file.parent) not in sys.path:
        sys.path.append(str(file.parent))
    name = _module_name(file)
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = str(file)
    try:
        # Compiled from source, because cached bytecode misses an edit made within the same second.
        exec(compile(file.read_bytes(), file, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        del sys.modules[name]
        raise InputError(f"The plugin file {path} failed to load: {type(error).__name__}: {error}") from error
    return module


def _module_name(file: Path) -> str:
    """The file's own name, under which processes that the plugin starts can import it, unless that means another."""
    if file.stem.isidentifier():
        importlib.invalidate_caches()
        if file.stem in sys.modules:
            meant = getattr(sys.modules[file.stem], "__file__", None)
        else:
            meant = getattr(importlib.util.find_spec(file.stem), "origin", None)
        if meant and Path(meant).resolve() == file:
            return file.stem
    return f"idbench_file_{file.stem.replace('.', '_')}_{hashlib.sha256(bytes(file)).hexdigest()[:8]}"
