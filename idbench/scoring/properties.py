"""Groups of data sets, and what each of their properties costs an estimator."""

from dataclasses import dataclass
from itertools import chain

import numpy as np

from idbench.arrays import Booleans, Floats
from idbench.scoring.grid import Grid
from idbench.scoring.metrics import METRICS

CLEAR = 2  # standard errors by which a cost must exceed 0
SPARE_SETS = 3  # beyond the number of coefficients, so that there are residuals to judge them by


def groups(grid: Grid) -> dict[str, Booleans]:
    """The scored cases of each family of data sets. Empty unless there are several."""
    scored, families = grid.select("all"), grid.cases["family"].to_numpy(object)
    found = {family: scored & (families == family) for family in dict.fromkeys(families[scored]) if family}
    return found if len(found) > 1 else {}


@dataclass(frozen=True)
class Costs:
    """How much further off, in octaves, each estimator is on sets with each property, the others being equal."""

    properties: list[str]
    octaves: Floats  # (estimators, properties); NaN where the sets that it answered cannot tell
    errors: Floats  # their standard errors

    def costliest(self, row: int) -> tuple[str, bool] | None:
        """The property that costs an estimator most, and whether that cost is clearly above 0."""
        if not (self.octaves[row] > 1e-9).any():
            return None
        worst = int(np.nanargmax(self.octaves[row]))
        return self.properties[worst], bool(self.octaves[row, worst] > CLEAR * self.errors[row, worst])


def costs(grid: Grid) -> Costs | None:
    """A least-squares fit of each estimator's |log ratio| on all the properties together, since most sets have several.

    None unless the scored sets differ in two properties or more.
    """
    scored = grid.select("all")
    held = [grid.about_dataset(label).properties for label in grid.cases["dataset"][scored]]
    names = [name for name in dict.fromkeys(chain(*held)) if not all(name in own for own in held)]
    if len(names) < 2:
        return None
    design = np.array([[True, *(name in own for name in names)] for own in held], float)
    sets, misses = grid.cases["dataset"].to_numpy(object)[scored], METRICS["log-ratio"].by_case(grid)[:, scored]
    fits = np.array([_fit(design[~np.isnan(own)], own[~np.isnan(own)], sets[~np.isnan(own)]) for own in misses])
    return None if np.isnan(fits).all() else Costs(names, fits[:, 0, 1:], fits[:, 1, 1:])


def _fit(design: Floats, misses: Floats, sets: Floats) -> Floats:
    """The coefficients and their standard errors. The sizes of one data set count as one."""
    _, first, which = np.unique(sets, return_index=True, return_inverse=True)
    if len(first) < design.shape[1] + SPARE_SETS:
        return np.full((2, design.shape[1]), np.nan)
    design, misses = design[first], np.bincount(which, misses) / np.bincount(which)
    solver = np.linalg.pinv(design, rcond=1e-9)
    projection, coefficients = solver @ design, solver @ misses
    variance = ((misses - design @ coefficients) ** 2).sum() / (len(misses) - projection.trace())
    told = np.isclose(projection.diagonal(), 1)  # not so for properties that always come together
    return np.where(told, [coefficients, np.sqrt(variance * (solver**2).sum(axis=1))], np.nan)
