from dataclasses import replace

import pandas as pd
import pytest

from benchmarks.synthetic_record import synthetic_record
from idbench import report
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
