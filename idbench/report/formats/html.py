"""A table as HTML."""

from collections.abc import Sequence
from html import escape

from idbench.report.tables.model import Cell, Table

MOST_CELLS = 15_000  # a browser lays out this many at once without a pause


def _column(cells: Sequence[Cell], numeric: bool) -> list[str]:
    spread = max((cell.spread_text for cell in cells), key=len)
    decimals = max(cell.decimals for cell in cells)
    kind = "" if numeric else ' class="text"'
    found = [f'<th scope="col"{kind}>{escape(cells[0].text)}</th>']
    for cell in cells[1:]:
        text = f"<b>{escape(cell.text)}</b>" if cell.bold else escape(cell.text)
        if hidden := cell.padding(decimals):
            text += f'<span data-pad="{hidden}"></span>'
        if cell.spread_text:
            text += f"<small> ± {cell.spread_text.rjust(len(spread), chr(0x2007))}</small>"  # a digit's space
        elif spread:
            text += f'<small data-pad=" ± {spread}"></small>'
        if cell.marks:
            text += f"<sup>{cell.marks}</sup>"
        source = f' data-cell="{cell.source[0]} {cell.source[1]}"' if cell.source else ""
        found.append(f"<td{kind}{source}>{text}</td>")
    return found


def html(table: Table) -> str:
    """Of a very large table, only the first rows and the foot, followed by a line that says so."""
    body = len(table.rows) - 1 - table.feet
    kept = min(body, max(1, MOST_CELLS // len(table.rows[0])))
    rows = [*table.rows[: 1 + kept], *table.rows[1 + body :]]
    columns = [_column(cells, right) for cells, right in zip(zip(*rows, strict=True), table.numeric, strict=True)]
    head, *lines = (f"<tr>{''.join(cells)}</tr>\n" for cells in zip(*columns, strict=True))
    text = f"<table><thead>{head}</thead><tbody>{''.join(lines[:kept])}</tbody><tfoot>{''.join(lines[kept:])}</tfoot>"
    rest = f"<p>The first {kept:,} of {body:,} rows. The LaTeX, and the files in tables/, have them all.</p>"
    return f"{text}</table>{rest * (kept < body)}"
