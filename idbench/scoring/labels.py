"""Reading settings back from the labels of estimators and data sets."""

import math

from idbench.errors import InputError
from idbench.interface import specs


def split(label: str) -> tuple[str, dict[str, str]]:
    """The name and settings in a label. One that is no spec, such as a file's path, is all name."""
    try:
        name, grid = specs.parse(label)
    except InputError:
        return label, {}
    return (name, grid[0]) if len(grid) == 1 else (label, {})


def without(label: str, key: str) -> str:
    """The label with one setting left out."""
    name, settings = split(label)
    return specs.write(name, {other: value for other, value in settings.items() if other != key})


def number(label: str, key: str, default: float = math.nan) -> float:
    """A setting as a number, or `default` if it is absent or not a number."""
    try:
        return float(split(label)[1][key])
    except (KeyError, ValueError):
        return default
