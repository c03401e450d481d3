import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform

import idbench
from idbench import EstimationError, InputError, PointCloud, UnsupportedError
from idbench.geometry.cautions import cautions_about

CUBE = np.random.default_rng(0).random((1000, 5))


def test_a_point_is_not_its_own_pair():
    cloud = PointCloud([0, 1, 3])
    assert cloud.pair_counts([1.5]) / cloud.pairs == pytest.approx(1 / 3)


def test_radii_come_in_any_order():
    assert PointCloud([0, 1, 3]).pair_counts([3, 1, 2, 1]).tolist() == [3, 1, 2, 1]


def test_repeated_rows_are_left_out_and_remembered():
    given = np.array([[1, 2], [0.0, 0], [1, 2], [5, 5], [-0.0, 0]])
    cloud = PointCloud(given)
    assert cloud.rows.tolist() == [0, 1, 3]
    np.testing.assert_array_equal(cloud.points[cloud.inverse], given)
    assert "2 repeated rows" in cloud.notes[0]


def test_the_callers_array_is_neither_changed_nor_shared():
    given = CUBE.copy()
    cloud = PointCloud(given)
    given[:] = 0
    np.testing.assert_array_equal(cloud.points, CUBE)
    for array in (cloud.points, cloud.neighbors(2).distances, cloud.neighbors(2).indices, cloud.principal().axes):
        assert not array.flags.writeable


def test_small_integers_do_not_overflow():
    assert PointCloud(np.array([0, 200, 255], np.uint8)).neighbors(1).distances.ravel().tolist() == [200, 55, 55]


@pytest.mark.parametrize(
    ("points", "message"),
    [
        ([[0, 1], [2, np.nan], [np.inf, 3]], "Row 1, column 1 .* is NaN"),
        ([[0, 1], [2, 3], [-np.inf, 3]], "Row 2, column 0 .* is infinite"),
        (np.ma.masked_equal([[0, 1], [2, 9], [4, 5]], 9), "Row 1, column 1"),
        (np.ones((9, 2)), "3 distinct points are needed, and there are 1"),
        ([], "3 distinct points"),
        ([[1, 2], [3]], "rows of equal length"),
        ([["a"], ["b"], ["c"]], "real numbers"),
        (np.arange(5) * 1j, "real numbers"),
    ],
)
def test_unusable_points_are_named(points, message):
    with pytest.raises(InputError, match=message):
        PointCloud(points)


@pytest.mark.parametrize(
    ("matrix", "message"),
    [
        (np.ones((3, 4)), "square"),
        ([[0, 1, 2], [1, 0, -1], [2, -1, 0]], "negative"),
        ([[0, 1, 2], [1, 0, 1], [3, 1, 0]], r"not symmetric: entry \(2, 0\)"),
        (np.ones((3, 3)), "from itself"),
    ],
)
def test_unusable_distances_are_named(matrix, message):
    with pytest.raises(InputError, match=message):
        PointCloud.from_distances(matrix)


def test_distances_alone_give_the_same_geometry():
    points = np.vstack([CUBE[:200], CUBE[:3]])
    by_points, by_distances = PointCloud(points, 2), PointCloud.from_distances(squareform(pdist(points)), 2)
    np.testing.assert_array_equal(by_distances.neighbors(5).indices, by_points.neighbors(5).indices)
    np.testing.assert_array_equal(by_distances.pair_counts([0.3, 0.6]), by_points.pair_counts([0.3, 0.6]))
    np.testing.assert_allclose(by_distances.smallest_distances(99), by_points.smallest_distances(99))
    with pytest.raises(UnsupportedError):
        idbench.estimate(by_distances, "pca")


def test_the_theiler_window_counts_input_rows():
    cloud = PointCloud([0, 0, 1, 2, 3], theiler=1)
    assert cloud.pairs == cloud.pair_counts([9])[0] == 4
    with pytest.raises(EstimationError, match="distinct points"):
        cloud.neighbors(2)


def test_a_quantile_is_near_the_exact_one():
    assert np.mean(pdist(CUBE) <= PointCloud(CUBE).distance_quantile(0.1)) == pytest.approx(0.1, rel=0.06)


def test_fewer_neighbors_are_a_slice():
    cloud = PointCloud(CUBE)
    many = cloud.neighbors(20)
    assert np.shares_memory(cloud.neighbors(5).distances, many.distances)


def test_near_duplicates_are_noted_but_fractals_are_not():
    single = CUBE.astype(np.float32)
    assert "About 50 rows" in cautions_about(PointCloud(np.vstack([single, np.nextafter(single[:50], 2)])))[0]
    for name in ("cantor", "weighted-cantor", "circle"):
        assert not cautions_about(idbench.sample(name, n=2500).cloud())


def test_threads_may_search_at_once():
    points = np.random.default_rng(0).random((3000, 20))
    expected = PointCloud(points).neighbors(5).indices
    with ThreadPoolExecutor(4) as pool:
        for found in pool.map(lambda _: PointCloud(points).neighbors(5).indices, range(8)):
            np.testing.assert_array_equal(found, expected)


def run_python(code, **environment):
    done = subprocess.run(
        [sys.executable, "-c", code], env=os.environ | environment, capture_output=True, text=True, timeout=300
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_forked_child_can_search():
    code = """if True:
        import os, numpy, idbench
        points = numpy.random.default_rng(0).random((4000, 20))
        before = idbench.PointCloud(points).neighbors(3).distances
        if not os.fork():
            os._exit(int((idbench.PointCloud(points).neighbors(3).distances != before).any()))
        print(os.wait()[1])"""
    assert run_python(code) == "0\n"


def test_a_small_input_loads_no_compiler():
    code = """if True:
        import sys, numpy, idbench
        points = numpy.random.default_rng(0).random((1000, 20))
        idbench.estimate(points, "mle"), idbench.estimate(points)
        print("numba" in sys.modules)"""
    assert run_python(code) == "False\n"


def test_new_coordinates_keep_the_rows_and_the_window():
    rng = np.random.default_rng(0)
    cloud = PointCloud(rng.random((200, 3)), theiler=7).subsample(80, rng)
    doubled = cloud.with_points(2 * cloud.points)
    assert np.array_equal(doubled.rows, cloud.rows)
    assert np.array_equal(doubled.neighbors(5).indices, cloud.neighbors(5).indices)
    with pytest.raises(InputError, match="each of the 80 points"):
        cloud.with_points(cloud.points[1:])


@pytest.mark.parametrize("theiler", [0, 7])
def test_most_neighbors_is_the_largest_k(theiler):
    rng = np.random.default_rng(0)
    cloud = PointCloud(rng.random((200, 3)), theiler).subsample(80, rng)
    assert np.isfinite(cloud.neighbors(cloud.most_neighbors).distances).all()
    with pytest.raises(EstimationError):
        cloud.neighbors(cloud.most_neighbors + 1)
