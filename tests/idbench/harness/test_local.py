import numpy as np
import pytest

import idbench
from idbench.harness.executors.local import split
from idbench.harness.messages import Batch, size_in_bytes


def test_estimates_do_not_depend_on_the_number_of_jobs(trial, undisturbed):
    assert list(trial.run(jobs=2).frame["estimate"]) == undisturbed


def test_a_cell_depends_on_nothing_else_in_the_run():
    def unseeded(cloud):
        return np.random.random()  # noqa: NPY002

    def seeded(cloud, rng):
        return rng.random()

    both = idbench.run(estimators=[unseeded, seeded], datasets=["circle", "koch"], n=50, seeds=2, jobs=1).frame
    part = idbench.run(estimators=[seeded, unseeded], datasets="koch", n=50, seeds=2, jobs=2).frame
    assert both["estimate"].nunique() == 8
    assert sorted(both["estimate"][4:]) == sorted(part["estimate"])


def test_few_samples_are_shared_among_the_lanes():
    parts = split([Batch(0, 10, 0, range(5))], 3)
    assert len(parts) == 3
    assert sorted(method for part in parts for method in part.methods) == list(range(5))


@pytest.mark.parametrize(("size", "expected"), [("4GB", 4 << 30), ("1.5 gib", 3 << 29), ("512M", 1 << 29), (1e9, 1e9)])
def test_sizes_are_read_as_users_write_them(size, expected):
    assert size_in_bytes(size) == expected
