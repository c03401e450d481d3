from typer.testing import CliRunner

from idbench.cli import app

SOURCE = """
import os, time, idbench

@idbench.estimator
def absolute(cloud):
    return (cloud.principal().variances > 1e-6).sum()

@idbench.estimator
def crashes_on_few(cloud):
    return len(cloud.principal().variances) if cloud.n > 3 else os._exit(1)

@idbench.estimator
def hangs(cloud):
    time.sleep(600)
"""


def test_a_sound_estimator_passes():
    result = CliRunner().invoke(app, ["check", "ambient"])
    assert result.exit_code == 0
    assert "excused easy-sets" in result.stdout


def test_each_failure_is_named_with_its_cure_even_a_crash_or_a_hang(tmp_path):
    (tmp_path / "mine.py").write_text(SOURCE)
    result = CliRunner().invoke(app, ["check", str(tmp_path / "mine.py"), "--timeout", "3"])
    scale, few, finite = [line for line in result.stdout.splitlines() if line.startswith("  failed")]
    assert result.exit_code == 1
    assert "relative to a length in the data" in scale
    assert "few-points" in few
    assert "time limit" in finite
