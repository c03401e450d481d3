import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform

import idbench
from idbench.geometry.neighborhoods import cosines, map_grams, spectra


@pytest.mark.parametrize("columns", [3, 40])
@pytest.mark.parametrize("centered", [False, True])
@pytest.mark.parametrize("queries", [None, np.array([250, 3, 17])])
@pytest.mark.parametrize("by_distances", [False, True])
def test_grams_and_spectra_equal_those_of_each_neighborhood(columns, centered, queries, by_distances):
    points = np.random.default_rng(0).random((300, columns)) + 1e6
    cloud = idbench.PointCloud.from_distances(squareform(pdist(points))) if by_distances else idbench.PointCloud(points)
    vectors = points[cloud.neighbors(20, queries).indices] - (points if queries is None else points[queries])[:, None]
    vectors -= centered * vectors.mean(axis=1, keepdims=True)
    np.testing.assert_allclose(map_grams(np.copy, cloud, 20, queries, centered), vectors @ vectors.mT, atol=1e-12)
    expected = np.linalg.svd(vectors, compute_uv=False) ** 2
    np.testing.assert_allclose(spectra(cloud, 20, queries, centered)[:, :columns], expected, atol=1e-12)


def test_a_zero_vector_is_at_right_angles_to_all():
    vectors = np.array([[[2.0, 0], [0, 0], [-3, 0]]])
    np.testing.assert_allclose(cosines(vectors @ vectors.mT)[0], [[1, 0, -1], [0, 0, 0], [-1, 0, 1]])
