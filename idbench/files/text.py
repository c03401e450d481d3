"""Tables written as text. Arrow parses them: it loads in a tenth of the time of pandas, and reads on all cores."""

import csv
import io
import re
from dataclasses import replace

import charset_normalizer
import pyarrow
import pyarrow.csv

from idbench.errors import InputError
from idbench.files import arrow, cells, sizes
from idbench.files.layout import Row, find_layout, usual_width
from idbench.files.table import Table

# Only encodings that keep digits in place: a page of numbers can pass for EBCDIC or for Chinese without a mark.
ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "cp1250", "cp1251", "cp932", "gb18030", "latin_1"]
SEPARATORS = "\t;,|"
HEAD_LINES, HEAD_BYTES, FEWEST_HEAD_LINES = 300, 1 << 15, 8  # the layout is read from this much
LINES_PER_BLOCK = 1000  # Arrow pays for each column of each block, so wide tables get large blocks
BLANK = rb"[ \t,;|]*"
COMMENT = rb" *(?:#(?!N/A|[A-Z/0]+[!?])|%|//|```)[^\n]*"  # but not a spreadsheet's #N/A or #DIV/0!
NULLS = sorted({spell(word) for word in cells.MISSING for spell in (str.lower, str.upper, str.title)})


def read_text(content: bytes) -> Table:
    """The table in a file of delimited text."""
    decoded = charset_normalizer.from_bytes(content, cp_isolation=ENCODINGS, threshold=1.0).best()
    if decoded is None or "\0\0\0" in str(decoded)[:64]:
        raise InputError("It is neither text nor NPY, NPZ, MAT, HDF5, Parquet or XLSX.")
    return parse(str(decoded).encode())


def parse(text: bytes, separator: str | None = None) -> Table:
    """The table in UTF-8 text. The separator is by default the one that reveals the most numbers."""
    if b"\r" in text:
        text = text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    text, remark = _without_comments(text)
    separator = separator or _separator(_head(text))
    if separator == " ":
        text = _single_spaced(text)
    lines = _head(text)
    reader = _rows(lines, separator)
    rows, ends = [], [0]
    for row in reader:
        rows.append([cells.tidy(cell) for cell in row])
        ends.append(reader.line_num)
    layout = find_layout(rows)
    names = layout.names
    if not any(names) and len(remarked := next(_rows([remark], separator), [])) == len(names):
        names = remarked  # numpy.savetxt writes its header as a comment
    votes = cells.comma_votes([cell for row in rows[layout.start :] for cell in row])
    comma = votes > 0 if votes else separator == ";" and not any("." in cell for cell in rows[-1])
    body = memoryview(text)[sum(len(line.encode()) for line in lines[: ends[layout.start]]) :]
    sizes.require_table(text.count(b"\n"), len(names))
    block = min(1 << 30, max(1 << 20, LINES_PER_BLOCK * max(map(len, lines))))
    try:
        parsed = _parsed(body, len(names), separator, comma, block)
    except pyarrow.ArrowInvalid:
        parsed = _parsed(_squared(body, len(names), separator), len(names), separator, comma, block)
    return replace(arrow.as_table(parsed, comma), names=[cells.tidy(name) for name in names])


def _rows(lines: list[str] | io.StringIO, separator: str) -> "csv.Reader":
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _head(text: bytes) -> list[str]:
    stream, lines = io.BytesIO(text), list[str]()
    while (stream.tell() < HEAD_BYTES or len(lines) < FEWEST_HEAD_LINES) and len(lines) < HEAD_LINES:
        if not (line := stream.readline()):
            break
        sizes.require_table(1, max(line.count(mark.encode()) for mark in SEPARATORS) or len(line.split()))
        lines.append(line.decode())
    return lines


def _without_comments(text: bytes) -> tuple[bytes, str]:
    """The text without blank lines and comments, and the last of the comments that it begins with."""
    text = b"".join([b"\n", text, b"" if text.endswith(b"\n") else b"\n"])
    kept = re.sub(rb"\n(?:%s|%s)(?=\n)" % (BLANK, COMMENT), b"", text)
    if kept.count(b"\n", 0, HEAD_BYTES) <= 2 and len(kept) < len(text) / 2:  # the rows themselves begin with #
        kept = re.sub(rb"\n%s(?=\n)" % BLANK, b"", text)
    opening = re.match(rb"(?:\n(%s))*" % COMMENT, text)
    return kept[1:], ((opening and opening[1]) or b"").decode().strip("#%/ ")


def _separator(lines: list[str]) -> str:
    def tally(separator: str) -> tuple[int, int]:
        """The characters that numbers account for, and the cells that are something else."""
        rows = [[cells.tidy(cell) for cell in row] for row in _rows(sample, separator)]
        found = [cell for row in rows for cell in row if cell] if usual_width(rows) > 1 else []
        numbers = list(filter(cells.is_number, found))
        return sum(map(len, numbers)), len(found) - len(numbers)

    sample = lines[len(lines) // 2 :][-FEWEST_HEAD_LINES:]
    tallies = {mark: tally(mark) for mark in SEPARATORS if any(mark in line for line in sample)}
    best = max(tallies, key=lambda mark: tallies[mark][0], default=";")
    covered, others = tallies.get(best, (0, 0))
    sample = [" ".join(line.split()) for line in sample]
    covered_by_spaces, others_by_spaces = tally(" ")
    if (covered_by_spaces > covered and (not covered or others_by_spaces < others)) or _aligned_with_tabs(lines, best):
        return " "
    return ";" if not covered or _one_column_of_decimals(lines) else best


def _aligned_with_tabs(lines: list[str], separator: str) -> bool:
    body = lines[len(lines) // 2 :]
    return separator == "\t" and len({line.count("\t") for line in body}) > 1 == len({len(x.split()) for x in body})


def _one_column_of_decimals(lines: list[str]) -> bool:
    """Whether lines such as 12,5 are one number each: a single name is above them, or a fraction begins with 0."""
    if not all(re.fullmatch(r"-?\d+(,\d+([eE][-+]?\d+)?)?\s*", line) for line in lines[1:]):
        return False
    return "," not in lines[0] or any(re.search(r",0\d|^-0,", line) for line in lines)


def _single_spaced(text: bytes) -> bytes:
    text = text.replace(b"\t", b" ")
    while b"  " in text:
        text = text.replace(b"  ", b" ")
    return text.replace(b"\n ", b"\n").replace(b" \n", b"\n").lstrip(b" ")


def _parsed(body: bytes | memoryview, width: int, separator: str, comma: bool, block: int) -> pyarrow.Table:
    return pyarrow.csv.read_csv(
        pyarrow.BufferReader(body),
        pyarrow.csv.ReadOptions(column_names=[str(place) for place in range(width)], block_size=block),
        pyarrow.csv.ParseOptions(delimiter=separator, newlines_in_values=True),
        pyarrow.csv.ConvertOptions(null_values=NULLS, decimal_point="," if comma else "."),
    )


def _squared(body: memoryview, width: int, separator: str) -> bytes:
    """The body with every row of one length: short rows get empty cells, and lines of prose go."""
    squared = io.StringIO()
    writer = csv.writer(squared, delimiter=separator)
    row: Row
    for count, row in enumerate(_rows(io.StringIO(str(body, "utf-8")), separator), 1):
        if len(row) != width and not any(cells.is_number(cells.tidy(cell)) for cell in row):
            continue
        if any(map(str.strip, row[width:])):
            raise InputError(
                f"Row {count:,} of the data has {len(row)} cells where the others have {width}:"
                f" {separator.join(row)[:60]!r}. A cell that holds the separator needs quotes."
            )
        writer.writerow((row + [""] * width)[:width])
    return squared.getvalue().encode()
