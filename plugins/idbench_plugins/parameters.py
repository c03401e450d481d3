"""Refusing a parameter's value when it lies outside its range."""

import idbench


def at_least(low: float, **values: float | None) -> None:
    """Each named value must be `low` or more. None stands for a default, and passes."""
    for name, value in values.items():
        if value is not None and value < low:
            raise idbench.InputError(f"Parameter {name!r} must be at least {low:g}, not {value:g}.")


def between(low: float, high: float, **values: float | None) -> None:
    """Each named value must lie strictly between `low` and `high`. None stands for a default, and passes."""
    for name, value in values.items():
        if value is not None and not low < value < high:
            raise idbench.InputError(f"Parameter {name!r} must be above {low:g} and below {high:g}, not {value:g}.")
