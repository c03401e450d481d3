"""A table as HTML without scripts."""

from html import escape

from idbench.report.table_model import ReportTable, TableCell

MOST_CELLS = 10_000  # a browser lays out this many at once without a pause


def _cell(cell: TableCell, tag: str, numeric: bool) -> str:
    text = escape(cell.text)
    if cell.bold or cell.second:
        text = f"<b>{text}</b>" if cell.bold else f"<u>{text}</u>"
    if cell.spread_text:
        text += f"<small> ± {escape(cell.spread_text)}</small>"
    if cell.marks:
        text += f"<sup>{cell.marks}</sup>"
    classes = " ".join(["text"] * (not numeric) + ["shaded"] * cell.shaded)
    return f'<{tag} class="{classes}">{text}</{tag}>' if classes else f"<{tag}>{text}</{tag}>"


def html(table: ReportTable) -> str:
    """Of a very large table, only the first rows and the foot, followed by a line that says so."""
    body, numeric = table.body, table.numeric
    kept = max(1, MOST_CELLS // len(numeric))
    parts = {"thead": table.rows[:1], "tbody": [*table.rows[1 : table.heads], *body[:kept]]}
    parts["tfoot"] = table.rows[table.heads + len(body) :]
    text = ""
    for part, rows in parts.items():
        tag = "th" if part == "thead" else "td"
        lines = ("".join(_cell(cell, tag, right) for cell, right in zip(row, numeric, strict=True)) for row in rows)
        text += f"<{part}>{''.join(f'<tr>{line}</tr>' for line in lines)}</{part}>"
    rest = f"<p>The first {kept:,} of {len(body):,} rows. <code>idbench table</code> prints them all.</p>"
    return f"<table>{text}</table>{rest * (kept < len(body))}"
