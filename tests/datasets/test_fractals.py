import math

import numpy as np
import pytest
from scipy.spatial import KDTree

import idbench


def occupied(points, side):
    return len(np.unique(np.floor(points / side), axis=0))


@pytest.mark.parametrize(
    ("spec", "scale", "levels"),
    [
        ("cantor", 3, 8),
        ("cantor-dust", 3, 4),
        ("cantor-dust:factors=3", 3, 3),
        ("sierpinski-carpet", 3, 3),
        ("menger-sponge", 3, 2),
        ("peano", 3, 3),
    ],
)
def test_counting_the_boxes_of_its_own_grid_gives_the_stated_dimension(spec, scale, levels):
    sample = idbench.sample(spec, 20_000)
    assert math.log(occupied(sample.points, scale**-levels), scale**levels) == pytest.approx(sample.truth.value)


def test_sierpinskis_triangle_fills_three_of_four_boxes_once_sheared():
    sample = idbench.sample("sierpinski-triangle", 10_000)
    sheared = sample.points @ np.linalg.inv([[1, 0], [0.5, math.sqrt(3) / 2]])
    assert math.log(occupied(sheared, 2**-5), 2**5) == pytest.approx(sample.truth.value)


def test_koch_points_lie_all_along_the_classic_construction():
    corners = np.array([0, 1 + 0j])
    for _ in range(4):
        start, step = corners[:-1], np.diff(corners) / 3
        parts = [start, start + step, start + step * (1 + np.exp(1j * np.pi / 3)), start + 2 * step]
        corners = np.append(np.column_stack(parts), 1)
    corners, points = np.column_stack([corners.real, corners.imag]), idbench.sample("koch", 10_000).points
    assert KDTree(corners).query(points)[0].max() < 0.6 / 81
    assert KDTree(points).query(corners)[0].max() < 0.6 / 81


def test_the_cantor_set_has_no_middle_third_at_any_scale_that_a_float_resolves():
    points = idbench.sample("cantor", 2000).points
    for level in range(22):
        assert (np.abs(points * 3**level % 1 - 0.5) > 1 / 6 - 1e-4).all()


def test_the_weighted_cantor_measure_has_its_stated_range():
    sample = idbench.sample("weighted-cantor", 100_000)
    shares = np.unique(np.floor(sample.points * 81), return_counts=True)[1] / 100_000
    assert -math.log((shares**2).sum(), 81) == pytest.approx(sample.truth.low, abs=0.005)
    assert -(shares * np.log(shares)).sum() / math.log(81) == pytest.approx(sample.truth.value, abs=0.005)
    assert math.log(len(shares), 81) == pytest.approx(sample.truth.high)
