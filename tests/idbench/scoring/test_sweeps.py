import numpy as np
import pytest
from scipy import stats

from idbench.scoring import Grid
from idbench.scoring.sweeps import bands, over_noise, over_size


def test_every_level_of_noise_holds_the_same_sets(record_of):
    names = ["x", "x:noise=0.1", "y:d=2", "y:noise=0.1:d=2", "clean-only"]
    grid = Grid(record_of({"a": {name: [2] for name in names}}, dict.fromkeys(names, 2)))
    held = {level: list(grid.cases["dataset"][cases]) for level, cases in over_noise(grid).items()}
    assert held == {0: ["x", "y:d=2"], 0.1: ["x:noise=0.1", "y:noise=0.1:d=2"]}
    assert over_size(grid) == {}


def test_a_band_over_seeds_is_students_interval(record_of):
    errors = np.array([0.1, 0.2, 0.4, 0.25])
    grid = Grid(record_of({"a": {"x": 1 + errors, "x:noise=0.1": 2 + errors}}, {"x": 1, "x:noise=0.1": 1}))
    expected = stats.t.interval(0.95, 3, errors.mean(), stats.sem(errors))
    assert bands(grid, over_noise(grid))[:, 0, 0] == pytest.approx(expected)
