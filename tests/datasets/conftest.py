"""The checks of a stated dimension, for any generator that is written as a Simulation."""

import numpy as np
import pytest

STEP = 1e-7


def simulation_of(source, n=500):
    return source.plugin.function.__wrapped__(n, np.random.default_rng(0), **source.settings)


def clean(simulation, parameters):
    return simulation.clean(parameters).reshape(len(parameters), -1)


def jacobian_rank(simulation, row):
    """The rank by forward differences, along a few more random directions than there are parameters."""
    free = len(row) - simulation.labels
    steps = np.random.default_rng(0).standard_normal((free + 3, free)) * simulation.parameters[:, :free].std(axis=0)
    moved = clean(simulation, row + STEP * np.pad(steps, [(1, 0), (0, simulation.labels)]))
    spread = np.linalg.svd(moved[1:] - moved[0], compute_uv=False)
    return int(np.sum(spread > 2e-5 * spread[0]))  # second-order terms are about STEP times the largest


def signal_to_noise(simulation, row, rng):
    """For each parameter, how far one standard deviation moves noisy data, in a way that no other parameter can.

    The parameters are read back from noisy rows by weighted least squares. The signal is the change in that reading,
    and the noise is its scatter. The rows are jittered, so that rounding and compression count as noise too.
    """
    free = len(row) - simulation.labels
    spread = np.pad(simulation.parameters[:, :free].std(axis=0), (0, simulation.labels))
    ends = np.tile(row, (2, free, 1))
    ends[:, range(free), range(free)] = np.quantile(simulation.parameters[:, :free], [0.3, 0.7], axis=0)
    gaps = np.diag(ends[1] - ends[0]) / spread[:free]
    copies = max(6, 60 // free)
    rows = np.repeat(ends.reshape(-1, len(row)), copies, axis=0)
    rows += 0.01 * spread * rng.standard_normal(rows.shape)
    exact, noisy = clean(simulation, rows), simulation.measure(rows)
    variances = (noisy - exact).var(axis=0)
    weights = 1 / np.sqrt(variances + 0.1 * variances.mean())
    low, high = exact.reshape(2, free, copies, -1).mean(axis=2)
    reader = weights[:, None] * np.linalg.pinv((high - low) * weights)
    read = (noisy @ reader).reshape(2, free, copies, free).mean(axis=2)
    errors = ((noisy - exact) @ reader).reshape(2 * free, copies, free)
    return np.diag(read[1] - read[0]) / gaps / np.sqrt(errors.var(axis=1, ddof=1).mean(axis=0))


@pytest.fixture
def excess_ranks():
    """A function of a source: the rank of its clean signal at some rows, less the dimension that it states."""

    def excess(source):
        simulation = simulation_of(source)
        rows = np.random.default_rng(1).choice(len(simulation.parameters), 7, replace=False)
        ranks = np.array([jacobian_rank(simulation, simulation.parameters[row]) for row in rows])
        return ranks - (source.truth.value if simulation.pointwise is None else simulation.pointwise[rows])

    return excess


@pytest.fixture
def weakest_parameter():
    """A function of a source: the least standard deviation of a parameter, in standard errors of its reading."""

    def weakest(source):
        simulation, rng = simulation_of(source), np.random.default_rng(1)
        if simulation.noisy is None:
            return np.inf
        ratios = [signal_to_noise(simulation, row, rng) for row in rng.choice(simulation.parameters, 3)]
        return np.median(ratios, axis=0).min()

    return weakest
