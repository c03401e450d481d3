import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist, squareform

import idbench
from idbench.harness.suites import load_suite
from idbench.registry import installed

SOUND = 'estimators = ["mle"]\ndatasets = ["circle"]\n'
POINTS = np.random.default_rng(0).random((50, 3))


@pytest.fixture
def load(tmp_path):
    def load(text, **replaced):
        (tmp_path / "mine.toml").write_text(text)
        return load_suite(tmp_path / "mine.toml", installed(), **replaced)

    return load


def labels(entries):
    return [entry.label for entry in entries]


@pytest.mark.parametrize("name", installed().suites)
def test_every_installed_suite_loads_and_its_generators_draw(name):
    suite = load_suite(name, installed())
    assert suite.description
    assert all(len(source.draw(20).points) == 20 for source in suite.datasets if not source.plugin.is_fixed)


def test_the_quick_suite_has_cubes_on_both_sides_of_the_limit_and_downloads_nothing(monkeypatch):
    monkeypatch.setenv("IDBENCH_OFFLINE", "1")
    suite = load_suite("quick", installed())
    cubes = [source.truth.value for source in suite.datasets if source.plugin.name == "hypercube"]
    assert min(cubes) < 2 * np.log10(suite.blocks[0].n[0]) < max(cubes)
    assert all("downloaded" not in source.plugin.function.__module__ for source in suite.datasets)


def test_the_held_out_sets_share_no_generator_with_the_standard_ones():
    sources = load_suite("held-out", installed()).datasets
    assert len(sources) >= 20
    assert {source.plugin.family for source in sources} == {"harder"}


def test_a_block_inherits_what_it_does_not_set(load):
    suite = load(SOUND + 'seeds = 4\n[[block]]\nn = [100, 1e3]\n[[block]]\nestimators = "mle:k=5,10"\nseeds = 2')
    first, second = suite.blocks
    assert (labels(first.estimators), first.n, first.seeds) == (["mle"], (100, 1000), range(4))
    assert (labels(second.estimators), second.n, second.seeds) == (["mle:k=5", "mle:k=10"], (2500,), range(2))
    assert (suite.name, labels(suite.datasets)) == ("mine", ["circle"])


def test_a_block_takes_what_it_does_not_set_from_a_named_suite(load):
    suite = load('estimators = "mle"\n[[block]]\nsuite = "campadelli"\nseeds = [7, 5]\n[[block]]\nsuite = "fractals"')
    first, second = suite.blocks
    (fractals,) = load_suite("fractals", installed()).blocks
    assert (labels(first.estimators), len(first.datasets), first.n, first.seeds) == (["mle"], 24, (2500,), (7, 5))
    assert (labels(second.datasets), second.seeds) == (labels(fractals.datasets), fractals.seeds)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("", ["steady", "gated"]),
        ('estimators = "mle"', ["mle", "steady", "gated"]),
        ('estimators = "gated"', ["gated"]),
    ],
)
def test_a_files_plugins_join_it_unless_it_chooses_among_them(load, trial, line, expected):
    assert labels(load(f'plugins = "code/trial_plugin.py"\ndatasets = "circle"\n{line}').estimators) == expected


def test_an_option_replaces_its_part_in_every_block(load):
    def mine(cloud):
        return 1

    suite = load('datasets = "circle"\n[[block]]\nestimators = "gone"\n[[block]]\nn = 9', estimators=mine, n=50)
    assert [(labels(block.estimators), block.n) for block in suite.blocks] == [(["mine"], (50,))] * 2


def test_two_functions_of_one_name_are_not_merged(load):
    with pytest.raises(idbench.InputError, match="both named 'lambda'"):
        load(SOUND, estimators=[lambda cloud: 1, lambda cloud: 2])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (SOUND + "seed = 3", "Unknown key 'seed'. Did you mean 'seeds'"),
        (SOUND + "seeds = 0", "key 'seeds'"),
        (SOUND + "seeds = [1, -2]", "key 'seeds'"),
        (SOUND + 'plugins = ["gone.py"]', "key 'plugins'.*no plugin file"),
        (SOUND + "include = 3", "key 'include'.*a path"),
        (SOUND + 'suite = "campadeli"', "key 'suite'.*Did you mean 'campadelli'"),
        (SOUND + 'n = ["many"]', "key 'n'"),
        (SOUND + "n = []", "key 'n'.*empty"),
        (SOUND + "timeout = -1", "key 'timeout'"),
        (SOUND + 'curves = "yes"', "key 'curves'"),
        ('datasets = ["circle"]', "key 'estimators'.*missing"),
        ('estimators = ["twon"]\ndatasets = ["circle"]', "key 'estimators'.*Did you mean 'twonn'"),
        ('estimators = ["mle"]\ndatasets = [3]', "key 'datasets'"),
        (SOUND + '[[block]]\n[[block]]\ndatasets = ["sphere:d=0"]', "key 'datasets' of block 2.*'d'"),
        (SOUND + '[[block]]\ndataset = ["sphere"]', "key 'block'.*Did you mean 'datasets'"),
        (SOUND + '[[published]]\nestimator = "mle"', "key 'published'.*'dataset'"),
        ('estimators = ["mle"]\n[[datasets]]\nfile = "gone.csv"', "key 'datasets'.*no data file"),
        ('estimators = ["mle"]\n[[datasets]]\nfile = "mine.toml"\ntruth = [3, 2]', "'truth' is a positive"),
        ('estimators = ["mle"]\n[[datasets]]\nfile = "mine.toml"\ntruht = 3', "'truht'. Did you mean 'truth'"),
        ("estimators = [", "not a TOML file"),
    ],
)
def test_a_mistake_is_named_with_its_key(load, text, message):
    with pytest.raises(idbench.InputError, match=message):
        load(text)


def test_an_unknown_suite_suggests_the_nearest():
    with pytest.raises(idbench.InputError, match="Did you mean 'campadelli'"):
        load_suite("campadeli", installed())


def test_files_are_found_beside_the_suite_with_their_truths(load, tmp_path):
    np.savez(tmp_path / "both.npz", X=POINTS, D=squareform(pdist(POINTS)))
    np.save(tmp_path / "plain.npy", POINTS)
    named, apart, plain = load("""
        estimators = ["mle"]
        datasets = [
            { name = "cube", file = "both.npz", key = "X", truth = 3 },
            { name = "apart", file = "both.npz", key = "D", distances = true, truth = [2, 4], source = "a guess" },
            "plain.npy",
        ]
    """).datasets
    assert (named.label, named.size(), list(named.plugin.files)) == ("cube", 50, [tmp_path / "both.npz"])
    assert np.array_equal(named.draw().points, POINTS)
    assert (named.draw(10).truth.kind, plain.draw(10).truth.kind) == ("exact", "unknown")
    assert apart.draw(10).truth == idbench.Truth(3, 2, 4, "literature", "a guess")
    assert apart.draw(10).cloud().n == 10


def test_a_path_is_a_spec_that_takes_a_truth_and_options(tmp_path):
    path = tmp_path / "my points, v1:2.npy"
    np.save(path, POINTS)
    sample = idbench.sample(f"{path}:truth=3:ambient=7")
    assert (sample.points.shape, sample.truth.value) == ((50, 7), 3)
    np.save(path, POINTS[:20])
    assert len(idbench.sample(path).points) == 20


def test_a_column_that_is_left_out_of_a_file_is_reported(tmp_path):
    pd.DataFrame(POINTS, columns=list("xyz")).to_csv(tmp_path / "points.csv")
    (source,) = installed().sources(str(tmp_path / "points.csv"))
    with pytest.warns(UserWarning, match="left out"):
        assert source.size() == 50
    assert source.draw().points.shape == (50, 3)
    assert "left out" in source.draw().cloud().notes[0]


def test_a_matrix_of_distances_is_not_taken_for_points(tmp_path):
    pd.DataFrame(squareform(pdist(POINTS))).add_prefix("p").to_csv(tmp_path / "apart.csv")
    assert idbench.sample(tmp_path / "apart.csv").is_distances
    assert not idbench.sample(tmp_path / "apart.csv", distances=False).is_distances


def test_a_column_of_numeric_labels_can_be_dropped(tmp_path):
    pd.DataFrame(POINTS, columns=["x", "y", "label"]).to_csv(tmp_path / "points.csv", index=False)
    assert np.allclose(idbench.sample(tmp_path / "points.csv", drop="label").points, POINTS[:, :2])
