"""Finding a signal under noise whose strength differs between columns and between rows, as that of counts does.

What the other columns cannot predict of a column is its noise. Dividing columns and rows by their noise makes it
white (Landa, Zhang and Kluger's biwhitening), and the Marchenko-Pastur edge then tells which axes hold signal.
"""

from dataclasses import dataclass

import numpy as np

import idbench
from idbench.arrays import Floats
from idbench_plugins.auto.leading import Leading, leading

FEWEST_COLUMNS, FEWEST_NOISE_AXES = 10, 6
FEWEST_VARYING = 10  # rows in which a column must leave its usual value, or its noise cannot be measured
ROUNDS, CONVERGED = 3, 1.1  # whitening stops sooner if the noise's spectrum is at most so much wider than white noise's
SMOOTHEST = 0.2  # if neighbors share more of what would be dropped, it is curvature
EDGE_SLACK = 1.1  # the largest variance of noise scatters about the edge
LARGEST_LEVERAGE = 0.97
ROW_PRIOR = 10  # a row's noise is drawn toward the common level, as if by this many more columns
PROBES = 300


@dataclass(frozen=True)
class Signal:
    """The principal coordinates that stand above the noise, in units of it, and how well that picture fits."""

    cloud: idbench.PointCloud
    noise_axes: int
    strengths: Floats  # the variance along each axis, over the edge
    excess_width: float  # of the spectrum of the noise, over that of white noise
    inequality: float  # the standard deviation of the columns' log noise
    row_inequality: float
    noise_share: float  # of the squared distance between neighbors, in the columns' own units
    smoothness: float  # the correlation between what is dropped at neighbors; none for true noise
    has_own_depths: bool


def signal(cloud: idbench.PointCloud) -> Signal | None:
    """None unless a floor of noise lies under fewer than half of the axes."""
    if min(cloud.ambient, cloud.n / 4) < FEWEST_COLUMNS:
        return None
    values, has_own_depths = _proportional(cloud.points)
    values = values[:, _varying(values)]
    n, columns = values.shape
    if columns < FEWEST_COLUMNS:
        return None
    values -= values.mean(0)
    deviations, row_deviations = np.sqrt(np.einsum("ij,ij->j", values, values) / n), np.ones(n)
    for turn in range(ROUNDS):
        weights = row_deviations**-2
        values -= weights @ values / weights.sum()
        scaled = values / deviations
        scaled /= row_deviations[:, None]
        found = leading(scaled)
        if not turn and found.count < min(columns, n - 1) * 0.9:
            return None  # noise in every column would fill them all
        if not turn and found.count == columns < n / 5 and not found.rest:
            # The error of predicting a column from the others is known exactly, whatever the rank.
            deviations /= np.sqrt((found.axes**2 / found.variances).sum(1))
            continue
        rank, level, edge, excess = _floor(found, n, columns)
        if not rank and turn:
            return None
        axes, variances = found.axes[:, :rank], found.variances[:rank]
        scores = scaled @ axes
        residuals = scaled
        residuals -= scores @ axes.T
        if turn:
            # Faint axes are shrunk toward zero, as most of what they hold is noise.
            located = cloud.with_points(scores * row_deviations[:, None] * (1 - edge / variances) / np.sqrt(level))
            if located.n < n:
                return None
            probes = np.arange(0, n, max(1, n // PROBES))
            nearest = located.neighbors(1, probes).indices[:, 0]
            here, there = residuals[probes], residuals[nearest]
            smoothness = float(np.vdot(here, there) / np.vdot(here, here))
            if turn == ROUNDS - 1 or excess < CONVERGED or smoothness > SMOOTHEST:
                break
        leverages = np.minimum(axes**2 @ (1 - level / variances), LARGEST_LEVERAGE)
        unexplained = np.einsum("ij,ij->j", residuals, residuals) / n + axes**2 @ (level**2 / variances)
        changes = unexplained / (1 - leverages) ** (1 if turn else 2)
        deviations *= np.sqrt(changes)
        rows = np.einsum("ij,ij,j->i", residuals, residuals, 1 / changes) * row_deviations**2
        row_deviations = np.sqrt((rows / rows.mean() * (columns - rank) + ROW_PRIOR) / (columns - rank + ROW_PRIOR))
    if smoothness > SMOOTHEST or rank > min(found.count / 2, found.count - FEWEST_NOISE_AXES):
        return None
    dropped = (here * row_deviations[probes, None] - there * row_deviations[nearest, None]) * deviations
    share = float(np.sum(dropped**2) / np.sum((values[probes] - values[nearest]) ** 2))
    inequalities = float(np.log(deviations).std()), float(np.log(row_deviations).std())
    return Signal(
        located, found.count - rank, variances / edge, excess, *inequalities, share, smoothness, has_own_depths
    )


def _varying(values: Floats) -> np.ndarray:
    usual = np.sort(values[:: max(1, len(values) // 21)], axis=0)
    is_common = (values != usual[len(usual) // 2]).sum(0) >= FEWEST_VARYING
    return np.asarray(is_common & (np.ptp(values, axis=0) > 1e-12 * np.abs(usual).max()))


def _proportional(points: Floats) -> tuple[Floats, bool]:
    """The values, with log(1 + x) undone if each row is whole counts times a factor of its own.

    The logarithm of a few counts depends on how many there are, so the depth that was divided out would come back as
    a direction.
    """
    some = points[:: max(1, len(points) // 40)]
    if some.min() < 0 or np.mean(some == 0) < 0.05:
        return points, False
    for log_base in (0, 1, np.log(2), np.log(10)) if some.max() < 30 else (0,):
        values = np.expm1(some * log_base) if log_base else some
        units = np.where(values > 0, values, np.inf).min(1, keepdims=True)
        counts = values / units
        several = counts[(counts > 1.01) & (counts < 10)]
        if len(several) > 20 and np.mean(np.abs(several - several.round()) < 0.02) > 0.9:
            if len(np.unique(units)) < len(units) / 4:
                break
            return np.expm1(points * log_base) if log_base else points, True
    return points, False


def _floor(found: Leading, n: int, columns: int) -> tuple[int, float, float, float]:
    """The number of axes above the noise, its variance, its edge, and its spectrum's width over that of white noise.

    Rows that are smoothed in time, correlated columns and heavy tails all widen the spectrum of noise. So the edge
    is that of a Marchenko-Pastur law with the mean and the variance of the spectrum below it.
    """
    variances = found.variances
    ranks = np.arange(len(variances))
    axes = np.maximum((columns if found.count >= n - 1 else found.count) - ranks, 1)
    levels = (np.cumsum(variances[::-1])[::-1] + found.rest) / axes
    white = axes / (n - 1 - ranks)
    seen = (np.cumsum(variances[::-1] ** 2)[::-1] + found.rest_squares) / axes / levels**2 - 1
    most = min(found.count // 2 + 1, len(variances) - 1)
    rank = int(np.argmax((variances < EDGE_SLACK * levels * (1 + np.sqrt(white)) ** 2) | (ranks == most)))
    edges = levels * (1 + np.sqrt(np.maximum(white, seen))) ** 2
    while (fewer := int(np.sum(variances > EDGE_SLACK * edges[rank]))) < rank:
        rank = fewer
    return (
        rank,
        levels[rank],
        min(edges[rank], variances[max(rank - 1, 0)] / EDGE_SLACK),
        max(seen[rank] / white[rank], 1e-2),
    )
