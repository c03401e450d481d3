import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from idbench.scoring import Grid, compare
from idbench.scoring.ranks import RankTest, friedman, holm, versus, wilcoxon


@pytest.mark.parametrize("n", [2, 5, 9, 13, 14, 24, 50, 51, 200])
@pytest.mark.parametrize("digits", [0, 1, 12], ids=["zeros", "ties", "distinct"])
def test_wilcoxon_equals_scipy(n, digits):
    differences = np.random.default_rng(n).normal(0.7, 1.5, n).round(digits)
    assert wilcoxon(differences) == pytest.approx(stats.wilcoxon(differences).pvalue, rel=1e-9)


@pytest.mark.parametrize("digits", [0, 12])
def test_friedman_equals_scipy(digits):
    errors = np.random.default_rng(0).normal(np.arange(5)[:, None] / 3, 1, (5, 14)).round(digits)
    assert friedman(stats.rankdata(errors, axis=0)) == pytest.approx(stats.friedmanchisquare(*errors).pvalue)


def test_identical_estimators_do_not_differ():
    assert wilcoxon(np.zeros(20)) == friedman(np.full((3, 20), 2.0)) == 1


def test_holm_steps_down_and_never_reorders():
    assert holm(np.array([0.04, 0.01, 0.03, 0.005, 0.9])) == pytest.approx([0.09, 0.04, 0.09, 0.025, 0.9])


def test_a_comparison_tests_data_sets_and_not_seeds_or_noise_levels(record_of):
    errors = np.random.default_rng(1).uniform(0, [[[0.2]], [[0.4]], [[0.9]]], (3, 10, 6))
    answers = {
        name: {f"set{i}:noise={level}": 1 + own[i, level::2] for i in range(10) for level in (0, 1)}
        for name, own in zip("abc", errors, strict=True)
    }
    found, means = compare(Grid(record_of(answers, dict.fromkeys(answers["a"], 1)))), errors.mean(axis=2)
    raw = [stats.wilcoxon(one, other).pvalue for one, other in itertools.combinations(means, 2)]
    assert (found.blocks, found.estimators) == (10, list("abc"))
    assert found.ranks == pytest.approx(stats.rankdata(means, axis=0).mean(axis=1))
    assert found.friedman == pytest.approx(stats.friedmanchisquare(*means).pvalue)
    assert found.p[np.triu_indices(3, 1)] == pytest.approx(holm(np.array(raw)))


@given(st.integers(2, 9), st.randoms(use_true_random=False))
def test_two_estimators_share_a_bar_exactly_if_their_test_does_not_part_them(count, random):
    p = np.ones((count, count))
    for pair in itertools.combinations(range(count), 2):
        p[pair] = p[pair[::-1]] = random.choice([0.01, 0.2])
    groups = RankTest(list(map(str, range(count))), np.arange(count), 20, 0.001, p).groups()
    joined = {pair for group in groups for pair in itertools.combinations(group, 2)}
    assert joined == {pair for pair in itertools.combinations(range(count), 2) if p[pair] > 0.05}


def test_versus_has_the_diagrams_p_and_the_mean_paired_difference(record_of):
    errors = np.random.default_rng(2).uniform(0, [[0.2], [0.3], [0.6], [0.25]], (4, 40))
    answers = {name: {f"s{i}": [1 + e] for i, e in enumerate(own)} for name, own in zip("abcd", errors, strict=True)}
    grid = Grid(record_of(answers, dict.fromkeys(answers["a"], 1)))
    outcome, found, gaps = versus(grid, 0), compare(grid), errors[0] - errors[2]
    diagram = dict(zip(found.estimators, found.p[found.estimators.index("a")], strict=True))
    assert outcome["p"].to_dict() == {name: diagram[name] for name in "bcd"}
    raw = [stats.wilcoxon(errors[0], errors["abcd".index(name)]).pvalue for name in outcome.index]
    assert outcome["own_p"].tolist() == pytest.approx(holm(np.array(raw)))
    half = 1.96 * gaps.std() / np.sqrt(40)
    assert outcome["difference"]["c"] == pytest.approx(gaps.mean())
    assert outcome.loc["c", ["low", "high"]].tolist() == pytest.approx(
        gaps.mean() + np.array([-half, half]), abs=half / 8
    )
