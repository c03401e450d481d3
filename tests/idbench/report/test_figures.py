import io
from dataclasses import replace

import matplotlib as mpl
import numpy as np
import pytest
from matplotlib.text import Text

from benchmarks.synthetic_record import synthetic_record
from idbench import Curve, InputError, report
from idbench.report.figures.catalog import all_figures
from idbench.report.figures.rankings import pareto_front
from idbench.scoring import Grid

pytestmark = pytest.mark.filterwarnings("error")


def test_only_the_figures_that_the_data_support_are_drawn(full_record):
    assert report.figure_names(synthetic_record(1, 1, 1)) == ["estimates"]
    assert {"reach", "size", "noise", "tuning-mle-k", "time", "bias"} < set(report.figure_names(full_record))
    with pytest.raises(InputError, match="Did you mean 'heat-map'"):
        report.figure(synthetic_record(), "heatmap")


def test_the_estimates_are_drawn_with_the_limit_and_no_global_setting_changes():
    record, before = synthetic_record(1, 1, 3, sizes=(1000,)), dict(mpl.rcParams)
    lines = [line.get_xydata() for line in report.figure(record, "estimates").axes[0].lines]
    assert any(np.allclose(points, [[1, record.frame["estimate"].mean()]]) for points in lines)
    assert any((points[:, 0] == 6).all() for points in lines)
    assert dict(mpl.rcParams) == before


@pytest.mark.parametrize("name", ["bias", "time", "critical-difference"])
def test_odd_names_stay_text(full_record, odd, name):
    figure = report.figure(full_record, name)
    figure.savefig(io.BytesIO(), format="png")
    texts = {text.get_text().removesuffix("§"): text for text in figure.findobj(Text)}
    assert all(not texts[name].get_parse_math() for name in odd[0])


def test_pdfs_are_vector_with_embedded_truetype_fonts(full_report):
    for path in full_report.glob("figures/*.pdf"):
        content = path.read_bytes()
        assert b"/FontFile2" in content
        assert b"/Type3" not in content
        assert b"/Subtype /Image" not in content


@pytest.mark.parametrize("estimate", [np.nan, 0.0, 1e200, "truth"])
def test_degenerate_results_draw_without_warnings(estimate):
    record = synthetic_record(2, 4, 1, noise=(0, 0.1))
    estimate = record.frame["truth"] if estimate == "truth" else estimate
    frame = record.frame.assign(estimate=estimate, seconds=0.0, geometry_seconds=0.0)
    frame["status"] = np.where(frame["estimate"].isna(), "error", "ok")
    for _, _, figure in all_figures(Grid(replace(record, frame=frame))):
        figure.draw_without_rendering()
        assert np.isfinite([axes.viewLim.bounds for axes in figure.axes]).all()


def test_the_pareto_front_holds_what_nothing_beats_on_both_counts():
    front = pareto_front(np.array([1, 2, 3, 3, 1.0]), np.array([9, 5, 5, 1, 9.0]))
    assert front.tolist() == [True, True, False, True, True]


def test_a_curve_shows_the_slope_of_its_fitted_range():
    x = np.geomspace(0.01, 10, 31)
    with report.styled():
        axes = report.new_figure().subplots()
        report.draw_curve(axes, Curve(x, np.minimum(x, 1) ** 3, "r", "C", True, True, fitted=(0.02, 0.9)))
    run, rise = np.diff(np.log(axes.lines[1].get_xydata()), axis=0)[0]
    assert rise / run == pytest.approx(3)
