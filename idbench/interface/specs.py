"""The notation `name:key=value:key=a,b` for an estimator or a data set with its parameters."""

import inspect
import itertools
import math
import numbers
import types
import typing
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal

from idbench.errors import InputError, require_known

REQUIRED = inspect.Parameter.empty
LARGEST_GRID = 100_000  # of one spec; far above any real sweep, and still expanded in a second
BOOLEANS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
KINDS = {int: "a whole number", float: "a number", bool: "true or false", str: "text", type(None): "none"}


@dataclass(frozen=True)
class Parameter:
    """One keyword of a plugin's function. `accepts` holds the types, or the very values, that it may take."""

    name: str
    default: Any
    accepts: tuple[Any, ...]

    @property
    def expects(self) -> str:
        """What the parameter takes, in words."""
        return " or ".join(KINDS.get(kind, spell(kind)) for kind in self.accepts)

    def convert(self, value: Any, owner: str) -> Any:
        """The value in the declared type, whether it was typed in a spec or passed from Python."""
        for kind in self.accepts:
            with suppress(KeyError, ValueError, TypeError, OverflowError):
                return _convert(value, kind)
        raise InputError(f"Parameter {self.name!r} of {owner} must be {self.expects}, not {value!r}.")


def _convert(value: Any, kind: Any) -> Any:
    if kind is bool:
        return BOOLEANS[str(value).lower()]
    if kind in (int, float) and not isinstance(value, bool):
        if kind is int and (isinstance(value, numbers.Integral) or str(value).isdecimal()):
            return int(value)
        number = float(value)
        if math.isfinite(number) and kind(number) == number:
            return kind(number)
    elif kind is str and isinstance(value, str):
        return value
    elif kind is type(None):
        if spell(value).lower() == "none":
            return None
    elif isinstance(kind, type):
        if kind not in KINDS and isinstance(value, kind):
            return value
    elif spell(value).lower() == spell(kind).lower():
        return kind
    raise ValueError(value)


def _accepted(hint: Any) -> tuple[Any, ...]:
    origin = typing.get_origin(hint)
    if origin is Literal:
        return typing.get_args(hint)
    if origin in (typing.Union, types.UnionType):
        return tuple(kind for part in typing.get_args(hint) for kind in _accepted(part))
    if hint in KINDS:
        return (hint,)
    return (int, float, type(None), object)


def parameters_of(function: Callable[..., Any], supplied: Collection[str], skip: int) -> dict[str, Parameter]:
    """The keywords of a function that a spec may set: all but the first `skip` and those that idbench supplies."""
    found = {}
    for entry in list(inspect.signature(function).parameters.values())[skip:]:
        if entry.name in supplied or entry.kind in (entry.VAR_KEYWORD, entry.VAR_POSITIONAL):
            continue
        hint = entry.annotation
        if isinstance(hint, str):
            hint = _evaluated(hint, function)
        if hint is REQUIRED and entry.default is not None:
            hint = type(entry.default)
        found[entry.name] = Parameter(entry.name, entry.default, _accepted(hint))
    return found


def _evaluated(hint: str, function: Callable[..., Any]) -> Any:
    """A postponed annotation as a type. One that only a type checker can resolve counts as absent."""
    try:
        holder = types.SimpleNamespace(__annotations__={"value": hint})
        return typing.get_type_hints(holder, getattr(inspect.unwrap(function), "__globals__", {}))["value"]
    except NameError:
        return REQUIRED


def parse(spec: str) -> tuple[str, list[dict[str, str]]]:
    """The name in a spec, and one dictionary of settings for each point of its grid."""
    name, *parts = (part.strip() for part in spec.split(":"))
    axes: dict[str, list[str]] = {}
    for part in parts:
        key, _, listed = part.partition("=")
        key, values = key.strip().replace("-", "_"), [value.strip() for value in listed.split(",")]
        if not key or not all(values):
            raise InputError(f"In {spec!r}, {part!r} is not of the form key=value, as in mle:k=10 or mle:k=5,10.")
        if key in axes:
            raise InputError(f"{spec!r} sets {key!r} twice. For several values, write {key}=a,b.")
        axes[key] = values
    size = math.prod(map(len, axes.values()))
    if size > LARGEST_GRID:
        raise InputError(f"The spec for {name} expands to {size:,} settings. The limit is {LARGEST_GRID:,}.")
    return name, [dict(zip(axes, point, strict=True)) for point in itertools.product(*axes.values())]


def bind(owner: str, parameters: Mapping[str, Parameter], settings: Mapping[str, Any]) -> dict[str, Any]:
    """The settings checked and converted, in the order of the signature."""
    require_known(f"parameter of {owner}", parameters, *settings)
    for key, parameter in parameters.items():
        if parameter.default is REQUIRED and key not in settings:
            raise InputError(f"{owner} needs its parameter {key!r}: write {owner}:{key}=VALUE.")
    return {key: parameter.convert(settings[key], owner) for key, parameter in parameters.items() if key in settings}


def with_defaults(parameters: Mapping[str, Parameter], settings: Mapping[str, Any]) -> dict[str, Any]:
    """A value for every parameter."""
    return {key: settings.get(key, parameter.default) for key, parameter in parameters.items()}


def spell(value: Any) -> str:
    """A value as a spec writes it."""
    if value is None or isinstance(value, bool):
        return str(value).lower()
    if callable(value):  # its own text holds an address, which would give another seed in every process
        return name_of(value)
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def write(name: str, settings: Mapping[str, Any]) -> str:
    """The spec that `parse` reads back as this name and these settings."""
    return ":".join([name, *(f"{key}={spell(value)}" for key, value in settings.items())])


def name_of(function: Callable[..., Any]) -> str:
    """A function's name as a spec writes it: `my_mle` is `my-mle`."""
    return str(getattr(function, "__name__", type(function).__name__)).strip("<>_").replace("_", "-").lower()
