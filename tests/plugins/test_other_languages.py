"""The plugins of docs/other-languages.md, where PyTorch or R is installed."""

import importlib.util
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import idbench

PAGE = Path(__file__).parents[2] / "docs" / "other-languages.md"


@pytest.fixture
def folder(tmp_path):
    for name, code in re.findall(r"^```\w+ file=(.*)\n((?s:.*?))^```$", PAGE.read_text("utf-8"), re.MULTILINE):
        (tmp_path / name).write_text(code, "utf-8")
    return tmp_path


def estimates(folder, plugin, *estimators):
    results = idbench.run(
        estimators=estimators, datasets=["hypercube:d=6"], n=500, seeds=1, plugins=[folder / plugin], out=folder / "out"
    )
    assert set(results.frame["status"]) == {"ok"}, list(results.frame["message"])
    return list(results.frame["estimate"])


@pytest.mark.skipif(not importlib.util.find_spec("torch"), reason="PyTorch is not installed")
def test_a_trained_network_is_a_plugin(folder):
    subprocess.run([sys.executable, "train_net.py"], cwd=folder, check=True)
    assert estimates(folder, "my_net.py", "my-net") == pytest.approx([6], abs=0.6)


@pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed")
def test_an_r_script_is_a_plugin(folder):
    theirs, ours = estimates(folder, "r_mle.py", "r-mle", "mle")
    assert theirs == pytest.approx(ours, rel=1e-9)
