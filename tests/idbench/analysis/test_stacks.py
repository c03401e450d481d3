import time

import numpy as np
import pandas as pd
import pytest
import threadpoolctl

import idbench
from idbench.analysis import progress

RNG = np.random.default_rng(0)
LAYERS = RNG.random((4, 300, 6)) * (np.arange(6) < np.arange(2, 6)[:, None, None])


def test_a_profile_is_a_loop_over_estimate(tmp_path):
    with threadpoolctl.threadpool_limits(2):
        frame = idbench.profile(LAYERS, "twonn", plot=tmp_path / "a.png")
    results = [idbench.estimate(layer, "twonn") for layer in LAYERS]
    assert list(frame) == ["item", "dimension", "low", "high", "n"]
    assert frame.to_numpy().tolist() == [[i, one.dimension, *one.interval, 300] for i, one in enumerate(results)]
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")


def test_items_may_differ_in_size_and_fail_alone():
    with pytest.warns(UserWarning, match="1 of 3 items"):
        frame = idbench.profile({"long": LAYERS[0], "short": LAYERS[1, :99, :3], "empty": LAYERS[2, :2]}, "mle", k=5)
    assert frame[["item", "n"]].to_numpy().tolist() == [["long", 300], ["short", 99], ["empty", 0]]
    assert ["3 distinct points" in error for error in frame["error"]] == [False, False, True]


def test_a_stack_and_a_cloud_are_not_taken_for_each_other():
    with pytest.raises(idbench.InputError, match=r"idbench\.profile"):
        idbench.estimate(LAYERS)
    with pytest.raises(idbench.InputError, match="one cloud"):
        idbench.profile(LAYERS[0])
    assert idbench.estimate(LAYERS, "twonn", features=-1).n == 1200
    assert idbench.estimate(RNG.random((40, 8, 8)), "ambient").dimension == 64


def classes(seed, dimensions, sizes=(100, 1000)):
    rng = np.random.default_rng(seed)
    rows = [rng.random((n, 12)) * (np.arange(12) < d) for n, d in zip(sizes, dimensions, strict=True)]
    return pd.DataFrame(np.vstack(rows)).assign(kind=np.repeat(["a", "b"], sizes))


@pytest.mark.parametrize("name", ["twonn", "participation-ratio"])
def test_classes_of_one_dimension_differ_only_by_their_size(name):
    rows = pd.DataFrame([idbench.profile(classes(seed, (12, 12)), name, by="kind").iloc[1] for seed in range(30)])
    assert (rows["equal_n"] == 100).all()
    assert rows["dimension"].mean() > rows["equal_dimension"].mean() + 0.5
    assert ((rows["difference_low"] < 0) & (rows["difference_high"] > 0)).sum() >= 26
    assert idbench.profile(classes(0, (3, 8)), name, by="kind")["difference_low"][1] > 1


def test_only_long_work_shows_progress(monkeypatch, capsys):
    idbench.profile(LAYERS, "ambient")
    assert not capsys.readouterr().err
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0.01)
    idbench.profile(LAYERS, idbench.estimator(name="slow")(lambda cloud: time.sleep(0.1) or 1))
    assert "of 4 done" in capsys.readouterr().err
