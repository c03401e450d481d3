"""What tuning an estimator's parameters gains, scored on data sets that the tuning did not see."""

import math
from dataclasses import dataclass

import numpy as np

from idbench.scoring import labels
from idbench.scoring.grid import Grid
from idbench.scoring.selection import among
from idbench.scoring.standings import leaderboard


@dataclass(frozen=True)
class Tuning:
    """One estimator's parameter grid. Errors have failures charged."""

    name: str
    errors: dict[str, float]  # of each setting's label
    default: str | None
    fixed: str | None  # declared as chosen before any of these sets was seen
    best: str  # chosen on the very sets that it is scored on, so its error flatters it
    held_out: float  # each block is scored with the setting that is best on the others

    @property
    def in_hindsight(self) -> bool:
        """Whether the best setting is known only from these results."""
        return self.best not in (self.default, self.fixed)


def tunings(grid: Grid) -> list[Tuning]:
    """One for each estimator that ran on all scored cases with several settings."""
    board = leaderboard(grid).dropna().sort_values("row")
    board = board[~board.index.map(lambda label: labels.versioned(label)[0]).duplicated()]  # a version is no setting
    declared = among(grid.record, grid.record.presentation.get("fixed"))
    totals, counts = grid.by_block(grid.charged)
    found = []
    for name, settings in board.groupby(lambda label: labels.split(str(label))[0], sort=False):
        if len(settings) < 2:
            continue
        own, blocks = totals[settings["row"]], np.arange(totals.shape[1])
        chosen = (own.sum(axis=1, keepdims=True) - own).argmin(axis=0)
        held_out = own[chosen, blocks].sum() / counts[settings["row"].iloc[0]].sum() if len(blocks) > 1 else math.nan
        errors = dict(zip(settings.index, settings["score"], strict=True))
        defaults = (label for label in errors if label == name or _is_default(grid, label))
        fixed = min((label for label in errors if label in declared), key=errors.__getitem__, default=None)
        found.append(Tuning(str(name), errors, next(defaults, None), fixed, str(settings["score"].idxmin()), held_out))
    return found


def _is_default(grid: Grid, label: str) -> bool:
    return label in grid.record.estimators and grid.about(label).is_default
