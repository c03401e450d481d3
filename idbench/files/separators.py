"""Which character separates the numbers. The csv module's own guess goes wrong on titles and decimal commas."""

import csv
import re
from collections.abc import Iterable
from typing import Any

from idbench.files import cells
from idbench.files.layout import usual_width

SEPARATORS = "\t;,|"
SAMPLED_LINES = 8


def split_rows(lines: Iterable[str], separator: str) -> Any:
    """The csv module's reader of these lines."""
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def find_separator(lines: list[str]) -> str:
    """The separator under which the first lines of a file show the most numbers. " " stands for any spacing."""

    def tally(separator: str) -> tuple[int, int]:
        """The characters that numbers account for, and the cells that are something else."""
        rows = [[cells.tidy(cell) for cell in row] for row in split_rows(sample, separator)]
        found = [cell for row in rows for cell in row if cell] if usual_width(rows) > 1 else []
        numbers = list(filter(cells.is_number, found))
        return sum(map(len, numbers)), len(found) - len(numbers)

    sample = lines[len(lines) // 2 :][-SAMPLED_LINES:]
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
