import numpy as np
import pytest
from scipy.spatial.distance import cdist

import idbench
from idbench_plugins.tangent_spectra.gradients import Process
from idbench_plugins.tangent_spectra.span import denoised_span


def test_strengths_equal_the_posterior_of_finite_differences():
    points, bandwidth, nugget, step = np.random.default_rng(0).normal(size=(150, 3)), 2.0, 5e-3, 1e-3

    def kernel(a, b):
        return np.exp(-cdist(a, b, "sqeuclidean") / (2 * bandwidth))

    probes = points[7] + step * np.vstack([np.eye(3), -np.eye(3)])
    cross = kernel(probes, points)
    posterior = kernel(probes, probes) - cross @ np.linalg.solve(kernel(points, points) + nugget * np.eye(150), cross.T)
    difference = np.hstack([np.eye(3), -np.eye(3)]) / (2 * step)
    free = np.linalg.eigvalsh(difference @ posterior @ difference.T) * bandwidth
    found = Process(points, bandwidth, nugget).strengths(np.array([7]))[0]
    assert found == pytest.approx(np.log((1 - free) / free), abs=1e-3)


@pytest.mark.parametrize("d", [2, 8, 20])
def test_it_counts_the_tangents_of_a_curved_manifold_with_uneven_density(d):
    cube = np.random.default_rng(d).beta(1, 3, (1000, d))
    result = idbench.estimate(np.hstack([cube, cube * np.roll(cube, 1, axis=1), cube**2]), "kernel-tangent")
    assert result.dimension == result.curve.chosen == d


@pytest.mark.parametrize("d", [5, 20])
def test_without_a_gap_it_reads_the_neighbors(d):
    result = idbench.estimate(np.random.default_rng(d).random((1000, d)), "kernel-tangent")
    assert result.dimension == pytest.approx(d, rel=0.1)
    assert any("no gap" in note for note in result.notes)


def test_white_noise_is_dropped_and_curvature_is_kept():
    rng = np.random.default_rng(0)
    angles = rng.uniform(0, 2 * np.pi, (800, 1)) * [1, 2, 3]
    curve = np.hstack([np.cos(angles) * [1, 0.1, 0.1], np.sin(angles) * [1, 0.1, 0.1], np.zeros((800, 10))])
    assert denoised_span(idbench.PointCloud(curve)).cloud.ambient == 6
    assert denoised_span(idbench.PointCloud(curve + 0.01 * rng.normal(size=curve.shape))).cloud.ambient == 6
