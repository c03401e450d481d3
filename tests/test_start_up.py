import subprocess
import sys

import pytest


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [
        (["--help"], {"numpy", "scipy", "pandas"}),
        (["list", "estimators"], {"sklearn", "numba", "pandas", "scipy.special", "scipy.linalg", "scipy.sparse"}),
        (["list", "datasets"], {"sklearn", "numba", "pandas", "scipy.special", "scipy.linalg", "scipy.sparse"}),
    ],
)
def test_a_command_loads_only_what_it_needs(arguments, unwanted):
    command = [sys.executable, "-X", "importtime", "-m", "idbench", *arguments]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    loaded = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "typer" in loaded
    assert not {name for name in unwanted for module in loaded if f"{module}.".startswith(f"{name}.")}
