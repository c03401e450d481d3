"""How many points a dimension needs, by the two classic rules."""

import math

SMITH_BASE = 42  # L. A. Smith (1988): 42^d points give a correlation dimension within 5 %


def dimension_limit(n: int) -> float:
    """Eckmann and Ruelle (1992): n points cannot show a correlation dimension above 2·log10 n."""
    return 2 * math.log10(n)
