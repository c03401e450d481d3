import csv
import io
import subprocess
import sys
from dataclasses import replace
from html import unescape

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from typer.testing import CliRunner

import idbench
from benchmarks.synthetic_record import synthetic_record
from idbench import InputError, report
from idbench.cli import app
from idbench.cli.table import KIND_HELP, METRIC_HELP
from idbench.report.table_model import pack
from idbench.report.tables.catalog import KINDS
from idbench.scoring import METRICS


def read(record, *arguments, **options):
    return pd.read_csv(io.StringIO(report.table(record, *arguments, format="csv", **options)), index_col=0)


def test_the_classic_table_holds_means_deviations_and_the_mean_error():
    record = synthetic_record(3, 12, 4)
    own, table = record.frame.query("estimator == 'twonn'"), read(record, "estimate")
    by_set = own.groupby("dataset", sort=False)["estimate"]
    assert table["twonn"][:12].tolist() == pytest.approx(by_set.mean().tolist())
    assert table["twonn sd"][:12].tolist() == pytest.approx(by_set.std().tolist())
    assert table["twonn"]["Error (%)"] == pytest.approx(100 * (own["estimate"] / own["truth"] - 1).abs().mean())


def test_the_best_is_bold_but_never_a_mean_with_a_failure_left_out():
    record = synthetic_record(["near", "far", "quitter"], 1, 2, sizes=(2,))
    frame = record.frame.assign(estimate=[1.1, 1.5, 1, 1.1, 1.5, float("nan")], status=["ok"] * 5 + ["timeout"])
    row = report.table(replace(record, frame=frame), "estimate", "markdown").splitlines()[2]
    cells = [cell.strip() for cell in row.strip("|").split("|")]
    assert cells == [r"bent-cube:d=1\*", "1", "2", "**1.10 ± 0.00**", "1.50 ± 0.00", "1.00†"]


def test_fewer_seeds_and_foreign_times_are_marked(full_record, odd):
    board = read(full_record, kind="leaderboard").set_index("Estimator")
    assert board["Error (%) marks"][odd[0][1]] == "‡"
    assert board["Time (s) marks"]["'=1+1"] == "§"


def test_a_choice_keeps_its_order_and_transposing_swaps_the_axes(full_record):
    choice = {"estimators": ["mle:k=10,5"], "datasets": ["hypercube:d=2:noise=0.1"], "metric": "mpe"}
    assert list(read(full_record, **choice).columns) == ["d", "D", "N", "mle:k=10", "mle:k=5"]
    assert list(read(full_record, **choice, transpose=True).index) == ["d", "D", "N", "mle:k=10", "mle:k=5"]


@pytest.mark.parametrize("kind", KINDS)
def test_markdown_and_csv_keep_every_name_as_text(full_record, kind):
    page = MarkdownIt("commonmark").enable("table").render(report.table(full_record, format="markdown", kind=kind))
    rows = list(csv.reader(io.StringIO(report.table(full_record, format="csv", kind=kind))))
    assert page.count("<tr>") == len(rows)
    assert "<script" not in page
    assert not any(field.startswith(("=", "+", "@")) for row in rows for field in row)
    for name in {field for row in rows for field in row} & set(full_record.frame["estimator"]):
        assert f">{name}<" in unescape(page)


@pytest.mark.parametrize("metric", METRICS)
def test_every_metric_makes_every_table_that_takes_one(full_record, metric):
    for kind in ("datasets", "leaderboard", "noise", "sizes"):
        assert "nan" not in report.table(full_record, metric, "markdown", kind)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"metric": "eror"}, "Did you mean 'error'"),
        ({"format": "tex"}, "Did you mean 'latex'"),
        ({"kind": "noise"}, "several levels of noise"),
        ({"estimators": ["twon"]}, "Did you mean 'twonn'"),
        ({"against": "twon"}, "Did you mean 'twonn'"),
        ({"kind": "reach", "metric": "time"}, "fixed metric"),
    ],
)
def test_a_bad_request_says_what_is_wrong(options, message):
    with pytest.raises(InputError, match=message):
        report.table(synthetic_record(), **options)


def test_the_help_names_every_kind_and_metric():
    assert all(kind in KIND_HELP for kind in KINDS)
    assert all(metric in METRIC_HELP for metric in METRICS)


def test_a_table_needs_no_matplotlib():
    code = "import sys, idbench.report as r; r.table, r.ranking, r.html_table; sys.exit('matplotlib' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@given(st.lists(st.floats(1, 30), min_size=1, max_size=40))
def test_the_parts_of_a_split_hold_every_column_once_and_fit(widths):
    parts = pack(widths, 40)
    assert [index for part in parts for index in part] == list(range(len(widths)))
    assert all(0 < sum(widths[index] for index in part) <= 40 + 1e-9 for part in parts)


def test_the_commands_print_a_table_and_write_the_report_from_a_stored_run(tmp_path):
    results = idbench.run(estimators="twonn", datasets="circle", n=100, seeds=1, jobs=1, out=tmp_path, report=False)
    printed = CliRunner().invoke(app, ["table", str(tmp_path), "--metric", "estimate", "--format", "csv"]).stdout
    assert pd.read_csv(io.StringIO(printed))["twonn"][0] == pytest.approx(results.frame["estimate"][0])
    assert CliRunner().invoke(app, ["report", str(tmp_path)]).stdout.strip() == str(tmp_path / "report.html")
    assert "twonn has a mean error" in (tmp_path / "report.html").read_text(encoding="utf-8")
