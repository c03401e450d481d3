import json

import pytest
from typer.testing import CliRunner

from idbench.cli import app


def listed(*arguments):
    result = CliRunner().invoke(app, ["list", *arguments], catch_exceptions=False)
    assert result.exit_code == 0
    return result.stdout


@pytest.mark.parametrize(("kind", "member"), [("estimators", "twonn"), ("datasets", "mnist-1"), ("suites", "quick")])
def test_the_table_has_one_line_for_each_object_of_the_json(kind, member):
    names = [entry["name"] for entry in json.loads(listed(kind, "--json"))]
    assert member in names
    assert sorted(line.split()[0] for line in listed(kind).splitlines()[1:]) == sorted(names)


def test_a_data_set_is_listed_with_its_truth_and_where_that_comes_from():
    (entry,) = json.loads(listed("datasets", "mnist-1", "--json"))
    (line,) = [line for line in listed("datasets").splitlines() if line.startswith("mnist-1 ")]
    assert (entry["dimension"], entry["truth_kind"]) == ("8 to 11", "literature")
    assert all(entry[key] and entry[key] in line for key in ("dimension", "truth_kind", "truth_source"))


def test_one_entry_is_shown_with_its_parameters_and_papers():
    text = listed("estimators", "mle")
    assert "k: a whole number; by default 20" in text
    assert "Levina" in text


def test_a_plugins_text_stays_text_and_its_printing_stays_out(tmp_path):
    file = tmp_path / "mine.py"
    file.write_text('import idbench\nprint("noise")\n@idbench.estimator\ndef mine(cloud): "Takes r[/k] [bold]."')
    assert "Takes r[/k] [bold]." in listed("estimators", "--plugin", str(file))
    assert json.loads(listed("estimators", "mine", "--json", "--plugin", str(file)))[0]["family"] == "custom"
