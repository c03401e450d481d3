"""The parts of the survey's methods, against naive versions and against scikit-learn."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import approx_fprime
from scipy.spatial.distance import cdist, pdist
from sklearn import cluster, decomposition, manifold

import idbench
from idbench_plugins.cutoffs import knee
from idbench_plugins.local.network import network, neural_gas
from idbench_plugins.mds.continuity import discontinuity
from idbench_plugins.mds.mdscal import kruskal_stress
from idbench_plugins.mds.sammon import sammon_stress
from idbench_plugins.projection.autoencoder import Autoencoder
from idbench_plugins.projection.projection_pursuit import CUTOFF, interest
from idbench_plugins.quantization import k_means, nearest_centers, self_organizing_map

pytestmark = pytest.mark.filterwarnings("error")
CUBE = np.random.default_rng(0).random((300, 3))
seeds = st.integers(0, 1000)


@pytest.mark.parametrize(
    "make", [kruskal_stress, sammon_stress, lambda d: discontinuity(d, 1), lambda d: discontinuity(d, 2)]
)
def test_a_stress_vanishes_on_the_input_and_has_the_derivative_that_it_claims(make):
    given_distances, distances = 1 + np.random.default_rng(0).random((2, 20))
    stress = make(given_distances)
    assert stress(given_distances)[0] == pytest.approx(0, abs=1e-12)
    np.testing.assert_allclose(stress(distances)[1], approx_fprime(distances, lambda e: stress(e)[0]), atol=1e-6)


def test_kruskals_stress_sees_only_the_order_of_the_distances():
    distances = pdist(CUBE[:20])
    assert kruskal_stress(distances)(distances**3)[0] == pytest.approx(0, abs=1e-12)


def test_backpropagation_gives_the_gradient():
    net = Autoencoder(3, 2)
    weights = np.random.default_rng(0).normal(0, 0.3, net.ends[-1])
    numerical = approx_fprime(weights, lambda w: net.residual(w, CUBE[:20])[0])
    np.testing.assert_allclose(net.residual(weights, CUBE[:20])[1], numerical, atol=1e-5)


@given(seeds)
def test_the_pursuit_index_is_its_double_sum(seed):
    z = np.random.default_rng(seed).standard_normal((1, 50)).round(2)
    density = np.maximum(0, CUTOFF - pdist(z.T)).sum()
    assert interest(z)[0] == pytest.approx(z.std() * density**0.5)


@given(seeds)
def test_nearest_centers_are_the_nearest(seed):
    centers = np.random.default_rng(seed).random((20, 3))
    np.testing.assert_array_equal(nearest_centers(CUBE, centers, 2), cdist(CUBE, centers).argsort()[:, :2])


def test_k_means_takes_lloyds_steps():
    theirs = cluster.KMeans(10, init=CUBE[:10], max_iter=3, tol=0).fit(CUBE).cluster_centers_
    np.testing.assert_allclose(k_means(CUBE, CUBE[:10], 3)[0], theirs)


def test_the_neural_gas_and_the_self_organizing_map_quantize_about_as_well_as_k_means():
    def error(units):
        return np.mean(cdist(CUBE, units).min(1) ** 2)

    goal = 1.15 * error(k_means(CUBE, CUBE[:25])[0])
    assert error(neural_gas(CUBE, CUBE[:25], np.random.default_rng(0))) < goal < error(CUBE[:25])
    assert error(self_organizing_map(CUBE, 25)) < goal


@pytest.mark.parametrize("quantizer", ["k-means", "neural-gas"])
def test_the_network_of_a_circle_is_a_ring(quantizer):
    cloud = idbench.PointCloud(idbench.sample("circle", 500).points)
    assert set(network(cloud, np.random.default_rng(0), 20, quantizer, maps=3).degrees) == {2}
    result = idbench.estimate(cloud, "frisone", quantizer=quantizer)
    assert "largest degree is 2," in result.notes[0]


def test_kernel_pca_has_scikit_learns_spectrum():
    gamma = 1 / (2 * np.median(pdist(CUBE)) ** 2)
    theirs = decomposition.KernelPCA(8, kernel="rbf", gamma=gamma, random_state=0).fit(CUBE).eigenvalues_
    np.testing.assert_allclose(idbench.estimate(CUBE, "kernel-pca").curve.y[:8], theirs / theirs[0])


def test_isomap_has_the_residual_variances_of_scikit_learns_embedding():
    model = manifold.Isomap(n_neighbors=10, n_components=3).fit(CUBE)
    paths = model.dist_matrix_[np.triu_indices(len(CUBE), 1)]
    theirs = [1 - np.corrcoef(paths, pdist(model.embedding_[:, :m]))[0, 1] ** 2 for m in (1, 2, 3)]
    np.testing.assert_allclose(idbench.estimate(CUBE, "isomap").curve.y, theirs, rtol=1e-6)


@pytest.mark.parametrize("name", ["isomap", "lle", "bennett"])
def test_a_graph_in_parts_is_noted(name):
    result = idbench.estimate(np.vstack([CUBE[:200], CUBE[200:] + 100]), name)
    assert result.dimension == 3
    assert any("2 parts" in note for note in result.notes)


@pytest.mark.parametrize("name", ["fukunaga-olsen", "trunk", "bruske-sommer", "broomhead-jones"])
def test_local_methods_see_into_clusters_that_lie_very_far_apart(name):
    points = np.vstack([CUBE, CUBE[::-1] + 1e7])
    assert idbench.estimate(points, name).dimension == pytest.approx(3, abs=0.4)


def test_box_counting_adds_no_more_missed_boxes_than_the_grid_has():
    assert (
        idbench.estimate(np.indices((2,) * 8).reshape(8, -1).T, "box-counting:occupancy=2:unseen=true").dimension <= 8
    )


def test_the_rules_of_pca():
    signs = np.array(np.meshgrid(*[[-1, 1]] * 4)).reshape(4, -1).T
    points = signs * np.sqrt([1, 0.06, 0.04, 1e-4])
    assert [idbench.estimate(points, "pca", rule=rule).dimension for rule in ("largest", "variance", "gap")] == [
        2,
        2,
        3,
    ]
    assert idbench.estimate(points, "pca", rule="variance", threshold=0.01).dimension == 3
    assert idbench.estimate(np.hstack([CUBE, CUBE]), "pca", rule="gap").dimension == 3


def test_a_knee_is_the_greatest_fall_but_not_the_one_that_any_line_gives():
    assert knee([0.4, 0.3, 0.05, 0.04], "stress").dimension == 3
    assert knee([0.05, 0.04, 0.03], "stress").dimension == 1
    gradual = knee([0.3 * 0.8**m for m in range(30)], "stress")
    assert gradual.dimension > 10
    assert "no knee" in gradual.notes[0]
    with pytest.raises(idbench.EstimationError, match="no knee"):
        knee([1, 0.9, 0.8], "stress")


@pytest.mark.parametrize(
    "spec",
    [
        *("pca:threshold=2", "pca:rule=gap:threshold=0.1", "fukunaga-olsen:cell_size=1", "trunk:angle=0", "pettis:k=1"),
        *("verveer-duin:k_min=5:k_max=5", "frisone:maps=0", "kernel-pca:width=0", "mdscal:points=1000000", "lle:k=1"),
        *("sammon:largest=0", "cca:units=1", "bennett:k=0", "isomap:k=0", "box-counting:occupancy=0", "renyi:q=1000"),
        *("packing:orders=0", "takens:pairs_per_point=0", "broomhead-jones:k=2", "camastra-vinciarelli:leave_out=7"),
    ],
)
def test_a_value_out_of_range_is_refused(spec):
    with pytest.raises(idbench.InputError, match=spec.rpartition(":")[2].partition("=")[0]):
        idbench.estimate(CUBE, spec)


def test_box_counting_counts_the_occupied_boxes_of_a_grid_along_the_columns():
    curve = idbench.estimate(CUBE, "box-counting").curve
    unit = (CUBE - CUBE.min(axis=0)) / (np.ptp(CUBE, axis=0).max() * (1 + 1e-7))
    assert list(curve.y) == [len(np.unique((unit / side).astype(int), axis=0)) for side in curve.x]


def test_lle_takes_more_neighbors_where_the_dimension_needs_them():
    points = np.random.default_rng(0).random((400, 40))
    with pytest.raises(idbench.EstimationError, match="Raise `k`"):
        idbench.estimate(points, "lle", k=15)
    assert idbench.estimate(points, "lle").dimension > 15


@pytest.mark.parametrize(
    "spec",
    [
        *("bennett:restore=ranks", "chen-andrews:restore=ranks", "projection-pursuit:root=false"),
        *("hein-audibert:split=true", "geomle:relative=false", "ca-pca:within_rank=false", "takens:unbiased=false"),
        *("mada:integer=true", "verveer-duin:integer=true", "l2n2:alpha=0.9299:beta=0.6751"),
    ],
)
def test_the_papers_own_forms_find_a_cube(spec):
    assert idbench.estimate(CUBE, spec).dimension == pytest.approx(3, abs=0.4)
