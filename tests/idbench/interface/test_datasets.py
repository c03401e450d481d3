import hashlib
import json
import os
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial import KDTree
from scipy.spatial.distance import pdist, squareform

import idbench
from idbench.registry import installed

GENERATORS = [name for name, entry in installed().datasets.items() if not entry.is_fixed]
GENERATORS.remove("pretrained-features")  # it needs an extra and a download
SPECS = [*GENERATORS, "mnist-1", "sunspots", "bent-cube:d=150", "sphere:d=40:ambient=700:noise=0.1:outliers=0.1"]
FINGERPRINTS = """
import hashlib, json, sys, idbench
print(json.dumps({s: hashlib.sha256(idbench.sample(s, 300, 7).points).hexdigest() for s in sys.argv[1:]}))
"""


def test_a_sample_is_the_same_bytes_in_any_order_and_process_and_with_any_number_of_threads():
    here = {spec: hashlib.sha256(idbench.sample(spec, 300, 7).points).hexdigest() for spec in SPECS}
    for threads in "12":
        settings = {"OPENBLAS_NUM_THREADS": threads, "OMP_NUM_THREADS": threads, "PYTHONHASHSEED": threads}
        command = [sys.executable, "-c", FINGERPRINTS, *reversed(SPECS)]
        assert json.loads(subprocess.check_output(command, env=os.environ | settings)) == here


@pytest.mark.parametrize("name", GENERATORS)
def test_a_generator_gives_n_points_that_change_with_the_seed(name):
    first, second = idbench.sample(name, 3), idbench.sample(name, 3, seed=1)
    assert len(first.points) == 3
    assert first.truth.low <= first.truth.value <= first.truth.high
    assert not np.array_equal(first.points, second.points)


def test_spelling_out_a_default_changes_nothing():
    plain, spelled = installed().sources("sphere")[0], installed().sources("sphere:noise=0:d=2")[0]
    assert (plain.key, spelled.is_default) == (spelled.key, True)
    assert np.array_equal(plain.draw(10).points, spelled.draw(10).points)


@given(st.integers(1, 8), st.integers(0, 30), st.integers(0, 1000))
def test_more_columns_keep_every_distance(d, extra, seed):
    clean, wide = (idbench.sample("hypercube", 20, seed, d=d, ambient=ambient) for ambient in (None, d + extra))
    assert wide.points.shape == (20, d + extra)
    assert np.allclose(pdist(clean.points), pdist(wide.points))


@pytest.mark.parametrize("spec", ["sphere:d=3:ambient=30", "m7-roll", "m6-nonlinear"])
def test_noise_is_added_to_the_clean_points_in_units_of_the_tenth_neighbor(spec):
    clean = idbench.sample(spec, 1500).points
    spacing = np.median(KDTree(clean).query(clean, 11)[0][:, -1])
    noise = idbench.sample(spec, 1500, noise=0.2).points - clean
    assert noise.std() == pytest.approx(0.2 * spacing / np.sqrt(2 * clean.shape[1]), rel=0.04)
    assert np.allclose(idbench.sample(spec, 1500, noise=0.4).points - clean, 2 * noise)


def test_outliers_replace_a_share_of_the_points_and_fill_every_column():
    clean, spoiled = (idbench.sample("line-disc-ball:ambient=9", 400, outliers=share) for share in (0, 0.1))
    moved = (clean.points != spoiled.points).any(axis=1)
    assert moved.sum() == 40
    assert np.linalg.matrix_rank(spoiled.points[moved]) == 9
    assert np.array_equal(spoiled.pointwise, np.where(moved, 9, clean.pointwise))


def test_n_and_the_seed_choose_rows_of_a_real_set():
    whole = idbench.sample("pendigits").points
    first, second = (set(map(bytes, idbench.sample("pendigits", 200, seed).points)) for seed in (0, 1))
    assert len(first) == 200
    assert first != second
    assert first | second <= set(map(bytes, whole))
    assert np.array_equal(idbench.sample("pendigits", 50_000, 3).points, whole)
    assert installed().sources("pendigits")[0].size() == len(whole)


def test_a_subsample_of_a_series_is_one_stretch_of_time():
    points = idbench.sample("sunspots:m=2:lag=1", 100).points
    assert np.array_equal(points[1:, 0], points[:-1, 1])


def test_changing_a_sample_does_not_change_the_next():
    idbench.sample("digits").points[:] = 0
    assert idbench.sample("digits").points.any()


def test_a_subsample_of_distances_is_square_and_takes_no_noise():
    def ruler():
        return idbench.Sample(squareform(pdist(np.arange(30.0)[:, None])), is_distances=True)

    assert idbench.sample(ruler, 12).cloud().n == 12
    with pytest.raises(idbench.InputError, match="only distances"):
        idbench.sample(ruler, noise=0.1)


def test_a_generator_may_return_points_a_pair_or_a_sample():
    @idbench.dataset
    def bare(n, rng):
        return rng.random(n).tolist()

    @idbench.dataset(truth="k", name="declared")
    def plain(n, rng, k: int = 2):
        return rng.random((n, k))

    def pair(n, rng, noise: float = 5):
        return np.full((n, 1), noise), 1

    assert (idbench.sample(bare, 5).points.shape, idbench.sample(bare, 5).truth.kind) == ((5, 1), "unknown")
    assert idbench.sample(plain, 5, k=4).truth == idbench.Truth.exact(4)
    assert (idbench.Dataset.of(plain).name, idbench.Dataset.of(plain).dimension) == ("declared", "k")
    own_noise = idbench.sample(pair, 20, noise=2)
    assert (own_noise.truth.value, set(own_noise.points.ravel())) == (1, {2})


def test_a_generator_that_uses_numpys_global_state_is_seeded_too():
    def legacy(n):
        return np.random.rand(n, 2)  # noqa: NPY002

    before = np.random.get_state()[1].copy()  # noqa: NPY002
    assert np.array_equal(idbench.sample(legacy, 5).points, idbench.sample(legacy, 5).points)
    assert not np.array_equal(idbench.sample(legacy, 5).points, idbench.sample(legacy, 5, seed=1).points)
    assert np.array_equal(np.random.get_state()[1], before)  # noqa: NPY002


@pytest.mark.parametrize(
    ("spec", "n", "message"),
    [
        ("sphere", None, "how many points"),
        ("sphere", 2, "from 3 to"),
        ("sphere", 10.5, "whole number"),
        ("sphere", 10**400, "whole number"),
        ("sphere", "many", "whole number"),
        ("hypercube:d=1000", 10**7, "The limit is"),
        ("circle:ambient=1000000", 10**4, "The limit is"),
        ("hypercube:d=0", 10, "'d' of hypercube must be from 1"),
        ("hypercube:d=8:ambient=5", 10, "already have 8 columns"),
        ("circle:noise=-1", 10, "'noise' of circle must be from 0"),
        ("circle:noise=0.1", 5, "more than 10 distinct points"),
        ("circle:outliers=5", 10, "from 0 to 1"),
        ("circle:nose=1", 10, "Did you mean 'noise'"),
        ("sphere:d=2,3", 10, "2 data sets"),
        ("sunspots:m=1000", 10, "there are 3,120"),
        (lambda n: np.zeros((2, n)), 10, "must return 10 points"),
        (lambda n: (np.zeros((n, 2)), "two"), 10, "must be a positive number"),
        (lambda n: np.full((n, 2), np.nan), 10, "NaN"),
    ],
    ids=lambda value: str(value)[:30] if isinstance(value, str) else "",
)
def test_a_mistake_is_named(spec, n, message):
    with pytest.raises(idbench.InputError, match=message):
        idbench.sample(spec, n)
