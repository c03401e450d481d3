"""Clouds that are periodic, of another metric, sparse, or known by a table of neighbors."""

import pickle
import tracemalloc

import numpy as np
import pytest
import scipy.sparse
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist, pdist, squareform

import idbench
from idbench import InputError, PointCloud, UnsupportedError
from idbench.geometry import sparse
from idbench.geometry.neighborhoods import spectra
from idbench.geometry.ties import TIE

RNG = np.random.default_rng(0)
CUBE = RNG.random((600, 5))


def dimension(cloud, name="twonn"):
    return idbench.estimate(cloud, name).dimension


@pytest.mark.parametrize("origin", [0, -0.5, 0.3, 1e3])
def test_periodic_neighbors_are_those_of_scipy_wherever_the_origin_lies(origin):
    expected = KDTree(CUBE, boxsize=[1, 1, 1, 0, 1]).query(CUBE, 7)
    found = PointCloud(CUBE + origin, period=[1, 1, 1, None, 1]).neighbors(6)
    np.testing.assert_array_equal(found.indices, expected[1][:, 1:])
    np.testing.assert_allclose(found.distances, expected[0][:, 1:])


def test_a_full_turn_is_the_same_point():
    assert PointCloud([0, 90, 360, -270, 180, -1e-20], period=360).inverse.tolist() == [0, 1, 0, 1, 2, 0]


@pytest.mark.parametrize(("metric", "scipys", "factor"), [("manhattan", "cityblock", 1), ("hamming", "hamming", 12)])
def test_other_metrics_are_those_of_scipy(metric, scipys, factor):
    values = RNG.integers(5, size=(200, 12)) * 0.25
    cloud, expected = PointCloud(values, metric=metric), factor * squareform(pdist(values, scipys))
    np.testing.assert_allclose(cloud.distance_matrix(), expected)
    np.testing.assert_allclose(
        PointCloud(values).with_metric(metric).distances([[3], [9]], [1, 2]), expected[[3, 9], 1:3]
    )
    with pytest.raises(UnsupportedError, match=metric):
        dimension(cloud, "pca")


def test_methods_of_angles_go_the_short_way_round():
    near_the_seam = CUBE / 4 - 0.1
    assert dimension(PointCloud(near_the_seam, period=1), "ess") == pytest.approx(dimension(CUBE, "ess"))


def test_an_arc_is_laid_straight_and_a_circle_takes_two_columns():
    flat = PointCloud(CUBE[:, :2] * [1, 0.5] - 0.2, period=1).euclidean()
    assert flat.ambient == 3
    np.testing.assert_allclose(np.diff(flat.points[:, 2]), np.diff(CUBE[:, 1]) / 2)


@pytest.mark.parametrize("start", [0, 1])
def test_a_table_of_neighbors_gives_what_the_points_give(start):
    points = np.vstack([CUBE, CUBE[:9]]) if start == 0 else CUBE
    table = PointCloud.from_neighbors(*(part[:, start:] for part in KDTree(points).query(points, 30)))
    cloud = PointCloud(points)
    assert table.notes == cloud.notes
    for name in ("twonn", "mle:k=10"):
        assert dimension(table, name) == pytest.approx(dimension(cloud, name))
    np.testing.assert_allclose(table.smallest_distances(50), cloud.smallest_distances(50))
    assert table.pair_counts([0.2]) == cloud.pair_counts([0.2])
    half = np.arange(0, 600, 2)
    np.testing.assert_array_equal(table.subset(half).neighbors(2).indices, cloud.subset(half).neighbors(2).indices)
    for name in ("mle:k=40", "pca", "grassberger-procaccia"):
        with pytest.raises(UnsupportedError, match="table"):
            dimension(table, name)


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "hamming"])
def test_sparse_rows_give_the_distances_of_dense_ones(metric, monkeypatch):
    monkeypatch.setattr(sparse, "MOST_DENSE", 0)
    values = RNG.poisson(0.3, (150, 40)) * 1.5
    values[7], values[9] = values[3], values[4] * (1 + 1e-9)
    kept, dense = PointCloud(scipy.sparse.csr_matrix(values), metric=metric), PointCloud(values, metric=metric)
    assert (kept.is_sparse, kept.n) == (True, 149)
    np.testing.assert_allclose(kept.distance_matrix(), dense.distance_matrix(), rtol=1e-9)
    assert kept.distance_quantile(0.1) == pytest.approx(dense.distance_quantile(0.1))


def test_a_large_sparse_matrix_is_never_made_dense():
    centers = RNG.random((1000, 2))
    fields = RNG.random((60_000, 2))
    bumps = KDTree(centers).sparse_distance_matrix(KDTree(fields), 0.05, output_type="coo_matrix")
    bumps.data = 0.05 - bumps.data
    tracemalloc.start()
    cloud = PointCloud(bumps)
    found, leading = dimension(cloud), cloud.euclidean(20)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * 1000 * 60_000 / 3
    assert (cloud.is_sparse, leading.ambient) == (True, 20)
    assert found == pytest.approx(2, abs=0.6)


def test_leading_coordinates_keep_the_distances_of_a_low_rank():
    rows = scipy.sparse.csr_array(CUBE @ (RNG.random((5, 300)) < 0.05))
    leading, share = sparse.leading_coordinates(rows, 20)
    np.testing.assert_allclose(pdist(leading), pdist(rows.toarray()))
    assert (leading.shape[1], share) == (5, pytest.approx(1))


def test_the_nearest_points_to_new_ones():
    new = np.vstack([CUBE[:3], 2 + RNG.random((40, 5)) / 100])
    np.testing.assert_allclose(PointCloud(CUBE, 5).nearest(new, 4).distances, np.sort(cdist(new, CUBE))[:, :4])


def test_a_cloud_is_pickled_with_its_geometry():
    cloud = PointCloud(np.vstack([CUBE, CUBE[:1]]), 3, metric="manhattan", period=1)
    copy = pickle.loads(pickle.dumps(cloud))
    assert copy.notes == cloud.notes
    np.testing.assert_array_equal(copy.neighbors(3).distances, cloud.neighbors(3).distances)


@pytest.mark.parametrize("decimals", [3, 4, 6])
def test_the_ties_of_a_rounded_lattice_are_found(decimals):
    grid = np.indices((40, 40)).reshape(2, -1).T / (10 if decimals == 3 else 39)
    cloud = PointCloud((grid @ np.linalg.qr(RNG.normal(size=(5, 2)))[0].T).round(decimals))
    radii = cloud.neighbors(2).distances
    assert np.log(radii[:, 1] / radii[:, 0]).max() < cloud.tie < 0.2


@pytest.mark.parametrize("columns", [1, 2, 5, 60, 1000])
def test_random_points_have_no_ties(columns):
    assert PointCloud(RNG.normal(size=(300, columns)).round(4)).tie == TIE


@pytest.mark.parametrize(
    ("build", "reason"),
    [
        (lambda: PointCloud(CUBE, period=[1, 1]), "2 periods for 5 columns"),
        (lambda: PointCloud(CUBE, period=0), "must be positive"),
        (lambda: PointCloud(CUBE, period=1, metric="hamming"), "no meaning"),
        (lambda: PointCloud(np.vstack([CUBE, [0, 1e308, 0, 0, 0]])), "Row 600, column 1 .* outlier"),
        (lambda: PointCloud.from_neighbors(CUBE, np.full((600, 5), 600)), "count from 1"),
        (lambda: PointCloud.from_neighbors(CUBE, np.zeros((600, 4))), "shape"),
    ],
)
def test_bad_input_is_named(build, reason):
    with pytest.raises(InputError, match=reason):
        build()


def test_local_spectra_are_euclids_whatever_chooses_the_neighbors():
    assert dimension(PointCloud(CUBE, metric="manhattan"), "local-pca") == 5
    bits = RNG.random((300, 12)) < 0.5
    np.testing.assert_allclose(spectra(PointCloud(bits, metric="hamming"), 9), spectra(PointCloud(bits), 9), atol=1e-9)
