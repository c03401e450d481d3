import numpy as np
import pytest
from scipy.integrate import solve_ivp

import idbench

FLOWS = {
    "lorenz": (0.25, lambda _, s: [10 * (s[1] - s[0]), s[0] * (28 - s[2]) - s[1], s[0] * s[1] - 8 / 3 * s[2]]),
    "rossler": (1, lambda _, s: [-s[1] - s[2], s[0] + 0.2 * s[1], 0.2 + s[2] * (s[0] - 5.7)]),
}


@pytest.mark.parametrize("name", FLOWS)
def test_each_state_of_a_flow_leads_to_the_next(name):
    step, velocity = FLOWS[name]
    states = idbench.sample(name, 15).points
    reached = [solve_ivp(velocity, (0, step), state, rtol=1e-9, atol=1e-9).y[:, -1] for state in states[:-1]]
    assert np.allclose(reached, states[1:], atol=5e-3)


def test_the_maps_are_iterated_in_order():
    x, y = idbench.sample("henon", 100).points.T
    assert np.allclose(x[1:], 1 - 1.4 * x[:-1] ** 2 + y[:-1])
    assert np.allclose(y[1:], 0.3 * x[:-1])
    x = idbench.sample("logistic", 5000).points[:, 0]
    assert np.allclose(x[1:], 3.5699456718709 * x[:-1] * (1 - x[:-1]))
    assert len(np.unique(x)) == 5000


def test_mackey_glass_solves_its_equation():
    x = idbench.sample("mackey-glass:m=1:step=0.1", 2000).points[:, 0]
    past = x[:-170]
    assert np.allclose(np.gradient(x, 0.1)[170:-1], (0.2 * past / (1 + past**10) - 0.1 * x[170:])[:-1], atol=1e-4)
    assert x.std() > 0.1


@pytest.mark.parametrize("spec", ["henon", "logistic", "lorenz", "lorenz:m=5:step=0.15", "mackey-glass"])
def test_the_correlation_dimension_is_near_the_published_one(spec):
    sample = idbench.sample(spec, 5000)
    assert idbench.estimate(sample.cloud(), "grassberger-procaccia").dimension == pytest.approx(
        sample.truth.value, rel=0.06
    )


def test_a_delay_embedding_tells_estimators_of_its_time_order():
    sample = idbench.sample("lorenz:m=4:lag=3:step=0.02", 500)
    assert np.array_equal(sample.points[3:, 0], sample.points[:-3, 1])
    assert sample.cloud().theiler == 9 + 50
    assert (np.abs(sample.cloud().neighbors(3).indices - np.arange(500)[:, None]) > 59).all()


def test_too_few_delays_fill_their_columns():
    assert idbench.sample("lorenz:m=2", 10).truth.value == 2
    assert idbench.sample("henon:m=1", 10).truth.value == 1
    assert idbench.sample("mackey-glass:delay=23", 10).truth.kind == "unknown"


def test_a_lag_without_an_embedding_is_not_ignored():
    with pytest.raises(idbench.InputError, match="give m= too"):
        idbench.sample("henon:lag=2", 10)
