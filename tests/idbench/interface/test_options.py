"""The kinds of noise and of sampling that any data set takes, and the properties that follow from them."""

from typing import get_args

import numpy as np
import pytest
from scipy import stats
from scipy.spatial import KDTree

import idbench
from idbench.interface.datasets import Dataset
from idbench.interface.noise import NoiseKind
from idbench.interface.sampling import Sampling
from idbench.registry import installed

SAMPLINGS = get_args(Sampling)[1:]


def source(spec):
    return installed().sources(spec)[0]


def errors(kind):
    clean = idbench.sample("sphere:d=3:ambient=40", 2000).points
    return clean, idbench.sample("sphere:d=3:ambient=40:noise=0.2", 2000, noise_kind=kind).points - clean


@pytest.mark.parametrize("kind", get_args(NoiseKind))
def test_every_kind_of_noise_is_as_strong_as_the_gaussian(kind):
    assert errors(kind)[1].std() == pytest.approx(errors("gaussian")[1].std(), rel=0.05)


@pytest.mark.parametrize(("kind", "axis"), [("unequal", 0), ("uneven", 1)])
def test_noise_differs_thirtyfold_between_columns_or_rows(kind, axis):
    low, high = np.quantile(errors(kind)[1].std(axis=axis), [0.25, 0.75])
    assert high / low == pytest.approx(np.sqrt(30), rel=0.1)


def test_correlated_noise_is_shared_by_neighboring_columns():
    noise = errors("correlated")[1]
    assert np.corrcoef(noise.T).diagonal(1) == pytest.approx(0.9, abs=0.02)
    assert noise.std(axis=0) == pytest.approx(noise.std(), rel=0.08)


def test_heavy_tailed_noise_is_students_t():
    assert stats.t.fit(errors("heavy-tailed")[1][:200].ravel(), floc=0)[0] == pytest.approx(3, rel=0.15)


def test_the_variance_of_shot_noise_is_in_proportion_to_the_signal():
    clean, noise = errors("shot")
    signal = clean - clean.min(axis=0)
    dim = signal < np.median(signal)
    assert noise[dim].var() / noise[~dim].var() == pytest.approx(signal[dim].mean() / signal[~dim].mean(), rel=0.05)


def test_rounding_leaves_evenly_spaced_levels():
    steps = np.diff(np.unique(idbench.sample("hypercube:d=3:noise=0.5:noise_kind=rounding", 2000).points))
    assert steps == pytest.approx(steps[0])


@pytest.mark.parametrize("sampling", SAMPLINGS)
@pytest.mark.parametrize("name", ["swiss-roll", "lorenz", "pendigits", "spikes", "scan-grid"])
def test_any_set_gives_n_points_and_its_own_truth_under_any_sampling(name, sampling):
    sample = idbench.sample(name, 203, sampling=sampling, noise=0.1)
    assert len(np.unique(sample.points, axis=0)) == 203
    assert str(sample.truth) == str(source(name).truth)


def test_uneven_sampling_is_thirty_times_as_dense_at_one_end():
    counts = np.histogram(idbench.sample("hypercube:d=1:sampling=uneven", 20_000).points, 10)[0]
    assert abs(np.polyfit(np.arange(10) / 10, np.log(counts), 1)[0]) == pytest.approx(np.log(30), rel=0.05)


def test_patches_cover_a_quarter_of_the_set():
    points = idbench.sample("flat-torus:d=2:sampling=patches", 4000).points
    distances = KDTree(points).query(idbench.sample("flat-torus:d=2", 2000).points)[0]
    assert np.mean(distances < 0.06) == pytest.approx(0.25, abs=0.05)


def test_spaced_points_keep_their_distance_and_leave_no_hole():
    spaced, plain = (idbench.sample("hypercube:d=2", 1000, sampling=kind).points for kind in ("spaced", "random"))
    gaps = [KDTree(points).query(points, 2)[0][:, 1] for points in (spaced, plain)]
    assert gaps[0].min() > np.median(gaps[1])
    assert KDTree(spaced).query(plain)[0].max() < KDTree(plain).query(spaced)[0].max()


def test_replicates_are_each_others_nearest_points():
    points = idbench.sample("sphere:d=5:sampling=replicates:noise=0.05", 400).points
    assert (KDTree(points).query(points, 4)[1] // 4 == np.arange(400)[:, None] // 4).all()


def test_the_dimension_at_each_point_follows_the_chosen_rows():
    sample = idbench.sample("unequal-classes:sampling=uneven", 400)
    for d in (2, 8):
        piece = sample.points[sample.pointwise == d]
        assert np.linalg.matrix_rank(piece - piece.mean(axis=0), tol=1e-8) == d


def test_a_real_set_gives_a_quarter_of_its_rows_to_a_sampling():
    chosen = source("digits:sampling=patches")
    assert chosen.size() == len(chosen.draw().points) == 1797 // 4


@pytest.mark.parametrize("spec", ["sphere:noise_kind=shot", "sphere:sampling=replicates"])
def test_an_option_that_would_do_nothing_without_noise_is_refused(spec):
    with pytest.raises(idbench.InputError, match="needs a level of noise"):
        source(spec)


def test_a_key_names_the_kinds_only_where_they_are_set():
    assert source("circle:sampling=random:noise_kind=gaussian").key == "circle:ambient=none:noise=0:outliers=0"
    assert len({source(f"circle:noise=0.1:sampling={kind}").key for kind in get_args(Sampling)}) == 5


@pytest.mark.parametrize(
    ("spec", "properties"),
    [
        ("hypercube", ()),
        ("hypercube:d=10:noise=0.1", ("noise", "dimension")),
        ("squares:d=4:sampling=patches", ("curvature", "uneven density")),
        ("squares:d=4:camera=low-light", ("curvature", "noise")),
        ("pendigits", ()),
    ],
)
def test_properties_follow_from_the_set_and_its_settings(spec, properties):
    assert source(spec).properties == properties


def test_a_plugin_may_name_properties_of_its_own():
    @idbench.dataset(truth=1, properties=lambda kinks: ["kinks", "curvature"] if kinks else [])
    def zigzag(n, rng, kinks: int = 0):
        return rng.random((n, 1))

    assert Dataset.of(zigzag).configure({}).properties == ()
    assert Dataset.of(zigzag).configure({"kinks": 2}).properties == ("curvature", "kinks")
