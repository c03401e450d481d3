"""Finding the table among the first rows of a sheet: under any title, its header, and then its body."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from idbench.errors import InputError
from idbench.files import cells

Row = list[str]
HEAD_ROWS = 300  # the header is looked for in so many
SETTLED = 5  # so many rows of numbers are the body, and no export's details
FAR = 10  # times a column's range
PLAIN_RUN = 4  # above whole numbers, a first row 0, 1, 2, ... must be this long to be names rather than chance


@dataclass(frozen=True)
class Header:
    """The names of the columns ("" where there is none), and the row at which the data begins."""

    names: Row
    start: int


def usual_width(rows: list[Row]) -> int:
    """The number of cells in most of the rows that hold a number; 0 if none does."""
    widths = Counter(len(row) for row in rows if any(map(cells.is_number, row)))
    return max(widths, key=lambda width: (widths[width], width), default=0)


def find_layout(rows: list[Row]) -> Header:
    """Where the table lies in these rows of tidy cells."""
    width = usual_width(rows)
    if not width:
        raise InputError("There are no rows of numbers in it.")
    grid = [(row + [""] * width)[:width] for row in rows]
    numeric = np.array([[cells.is_number(cell) for cell in row] for row in grid])
    worded = ~numeric & ~np.array([[cells.is_missing(cell) for cell in row] for row in grid])
    filled = numeric.any(axis=1) & np.array([len(row) == width for row in rows])
    measured = 2 * numeric[filled].sum(axis=0) >= min(filled.sum(), 2 * numeric[filled].sum(axis=0).max())
    numbers, words = numeric[:, measured].sum(axis=1), worded[:, measured].sum(axis=1)

    complete = numbers == measured.sum()
    # Beside a single column of numbers, a detail such as "Rows, 60" looks like data.
    settled = int(np.searchsorted(np.cumsum(complete), 1 if measured.sum() > 1 else SETTLED))
    headings = [
        top
        for top in range(min(settled, int(np.flatnonzero(filled)[-1])))
        if words[top] > numbers[top] and len(rows[top]) >= width - 1 and rows[top] not in rows[:top]
    ]
    # Of group names, names and units, the names are the row with the most different cells.
    header = max(headings, key=lambda top: (len({*grid[top]} - {""}), top - 1 not in headings, top), default=-1)
    start = next(top for top in range(header + 1, len(rows)) if numeric[top].any() and (header >= 0 or filled[top]))
    if _numbers_the_columns(grid[start], grid[start + 1 :], named=header >= 0 and len(rows[header]) == width):
        header, start = start, start + 1
    if header < 0:
        above = rows[start - 1] if start else []
        if 1 < len(above) < width <= 2 * len(above) and all(cell.lstrip("-").isdecimal() for cell in rows[start]):
            raise InputError(
                f"There are {len(above)} names above rows of {width} whole numbers. If commas mark the decimals,"
                " save the table with semicolons between its cells."
            )
        return Header([""] * width, start)
    names = rows[header]
    if len(names) == width - 1:  # R writes no name above its row names, and some programs end each row with a separator
        names = ["", *names] if any(row[-1] for row in grid[start:]) else [*names, ""]
    return Header(names[:width], start)


def _numbers_the_columns(first: Row, body: list[Row], named: bool) -> bool:
    """Whether a first row such as 0, 1, 2 or 400, 410, 420 is the columns' names, as pandas and instruments write."""
    places = [place for place, cell in enumerate(first) if cells.is_number(cell)]
    if named or not body:
        return False
    if _rises_far_outside(first, body, places):
        return True
    if not all(first[place].isdecimal() for place in places):
        return False
    values = [int(first[place]) for place in places]
    steps = set(np.diff(values).tolist())
    counts = steps <= {1} and values[0] in ((0, 1) if steps else (0,))
    if not counts and (len(steps) != 1 or min(steps) <= 0 or len(values) < PLAIN_RUN):
        return False
    fractions = all(any(not row[place].lstrip("-").isdecimal() for row in body) for place in places)
    return fractions or len(values) >= PLAIN_RUN or (not first[0] and bool(body[0][0]))


def _rises_far_outside(first: Row, body: list[Row], places: list[int]) -> bool:
    """Whether the first row is in order, as years or wavelengths are, and nothing like the values below it."""
    if len(places) < 3 or len(body) < SETTLED:
        return False
    top = np.array([cells.number(first[place].replace(",", "."), False) for place in places])
    if not (np.isfinite(top).all() and abs(np.sign(np.diff(top)).sum()) == len(top) - 1):
        return False
    below = np.array([[cells.number(row[place].replace(",", "."), False) for place in places] for row in body])
    below = below[np.isfinite(below).all(axis=1)]
    return len(below) >= SETTLED and bool((np.abs(top - below[0]) > FAR * np.ptp(below, axis=0)).all())
