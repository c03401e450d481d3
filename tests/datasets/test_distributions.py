"""The samplers that are said to be uniform are, and the 24 standard manifolds are scikit-dimension's."""

import numpy as np
import pytest
from scipy import stats

import idbench
from idbench.registry import installed

N = 4000
UNLIKELY = 1e-4  # a p-value; the file makes several hundred comparisons
STANDARD = [name for name, entry in installed().datasets.items() if entry.family == "standard"]


def angle(x, y):
    return np.arctan2(y, x) / (2 * np.pi) % 1


def squared_coordinate(x, length):
    """The square of a coordinate of a uniform unit vector follows a beta law."""
    return stats.beta(0.5, (length - 1) / 2).cdf(x**2)


def torus_shares(p):
    v = np.arctan2(p[2], np.hypot(p[0], p[1]) - 1)
    return [angle(p[0], p[1]), (v + 0.5 * np.sin(v)) / (2 * np.pi) + 0.5]


def rotation_shares(p):
    turn = np.arccos((p[0] + p[4] + p[8] - 1) / 2)
    return [(turn - np.sin(turn)) / np.pi, *((p + 1) / 2)]


# For each set, functions of the columns that are uniform on [0, 1] if the set is sampled uniformly.
SHARES = {
    "hypercube:d=4": lambda p: [*p, p.max(axis=0) ** 4],
    "sphere:d=2": lambda p: [*((p + 1) / 2), angle(p[0], p[1])],
    "sphere:d=9": lambda p: squared_coordinate(p, 10),
    "ball:d=5": lambda p: [np.linalg.norm(p, axis=0) ** 5, *squared_coordinate(p, 7)],
    "gaussian:d=3": lambda p: [*stats.norm.cdf(p), stats.chi2(3).cdf((p**2).sum(axis=0))],
    "circle": lambda p: [angle(*p)],
    "semicircle": lambda p: [2 * angle(*p)],
    "helix": lambda p: [p[2] / np.pi, angle(p[0], p[1])],
    "torus": torus_shares,
    "peano": lambda p: [*p, p.max(axis=0) ** 2, *(p * 3**20 % 1)],
    "flat-torus:d=2": lambda p: [angle(p[0], p[1]), (angle(p[0], p[1]) + angle(p[2], p[3])) % 1],
    "sphere-product": lambda p: (p + 1) / 2,
    "rotations:k=3": rotation_shares,
    "stiefel:k=5:p=2": lambda p: squared_coordinate(p, 5),
    "unitaries:k=3": lambda p: squared_coordinate(p, 6),
    "grassmannian:k=5:p=2": lambda p: stats.beta(1, 1.5).cdf(p[:5]),
    "veronese:d=3": lambda p: stats.beta(0.5, 1.5).cdf(p[:4]),
    "pure-states:k=4": lambda p: stats.beta(1, 3).cdf(p[:4]),
}


@pytest.mark.parametrize("spec", SHARES)
def test_a_uniform_sampler_is_uniform(spec):
    for share in SHARES[spec](idbench.sample(spec, N).points.T):
        assert stats.kstest(share, "uniform").pvalue > UNLIKELY


def test_rotations_are_orthogonal_and_never_mirror():
    matrices = idbench.sample("rotations:k=4", 500).points.reshape(-1, 4, 4)
    assert np.allclose(matrices @ matrices.mT, np.eye(4), atol=1e-10)
    assert np.allclose(np.linalg.det(matrices), 1)


def test_a_polymer_keeps_its_bond_lengths_and_angles():
    bonds = np.diff(idbench.sample("polymer:torsions=6", 50).points.reshape(50, 6, 3), axis=1)
    assert np.allclose(np.linalg.norm(bonds, axis=2), 1)
    assert np.allclose((bonds[:, 1:] * bonds[:, :-1]).sum(axis=2), 1 / 3)


def test_every_face_of_a_cube_surface_is_drawn_equally():
    points = idbench.sample("m10d-cubic", 2500).points
    faces = np.hstack([points == 0, points == 1])
    assert (faces.sum(axis=1) == 1).all()
    assert faces.any(axis=0).sum() == 142
    assert stats.chisquare(faces.sum(axis=0)).pvalue > UNLIKELY


@pytest.fixture(scope="module")
def their_manifolds():
    skdim = pytest.importorskip("skdim")
    benchmark = skdim.datasets.BenchmarkManifolds(random_state=0)
    drawn = benchmark.generate(n=N)
    return {name.split("_")[0].lower(): (drawn[name], benchmark.truth.loc[name].iloc[0]) for name in drawn}


def test_there_are_24_standard_manifolds(their_manifolds):
    assert {name.split("-")[0] for name in STANDARD} == set(their_manifolds)
    assert len(STANDARD) == 24


@pytest.mark.parametrize("name", STANDARD)
def test_a_standard_manifold_is_distributed_as_scikit_dimensions(name, their_manifolds):
    theirs, dimension = their_manifolds[name.split("-")[0]]
    ours = idbench.sample(name, N)
    assert (ours.points.shape, ours.truth.value) == (theirs.shape, dimension)
    rng = np.random.default_rng(0)
    directions, centers = rng.standard_normal((theirs.shape[1], 4)), theirs[rng.choice(N, 4)]

    def views(points):
        distances = [np.linalg.norm(points - center, axis=1) for center in centers]
        return np.column_stack([points[:, :6], points[:, -6:], points @ directions, *distances])

    assert stats.ks_2samp(views(ours.points), views(theirs), method="asymp").pvalue.min() > UNLIKELY
