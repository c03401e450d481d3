"""A table for a terminal of 80 columns."""

import itertools
import textwrap
from collections.abc import Sequence

from idbench.report.table_model import ReportTable, TableCell

WIDTH = 80
GAP = "  "
NAME_WIDTH = 30  # a longer name wraps
LONGEST_HEADING_WORD = 14


def paragraph(text: str, indent: str = "") -> str:
    return textwrap.fill(text, WIDTH, subsequent_indent=indent, break_on_hyphens=False)


def _column(cells: Sequence[TableCell], numeric: bool) -> list[list[str]]:
    """Each cell's lines, all of one width."""
    marks = max(len(cell.marks) for cell in cells) if numeric else 0
    spread = max(len(cell.spread_text) for cell in cells)

    def shown(cell: TableCell) -> str:
        tail = f" ± {cell.spread_text:>{spread}}" if cell.spread_text else " " * (spread and spread + 3)
        return cell.text + tail + cell.marks.ljust(marks)

    body = [[one] if len(one) <= NAME_WIDTH else textwrap.wrap(one, NAME_WIDTH) for one in map(shown, cells[1:])]
    word = min(
        LONGEST_HEADING_WORD, max(map(len, (cells[0].text + cells[0].marks).replace("-", "- ").split()), default=1)
    )
    width = max([word, *(len(line) for lines in body for line in lines)])
    head = textwrap.wrap(cells[0].text + cells[0].marks, width)
    return [[line.rjust(width) if numeric else line.ljust(width) for line in lines] for lines in [head or [""], *body]]


def text(table: ReportTable) -> str:
    columns = [_column(cells, numeric) for cells, numeric in zip(table.columns, table.numeric, strict=True)]
    widths, parts = [len(column[0][0]) for column in columns], []
    for part in table.split([width + len(GAP) for width in widths], WIDTH + len(GAP)):
        lines = []
        for row in range(len(table.rows)):
            step = 1 if row else -1  # headings stand on the rule
            layers = list(itertools.zip_longest(*(columns[i][row][::step] for i in part), fillvalue=""))[::step]
            lines += [GAP.join(one.ljust(widths[i]) for i, one in zip(part, layer, strict=True)) for layer in layers]
            if row == table.heads - 1 or (table.feet and row == len(table.rows) - table.feet - 1):
                lines.append(GAP.join("-" * widths[i] for i in part))
        parts.append("\n".join(line.rstrip() for line in lines))
    return "\n\n".join(parts)
