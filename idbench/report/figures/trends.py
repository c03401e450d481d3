"""Error against something that was varied: the number of points, the noise, or a parameter."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from idbench.report.figures import panels
from idbench.report.figures.panels import LOG_SPAN, Drawing
from idbench.report.figures.style import COLORS, COLUMN, GUIDE, INK, label, logarithmic, new_figure
from idbench.report.wording import counted
from idbench.scoring import labels, sweeps
from idbench.scoring.grid import Grid
from idbench.scoring.tuning import Tuning, tunings


def _trend(grid: Grid, sweep: sweeps.Sweep, name: str, x_label: str, is_log: bool) -> Iterator[Drawing]:
    if not sweep:
        return
    rows = [row for row in panels.shown(grid) if any(grid.ran[row, cases].all() for cases in sweep.values())]
    if not rows:
        return
    x = np.array(list(sweep), float)
    errors = 100 * np.column_stack([grid.charged[rows][:, cases].mean(axis=1) for cases in sweep.values()])

    def frame(axes: Axes, ticks: int) -> None:
        panels.error_axis(axes, errors, ticks)
        if is_log:
            logarithmic(axes, "x", ticks - 1 if ticks > 4 else 2)
            axes.set_xlim(x[0] / 1.3, x[-1] * 1.3)
        else:
            axes.xaxis.set_major_locator(MaxNLocator(ticks - 1, steps=[1, 2, 5, 10]))
            axes.xaxis.set_major_formatter("{x:g}")
            axes.margins(x=0.08)

    names = [grid.estimators[row] for row in rows]
    sets = counted(grid.cases["dataset"][next(iter(sweep.values()))].nunique(), "data set")
    caption = f"Mean error, with failures charged, on the same {sets} at each {x_label[0].lower()}{x_label[1:]}."
    caption += panels.panel_note(len(rows))
    draw = partial(panels.lines, names, x, panels.floored(errors), x_label, "Error (%)", frame)
    yield Drawing(name, caption + panels.floor_note(errors), draw)


def size(grid: Grid) -> Iterator[Drawing]:
    return _trend(grid, sweeps.over_size(grid), "size", "Number of points N", is_log=True)


def noise(grid: Grid) -> Iterator[Drawing]:
    return _trend(grid, sweeps.over_noise(grid), "noise", "Level of noise η", is_log=False)


def parameters(grid: Grid) -> Iterator[Drawing]:
    for tuning in tunings(grid):
        settings = pd.DataFrame([labels.split(name)[1] for name in tuning.errors], index=list(tuning.errors))
        varied = [key for key in settings.columns if settings[key].nunique() > 1]
        for key in varied:
            caption = f"Error of {tuning.name} against {key}, with failures charged."
            caption += " The line follows the best of the other parameters." * (len(varied) > 1)
            caption += " Held out: each data set is scored with the setting that is best on the others."
            yield Drawing(f"tuning-{tuning.name}-{key}", caption, partial(_parameter, tuning, settings[key].dropna()))


def _parameter(tuning: Tuning, values: "pd.Series[str]") -> Figure:
    figure = new_figure(COLUMN, 2.8)
    axes = figure.add_subplot(xlabel=label(f"{values.name} of {tuning.name}"), ylabel="Error (%)")
    x = pd.to_numeric(values, errors="coerce")
    if x.isna().any():
        codes, choices = pd.factorize(values)
        x = pd.Series(codes, values.index)
        axes.set_xticks(range(len(choices)), [label(one) for one in choices], rotation=30, ha="right")
    elif x.min() > 0 and x.max() > LOG_SPAN * x.min():
        logarithmic(axes, "x")
    else:
        axes.xaxis.set_major_locator(MaxNLocator(6, integer=bool((x % 1 == 0).all()), steps=[1, 2, 5, 10]))
    errors = 100 * pd.Series(tuning.errors)
    envelope = errors[x.index].groupby(x).min()
    axes.plot(x, errors[x.index], "o", color=COLORS[0], alpha=0.4)
    axes.plot(envelope.index, envelope, "o-", color=COLORS[0])
    key: dict[str, Artist] = {}
    if tuning.default:
        key[f"default: {errors[tuning.default]:.1f} %"] = axes.axhline(errors[tuning.default], color=GUIDE)
    if not np.isnan(tuning.held_out):
        held_out = 100 * tuning.held_out
        key[f"tuned, held out: {held_out:.1f} %"] = axes.axhline(held_out, color=INK, linestyle="--", linewidth=0.8)
    if tuning.best in x.index:
        star = axes.plot(x[tuning.best], errors[tuning.best], "*", color=COLORS[3], markersize=10)[0]
        key[f"best in hindsight: {errors[tuning.best]:.1f} %"] = star
    panels.legend(figure, key)
    return figure
