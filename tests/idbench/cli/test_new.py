import subprocess
import sys
import tomllib

import pytest
from typer.testing import CliRunner

import idbench
from idbench.cli import app


def new(folder):
    return CliRunner().invoke(app, ["new", str(folder)], catch_exceptions=False)


def test_the_new_package_passes_its_tests_and_declares_its_entry_point(tmp_path):
    folder = tmp_path / "my-method"
    assert "idbench check my-method" in new(folder).stdout
    tests = subprocess.run([sys.executable, "-m", "pytest", "-q"], cwd=folder, capture_output=True, text=True)
    assert "10 passed" in tests.stdout
    (package,) = tomllib.loads((folder / "pyproject.toml").read_text())["project"]["entry-points"]["idbench"].values()
    assert "def my_method(" in (folder / "src" / package / "__init__.py").read_text()


@pytest.mark.parametrize("name", ["mle", "all", "class", "2nn", "my method", "a'b"])
def test_a_name_that_cannot_work_is_refused(tmp_path, name):
    with pytest.raises(idbench.InputError):
        new(tmp_path / name)
    assert not list(tmp_path.iterdir())


def test_an_existing_folder_is_left_alone(tmp_path):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / "README.md").write_text("mine")
    with pytest.raises(idbench.InputError, match="exists already"):
        new(tmp_path / "mine")
    assert [path.read_text() for path in (tmp_path / "mine").iterdir()] == ["mine"]
