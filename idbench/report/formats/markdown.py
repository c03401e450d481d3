"""A table in GitHub's Markdown, padded so that it also reads as plain text."""

from idbench.report.table_model import ReportTable, TableCell

ESCAPES = str.maketrans({"<": "&lt;", ">": "&gt;", "&": "&amp;"} | {c: f"\\{c}" for c in "\\`*_[]|#$~{}"})


def _cell(cell: TableCell) -> str:
    text = cell.shown.translate(ESCAPES)
    return (f"**{text}**" if cell.bold else text) + cell.marks.translate(ESCAPES)


def markdown(table: ReportTable) -> str:
    columns = []
    for column, numeric in zip(table.columns, table.numeric, strict=True):
        texts = [_cell(cell) for cell in column]
        width = max(3, *map(len, texts))
        head, *body = (text.rjust(width) if numeric else text.ljust(width) for text in texts)
        columns.append([head, "-" * (width - 1) + (":" if numeric else "-"), *body])
    lines = [f"| {' | '.join(row)} |" for row in zip(*columns, strict=True)]
    return "\n".join([*lines, "", table.caption.translate(ESCAPES), ""])
