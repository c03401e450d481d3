"""Average ranks, the Friedman test, and Wilcoxon tests with Holm's correction. Data sets are the blocks.

The tests give SciPy's p-values. They are written out because SciPy enumerates every sign pattern for a small tied
sample, which is too slow for the 1,485 pairs of 55 estimators.
"""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pandas as pd
import scipy

from idbench.arrays import Floats
from idbench.scoring.grid import Grid, ratio
from idbench.scoring.standings import TIE_DIGITS, leaderboard

ALPHA = 0.05
MOST_COMPARED = 100  # pairs grow as the square, so of a larger parameter grid only the best are tested
LARGEST_EXACT, LARGEST_EXACT_TIED = 50, 13  # where SciPy turns to the normal approximation


@dataclass(frozen=True)
class RankTest:
    """The placed estimators in the order of their mean rank, and the corrected p-value of each pair."""

    estimators: list[str]
    ranks: Floats
    blocks: int
    friedman: float
    p: Floats

    def groups(self) -> list[tuple[int, int]]:
        """The first and last of each longest run of neighbors among which no pair differs significantly."""
        found: list[tuple[int, int]] = []
        differs = (self.p < ALPHA) & (self.friedman < ALPHA)
        for first in range(len(self.estimators)):
            last = first
            while last + 1 < len(self.estimators) and not differs[last + 1, first : last + 1].any():
                last += 1
            if last > first and (not found or last > found[-1][1]):
                found.append((first, last))
        return found


def block_errors(grid: Grid) -> Floats:
    """The charged error as (estimators, blocks)."""
    return ratio(*grid.by_block(grid.charged))


def _ranks(grid: Grid, rows: list[int]) -> Floats:
    """The rank in each block. An estimator that gave no answer there comes last, even after the baselines."""
    answered = grid.by_block(grid.average(grid.error))[1] > 0
    errors = np.where(answered, block_errors(grid), np.inf)[rows]
    return pd.DataFrame(errors).round(TIE_DIGITS).rank().to_numpy()


def mean_ranks(grid: Grid) -> Floats:
    """Each estimator's mean rank among those with a place on the leaderboard."""
    rows, ranks = list(leaderboard(grid).dropna()["row"]), np.full(len(grid.estimators), np.nan)
    if rows:
        ranks[rows] = _ranks(grid, rows).mean(axis=1)
    return ranks


def friedman(ranks: Floats) -> float:
    """The p-value, corrected for ties, that all rows of (estimators, blocks) ranks are alike."""
    centered = ranks - (len(ranks) + 1) / 2
    if not centered.any():
        return 1.0
    statistic = (len(ranks) - 1) * (centered.sum(axis=1) ** 2).sum() / (centered**2).sum()
    return float(scipy.special.chdtrc(len(ranks) - 1, statistic))


@lru_cache(maxsize=1024)
def _signed_rank_distribution(doubled_ranks: tuple[int, ...]) -> Floats:
    """P(twice the sum of the positive ranks <= each value), with every sign pattern equally likely."""
    chances = np.zeros(sum(doubled_ranks) + 1)
    chances[0] = 1
    for rank in doubled_ranks:
        chances[rank:] += chances[:-rank].copy()
    return np.cumsum(chances / chances.sum())


def wilcoxon(differences: Floats) -> float:
    """The two-sided p-value of the signed-rank test. Zero differences are left out."""
    nonzero = differences[differences != 0]
    if not len(nonzero):
        return 1.0
    sizes, which, repeats = np.unique(np.abs(nonzero), return_inverse=True, return_counts=True)
    doubled = (2 * np.cumsum(repeats) - repeats + 1)[which]
    smaller = min(doubled[nonzero > 0].sum(), doubled[nonzero < 0].sum())
    if len(differences) <= (LARGEST_EXACT if len(sizes) == len(differences) else LARGEST_EXACT_TIED):
        return min(1.0, 2 * float(_signed_rank_distribution(tuple(sorted(doubled.tolist())))[smaller]))
    return math.erfc((doubled.sum() / 2 - smaller) / math.sqrt((doubled**2).sum() / 2))


def holm(p: Floats) -> Floats:
    """P-values corrected for being many, by Holm's step-down rule."""
    order, corrected = np.argsort(p), np.empty(len(p))
    corrected[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return np.minimum(corrected, 1)


def compare(grid: Grid) -> RankTest | None:
    """All placed estimators against each other, or None if there are not two of them on two blocks."""
    rows, errors = list(leaderboard(grid).dropna()["row"])[:MOST_COMPARED], block_errors(grid)
    if len(rows) < 2 or errors.shape[1] < 2:
        return None
    ranks = _ranks(grid, rows)
    order = np.argsort(ranks.mean(axis=1), kind="stable")
    rows = [rows[i] for i in order]
    errors, pairs, p = errors[rows], np.triu_indices(len(rows), 1), np.ones((len(rows), len(rows)))
    raw = [wilcoxon(np.round(errors[i] - errors[j], TIE_DIGITS)) for i, j in zip(*pairs, strict=True)]
    p[pairs] = p[pairs[::-1]] = holm(np.array(raw))
    return RankTest([grid.estimators[i] for i in rows], ranks.mean(axis=1)[order], ranks.shape[1], friedman(ranks), p)


def versus(grid: Grid, chosen: int) -> pd.DataFrame:
    """One estimator's wins, ties and losses over blocks against each other one, on the cases that both ran.

    `p` is corrected for these comparisons alone, and `ahead` says whether the signed ranks favor the chosen one.
    """
    gains = np.round(ratio(*grid.by_block(grid.charged - grid.charged[chosen])), TIE_DIGITS)
    rivals = [row for row in leaderboard(grid)["row"] if row != chosen and not np.isnan(gains[row]).all()]
    gains = gains[rivals]
    signed_ranks = np.sign(gains) * pd.DataFrame(np.where(gains == 0, np.nan, np.abs(gains))).rank(axis=1).to_numpy()
    outcome = {
        "wins": (gains > 0).sum(axis=1),
        "ties": (gains == 0).sum(axis=1),
        "losses": (gains < 0).sum(axis=1),
        "p": holm(np.array([wilcoxon(row[~np.isnan(row)]) for row in gains])),
        "ahead": np.nansum(signed_ranks, axis=1) > 0,
    }
    return pd.DataFrame(outcome, index=[grid.estimators[row] for row in rivals])
