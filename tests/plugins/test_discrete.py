"""The methods for discrete data, against answers recorded from DADApy 0.3.4 and against known dimensions."""

import math

import numpy as np
import pytest
import scipy.sparse
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import pdist, squareform

import idbench
from idbench_plugins.discrete.i3d import log_volume
from idbench_plugins.discrete.lattice import lattice_step

pytestmark = pytest.mark.filterwarnings("error")


def lattice(n, d, side, seed=0):
    return np.random.default_rng(seed).integers(side, size=(n, d))


def chain(n, length, flip):
    return 1 - 2 * ((np.random.default_rng(0).random((n, length)) < flip).cumsum(axis=1) % 2)


@pytest.mark.parametrize(
    ("shape", "period", "outer", "inner", "recorded"),
    [
        ((2500, 5, 50), 50, 24, 17, 5.02889572),
        ((1000, 3, 12), None, 4, 2, 2.68268780),  # a quarter of the rows are repeats
        ((1000, 2, 200), None, 20, 9, 1.92925261),
    ],
)
def test_i3d_has_dadapys_answers(shape, period, outer, inner, recorded):
    cloud = idbench.PointCloud(lattice(*shape), metric="manhattan", period=period)
    assert idbench.estimate(cloud, "i3d", outer=outer, inner=inner).dimension == pytest.approx(recorded, rel=1e-6)


def test_i3d_finds_a_periodic_lattice_within_its_sampling_interval():
    results = [idbench.estimate(idbench.PointCloud(lattice(2500, 5, 50, s), period=50), "i3d") for s in range(20)]
    np.testing.assert_allclose([result.dimension for result in results], 5, atol=0.15)
    assert sum(result.interval[0] < 5 < result.interval[1] for result in results) >= 17


@given(st.integers(0, 30), st.integers(1, 30))
def test_a_balls_volume_is_its_number_of_sites(radius, d):
    sites = sum(2**j * math.comb(d, j) * math.comb(radius, j) for j in range(d + 1))
    assert log_volume(radius, d) == pytest.approx(math.log(sites))


@given(st.lists(st.integers(1, 500), min_size=1, max_size=20), st.sampled_from([1, 0.1, 1 / 255, 3e-9]))
def test_the_step_is_the_greatest_common_divisor_even_after_float32(multiples, step):
    assert lattice_step(np.float32(np.array(multiples) * step)) == pytest.approx(math.gcd(*multiples) * step, rel=1e-5)


@pytest.mark.parametrize(("flip", "recorded", "tolerance"), [(0.25, 74.272, 1e-4), (0.5, 99.849, 0.01)])
def test_bid_has_dadapys_answers_as_far_as_its_random_search_goes(flip, recorded, tolerance):
    """Its steps cannot change the sign of d₁, and on independent bits they stop short of the optimum."""
    assert idbench.estimate(chain(500, 100, flip), "bid").dimension == pytest.approx(recorded, rel=tolerance)


@pytest.mark.parametrize("name", ["i3d", "bid"])
@pytest.mark.parametrize("theiler", [0, 3])
def test_every_form_of_the_same_bits_gives_one_answer(name, theiler):
    bits = chain(300, 70, 0.3) > 0
    clouds = [
        idbench.PointCloud(0.3 - 2.5 * bits, theiler),
        idbench.PointCloud(bits, theiler, metric="hamming"),
        idbench.PointCloud(scipy.sparse.csr_array(bits.astype(float)), theiler),
        idbench.PointCloud.from_distances(squareform(pdist(bits, "hamming")), theiler),
    ]
    expected = idbench.estimate(idbench.PointCloud(bits, theiler), name).dimension
    assert [idbench.estimate(cloud, name).dimension for cloud in clouds] == pytest.approx([expected] * 4)


@pytest.mark.parametrize("name", ["i3d", "bid"])
def test_continuous_data_is_unsupported(name):
    points = np.random.default_rng(0).random((300, 3))
    for cloud in (idbench.PointCloud(points), idbench.PointCloud.from_distances(squareform(pdist(points)))):
        with pytest.raises(idbench.UnsupportedError, match=r"discrete|binary"):
            idbench.estimate(cloud, name)


@pytest.mark.parametrize(
    ("dataset", "name"),
    [
        *[(dataset, "i3d") for dataset in ("lattice-cube", "lattice-torus:d=2", "lattice-gaussian:d=3")],
        *[("recombinants:d=2", "i3d"), ("free-spins", "bid"), ("free-spins:d=1000", "bid")],
    ],
)
def test_the_discrete_sets_have_their_stated_dimensions(dataset, name):
    sample = idbench.sample(dataset, 1500)
    assert idbench.estimate(sample.cloud(), name).dimension == pytest.approx(sample.truth.value, rel=0.1)
