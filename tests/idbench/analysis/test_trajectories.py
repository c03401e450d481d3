import numpy as np
import pytest
from scipy import signal
from scipy.spatial.distance import pdist, squareform

import idbench
from idbench.analysis.preparation import Preparation

RNG = np.random.default_rng(1)
CUBE, TIMES, ANGLES = RNG.random((1000, 5)), np.linspace(0, 1, 1500), np.sort(RNG.random(1000)) * 2 * np.pi


def grid(*counts):
    return np.stack(np.meshgrid(*(np.linspace(0.1, 3, count) for count in counts)), -1).reshape(-1, len(counts))


def sphere(angles):
    polar, around = angles.T
    return np.column_stack([np.sin(polar) * np.cos(2 * around), np.sin(polar) * np.sin(2 * around), np.cos(polar)])


ORDERED = {
    "sorted": CUBE[CUBE[:, 0].argsort()],
    "sorted by every column": np.unique(CUBE.round(1), axis=0),
    "sorted by angle": np.column_stack([np.cos(ANGLES), np.sin(ANGLES)]) + RNG.normal(0, 0.02, (1000, 2)),
    "grid": grid(40, 40),
    "solid grid": grid(11, 12, 13),
    "thin shaken grid": grid(300, 6) + RNG.normal(0, 0.001, (1800, 2)),
    "curved grid": sphere(grid(40, 50))[:-7],
    "helix": np.column_stack([np.cos(50 * TIMES), np.sin(50 * TIMES), TIMES]) @ RNG.normal(size=(3, 5)),
    "3 classes": RNG.normal(size=(1500, 4)) + np.repeat(RNG.normal(0, 20, (3, 4)), 500, axis=0),
    "10 classes": RNG.normal(size=(1500, 4)) + np.repeat(RNG.normal(0, 20, (10, 4)), 150, axis=0),
    "each row twice": np.repeat(CUBE, 2, axis=0),
}


@pytest.mark.parametrize("name", ORDERED)
def test_rows_that_are_only_in_order_get_no_window(name):
    assert Preparation().cloud(ORDERED[name])[0].theiler == 0


def test_a_window_shows_the_space_that_a_smooth_path_wanders_in():
    path = signal.lfilter(*signal.butter(4, 0.03), np.random.default_rng(2).normal(size=(6000, 4)), axis=0)
    result = idbench.estimate(path, "grassberger-procaccia")
    assert result.dimension == pytest.approx(4, abs=0.5)
    assert "Theiler window" in result.notes[0]
    assert idbench.estimate(path, "takens", theiler=0).dimension < 3


def test_a_flow_is_recognized_by_its_distances_too_but_not_when_shuffled():
    flow = idbench.sample("lorenz", 1500, step=0.02).points
    assert Preparation().cloud(flow)[0].theiler > 0
    assert Preparation(distances=True).cloud(squareform(pdist(flow)))[0].theiler > 0
    assert Preparation().cloud(RNG.permutation(flow))[0].theiler == 0
