"""The likelihood of the ratio between the distances to two neighbors, r_outer / r_inner, at constant density."""

import math

import numpy as np

from idbench.arrays import Floats

PRECISION = 1e-7  # of a Newton step, which leaves an error of about its square
MOST_STEPS = 100


def log_likelihood(logs: Floats, inner: int, outer: int, d: float) -> float:
    """The log-likelihood of dimension d given the logarithms of the ratios, but for a constant."""
    between = outer - inner - 1
    return float(len(logs) * math.log(d) + between * np.log(-np.expm1(-d * logs)).sum() - inner * d * logs.sum())


def likeliest(logs: Floats, inner: int, outer: int, count: int) -> tuple[float, float]:
    """The dimension that maximizes that likelihood, and its relative standard error were the ratios independent.

    `count` is the number of ratios, or one less to remove the first-order bias.
    """
    between, total = outer - inner - 1, logs.sum()
    # The score is convex and increasing in 1/d, so Newton's method converges there from any start.
    inverse = total / len(logs) / sum(1 / order for order in range(inner, outer))
    for _ in range(MOST_STEPS):
        scaled = logs / inverse
        terms = scaled * np.exp(-scaled) / -np.expm1(-scaled)
        information = count + between * (terms @ (terms + scaled))
        step = (count + between * terms.sum() - inner * total / inverse) / information
        inverse *= 1 - step
        if abs(step) < PRECISION:
            break
    return float(1 / inverse), 1 / math.sqrt(information + len(logs) - count)
