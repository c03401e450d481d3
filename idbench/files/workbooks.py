"""Excel workbooks. A sheet is turned into text, so that titles, headers and cells are read as in any other table."""

import csv
import io
import itertools
import warnings
from dataclasses import replace
from typing import Any, BinaryIO

import openpyxl

from idbench.errors import InputError, unknown
from idbench.files import cells, sizes, text
from idbench.files.table import Table

PREVIEW_ROWS = 100  # of each sheet, to tell the data from the notes
MOST_ROWS = 1 << 20  # Excel's own limit
MOST_CELLS = 50_000_000  # openpyxl takes minutes over so many


def read_workbook(stream: BinaryIO, key: str | None) -> Table:
    """The table on the sheet that `key` names, or else on the first that is full of numbers."""
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # about styles and other things not read
        book = openpyxl.load_workbook(stream, read_only=True, data_only=True, keep_links=False)
        sheets = {sheet.title: sheet for sheet in book.worksheets}
        for sheet in sheets.values():
            sheet.reset_dimensions()  # some programs declare a wrong size
        notes = []
        if key is None:
            counts = {name: _numbers_at_top(sheet) for name, sheet in sheets.items()}
            key = next(name for name in sheets if 2 * counts[name] >= max(counts.values()))
            if sum(map(bool, counts.values())) > 1:
                notes = [f"Sheet {key!r} was read, of {', '.join(map(repr, sheets))}. --key chooses another."]
        elif key not in sheets:
            raise unknown("sheet", key, sheets)
        return replace(text.parse(_as_text(sheets[key]), "\t"), notes=notes)


def _numbers_at_top(sheet: Any) -> int:
    rows = itertools.islice(sheet.values, PREVIEW_ROWS)
    return sum(cells.is_number(cells.tidy(cell)) for row in rows for cell in row if cell is not None)


def _as_text(sheet: Any) -> bytes:
    rows, width = [], 0
    for count, row in enumerate(sheet.values, 1):
        written = ["" if cell is None else " ".join(str(cell).split()) for cell in row]
        while written and not written[-1]:
            written.pop()
        if written:
            rows.append(written)
            width = max(width, len(written))
        if count > MOST_ROWS or len(rows) * width > MOST_CELLS:
            raise InputError(f"A sheet is limited to {MOST_ROWS:,} rows and {MOST_CELLS:,} cells. Save it as CSV.")
    sizes.require_text(length := sum(len(cell) for row in rows for cell in row), length)
    lines = io.StringIO()
    csv.writer(lines, delimiter="\t").writerows(row + [""] * (width - len(row)) for row in rows)
    return lines.getvalue().encode()
