"""A table as rows of cells, and the marks that a cell may carry."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

BEYOND, FAILED, PARTIAL, IMPORTED = "*", "†", "‡", "§"
NOTES = {
    BEYOND: "Beyond the limit: d > 2·log₁₀ N.",
    FAILED: "Some cells failed and are left out of this mean.",
    PARTIAL: "Not run on every sample.",
    IMPORTED: "Timed on another machine.",
}
ABSENT, NO_ANSWER = "–", "failed"
LONGEST_NUMBER = 1e6  # from here on a number is written with an exponent, so that one wild answer widens no column


def plain(text: str) -> str:
    """The text on one line, without control characters."""
    return text if text.isprintable() else " ".join("".join(c if c.isprintable() else " " for c in text).split())


def decimal(value: float, digits: int) -> str:
    if math.isnan(value):
        return ABSENT
    return f"{value:z.{digits}f}" if abs(value) < LONGEST_NUMBER else f"{value:.0e}"


class TableCell(NamedTuple):
    """`text` is what is shown. A number also has its `value`, and may have a `spread`, shown after a ± sign."""

    text: str = ""
    value: float | None = None
    spread: float = math.nan
    spread_text: str = ""
    bold: bool = False
    marks: str = ""
    source: tuple[int, int] | None = None  # the estimator's row and the case whose seeds it sums up

    @property
    def decimals(self) -> int:
        return 0 if self.value is None else len(self.text.partition(".")[2])

    def padding(self, decimals: int) -> str:
        """What must follow the number unseen, for its decimal point to line up with those of more decimals."""
        if self.value is None or not self.text[-1:].isdigit() or decimals == self.decimals:
            return ""
        return "." * (not self.decimals) + "0" * (decimals - self.decimals)

    @property
    def shown(self) -> str:
        return f"{self.text} ± {self.spread_text}" if self.spread_text else self.text


def words(*texts: str) -> list[TableCell]:
    return [TableCell(plain(text)) for text in texts]


def number(value: float, digits: int = 0) -> TableCell:
    return TableCell(decimal(value, digits), float(value))


@dataclass(frozen=True)
class ReportTable:
    """The first `heads` rows and `stubs` columns name the others. The last `feet` rows sum them up."""

    title: str
    description: str
    rows: Sequence[Sequence[TableCell]]
    stubs: int = 1
    heads: int = 1
    feet: int = 0
    suite: str = ""  # tells the labels of two runs apart in one paper

    @property
    def notes(self) -> list[str]:
        """The meaning of each mark that occurs."""
        used = "".join({cell.marks for row in self.rows for cell in row})
        return [f"{mark} {note}" for mark, note in NOTES.items() if mark in used]

    @property
    def caption(self) -> str:
        return plain(" ".join([f"{self.title}.", self.description, *self.notes]))

    @property
    def columns(self) -> list[tuple[TableCell, ...]]:
        return list(zip(*self.rows, strict=True))

    @property
    def numeric(self) -> list[bool]:
        """Which columns hold numbers, and so are set flush right."""
        return [any(cell.value is not None for cell in column) for column in self.columns]

    def transposed(self) -> "ReportTable":
        return replace(self, rows=self.columns, stubs=self.heads, heads=self.stubs, feet=0)

    def split(self, widths: Sequence[float], page: float) -> list[list[int]]:
        """The columns of each part when the table is cut to a page's width. Every part repeats the stubs."""
        stubs, rest = list(range(self.stubs)), widths[self.stubs :]
        parts = pack(rest, page - sum(widths[: self.stubs]))
        return [stubs + [self.stubs + index for index in part] for part in parts]


def pack(sizes: Sequence[float], room: float) -> list[range]:
    """Consecutive runs that each fit the room: as few as can be, and about equally full."""

    def cuts(limit: float) -> list[int]:
        starts, used = [0], 0.0
        for index, size in enumerate(sizes):
            if used + size > limit and index:
                starts.append(index)
                used = 0
            used += size
        return starts

    fewest = cuts(room)
    even = cuts(min(room, sum(sizes) / len(fewest) + max(sizes, default=0) / 2))
    starts = even if len(even) == len(fewest) else fewest
    while len(starts) > 1 and len(sizes) - starts[-1] + 1 < starts[-1] - starts[-2]:  # no stray column at the end
        if sum(sizes[starts[-1] - 1 :]) > room:
            break
        starts[-1] -= 1
    return [range(*ends) for ends in itertools.pairwise([*starts, len(sizes)])]
