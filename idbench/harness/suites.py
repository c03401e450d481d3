"""Suites: TOML files that say which estimators run on which samples."""

import math
import numbers
import os
import tomllib
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from idbench.errors import InputError, require_known, unknown
from idbench.interface.datasets import Source, checked_n
from idbench.interface.estimators import Method
from idbench.registry import Registry

Entry = TypeVar("Entry", Method, Source)

DEFAULTS = {"n": 2500, "seeds": 1}  # 2,500 points is the field's usual sample
BLOCK_KEYS = ("estimators", "datasets", "n", "seeds")
SUITE_KEYS = ("description", "timeout", "curves", "block", "published", *BLOCK_KEYS)
PUBLISHED_KEYS = {"estimator": str, "dataset": str, "n": int, "value": numbers.Real, "source": str}


@dataclass(frozen=True)
class Block:
    """A full grid: each estimator on each data set, at each n, with the seeds from 0 to `seeds` - 1."""

    estimators: tuple[Method, ...]
    datasets: tuple[Source, ...]
    n: tuple[int, ...]
    seeds: int


@dataclass(frozen=True)
class Suite:
    """One or more blocks, which may share cells. `published` holds figures quoted from a paper."""

    name: str
    description: str
    blocks: tuple[Block, ...]
    timeout: float | None = None  # seconds for one cell
    published: tuple[Mapping[str, Any], ...] = ()
    curves: bool = False  # keep the curve that each answer was read from, for the report
    other_data: bool = False  # its data sets were replaced, so its name no longer says what was run

    @property
    def estimators(self) -> tuple[Method, ...]:
        return _distinct(method for block in self.blocks for method in block.estimators)

    @property
    def datasets(self) -> tuple[Source, ...]:
        return _distinct(source for block in self.blocks for source in block.datasets)


def load_suite(suite: str | os.PathLike[str] | Suite, registry: Registry, **replaced: Any) -> Suite:
    """The suite of that name or in that file, with every spec resolved.

    Each of the keywords `estimators`, `datasets`, `n`, `seeds` and `timeout` that is not None replaces that part,
    in every block. The first three take one item or several.
    """
    if isinstance(suite, Suite):
        if any(value is not None for value in replaced.values()):
            raise InputError("A Suite is run as it is. To replace a part, give its name or file instead.")
        return suite
    path = _locate(suite, registry)
    table = _read(path)
    require_known("keyword", ("timeout", *BLOCK_KEYS), *replaced)
    with _naming(f"In {path.name}"):
        require_known("key", SUITE_KEYS, *table)
    given = {key: _readers(registry, Path())[key](value) for key, value in replaced.items() if value is not None}
    readers = _readers(registry, path.parent)

    def part(key: str, block: Mapping[str, Any] = {}, number: int = 0, default: Any = None) -> Any:
        if key in given:
            return given[key]
        with _naming(f"In {path.name}, key {key!r}{f' of block {number}' if key in block else ''}"):
            value = {**DEFAULTS, **table, **block}.get(key)
            if value is None and key in BLOCK_KEYS:
                raise InputError(f"It is missing{f' from block {number}' if 'block' in table else ''}.")
            return default if value is None else readers[key](value)

    blocks = tuple(
        Block(*(part(key, block, number) for key in BLOCK_KEYS))
        for number, block in enumerate(part("block") or [{}], 1)
    )
    description, published = part("description", default=""), part("published", default=())
    curves = part("curves", default=False)
    return Suite(path.stem, description, blocks, part("timeout"), published, curves, "datasets" in given)


def describe_suite(path: Path) -> str:
    """A suite's description, without resolving its specs."""
    return str(_read(path).get("description", ""))


def _locate(suite: str | os.PathLike[str], registry: Registry) -> Path:
    if isinstance(suite, str) and suite in registry.suites:
        return registry.suites[suite]
    path = Path(suite)
    if path.is_file():
        return path
    if path.suffix or len(path.parts) > 1:
        raise InputError(f"There is no suite file {path}.")
    raise unknown("suite", str(suite), registry.suites)


def _read(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise InputError(f"{path} is not a TOML file: {error}.") from error


@contextmanager
def _naming(place: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from error


def _readers(registry: Registry, folder: Path) -> dict[str, Callable[[Any], Any]]:
    """For each key, the function that checks and resolves its value. Data files are looked for in `folder`."""

    return {
        "description": lambda value: _of_type(value, str, "text"),
        "curves": lambda value: _of_type(value, bool, "true or false"),
        "estimators": lambda value: _distinct(method for spec in _items(value) for method in registry.methods(spec)),
        "datasets": lambda value: _distinct(one for spec in _items(value) for one in registry.sources(spec, folder)),
        "n": lambda value: tuple(dict.fromkeys(map(checked_n, _items(value)))),
        "seeds": _seeds,
        "timeout": _timeout,
        "block": lambda value: [_table(entry, BLOCK_KEYS) for entry in _items(value)],
        "published": lambda value: tuple(map(_published, _items(value))),
    }


def _items(value: Any) -> list[Any]:
    items = list(value) if isinstance(value, Iterable) and not isinstance(value, str | Mapping) else [value]
    if not items:
        raise InputError("The list is empty. Give at least one entry.")
    return items


def _distinct(entries: Iterable[Entry]) -> tuple[Entry, ...]:
    found: dict[str, Entry] = {}
    for entry in entries:
        first = found.setdefault(entry.label, entry)
        if _maker(first) != _maker(entry):
            raise InputError(f"Two different entries are both named {entry.label!r}. Rename one of them.")
    return tuple(found.values())


def _maker(entry: Method | Source) -> object:
    files = getattr(entry.plugin, "files", ())
    return (entry.key, files) if files else entry.plugin.function


def _table(value: Any, known: Collection[str]) -> Mapping[str, Any]:
    if not isinstance(value, Mapping):
        raise InputError(f"Each entry is a table with the keys {', '.join(known)}, not {value!r:.80}.")
    require_known("key", known, *value)
    return value


def _of_type(value: Any, kind: type, words: str) -> Any:
    if not isinstance(value, kind):
        raise InputError(f"It must be {words}, not {value!r:.80}.")
    return value


def _seeds(value: Any) -> int:
    if not isinstance(value, numbers.Integral) or isinstance(value, bool) or int(value) < 1:
        raise InputError(f"The number of seeds must be a whole number, 1 or more, not {value!r}.")
    return int(value)


def _timeout(value: Any) -> float:
    if not isinstance(value, numbers.Real) or isinstance(value, bool) or not 0 < float(value) < math.inf:
        raise InputError(f"The timeout must be a positive number of seconds, not {value!r}.")
    return float(value)


def _published(value: Any) -> Mapping[str, Any]:
    row = _table(value, [*PUBLISHED_KEYS, "note"])
    for key, kind in PUBLISHED_KEYS.items():
        if not isinstance(row.get(key), kind):
            raise InputError(f"Each entry needs {key!r}, as {'text' if kind is str else 'a number'}: {dict(row)}.")
    return row
