import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import pdist, squareform

import idbench

CUBE = np.random.default_rng(0).random((1000, 5))


def said(result, words):
    return any(words in note for note in result.notes)


def bent(n, d, seed=0):
    rng = np.random.default_rng(seed)
    cube = rng.uniform(-1, 1, (n, d))
    return np.hstack([cube, np.sin(1.5 * cube @ rng.normal(size=(d, d)) / np.sqrt(d) + np.arange(d))])


def with_last_bit_copies(points):
    single = points.astype(np.float32)
    return np.vstack([single, np.nextafter(single[:50], np.float32(2))])


def with_many_jittered_copies(points):
    return np.repeat(points[:300], 6, axis=0) + 1e-6 * np.random.default_rng(1).normal(size=(1800, 5))


@pytest.mark.parametrize(
    ("points", "note"),
    [
        (CUBE, "fill a flat space of 5"),
        (CUBE + 1e8, ""),
        (CUBE[np.argsort(CUBE[:, 0])], ""),
        (with_last_bit_copies(CUBE), "50 rows were left out as nearly equal"),
        (with_many_jittered_copies(CUBE), "1,500 rows were left out as nearly equal"),
        (np.vstack([CUBE, np.full(5, 1e6)]), "1 row was left out as far"),
        (CUBE * [0.01, 1, 30, 1e3, 1e5], "rescaled"),
        (CUBE.round(1), ""),
        ((CUBE * 255).astype(np.uint8), ""),
        (CUBE[:200] @ np.random.default_rng(1).normal(size=(5, 5000)), ""),
    ],
    ids=["plain", "shifted", "sorted", "twins", "copies", "outlier", "units", "rounded", "bytes", "wide"],
)
def test_the_cube_gives_five_however_it_was_recorded(points, note):
    result = idbench.estimate(points)
    assert result.dimension == pytest.approx(5, abs=0.5)
    assert result.interval[0] <= 5 <= result.interval[1]
    assert said(result, note)


def test_one_huge_column_gives_both_readings():
    result = idbench.estimate(CUBE * [1, 1, 1e4, 1, 1])
    assert result.interval[0] <= 1
    assert result.interval[1] >= 5
    assert said(result, "column 2")
    assert said(result, "are noise, the dimension is 1; if they are in other units, it is 5")


def test_thin_noise_in_spare_columns_is_not_rescaled_into_dimensions():
    points = np.hstack([bent(600, 2), np.zeros((600, 16))]) + 1e-3 * np.random.default_rng(1).normal(size=(600, 20))
    result = idbench.estimate(points)
    assert result.dimension == 2
    assert said(result, "look like noise")


def test_a_grid_is_a_plane_and_a_column_is_a_line():
    assert idbench.estimate(np.indices((40, 40)).reshape(2, -1).T).dimension == pytest.approx(2, abs=0.2)
    assert idbench.estimate(CUBE[:, :1]).dimension == pytest.approx(1, abs=0.05)


@pytest.mark.parametrize("d", [60, 200])
def test_a_gaussian_of_high_dimension_is_not_capped(d):
    assert idbench.estimate(np.random.default_rng(0).normal(size=(1000, d))).dimension == pytest.approx(d, rel=0.05)


def test_a_curved_manifold_far_beyond_the_limit_shows_its_gap():
    result = idbench.estimate(bent(1000, 15))
    assert result.dimension == 15
    assert said(result, "a gap shows")
    assert np.argmax(result.curve.y[:-1] / result.curve.y[1:]) + 1 == result.curve.chosen == 15


@pytest.mark.parametrize("name", ["cantor", "koch", "sierpinski-triangle", "menger-sponge"])
def test_a_fractal_keeps_its_fraction(name):
    sample = idbench.sample(name, n=2500)
    result = idbench.estimate(sample.points)
    assert result.dimension == pytest.approx(sample.truth.value, rel=0.06)
    assert said(result, "No whole dimension")


def test_euclidean_distances_are_as_good_as_coordinates():
    distances = squareform(pdist(bent(500, 12))).astype(np.float32)
    assert idbench.estimate(idbench.PointCloud.from_distances(distances)).dimension == 12


@pytest.mark.parametrize("metric", ["cityblock", "chebyshev"])
def test_other_distances_are_read_from_neighbors(metric):
    result = idbench.estimate(idbench.PointCloud.from_distances(squareform(pdist(CUBE[:500], metric))))
    assert result.dimension == pytest.approx(5, rel=0.15)
    assert said(result, "not Euclidean")


def test_a_theiler_window_reveals_the_torus_that_a_fine_trajectory_fills():
    time = np.arange(8000)[:, None] * 0.02 * [1, (3 + 5**0.5) / 2]
    points = np.hstack([np.cos(time), np.sin(time)])
    assert idbench.estimate(idbench.PointCloud(points, theiler=100)).dimension == pytest.approx(2, abs=0.2)


def test_too_few_points_or_too_wide_a_window_is_named():
    with pytest.raises(idbench.EstimationError, match="at least 10 distinct points"):
        idbench.estimate(CUBE[:9])
    with pytest.raises(idbench.EstimationError, match="Theiler window"):
        idbench.estimate(idbench.PointCloud(CUBE[:100], theiler=48))


def test_a_large_cloud_is_sampled():
    result = idbench.estimate(bent(30_000, 2))
    assert result.dimension == 2
    assert said(result, "10,000 of the 30,000")


@settings(max_examples=60)
@given(st.integers(10, 60), st.integers(1, 80), st.sampled_from([2, 5, 10**6]), st.integers(0, 3), st.booleans())
def test_any_small_table_gets_an_answer_inside_its_interval(n, columns, levels, power, by_distances):
    points = np.random.default_rng(n).integers(levels, size=(n, columns)) ** float(1 + 3 * power)
    points = np.column_stack([points, np.arange(n)]) if len(np.unique(points, axis=0)) < 10 else points
    cloud = idbench.PointCloud.from_distances(squareform(pdist(points))) if by_distances else points
    result = idbench.estimate(cloud)
    assert 0 < result.interval[0] <= result.dimension <= result.interval[1]
    assert by_distances or result.interval[1] <= points.shape[1]


@pytest.mark.parametrize(("name", "truth", "tolerance"), [("isomap_faces_32x32", 3, 0.3), ("cyclooctane", 2, 0.2)])
def test_real_sets_of_known_dimension(shared_data, name, truth, tolerance):
    points = np.load(shared_data / f"{name}.npz")["X"]
    assert idbench.estimate(points).dimension == pytest.approx(truth, abs=tolerance)
