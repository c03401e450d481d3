"""Numbers as people and spreadsheets write them."""

import math
import re
import unicodedata
from typing import Any

import numpy as np
from numpy.typing import NDArray

from idbench.arrays import Floats

MISSING = frozenset(
    ["", "-", "--", "–", "—", ".", "?", "na", "n/a", "n.a.", "nan", "-nan", "<na>", "nat", "null", "none", "missing"]
) | {"#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"}
TRUTHS = {"true": 1.0, "false": 0.0}
ORNAMENTS = str.maketrans("−–", "--", "$€£¥%")
LONGEST_NUMBER = 400  # characters; the largest float64 has 309 digits


def _notation(decimal: str, grouping: str) -> re.Pattern[str]:
    whole = rf"(?:[1-9]\d{{0,2}}(?:[{grouping}' ]\d{{2,3}})*[{grouping}' ]\d{{3}}|\d*)"
    return re.compile(rf"([-+(]?) ?({whole})(?:[{decimal}](\d*))?(?:[eED]([-+]?\d+))? ?([-)]?)")


NOTATIONS = {False: _notation(".", ","), True: _notation(",", ".")}


def tidy(cell: object) -> str:
    """A cell as text, with one spelling for each character and no space around it."""
    text = cell.decode(errors="replace") if isinstance(cell, bytes) else "" if cell is None else str(cell)
    return unicodedata.normalize("NFKC", text).strip(" \t\r\n\0")


def is_missing(cell: str) -> bool:
    return cell.lower() in MISSING


def number(cell: str, comma: bool) -> float:
    """The number in a tidy cell, or NaN. `comma` tells which of the comma and the point is the decimal mark."""
    if cell.lower().lstrip("+-") in ("inf", "infinity", "∞"):
        return math.inf
    found = NOTATIONS[comma].fullmatch(cell.translate(ORNAMENTS).strip()) if len(cell) < LONGEST_NUMBER else None
    if not found:
        return math.nan
    before, whole, fraction, exponent, after = found.groups("")
    if not (whole or fraction) or before + after not in ("", "+", "-", "()"):
        return math.nan
    value = float(f"{''.join(filter(str.isdecimal, whole))}.{fraction}e{exponent or 0}")
    return -value if before + after in ("-", "()") else value


def is_number(cell: str) -> bool:
    """Whether a tidy cell is a number with either decimal mark."""
    return not (math.isnan(number(cell, False)) and math.isnan(number(cell, True)))


def comma_votes(texts: list[str]) -> int:
    """The cells that only a decimal comma explains, less those that only a decimal point does."""
    marked = (cell for cell in texts if "," in cell or "." in cell)
    return sum(math.isnan(number(cell, False)) - math.isnan(number(cell, True)) for cell in marked)


def as_text(column: NDArray[Any]) -> NDArray[Any]:
    """Any column as an array of tidy strings."""
    return np.array([tidy(cell) for cell in (column.astype(str) if column.dtype.kind in "mM" else column)], object)


def as_numbers(texts: NDArray[Any], comma: bool) -> Floats:
    """The number in each cell. The column's own cells choose the decimal mark, and `comma` does if they cannot."""
    distinct = list(set(texts))
    votes = comma_votes(distinct)
    values = {cell: number(cell, votes > 0 if votes else comma) for cell in distinct}
    return np.array([values[cell] for cell in texts], float)
