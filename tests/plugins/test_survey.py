"""What Camastra's survey claims, and what each of its methods gives on sets of known dimension."""

import math
from functools import cache

import numpy as np
import pytest
from scipy.spatial.distance import cdist

import idbench
from idbench.geometry.limits import dimension_limit

pytestmark = pytest.mark.filterwarnings("error")
TRUTHS = 1, 2, 2, 2, 3, 5, 10
LINEAR = 3, 2, 3, 3, 3, 5, 10
# On a helix, a square, a Swiss roll, a sphere and cubes of 3, 5 and 10 dimensions, a method is to come as close to
# the truth as these figures, which separate prototypes gave on other samples.
PROTOTYPES = {
    "fukunaga-olsen": TRUTHS,
    "trunk": (1, 2, 2, 2, 3, 5, 9),
    "pettis": (1.00, 1.98, 1.97, 1.99, 2.88, 4.58, 8.35),
    "pettis:form=closed": (1.00, 1.96, 1.95, 2.04, 2.83, 4.33, 8.22),
    "verveer-duin": (1.00, 1.98, 1.93, 1.98, 2.82, 4.52, 8.26),
    "bruske-sommer": (1.00, 2.00, 2.00, 2.00, 2.98, 4.69, 7.88),
    "bruske-sommer:quantizer=neural-gas": (1.00, 2.00, 2.00, 2.00, 2.98, 4.69, 7.88),
    "frisone": (1, 2, 2, 2, 3, 4, 4),
    **dict.fromkeys(["pca", "kernel-pca", "projection-pursuit"], LINEAR),
    "nonlinear-pca": (1, 2, 3, 2, 3, 5, 10),
    "whitney": (3, 2, 3, 3, 3, 5, 8),
    **dict.fromkeys(["mdscal", "sammon", "chang-lee", "shepard-carroll", "parametric-mapping"], LINEAR),
    "kruskal-condensation": LINEAR,
    **dict.fromkeys(["cca", "cca:quantizer=som"], (1, 2, 3, 3, 3, 5, 10)),
    "bennett": (2, 2, 2, 3, 3, 5, 6),
    "chen-andrews": (2, 2, 2, 3, 3, 5, 5),
    **dict.fromkeys(["isomap", "lle"], (1, 2, 2, 3, 3, 5, 10)),
    "box-counting:occupancy=2:align=true:unseen=true": (1.03, 2.02, 2.54, 2.09, 3, 5, 10),  # the cubes are our own bar
    "cluster-cover": (1.02, 1.94, 2.09, 1.98, 2.74, 4.09, 7.95),
    "packing": (0.95, 1.74, 1.68, 1.83, 2.33, 3.35, 4.94),
    "grassberger-procaccia": (1.00, 1.93, 1.95, 1.99, 2.88, 4.47, 8.36),
    "renyi": (0.99, 1.89, 2.01, 1.99, 2.74, 4.18, 7.26),
    "takens": (1.00, 1.96, 1.96, 2.01, 2.87, 4.50, 8.22),
    "smith": (1.00, 1.94, 1.95, 2.01, 2.89, 4.46, 8.21),
    "broomhead-jones": (1, 2, 2, 2, 3, 5, 9),
    "camastra-vinciarelli": (1.00, 1.98, 2.01, 2.05, 3.00, 4.83, 9.90),
}
NOISE = 0.05  # of the truth: what another sample changes
NEED_NO_COORDINATES = [
    *("pettis", "verveer-duin", "kernel-pca", "mdscal", "sammon", "chang-lee", "shepard-carroll", "parametric-mapping"),
    *("kruskal-condensation", "isomap", "lle", "packing", "grassberger-procaccia", "renyi", "takens", "smith"),
    "camastra-vinciarelli",
]


@cache
def clouds(n=2000):
    rng = np.random.default_rng(0)
    t, s, normal = rng.random(n) * 4 * np.pi, 1.5 * np.pi * (1 + 2 * rng.random(n)), rng.standard_normal((n, 3))
    shapes = [
        np.column_stack([np.cos(t), np.sin(t), t / 4]),
        rng.random((n, 2)),
        np.column_stack([s * np.cos(s), 21 * rng.random(n), s * np.sin(s)]),
        normal / np.linalg.norm(normal, axis=1, keepdims=True),
        *(rng.random((n, d)) for d in (3, 5, 10)),
    ]
    return [idbench.PointCloud(x @ np.linalg.qr(rng.standard_normal((10, 10)))[0][: x.shape[1]]) for x in shapes]


def dimension(dataset, estimator, n=2500, seed=0):
    return idbench.estimate(idbench.sample(dataset, n, seed).points, estimator).dimension


@pytest.mark.parametrize("spec", PROTOTYPES)
def test_each_method_is_as_close_as_its_prototype_and_shows_its_curve(spec):
    for cloud, truth, prototype in zip(clouds(), TRUTHS, PROTOTYPES[spec], strict=True):
        result = idbench.estimate(cloud, spec)
        assert abs(result.dimension - truth) <= abs(prototype - truth) + NOISE * truth, f"truth {truth}"
        curve = result.curve
        assert len(curve.x) == len(curve.y)
        assert np.isfinite(curve.y).all()
        assert (np.diff(curve.x) > 0).all()
        assert (curve.fitted is None) != (curve.chosen is None)


@pytest.mark.parametrize("name", NEED_NO_COORDINATES)
def test_distances_alone_give_the_same_answer(name):
    points = clouds()[4].points[:300]
    by_distances = idbench.estimate(idbench.PointCloud.from_distances(cdist(points, points)), name)
    assert by_distances.dimension == pytest.approx(idbench.estimate(points, name).dimension)


def test_a_semicircle_has_two_principal_components_but_one_nonlinear_one():
    assert dimension("semicircle", "pca") == 2
    assert dimension("semicircle", "nonlinear-pca") == 1


@pytest.mark.parametrize("estimator", ["grassberger-procaccia", "box-counting"])
@pytest.mark.parametrize(("dataset", "truth", "tolerance"), [("cantor", 0.63, 0.04), ("koch", 1.26, 0.05)])
def test_the_cantor_set_and_the_koch_curve_have_fractional_dimensions(estimator, dataset, truth, tolerance):
    assert dimension(dataset, estimator) == pytest.approx(truth, abs=tolerance)


def test_the_correlation_dimension_is_a_lower_bound_of_the_box_dimension():
    p = 0.25
    d0, d1, d2, d3 = (dimension("weighted-cantor", f"renyi:q={q}") for q in range(4))
    assert d0 > d1 > d2 > d3
    assert d1 == pytest.approx(-(p * math.log(p) + (1 - p) * math.log(1 - p)) / math.log(3), abs=0.04)
    assert d2 == pytest.approx(-math.log(p**2 + (1 - p) ** 2) / math.log(3), abs=0.03)
    assert dimension("weighted-cantor", "grassberger-procaccia") < dimension("weighted-cantor", "box-counting")


def test_the_correlation_dimension_falls_short_beyond_the_limit():
    assert 3 < dimension_limit(2500) < 10
    shares = [dimension(f"hypercube:d={d}", "grassberger-procaccia") / d for d in (3, 10, 20, 40)]
    assert shares == sorted(shares, reverse=True)
    assert shares[0] > 0.93
    assert shares[1] < 0.87
    assert shares[2] < 0.8


@pytest.mark.parametrize("name", ["takens", "smith"])
def test_intervals_cover_the_dimension_of_a_sphere_nineteen_times_in_twenty(name):
    samples = (idbench.sample("sphere:d=2", 300, seed).points for seed in range(200))
    intervals = np.array([idbench.estimate(points, name).interval for points in samples])
    assert 0.9 <= np.mean((intervals[:, 0] < 2) & (intervals[:, 1] > 2)) <= 0.99
