import errno
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

import idbench
from benchmarks.synthetic_record import synthetic_record
from idbench import InputError, report
from idbench.report.bibliography import bibliography


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.filterwarnings("error")
def test_outdated_files_go_and_the_users_stay(tmp_path):
    report.write(synthetic_record(1, 1, 1, noise=(0, 0.1)), tmp_path / "old")
    mine = {"tables/mine.tex": b"mine", "tables/noise.md": b"edited", "figures/noise.svg": b"mine"}
    for name, content in mine.items():
        (tmp_path / "old" / name).write_bytes(content)
    for folder in ("old", "new"):
        report.write(synthetic_record(1, 1, 1), tmp_path / folder)
    assert contents(tmp_path / "old") == contents(tmp_path / "new") | mine


def test_a_users_file_of_the_same_name_is_not_lost(tmp_path):
    (tmp_path / "references.bib").write_text("mine")
    with pytest.warns(UserWarning, match="kept as references.kept-1.bib"):
        report.write(synthetic_record(1, 1, 1), tmp_path)
    assert (tmp_path / "references.kept-1.bib").read_text() == "mine"
    assert "@misc" in (tmp_path / "references.bib").read_text()


def test_results_csv_has_every_cell_and_no_formula(full_report, full_record, odd):
    frame = pd.read_csv(full_report / "results.csv")
    assert frame["estimate"].tolist() == pytest.approx(full_record.frame["estimate"].tolist(), rel=1e-14, nan_ok=True)
    assert set(frame["message"].dropna()) == {f"'{odd[1]}"}
    assert "'=1+1" in set(frame["estimator"])


def test_the_references_are_those_of_what_ran():
    record = synthetic_record(3)
    entries = bibliography(replace(record, frame=record.frame.query("estimator != 'twonn'")))
    assert [f"Method {i}" in entries for i in range(3)] == [True, True, False]


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_a_plugin_that_answers_1e308_gets_its_rows_and_its_report(tmp_path):
    def wild(cloud):
        return 1e308

    idbench.run(estimators=[wild, "twonn"], datasets="sphere:d=1,2", n=[50, 100], seeds=2, jobs=1, out=tmp_path)
    assert set(pd.read_csv(tmp_path / "results.csv").query("estimator == 'wild'")["estimate"]) == {1e308}
    assert "&gt;1e+90" in (tmp_path / "tables" / "leaderboard.md").read_text("utf-8")
    assert (tmp_path / "report.html").is_file()


def test_a_full_disk_is_named_and_the_rows_come_first(tmp_path, monkeypatch):
    write_bytes = Path.write_bytes

    def until_full(path, content):
        if "results.csv" not in path.name:
            raise OSError(errno.ENOSPC, "No space left on device")
        return write_bytes(path, content)

    monkeypatch.setattr(Path, "write_bytes", until_full)
    with pytest.raises(InputError, match=r"No space left on device\. The stored cells are kept"):
        report.write(synthetic_record(1, 1, 1), tmp_path)
    assert len(pd.read_csv(tmp_path / "results.csv")) == 1


def test_a_suite_files_tables_and_figures_are_written_and_a_bad_one_costs_no_other(tmp_path):
    presentation = {
        "names": {"mle": "Ours"},
        "table": [{"name": "main", "metric": "mpe", "width": "page"}, {"name": "lost", "estimators": ["mel"]}],
        "figure": [{"name": "cost", "kind": "time", "style": {"font.family": "STIXGeneral"}}],
    }
    report.check_presentation(presentation)
    with pytest.raises(InputError, match=r"The table 'lost' is left out.*Did you mean 'mle'"):
        report.write(replace(synthetic_record(2, 1, 1), presentation=presentation), tmp_path)
    assert all(part in (tmp_path / "tables/main.tex").read_text() for part in ("Ours", "table*", "{tab:main}"))
    assert b"STIX" in (tmp_path / "figures/cost.pdf").read_bytes()


@pytest.mark.parametrize(
    ("presentation", "message"),
    [
        ({"table": {"name": "a"}}, "double brackets"),
        ({"table": [{"name": "../a"}]}, "a file's name"),
        ({"table": [{"name": "a", "digits": "2"}]}, "'digits' must be a whole number"),
        ({"table": [{"name": "a", "captoin": ""}]}, "Did you mean 'caption'"),
        ({"table": [{"kind": "noise"}, {"kind": "noise"}]}, "its own name"),
        ({"table": [{"name": "a"}, {"name": "b", "label": "tab:a"}]}, "the label 'tab:a'"),
        ({"table": [{"name": "a", "metric": "eror"}]}, "Did you mean 'error'"),
        ({"figure": [{"name": "sise"}]}, "Did you mean 'size'"),
        ({"figure": [{"name": "size", "style": {"font.size": "big"}}]}, "style of the figure"),
        ({"names": {"mle": 3}}, "'names' must be"),
    ],
)
def test_a_mistake_in_a_suite_file_is_found_before_the_run(presentation, message):
    with pytest.raises(InputError, match=message):
        report.check_presentation(presentation)
