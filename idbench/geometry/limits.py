"""How many points a dimension needs, by the two classic rules."""

import math

SMITH_BASE = 42  # L. A. Smith (1988): 42^d points give a correlation dimension within 5 %


def dimension_limit(n: int) -> float:
    """Eckmann and Ruelle (1992): n points cannot show a correlation dimension above 2·log10 n."""
    return 2 * math.log10(n)


def eckmann_ruelle_exponent(dimension: float) -> float:
    """The log10 of the number of points that puts a dimension on the limit."""
    return dimension / 2


def smith_exponent(dimension: float) -> float:
    """The log10 of the number of points that Smith's rule asks for."""
    return dimension * math.log10(SMITH_BASE)
