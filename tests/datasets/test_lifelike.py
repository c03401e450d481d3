"""Each lifelike set has the dimension that it states, and its noise leaves that dimension there to be found."""

import numpy as np
import pytest

import idbench
from idbench.harness.suites import load_suite
from idbench.registry import installed

GROUPS = ("pictures", "networks", "counts", "measurements", "arrangements")
CLEARLY = 2.5  # a parameter's standard deviation, in standard errors of its value as read from a single row


def suite():
    return load_suite("lifelike", installed(), estimators="ambient").datasets


def sources():
    names = [name for name, entry in installed().datasets.items() if ".lifelike." in entry.function.__module__]
    defaults = [source for name in names if name != "pretrained-features" for source in installed().sources(name)]
    return list({source.key: source for source in [*defaults, *suite()]}.values())


every_set = pytest.mark.parametrize("source", sources(), ids=lambda source: source.label)


@every_set
def test_the_clean_signal_has_the_stated_rank(source, excess_ranks):
    excess = excess_ranks(source)
    # The rank may drop where one object hides another, but never rises.
    assert max(excess) == np.median(excess) == 0


@every_set
def test_each_parameter_moves_the_data_by_clearly_more_than_the_noise(source, weakest_parameter):
    assert weakest_parameter(source) > CLEARLY


@pytest.mark.parametrize("spec", ["spikes:d=10:rate=0.02", "sensor-array:d=30:snr=0", "questionnaire:d=10:items=20"])
def test_a_set_that_drowns_in_its_noise_fails_that_check(spec, weakest_parameter):
    assert weakest_parameter(installed().sources(spec)[0]) < CLEARLY


@every_set
def test_a_sample_is_finite_and_the_same_each_time(source):
    first, second = source.draw(23, seed=4).points, source.draw(23, seed=4).points
    assert first.shape[0] == 23
    assert first.shape[1] <= 1500
    assert np.isfinite(first).all()
    assert np.array_equal(first, second)


def test_the_suite_has_at_least_ten_sets_of_each_group():
    groups = [source.plugin.family for source in suite()]
    assert set(groups) == set(GROUPS)
    assert min(map(groups.count, GROUPS)) >= 10


@pytest.mark.parametrize("source", [s for s in suite() if s.plugin.name == "single-cells"], ids=lambda s: s.label)
def test_single_cells_are_mostly_zeros(source):
    assert 0.78 < np.mean(source.draw(200).points == 0) < 0.96


@pytest.mark.parametrize("tuning", ["linear", "bell"])
def test_spikes_come_at_the_stated_rate(tuning):
    assert idbench.sample("spikes", 1000, tuning=tuning, rate=0.4).points.mean() == pytest.approx(0.4, rel=0.05)
