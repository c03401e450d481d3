"""Columns of numbers that count or date the rows, and measure nothing."""

import re
from collections.abc import Sequence

import numpy as np

from idbench.arrays import Floats

FEWEST_ROWS = 8  # fewer rise evenly by chance
PREVIEW_ROWS = 40  # most columns are cleared by a look at so many rows
JITTER = 0.1  # of the usual step; the steps of merely sorted values differ from it by about 0.7
EXPECTED_REPEATS = 12  # whole numbers that should repeat this often, and never do, were handed out one to a row
IDENTIFIER = re.compile(r"id|idx|index|unnamed: 0(\.\d)?|(.*[ _.])?(id|date|datetime|timestamp)", re.IGNORECASE)
CLOCK = re.compile(r"(t|time|timestamp|date|datetime|year|day|step|frame|epoch)([ _(\[].*)?", re.IGNORECASE)


def find_counters(numbers: Floats, names: Sequence[str], calendar: bool = False) -> list[int]:
    """The places of the columns that are row numbers, identifiers or clocks.

    With `calendar`, also those such as year and month. Among points they would be the axes of a grid.
    """
    if len(numbers) < FEWEST_ROWS:
        return []
    top = numbers[:PREVIEW_ROWS]
    with np.errstate(invalid="ignore"):
        steps = np.diff(top, axis=0)
    distinct = ~(np.diff(np.sort(top, axis=0), axis=0) == 0).any(axis=0) if np.isfinite(top).any() else False
    whole = ~(top > np.floor(top)).any(axis=0)
    monotone = ~(steps < 0).any(axis=0) | ~(steps > 0).any(axis=0)
    moves = (steps != 0).any(axis=0)
    suspect = (monotone & moves) | (whole & distinct) | calendar
    named = {place for place, name in enumerate(names) if IDENTIFIER.fullmatch(name) or CLOCK.fullmatch(name)}
    places = sorted({*np.flatnonzero(suspect).tolist(), *named})
    return [place for place in places if _counts(numbers[:, place], names[place], calendar)]


def _counts(column: Floats, name: str, calendar: bool) -> bool:
    values = column[np.isfinite(column)]
    if len(values) < FEWEST_ROWS or values.min() == values.max():
        return False
    steps = np.diff(values)
    whole, monotone = bool((values == np.floor(values)).all()), bool((steps >= 0).all() or (steps <= 0).all())
    if (IDENTIFIER.fullmatch(name) and (whole or monotone)) or (monotone and (calendar or CLOCK.fullmatch(name))):
        return True
    usual = np.median(steps)
    if monotone and steps.all() and np.median(np.abs(steps - usual)) <= JITTER * abs(usual):
        return True
    if calendar and whole and usual == 1 and (values[1:][steps != 1] == values.min()).all():
        return True
    crowded = len(values) ** 2 / 2 > EXPECTED_REPEATS * np.ptp(values)
    return bool(whole and crowded and len(np.unique(values)) == len(values))
