"""The methods since 2003 against naive forms of their formulas, and against sets of known dimension."""

import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import linkage
from scipy.integrate import quad
from scipy.sparse.csgraph import minimum_spanning_tree
from scipy.spatial.distance import pdist, squareform

import idbench
from idbench.registry import installed
from idbench_plugins.calibrated.danco import norm_divergence
from idbench_plugins.graph.spanning_tree import spanning_tree
from idbench_plugins.likelihood.geomle import geomle

pytestmark = pytest.mark.filterwarnings("error")
BY_DISTANCES = [
    *("mle", "twonn", "gride", "mind-ml", "mind-kl", "mom", "mada", "binomial", "binomial:adaptive=true", "l2n2"),
    *("geomle", "tle", "danco", "ess", "abid", "local-pca", "ca-pca", "knn-graph", "persistent-homology"),
    "hein-audibert",
]
ALL = [*BY_DISTANCES, "fisher-s", "participation-ratio"]


def sphere(n, d, seed=0):
    normal = np.random.default_rng(seed).standard_normal((n, d + 1))
    return normal / np.linalg.norm(normal, axis=1, keepdims=True)


def cube(n, d, columns):
    return np.pad(np.random.default_rng(0).random((n, d)), [(0, 0), (0, columns - d)])


@pytest.mark.parametrize("spec", [*BY_DISTANCES, "l2n2:calibration=table", "abid:raw=true", "ess:version=b"])
def test_a_sphere_is_a_surface(spec):
    assert idbench.estimate(sphere(2000, 2), spec).dimension == pytest.approx(2, abs=0.22)


@pytest.mark.parametrize("spec", BY_DISTANCES)
def test_distances_alone_give_the_same_answer(spec):
    points = cube(200, 3, 100)
    cloud = idbench.PointCloud.from_distances(squareform(pdist(points)))
    assert idbench.estimate(cloud, spec).dimension == pytest.approx(idbench.estimate(points, spec).dimension)


@pytest.mark.parametrize(
    "spec", ["mle", "twonn", "binomial", "geomle", "knn-graph", "persistent-homology", "hein-audibert"]
)
def test_distances_within_the_theiler_window_do_not_count(spec):
    distances = squareform(pdist(cube(300, 3, 3)))
    shrunk = np.where(np.abs(np.arange(300)[:, None] - np.arange(300)) <= 2, 1e-3 * distances, distances)
    plain, altered = (idbench.estimate(idbench.PointCloud.from_distances(m, 2), spec) for m in (distances, shrunk))
    assert altered.dimension == plain.dimension


def test_fisher_s_honors_the_theiler_window():
    echoed = np.repeat(sphere(300, 15), 2, axis=0) + 1e-3 * sphere(600, 15, seed=1)
    assert idbench.estimate(idbench.PointCloud(echoed), "fisher-s").dimension < 10
    assert idbench.estimate(idbench.PointCloud(echoed, theiler=1), "fisher-s").dimension == pytest.approx(16, abs=2)


@pytest.mark.parametrize("spec", ["mle", "mom", "mada", "tle", "geomle", "ess", "abid", "local-pca", "ca-pca"])
def test_pointwise_values_tell_a_line_from_a_solid(spec):
    pointwise = idbench.estimate(np.vstack([cube(400, 1, 4) + 3, cube(400, 4, 4)]), spec).pointwise
    assert np.median(pointwise[:400]) == pytest.approx(1, abs=0.15)
    assert np.median(pointwise[400:]) == pytest.approx(4, abs=0.8)


@pytest.mark.parametrize("d", [1, 3])
def test_sampling_intervals_cover_95_in_100_on_flat_tori_which_no_widening_was_fitted_to(d):
    specs = "mle", "binomial", "mind-ml", "gride", "twonn", "twonn:method=ml"
    methods, rng, hits = [installed().method(spec) for spec in specs], np.random.default_rng(d), np.zeros(len(specs))
    for _ in range(500):
        offsets = np.array([pdist(column) for column in rng.random((d, 300, 1))])
        cloud = idbench.PointCloud.from_distances(squareform(np.linalg.norm(np.minimum(offsets, 1 - offsets), axis=0)))
        low, high = np.transpose([method.apply(cloud).interval for method in methods])
        hits += (low <= d) & (d <= high)
    np.testing.assert_allclose(hits / 500, 0.95, atol=0.03)  # three standard errors of 500 samples


@pytest.mark.parametrize("spec", ["twonn", "l2n2", "binomial", "mind-kl", "hein-audibert", "mle:k=4"])
@pytest.mark.parametrize("kind", [np.float64, np.float32])
def test_a_lattice_defeats_the_nearest_neighbors_even_when_its_ties_are_rounded(spec, kind):
    with pytest.raises(idbench.EstimationError, match="Ties defeat"):
        idbench.estimate((0.1 * np.indices((30, 30)).reshape(2, -1).T).astype(kind), spec)


@pytest.mark.parametrize(
    "spec",
    [
        *("mle:k=1", "mle:k=2:unbiased=true", "twonn:discard=1", "gride:n1=0", "gride:n1=4:n2=4", "mind-ml:k=0"),
        *("mom:k=1", "mada:k=1", "binomial:k=2", "geomle:k_max=10", "tle:k=1", "danco:k=21", "ess:k=2", "abid:k=1"),
        *("fisher-s:condition=1", "local-pca:threshold=1", "ca-pca:k=1", "knn-graph:gamma=0", "mind-kl:k=0"),
        "persistent-homology:sizes=1",
    ],
)
def test_a_parameter_out_of_range_is_named(spec):
    with pytest.raises(idbench.InputError, match="Parameter '"):
        idbench.estimate(cube(200, 2, 2), spec)


@pytest.mark.parametrize("spec", ALL)
def test_any_small_sample_gets_an_answer_or_a_reason(spec):
    for n in (3, 4, 11, 12, 13, 21, 22, 24, 48, 51, 52, 101, 110):
        try:
            assert idbench.estimate(cube(n, 2, 3), spec).dimension > 0
        except idbench.EstimationError as error:
            assert "points" in str(error)  # noqa: PT017


def test_adaptive_neighborhoods_step_over_noise():
    noisy = cube(2000, 2, 8) + 0.004 * np.random.default_rng(1).standard_normal((2000, 8))
    assert idbench.estimate(noisy, "twonn").dimension > 3.5
    assert idbench.estimate(noisy, "binomial", adaptive=True).dimension == pytest.approx(2, abs=0.2)


def test_adaptive_binomial_equals_a_naive_loop():
    points = np.random.default_rng(0).standard_normal((150, 2)) ** 3
    found = idbench.PointCloud(points).neighbors(41)
    r, d = found.distances, idbench.estimate(points, "twonn:method=ml:discard=0").dimension
    for _ in range(10):
        tau, inside, trials = min(0.975, 0.2032 ** (1 / d)), 0, 0
        for i in range(150):
            for k in range(3, 41):
                u = (r[found.indices[i, k], k - 1] / r[i, k - 1]) ** d
                if 2 * k * np.log((1 + u) ** 2 / (4 * u)) > 23.93:
                    break
            inside, trials = inside + np.sum(r[i] < tau * r[i, k - 1]), trials + k - 1
        previous, d = d, np.log(inside / trials) / np.log(tau)
        if abs(d - previous) < 1e-3:
            break
    assert trials < 150 * 39
    assert idbench.estimate(points, "binomial:adaptive=true:k=40").dimension == pytest.approx(d)


def test_geomle_equals_a_search_and_a_ridge_regression_for_each_resample():
    from sklearn.linear_model import Ridge

    points, rng, orders = sphere(150, 3), np.random.default_rng(0), np.arange(10, 41)
    distances = squareform(pdist(points)) + np.diag(np.full(150, np.inf))
    r = np.array([np.sort(distances[:, np.unique(rng.integers(150, size=150))])[:, :40] for _ in range(20)])
    d = np.stack([(k - 2) / np.log(r[..., k - 1 : k] / r[..., :k]).sum(-1) for k in orders], -1)
    radii = r.mean(0)[:, 9:] / r[..., -1].mean()
    fits = [Ridge(5e-3).fit(np.c_[x, x**2], y, 1 / sd) for x, y, sd in zip(radii, d.mean(0), d.std(0), strict=True)]
    ours = geomle(idbench.PointCloud(points), np.random.default_rng(0))
    np.testing.assert_allclose(ours.pointwise, [fit.intercept_ for fit in fits], rtol=1e-6)


@pytest.mark.parametrize("d", [2, 10, 40])
def test_hein_audibert_equals_the_sum_over_all_pairs(d):
    points, sizes = cube(400, d, d + 3), 400 // np.arange(1, 6)
    start, pairs, slopes = idbench.PointCloud(points).neighbors(1).distances.mean(), pdist(points), []
    for m in range(1, d + 4):
        widths = start * (400 * np.log(sizes) / (sizes * np.log(400))) ** (1 / m)
        sums = [np.maximum(0, 1 - (pairs / h) ** 2).mean() / h**m for h in widths]
        slopes.append(abs(np.polyfit(np.log(widths), np.log(sums), 1, w=np.arange(1, 6) ** -0.5)[0]))
    np.testing.assert_allclose(idbench.estimate(points, "hein-audibert").curve.y, slopes, atol=0.1)


def test_ca_pca_and_abid_equal_their_formulas_at_one_point():
    points = sphere(200, 4)
    found = idbench.PointCloud(points).neighbors(51)
    by_spectrum, by_angles = (idbench.estimate(points, spec).pointwise for spec in ("ca-pca", "abid"))
    raw = idbench.estimate(points, "abid:raw=true").pointwise
    for i in range(0, 200, 10):
        vectors = points[found.indices[i, :50]] - points[i]
        units = vectors / found.distances[i, :50, None]
        assert by_angles[i] == pytest.approx(1 / np.mean((units @ units.T) ** 2))
        assert raw[i] == pytest.approx(50**2 / (np.sum((units @ units.T) ** 2) - 50))
        values = np.linalg.eigvalsh(np.cov(vectors.T))[::-1] / found.distances[i, 49:].mean() ** 2
        rests = [values[m:].sum() for m in range(1, 6)]
        costs = [
            np.linalg.norm(values[:m] + t * (3 * m + 4) / (m * (m + 4)) - 1 / (m + 2)) + 2 * t
            for m, t in enumerate(rests, 1)
        ]
        assert by_spectrum[i] == np.argmin(costs) + 1


def test_the_papers_own_mle_is_the_mean_over_points_and_over_k():
    points = sphere(200, 3)
    each = [idbench.estimate(points, "mle:average=mean", k=k).dimension for k in range(10, 21)]
    assert idbench.estimate(points, "mle:average=mean:k_min=10").dimension == pytest.approx(np.mean(each))


def test_the_divergence_of_norms_equals_its_integral():
    def density(rho, d):
        return 10 * d * rho ** (d - 1) * (1 - rho**d) ** 9

    integral = quad(lambda rho: density(rho, 4) * np.log(density(rho, 4) / density(rho, 6)), 0, 1)[0]
    assert norm_divergence(np.array([1.5, 1.0]), 10) == pytest.approx([integral, 0], abs=1e-8)


@given(st.integers(3, 900), st.sampled_from([1, 2, 20]), st.integers(1, 12), st.booleans(), st.integers(0, 99))
def test_the_spanning_tree_is_exact_on_clusters_and_ties(n, columns, clusters, rounded, seed):
    rng = np.random.default_rng(seed)
    member = rng.integers(clusters, size=n)
    points = 300 * rng.random((clusters, columns))[member] + rng.standard_normal((n, columns)) * 2.0 ** member[:, None]
    cloud = idbench.PointCloud(np.vstack([points.round() if rounded else points, -np.ones((3, columns)).cumsum(0)]))
    np.testing.assert_allclose(np.sort(spanning_tree(cloud)), linkage(pdist(cloud.points), "single")[:, 2])


def test_persistent_homology_is_the_same_from_a_matrix_as_from_searches(monkeypatch):
    points = cube(300, 4, 30)
    by_matrix = idbench.estimate(points, "persistent-homology").dimension
    monkeypatch.setattr("idbench_plugins.graph.persistent_homology.SMALL", 0)
    assert idbench.estimate(points, "persistent-homology").dimension == pytest.approx(by_matrix)


def test_the_spanning_tree_honors_the_theiler_window():
    points = np.random.default_rng(0).random((200, 2)) + 5 * (np.arange(200) // 50)[:, None]
    allowed = np.triu(squareform(pdist(points)), 4)
    assert spanning_tree(idbench.PointCloud(points, 3)).sum() == pytest.approx(minimum_spanning_tree(allowed).sum())


@pytest.mark.parametrize("spec", ALL)
def test_memory_is_far_below_that_of_all_pairs(spec):
    n = 10_000
    idbench.estimate(cube(2000, 2, 2), spec)  # whatever it imports is not its working memory
    tracemalloc.start()
    idbench.estimate(cube(n, 2, 2), spec)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < n * n  # a byte for each entry of the distance matrix
