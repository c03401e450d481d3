"""Spreadsheets: XLSX, XLS and ODS. Titles, headers and cells of text follow the rules of any other table."""

from dataclasses import replace
from typing import Any, BinaryIO

import numpy as np
from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum

from idbench.errors import InputError, unknown
from idbench.files import cells, sizes
from idbench.files.layout import HEAD_ROWS, find_layout
from idbench.files.table import Cells, Table

MOST_CELLS = 50_000_000  # each becomes a Python object


def read_workbook(stream: BinaryIO, key: str | None) -> Table:
    """The table on the sheet that `key` names, or else on the first that is full of numbers."""
    stream.seek(0)
    book = CalamineWorkbook.from_filelike(stream)
    names = [sheet.name for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    if key is not None and key not in names:
        raise unknown("sheet", key, names)
    sheets = {name: book.get_sheet_by_name(name, load_merged_cells=False) for name in ([key] if key else names)}
    counts = {name: _numbers_at_top(sheet) for name, sheet in sheets.items()}
    key = next(name for name in sheets if 2 * counts[name] >= max(counts.values()))
    note = f"Sheet {key!r} was read, of {', '.join(map(repr, sheets))}. --key chooses another."
    return replace(_table(sheets[key]), notes=[note] if sum(map(bool, counts.values())) > 1 else [])


def _numbers_at_top(sheet: CalamineSheet) -> int:
    return sum(cells.is_number(_text(cell)) for row in sheet.to_python(nrows=HEAD_ROWS // 3) for cell in row)


def _table(sheet: CalamineSheet) -> Table:
    height, width = (last + 1 for last in sheet.end or (0, 0))
    if height * width > MOST_CELLS:
        raise InputError(f"A sheet is limited to {MOST_CELLS:,} cells, and this one spans {height:,} x {width:,}.")
    sizes.require_table(height, width)
    rows = [row for row in sheet.to_python(skip_empty_area=False) if row.count("") + _is_comment(row[0]) < width]
    head = [[_text(cell) for cell in row] for row in rows[:HEAD_ROWS]]
    header = find_layout(head)
    votes = cells.comma_votes([cell for row in head[header.start :] for cell in row])
    columns = map(_column, zip(*rows[header.start :], strict=True))
    table = Table.of_columns(zip(header.names, columns, strict=True), votes > 0 if votes else None)
    return Table.of_array(table.numbers) if len(table.numbers) == 1 and not any(header.names) else table


def _is_comment(cell: object) -> bool:
    return isinstance(cell, str) and cell.startswith(("#", "%", "//"))


def _column(values: tuple[Any, ...]) -> Cells:
    numbers = [np.nan if cell == "" else cell for cell in values]
    return np.array(numbers) if set(map(type, numbers)) <= {int, float} else np.array([*map(_text, values)], object)


def _text(cell: object) -> str:
    """Whole numbers arrive as floats, and a name or a class should read 400, not 400.0."""
    return str(cell).removesuffix(".0") if isinstance(cell, float) else " ".join(cells.tidy(cell).split())
