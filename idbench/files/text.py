"""Tables written as text. Arrow parses them: it loads in a tenth of the time of pandas, and reads on all cores."""

import csv
import io
import re
from contextlib import suppress

import charset_normalizer
import pyarrow
import pyarrow.csv

from idbench.errors import InputError
from idbench.files import arrow, cells, sizes
from idbench.files.layout import HEAD_ROWS, Row, find_layout
from idbench.files.separators import SEPARATORS, find_separator, split_rows
from idbench.files.table import Table

# Only encodings that keep digits in place: a page of numbers can pass for EBCDIC or for Chinese without a mark.
ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "cp1250", "cp1251", "latin_1"]
HEAD_BYTES, FEWEST_HEAD_LINES = 1 << 15, 8  # the layout is read from this much
LINES_PER_BLOCK = 1000  # Arrow pays for each column of each block, so wide tables get large blocks
BLANK = rb"[ \t,;|]*+"
COMMENT = rb" *+(?:(?:[#%]|//)(?:[ \t#%][^\n]*)?|```[^\n]*)"  # a line such as #tag,1,2 is left to be judged as a row
NULLS = sorted({spell(word) for word in cells.MISSING for spell in (str.lower, str.upper, str.title)})


def read_text(content: bytes) -> Table:
    """The table in a file of delimited text."""
    if len(content) > sizes.MOST_LINES and content.count(b"\n") > sizes.MOST_LINES:
        raise InputError(f"It has more than {sizes.MOST_LINES:,} lines, which is the limit. Save it as NPY or Parquet.")
    decoded = charset_normalizer.from_bytes(content, cp_isolation=ENCODINGS, threshold=1.0).best()
    if decoded is None or "\0" in str(decoded)[:8]:
        raise InputError("It is not NPY, NPZ, MAT, HDF5, Parquet or a workbook, nor text in a known encoding.")
    return parse(content if decoded.encoding == "utf_8" and not decoded.bom else str(decoded).encode())


def parse(text: bytes) -> Table:
    """The table in UTF-8 text. The separator is the one that reveals the most numbers."""
    if b"\r" in text:
        text = text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    text, remark = _without_comments(text)
    separator = find_separator(_head(text))
    if separator == " ":
        text = _single_spaced(text)
    lines = _head(text)
    reader = split_rows(lines, separator)
    rows, ends = [], [0]
    for row in reader:
        rows.append([cells.tidy(cell) for cell in row])
        ends.append(reader.line_num)
    layout = find_layout(rows)
    names = layout.names
    if not any(names) and len(remarked := next(split_rows([remark], separator), list[str]())) == len(names):
        names = remarked  # numpy.savetxt writes its header as a comment
    comma = _decimal_comma(rows[layout.start :], separator)
    body = memoryview(text)[sum(len(line.encode()) for line in lines[: ends[layout.start]]) :]
    sizes.require_table(count := text.count(b"\n") + (text[-1:] != b"\n") - ends[layout.start], len(names))
    block = min(1 << 30, max(1 << 20, LINES_PER_BLOCK * max(map(len, lines))))

    def parsed(content: bytes | memoryview, quote: str | bool = '"') -> pyarrow.Table:
        return pyarrow.csv.read_csv(
            pyarrow.BufferReader(content),
            pyarrow.csv.ReadOptions(column_names=[cells.tidy(name) for name in names], block_size=block),
            pyarrow.csv.ParseOptions(delimiter=separator, quote_char=quote, newlines_in_values=True),
            pyarrow.csv.ConvertOptions(null_values=NULLS, decimal_point="," if comma else "."),
        )

    table = None
    with suppress(pyarrow.ArrowInvalid):
        table = parsed(body)
    if table is None or table.num_rows < count:
        with suppress(pyarrow.ArrowInvalid):
            table = parsed(body, quote=False)  # every line is a whole row, so a stray quote had swallowed some
    if table is None:
        if not (squared := _squared(body, len(names), separator)):
            raise InputError("There are no rows of numbers in it.")
        table = parsed(squared)
    found = arrow.as_table(table, comma)
    return Table.of_array(found.numbers) if len(found.numbers) == 1 and not any(names) else found


def _head(text: bytes) -> list[str]:
    stream, lines = io.BytesIO(text), list[str]()
    while (stream.tell() < HEAD_BYTES or len(lines) < FEWEST_HEAD_LINES) and len(lines) < HEAD_ROWS:
        if not (line := stream.readline()):
            break
        sizes.require_table(1, max(line.count(mark.encode()) for mark in SEPARATORS) or len(line.split()))
        lines.append(line.decode())
    return lines


def _without_comments(text: bytes) -> tuple[bytes, str]:
    """The text without blank lines and comments, and the last of the comments that it begins with."""
    # Written so that a large text with no such line is scanned once and never copied.
    opening = re.match(rb"(?:(?:%s|%s)\n)*+" % (BLANK, COMMENT), text)
    start = opening.end() if opening else 0
    kept = re.sub(rb"\n(?:%s|%s)(?=\n|(?<!\n)\Z)" % (BLANK, COMMENT), b"", text[start:])
    return kept, text[:start].rstrip().rpartition(b"\n")[2].decode().strip("#%/ ")


def _decimal_comma(body: list[Row], separator: str) -> bool | None:
    """Whether the decimal mark is a comma. Where every number fits both marks, the separator may tell."""
    numbers = [cell for row in body for cell in row if cells.is_number(cell)]
    if votes := cells.comma_votes(numbers):
        return votes > 0
    return {",": False, ";": not any("." in cell for cell in numbers)}.get(separator)


def _single_spaced(text: bytes) -> bytes:
    text = re.sub(rb" # [^\n]*", b"", text.replace(b"\t", b" "))
    while b"  " in text:
        text = text.replace(b"  ", b" ")
    return text.replace(b"\n ", b"\n").replace(b" \n", b"\n").lstrip(b" ")


def _squared(body: memoryview, width: int, separator: str) -> bytes:
    """The body with every row of one length: short rows get empty cells, and lines of prose go."""
    squared = io.StringIO()
    writer = csv.writer(squared, delimiter=separator)
    for count, row in enumerate(split_rows(io.StringIO(str(body, "utf-8")), separator), 1):
        if len(row) != width and not any(cells.is_number(cells.tidy(cell)) for cell in row):
            continue
        if any(map(str.strip, row[width:])):
            raise InputError(
                f"Row {count:,} of the data has {len(row)} cells where the others have {width}:"
                f" {separator.join(row)[:60]!r}. A cell that holds the separator needs quotes."
            )
        writer.writerow((row + [""] * width)[:width])
    return squared.getvalue().encode()
