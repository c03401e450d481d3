"""What the running program holds and no file shows: its modules' variables, and the contents of its closures."""

import inspect
import io
import pickle
import sys
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import reduce
from types import CodeType, FunctionType, ModuleType
from typing import Any

import cloudpickle

from idbench.harness.cache.modules import origin_of, users_module

Assignment = tuple[object, str, object]  # the arguments of setattr


def assignments(modules: Collection[ModuleType], caller: Any) -> list[Assignment]:
    """What turns a fresh import of these modules into what they are now, as far as any function can tell.

    `caller` is the plugin's function, which may be a notebook's.
    """
    names = {module.__name__ for module in modules}

    def defined(owners: Collection[object]) -> list[Any]:
        return [value for owner in owners for value in vars(owner).values() if origin_of(value) in names]

    owners = [*modules, *(value for value in defined(modules) if isinstance(value, type) and _is_importable(value))]
    unwrapped = (inspect.unwrap(value) if _is_wrapper(value) else value for value in (*defined(owners), caller))
    functions = [value for value in unwrapped if isinstance(value, FunctionType)]
    used = {name for function in functions for name in _names(function.__code__)}
    found: list[Assignment] = [
        (owner, name, value)
        for owner in owners
        for name, value in vars(owner).items()
        if name in used and not name.startswith("__") and _is_variable(owner, value)
    ]
    for function in functions:
        if origin_of(function) in names and _is_importable(function) and not function.__closure__:
            parts = {part: getattr(function, part) for part in ("__code__", "__defaults__", "__kwdefaults__")}
            found += [(function, part, value) for part, value in parts.items() if _can_be_sent(value)]
    return found


def assign(assigned: Collection[Assignment]) -> None:
    for assignment in assigned:
        with suppress(AttributeError):  # it is read-only, as an enum's members are, so it cannot have changed
            setattr(*assignment)


def state_of(value: object) -> bytes | None:
    """Bytes that differ whenever the value does, and are the same in any process. None if there are no such bytes."""
    try:
        _HashPickler(written := io.BytesIO()).dump(value)
    except (RecursionError, ValueError, TypeError, pickle.PicklingError):
        return None
    return written.getvalue()


class _HashPickler(cloudpickle.Pickler):  # type: ignore[misc]
    """A pickler whose output is only hashed. It leaves out the paths, line numbers and order that mean nothing."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.fast = True  # no memo, whose use depends on which strings are one object
        self._met: dict[int, int] = {}

    def persistent_id(self, value: Any) -> object:
        if isinstance(value, set | frozenset):
            return sorted(state_of(member) or b"" for member in value)
        if isinstance(value, CodeType):
            return value.co_code, value.co_consts, value.co_names
        if isinstance(value, ModuleType):
            return ["" if users_module(value.__name__) else value.__name__]
        if (torch := sys.modules.get("torch")) and torch.is_tensor(value):  # whose pickle holds an address
            return [(value.float() if value.is_floating_point() else value).numpy(force=True)]
        if not isinstance(value, FunctionType | type):  # numba's functions, for one, hold a random number
            return [vars(value)["__wrapped__"]] if _is_wrapper(value) else None
        if _is_importable(value):
            return [sys.modules[value.__module__], value.__qualname__]
        if id(value) in self._met:
            return [self._met[id(value)]]
        self._met[id(value)] = len(self._met)
        if isinstance(value, type):
            members = vars(value).items()
            return value.__bases__, {
                name: part for name, part in members if callable(part) or not name.startswith(("__", "_abc"))
            }
        used = {name: value.__globals__[name] for name in _names(value.__code__) if name in value.__globals__}
        return value.__code__, value.__defaults__, value.__kwdefaults__, value.__closure__, used


def _names(code: CodeType) -> Iterator[str]:
    """The variables and attributes that code may read, by name or through getattr."""
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)
        elif isinstance(constant, str) and not constant.startswith("__"):
            yield constant


def _is_importable(value: Any) -> bool:
    with suppress(AttributeError, KeyError):
        found = reduce(getattr, value.__qualname__.split("."), sys.modules[value.__module__])
        return value.__module__ != "__main__" and found is value
    return False


def _is_wrapper(value: object) -> bool:
    return callable(value) and "__wrapped__" in getattr(value, "__dict__", ())


def _is_variable(owner: object, value: object) -> bool:
    """What cannot be sent, such as a lock or a C library, is left as a fresh import makes it."""
    is_descriptor = isinstance(owner, type) and hasattr(value, "__get__") and not isinstance(value, FunctionType)
    return not is_descriptor and not _is_wrapper(value) and _can_be_sent(value)


def _can_be_sent(value: object) -> bool:
    with suppress(Exception):
        pickle.loads(cloudpickle.dumps(value))
        return True
    return False
