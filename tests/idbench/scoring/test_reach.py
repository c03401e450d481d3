import pytest

from idbench.scoring import Grid
from idbench.scoring.reach import reach

CUBES = {f"bent-cube:d={d}": d for d in (2, 5, 10, 20)}


@pytest.mark.parametrize(
    ("estimates", "expected", "at_least"),
    [
        ([2, 5, 11, 18], 20, True),
        ([2, 5, 9, 15], 10, False),
        ([2, 4, 10, 20], 2, False),  # being right again further on does not count
        ([2, 5, None, 20], 5, False),
        ([3, 5, 10, 20], 0, False),
    ],
)
def test_reach_ends_before_the_first_miss(record_of, estimates, expected, at_least):
    answers = {name: [estimate] for name, estimate in zip(CUBES, estimates, strict=True)}
    found = reach(Grid(record_of({"a": answers}, CUBES))).iloc[0]
    assert (found["reach"], found["multiple"], found["at_least"]) == (expected, expected / 4, at_least)


def test_flat_cubes_have_no_reach(record_of):
    flat = {f"hypercube:d={d}": d for d in (2, 5)}
    assert reach(Grid(record_of({"a": {name: [d] for name, d in flat.items()}}, flat))).empty
