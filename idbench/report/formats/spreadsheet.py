"""CSV files, in which no text can be taken for a formula."""

import csv as csv_module
import io
import math

import pandas as pd

from idbench.report.table_model import FAILED, NO_ANSWER, ReportTable, TableCell

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def inert(text: str) -> str:
    """The text, behind an apostrophe if a spreadsheet would run it."""
    return f"'{text}" if text.startswith(FORMULA_STARTS) else text


def _number(value: float) -> str:
    return "" if math.isnan(value) else f"{value:.10g}"


def _marks(cell: TableCell) -> str:
    """What the shown text says and the bare number does not."""
    bound = cell.text[0] if cell.value is not None and cell.text.startswith(("≥", "<", ">")) else ""
    return bound + cell.marks + FAILED * (cell.text == NO_ANSWER and cell.value is not None)


def csv(table: ReportTable) -> str:
    """Numbers are not rounded. Standard deviations and marks get columns of their own, where there are any."""
    columns = []
    for column in table.columns:
        name = inert(column[0].text)
        columns.append([inert(cell.text) if cell.value is None else _number(cell.value) for cell in column])
        if any(cell.spread_text for cell in column):
            columns.append([f"{name} sd", *(_number(cell.spread) for cell in column[1:])])
        if any(marks := [_marks(cell) for cell in column[1:]]):
            columns.append([f"{name} marks", *marks])
    if table.groups:
        starts = [max((start for start in table.groups if start <= row), default=0) for row in range(len(table.rows))]
        names = [inert(table.groups.get(start, "")) for start in starts[1 : len(starts) - table.feet]]
        columns.append(["Group", *names, *[""] * table.feet])
    text = io.StringIO()
    csv_module.writer(text, lineterminator="\n").writerows(zip(*columns, strict=True))
    return text.getvalue()


def cells_csv(frame: pd.DataFrame) -> str:
    """The record's own rows."""
    texts = [name for name in frame.columns if pd.api.types.is_string_dtype(frame[name])]
    # With this line ending a lone carriage return inside a message is quoted too.
    return frame.assign(**{name: frame[name].map(inert) for name in texts}).to_csv(index=False, lineterminator="\r\n")
