import sys

import pandas as pd
import pytest

from idbench.cli import main

PLUGIN = '''
import numpy as np
import idbench


@idbench.estimator(family="likelihood")
def my_mle(cloud: idbench.PointCloud, k: int = 20) -> float:
    """Maximum likelihood from the distances to the k nearest neighbors."""
    r = cloud.neighbors(k).distances
    return 1 / np.log(r[:, -1:] / r[:, :-1]).mean()
'''


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "my_mle.py").write_text(PLUGIN)
    (tmp_path / "tiny.toml").write_text('estimators = ["twonn"]\ndatasets = ["sphere:d=2"]\nn = 200\n')

    def run(arguments):
        monkeypatch.setattr(sys, "argv", ["idbench", "run", *arguments.split()])
        with pytest.raises(SystemExit) as ending:
            main()
        return ending.value.code, *capsys.readouterr()

    return run


def test_a_plugin_file_joins_the_suites_ranking_with_no_other_step(run):
    status, output, errors = run("tiny.toml --plugin my_mle.py --n 100,200")
    assert status == 0
    assert all(word in output for word in ("my-mle", "twonn", "results/tiny/report.html"))
    assert "4 computed" in errors
    frame = pd.read_csv("results/tiny/results.csv")
    assert list(frame["estimator"]) == ["twonn", "my-mle"] * 2
    assert list(frame["estimate"]) == pytest.approx([2] * 4, abs=0.5)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("quik", "Did you mean 'quick'"),
        ("missing.toml", "no suite file"),
        ("tiny.toml --plugin missing.py", "no plugin file"),
        ("tiny.toml --include missing.csv", "no file missing.csv"),
        ("tiny.toml --include my_mle.py", "no column 'estimator'"),
        ("tiny.toml -d missing.csv", "no data file"),
        ("tiny.toml -e twon", "Did you mean 'twonn'"),
        ("tiny.toml -e mle:kk=3", "Did you mean 'k'"),
        ("tiny.toml -e mle:k=0", "k"),
        ("tiny.toml -d spere", "Did you mean 'sphere'"),
        ("tiny.toml -d sphere:d=5:ambient=2", "ambient"),
        ("tiny.toml --n 2", "from 3"),
        ("tiny.toml --n ten", "whole numbers"),
        ("tiny.toml --seeds 0", "seeds"),
        ("tiny.toml --jobs 0", "jobs"),
        ("tiny.toml --timeout nan", "timeout"),
        ("tiny.toml --memory lots", "such as 4GB"),
        ("tiny.toml --out my_mle.py", "is a file"),
    ],
)
def test_bad_input_gives_one_message_and_status_2(run, arguments, message):
    status, output, errors = run(arguments)
    assert (status, output) == (2, "")
    assert message in errors
    assert len(errors.splitlines()) == 1
