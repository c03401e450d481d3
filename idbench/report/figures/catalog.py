"""The figures that a run supports, and how one is asked for."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from matplotlib.figure import Figure

from idbench.errors import require_known
from idbench.interface.estimators import Curve
from idbench.report.figures import by_truth, rankings, trends
from idbench.report.figures.curves import draw_curve
from idbench.report.figures.panels import MOST_SHOWN, Drawing
from idbench.report.figures.style import label, new_figure, styled
from idbench.report.table_model import plain
from idbench.scoring.grid import Grid
from idbench.scoring.record import Record
from idbench.scoring.selection import restricted

MOST_WRITTEN = 24  # figures of one kind in a report; `figure` draws any of the rest
LONGEST_NAME = 120


def _stored_curves(grid: Grid) -> Iterator[Drawing]:
    present = set(zip(grid.frame["estimator"], grid.frame["dataset"], strict=True)) if grid.record.curves else set()
    found: dict[tuple[str, str], dict[int, Curve]] = {}
    for (estimator, dataset, n, _), curve in sorted(grid.record.curves.items(), key=lambda item: item[0][2:]):
        if (estimator, dataset) in present:
            found.setdefault((estimator, dataset), {}).setdefault(n, curve)
    for (estimator, dataset), curves in sorted(found.items()):
        for n, curve in curves.items():
            caption = f"What {estimator} read its answer from on {dataset} at N = {n:,}, for the first seed."
            caption += " The fitted range is shaded." * (curve.fitted is not None)
            caption += " The dotted line marks the answer." * (curve.chosen is not None)
            name = f"curve-{estimator}-{dataset}" + f"-n{n}" * (len(curves) > 1)
            yield Drawing(
                name, caption, partial(_curve, f"{label(estimator)}\n{label(f'{dataset}, N = {n:,}')}", curve)
            )


def _curve(title: str, curve: Curve) -> Figure:
    drawn = new_figure()
    draw_curve(drawn.add_subplot(title=title), curve)
    return drawn


KINDS = (
    by_truth.estimates,
    by_truth.bias,
    by_truth.heat_map,
    rankings.critical_difference,
    rankings.cost,
    rankings.reaches,
    trends.size,
    trends.noise,
    trends.parameters,
    _stored_curves,
)


def _drawings(grid: Grid, most: int | None = None) -> dict[str, Drawing]:
    """By a name that is safe for a file."""
    found: dict[str, Drawing] = {}
    for kind in KINDS:
        for drawing in list(kind(grid))[:most]:
            name = stem = "-".join(re.findall("[a-z0-9]+", drawing.name.lower()))[:LONGEST_NAME]
            while name in found:
                name = f"{stem}-{len(found)}" if name == stem else f"{name}x"
            caption = plain(drawing.caption)
            if len(grid.estimators) > MOST_SHOWN and kind not in (trends.parameters, _stored_curves):
                caption += f" Only the best {MOST_SHOWN} estimators are shown."
            found[name] = replace(drawing, name=name, caption=caption)
    return found


def all_figures(grid: Grid) -> Iterator[tuple[str, str, Figure]]:
    """The name, caption and figure of each, laid out once for all the formats that it will be saved in."""
    for name, drawing in _drawings(grid, MOST_WRITTEN).items():
        with styled():
            drawn = drawing.draw()
            if engine := drawn.get_layout_engine():
                engine.execute(drawn)
                drawn.set_layout_engine(None)
        yield name, drawing.caption, drawn


def figure_names(record: Record) -> list[str]:
    """The names of the figures that these results support."""
    return list(_drawings(Grid(record)))


def figure(
    record: Record, name: str, estimators: Sequence[str] | None = None, datasets: Sequence[str] | None = None
) -> Figure:
    """One of the report's figures, by its file's name, for all results or some estimators and data sets."""
    drawings = _drawings(Grid(restricted(record, estimators, datasets)))
    require_known("figure of these results", drawings, name)
    with styled():
        return drawings[name].draw()
