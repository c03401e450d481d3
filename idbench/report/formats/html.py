"""A table as HTML."""

from collections.abc import Sequence
from html import escape

from idbench.report.table_model import ReportTable, TableCell

MOST_CELLS = 10_000  # a browser lays out this many at once without a pause


def _column(cells: Sequence[TableCell], numeric: bool) -> list[str]:
    spread = max((cell.spread_text for cell in cells), key=len)
    decimals = max(cell.decimals for cell in cells)
    kind = "" if numeric else ' class="text"'
    found = [f'<th scope="col"{kind}>{escape(cells[0].text + cells[0].marks)}</th>']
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


def html(table: ReportTable) -> str:
    """Of a very large table, only the first rows and the foot, followed by a line that says so."""
    heads, body = table.heads, len(table.rows) - table.heads - table.feet
    kept = min(body, max(1, MOST_CELLS // len(table.rows[0])))
    rows = [*table.rows[: heads + kept], *table.rows[heads + body :]]
    columns = [_column(cells, right) for cells, right in zip(zip(*rows, strict=True), table.numeric, strict=True)]
    lines = [f"<tr>{''.join(cells)}</tr>\n" for cells in zip(*columns, strict=True)]
    groups = {"thead": lines[:heads], "tbody": lines[heads : heads + kept], "tfoot": lines[heads + kept :]}
    text = "".join(f"<{tag}>{''.join(own)}</{tag}>" for tag, own in groups.items())
    rest = f"<p>The first {kept:,} of {body:,} rows. The LaTeX, and the files in tables/, have them all.</p>"
    return f"<table>{text}</table>{rest * (kept < body)}"
