"""A table as LaTeX floats that need only booktabs. One too large for a page is cut into several."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from idbench.report.formats.tex_text import escape, pieces, prose, width, wrap
from idbench.report.table_model import ReportTable, TableCell, pack


class Size(NamedTuple):
    command: str
    page: float  # the article class's line, at whichever of 10, 11 and 12 points has the least room
    gap: float  # between columns: twice \tabcolsep


# Widths are in digits. The second size is used where it saves a part; print gets no smaller than its 7 points.
SIZES = (
    Size(r"\footnotesize\setlength{\tabcolsep}{0.45em}", 77, 1.82),
    Size(r"\scriptsize\setlength{\tabcolsep}{0.35em}", 84, 1.42),
)
STUB_ROOM = 42  # what the columns that every part repeats may take together
NAME_WIDTH = 28  # a longer name wraps
HEADING_WIDTH = 7.5  # a heading wraps to its column's numbers, but is not made narrower than this or its longest word
LONGEST_HEADING_WORD = 15
MARK_WIDTH = 0.9
PAGE_LINES = 41
CAPTION_LINE = 58  # the characters of a caption that take the height of one row
FLOATS_IN_FLIGHT = 12  # LaTeX can hold only so many before it must ship them out
MARKS = {"*": "*", "†": r"\dagger", "‡": r"\ddagger", "§": r"\mathsection"}
SYMBOL = re.compile(r"[dDNp]|N = [\d,]+")


class Column(NamedTuple):
    texts: list[str]
    lines: list[int]
    width: float
    align: str


def _marks(cell: TableCell) -> str:
    return "$^{" + "".join(MARKS[mark] for mark in cell.marks) + "}$" if cell.marks else ""


def _number(cell: TableCell, decimals: int, spread: str, marks: int) -> str:
    """Padded on the right to its column's most decimals, spread and marks, so that decimal points line up."""
    text = "$-$" + cell.text[1:] if cell.text.startswith("-") else escape(cell.text)
    if cell.bold:
        text = rf"{{\fontseries{{b}}\selectfont {text}}}"  # unlike \textbf, this bold has digits of the usual width
    if hidden := cell.padding(decimals):
        text += rf"\phantom{{{hidden}}}"
    if cell.spread_text:
        padding = "0" * (len(spread) - len(cell.spread_text))
        text += r"\,$\pm$\," + (rf"\phantom{{{padding}}}" if padding else "") + cell.spread_text
    elif spread:
        text += rf"\phantom{{\,$\pm$\,{spread}}}"
    if cell.marks:
        text += rf"\rlap{{{_marks(cell)}}}"
    return text + (rf"\hspace{{{0.4 * marks:.1f}em}}" if marks else "")


def _words(cell: TableCell, room: float, align: str, anchor: str) -> tuple[str, int, float]:
    """The cell as LaTeX, with its number of lines and its width."""
    lines = wrap(cell.text, room)
    is_symbol = anchor == "b" and len(lines) == 1 and SYMBOL.fullmatch(cell.text)
    text = f"${cell.text[0]}${cell.text[1:]}" if is_symbol else r"\\".join(map(escape, lines))
    text += _marks(cell)
    if len(lines) > 1:
        text = rf"\begin{{tabular}}[{anchor}]{{@{{}}{align}@{{}}}}{text}\end{{tabular}}"
    return text, len(lines), max(map(width, lines)) + MARK_WIDTH * len(cell.marks) + 0.3 * bool(is_symbol)


def _column(cells: Sequence[TableCell], heads: int, numeric: bool, name_width: float) -> Column:
    align, body = "r" if numeric else "l", cells[heads:]
    numbers = [cell for cell in body if cell.value is not None]
    spread = max((cell.spread_text for cell in numbers), key=len, default="")
    decimals = max((cell.decimals for cell in numbers), default=0)
    marks = max((len(cell.marks) for cell in numbers), default=0)
    tail = (width(f"±{spread}") + 0.7 if spread else 0) + MARK_WIDTH * marks
    entries = [
        _words(cell, name_width, align, "t")
        if cell.value is None
        else (
            _number(cell, decimals, spread, marks),
            1,
            width(cell.text.replace("-", "−") + cell.padding(decimals)) + tail,
        )
        for cell in body
    ]
    room = max([HEADING_WIDTH, *(entry[2] for entry in entries)])
    for cell in reversed(cells[:heads]):
        unbroken = [cell.text] if " = " in cell.text else pieces(cell.text)
        longest = min(LONGEST_HEADING_WORD, max(map(width, unbroken)))
        entries.insert(0, _words(cell, max(room, longest), align, "b"))
    texts, lines, widths = zip(*entries, strict=True)
    return Column(list(texts), list(lines), max(widths), align)


def _columns(table: ReportTable) -> list[Column]:
    cells, numeric = table.columns, table.numeric
    columns = [_column(one, table.heads, right, NAME_WIDTH) for one, right in zip(cells, numeric, strict=True)]
    name_width = NAME_WIDTH
    while sum(column.width for column in columns[: table.stubs]) > STUB_ROOM and name_width > HEADING_WIDTH:
        name_width -= 4
        columns[: table.stubs] = [_column(cells[i], table.heads, numeric[i], name_width) for i in range(table.stubs)]
    return columns


def _float(table: ReportTable, columns: Sequence[Column], rows: Sequence[int], caption: str, size: Size) -> str:
    def line(row: int) -> str:
        rule = "\\midrule\n" if row in (rows[0], len(table.rows) - table.feet) else ""
        return rule + " & ".join(column.texts[row] for column in columns) + r" \\"

    return "\n".join(
        [
            r"\begin{table}[htbp]",
            caption,
            rf"\smallskip\centering{size.command}",
            rf"\begin{{tabular}}{{@{{}}{''.join(column.align for column in columns)}@{{}}}}",
            r"\toprule",
            *map(line, [*range(table.heads), *rows]),
            r"\bottomrule",
            r"\end{tabular}",
            r"\end{table}",
        ]
    )


def latex(table: ReportTable) -> str:
    columns, caption = _columns(table), table.caption
    splits = {size: table.split([one.width + size.gap for one in columns], size.page + size.gap) for size in SIZES}
    size = min(splits, key=lambda size: len(splits[size]))
    heights = [max(lines) for lines in zip(*(column.lines for column in columns), strict=True)]
    room = PAGE_LINES - sum(heights[: table.heads]) - len(caption) / CAPTION_LINE
    down = [range(part.start + table.heads, part.stop + table.heads) for part in pack(heights[table.heads :], room)]
    parts = [([columns[i] for i in across], rows) for across in splits[size] for rows in down]
    label = "-".join(re.findall("[a-z0-9]+", f"{table.suite} {table.title}".lower()))
    floats = [r"% Needs \usepackage{booktabs}."]
    for index, (some, rows) in enumerate(parts, 1):
        part = f" Part {index} of {len(parts)}." * (len(parts) > 1)
        if index == 1:
            heading = rf"\caption[{{{prose(table.title)}}}]{{{prose(caption + part)}}}\label{{tab:{label}}}"
        else:
            heading = rf"\addtocounter{{table}}{{-1}}\caption{{{prose(table.title)}, continued.{part}}}"
        floats.append(_float(table, some, rows, heading, size))
        if index % FLOATS_IN_FLIGHT == 0:
            floats.append(r"\clearpage")
    return "\n".join(floats) + "\n"
