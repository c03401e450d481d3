"""Every smooth generator has the dimension that it states: the rank of its Jacobian."""

import numpy as np
import pytest

from idbench.harness.suites import load_suite
from idbench.registry import installed

STEP = 1e-7
PROBES = 401  # more than any generator here has columns or random numbers to a point


class Nearby:
    """Stands in for a random generator, and gives every point nearly the same random numbers.

    The points then differ by the generator's Jacobian times small random steps. Draws that are not one to a point,
    such as a random map, pass through.
    """

    def __init__(self, seed):
        self.rng = np.random.default_rng(seed)

    def __getattr__(self, name):
        def draw(*arguments, **keywords):
            values = getattr(self.rng, name)(*arguments, **keywords)
            if np.ndim(values) == 0 or len(values) != PROBES:
                return values
            if values.dtype.kind == "i":
                return np.full_like(values, values[0])
            return values[0] + STEP * self.rng.standard_normal(values.shape)

        return draw


def jacobian_rank(source, seed):
    points = source.plugin.function(PROBES, Nearby(seed), **source.settings)
    spread = np.linalg.svd(points - points.mean(axis=0), compute_uv=False)
    return int(np.sum(spread > 2e-5 * spread[0]))  # second-order terms are about STEP times the largest


def smooth_sources():
    registry = installed()
    names = [name for name, entry in registry.datasets.items() if entry.family in ("shape", "standard", "harder")]
    further = ["hypercube:d=60", "bent-cube:d=1,2,60", "sphere:d=1,60", "ball:d=1,20", "picture:shift=false"]
    sources = [source for spec in names + further for source in registry.sources(spec)]
    for suite in ("held-out", "hard"):
        sources += load_suite(suite, registry, estimators="ambient").datasets
    return {source.key: source for source in sources if source.settings.keys() <= source.plugin.parameters.keys()}


@pytest.mark.parametrize("source", smooth_sources().values(), ids=lambda source: source.label)
def test_the_jacobian_has_the_stated_rank(source):
    ranks = [jacobian_rank(source, seed) for seed in range(5)]
    # The rank may drop at a point near a fold or a cusp, but never rises.
    assert max(ranks) == np.median(ranks) == source.truth.value


@pytest.mark.parametrize("d", [1, 2, 7, 60])
def test_a_bent_cube_spans_twice_its_dimension(d):
    points = installed().sources(f"bent-cube:d={d}")[0].draw(1000).points
    spread = np.linalg.svd(points - points.mean(axis=0), compute_uv=False)
    assert len(spread) == 2 * d
    assert spread[-1] > 0.02 * spread[0]


@pytest.mark.parametrize("spec", ["line-disc-ball", "separate-spheres", "crossing-flats:low=2:high=4:step=1"])
def test_each_piece_of_a_union_has_the_dimension_of_its_points(spec):
    sample = installed().sources(spec)[0].draw(1000)
    dimensions, sizes = np.unique(sample.pointwise, return_counts=True)
    assert (dimensions[0], dimensions[-1]) == (sample.truth.low, sample.truth.high)
    assert np.ptp(sizes) <= 1
    for d in dimensions:
        piece = sample.points[sample.pointwise == d]
        span = np.linalg.matrix_rank(piece - piece.mean(axis=0), tol=1e-8)
        # Points on one sphere solve |x|² = a·x + b, and that equation takes a dimension away.
        linear = np.column_stack([piece, np.ones(len(piece))])
        squares = (piece**2).sum(axis=1)
        on_a_sphere = np.allclose(linear @ np.linalg.lstsq(linear, squares)[0], squares)
        assert span - on_a_sphere == d
