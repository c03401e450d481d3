"""Intervals from a likelihood, widened because neighborhoods overlap."""

import math

NORMAL_95 = 1.959964


def interval(dimension: float, relative_error: float, widening: float) -> tuple[float, float]:
    """The 95 % interval, symmetric in the logarithm so that it stays positive."""
    factor = math.exp(NORMAL_95 * widening * relative_error)
    return dimension / factor, dimension * factor
