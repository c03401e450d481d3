"""Estimates and their bias against the true dimension, with the limit drawn in."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import BoundaryNorm
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from idbench.report.figures.panels import CHARACTER, MOST_SHOWN, Drawing, legend, lines, panel_note, panels, shown
from idbench.report.figures.style import COLUMN, GUIDE, INK, PAGE, label, logarithmic, look, new_figure
from idbench.scoring import labels
from idbench.scoring.grid import Grid, mean
from idbench.scoring.reach import TOLERANCE

MOST_SIZES = 10  # each N has figures of its own
MOST_SERIES = 4  # data sets that differ only in d and get a line; the rest are points
LARGEST_LINEAR = 100  # a shortfall is plainest on linear axes, but beyond this the small sets would vanish
MARGIN = 1.55  # the factor by which the axis of estimates extends past the truths
BINS_PER_OCTAVE = 2
BIAS_STEPS = [-50, -25, -10, -5, 5, 10, 25, 50]  # in %
CELL = 0.135  # inches of a heat map's row
LIMIT: dict[str, Any] = {"color": INK, "linestyle": ":", "linewidth": 0.8}


def _each_size(grid: Grid, name: str) -> Iterator[tuple[str, int, pd.DataFrame]]:
    cases = grid.cases[grid.cases["scored"] & (grid.cases["truth"] > 0)]
    sizes = cases["n"].value_counts()
    if not cases["dataset"].duplicated().any() and len(sizes) > 1:
        yield name, 0, cases  # as with real sets, each has its own size, and so its own limit
        return
    sizes = sizes[(sizes > 1) | (len(sizes) == 1)]  # one data set at many sizes is a trend, not many figures
    for n in sorted(sizes.index[:MOST_SIZES]):
        yield name if len(sizes) == 1 else f"{name}-n{n}", n, cases[cases["n"] == n]


def estimates(grid: Grid) -> Iterator[Drawing]:
    for name, n, cases in _each_size(grid, "estimates"):
        limit = f", and the dotted one the limit 2·log₁₀ N at N = {n:,}" if n else ""
        caption = (
            f"Mean estimate against true dimension. The gray line is the truth{limit}. "
            "An arrowhead on the edge is an estimate off the scale."
        )
        yield Drawing(name, caption, partial(_estimates, grid, cases.sort_values("truth"), n))


def _series(cases: pd.DataFrame) -> dict[str, pd.DataFrame]:
    kinds = cases["dataset"].map(lambda name: labels.without(name, "d"))
    longest = [kind for kind, count in kinds.value_counts().items() if count > 1][:MOST_SERIES]
    series = {label(str(kind)): cases[kinds == kind] for kind in longest}
    rest = cases[~kinds.isin(longest)]
    return series | ({"": rest} if len(rest) else {})


def _estimates(grid: Grid, cases: pd.DataFrame, n: int) -> Figure:
    rows = [row for row in shown(grid) if grid.ran[row, cases.index].any()] or shown(grid)
    series, values = _series(cases), grid.average(grid.estimate)
    names = [kind or ("other sets" if len(series) > 1 else "data sets") for kind in series]
    limit_name, limits = f"limit at N = {n:,}", [cases["limit"].iloc[0]] * bool(n)
    titles = [grid.estimators[row] for row in rows]
    figure, found = panels(titles, "True dimension", "Estimate", [*names, *[limit_name] * bool(n)])
    least, most = min([cases["truth"].min(), *limits]), max([cases["truth"].max(), *limits])
    is_log, key = most > LARGEST_LINEAR, dict[str, Artist]()
    low, high = (least / MARGIN if is_log else 0), most * MARGIN
    ticks = 4 if len(rows) > 1 else 7
    for axes, row in zip(found, rows, strict=True):
        for which in "xy":
            if is_log:
                logarithmic(axes, which, ticks)
            else:
                getattr(axes, f"{which}axis").set_major_locator(MaxNLocator(ticks, steps=[1, 2, 5, 10]))
        axes.set(xlim=(low, high if is_log else 1.08 * most), ylim=(low, high))
        axes.plot([low, high], [low, high], color=GUIDE, linewidth=0.6)
        for index, (kind, own) in enumerate(series.items()):
            x, y = own["truth"].to_numpy(), values[row, own.index]
            off = (y < low) | (y > high)
            style: dict[str, Any] = look(index) | {"markersize": 2.8, "linewidth": 0.7 * bool(kind)}
            if not kind and len(series) > 1:
                style |= {"color": "0.4", "marker": "D", "markersize": 2.2, "zorder": 1.9}
            key[names[index]] = axes.plot(x, np.where(off, np.nan, y), **style)[0]
            for edge, outside, marker in ((low, y < low, 7), (high, y > high, 6)):  # matplotlib's carets
                if outside.any():
                    caret: dict[str, Any] = style | {"marker": marker, "linewidth": 0, "markersize": 4}
                    axes.plot(x[outside], np.full(outside.sum(), edge), **caret, clip_on=False)
        for limit in limits:
            key[limit_name] = axes.plot([limit, limit], [low, high], **LIMIT)[0]
        if np.isnan(values[row, cases.index]).all():
            axes.text(0.05, 0.85, "no answer", transform=axes.transAxes, fontsize=7)
    legend(figure, key)
    return figure


def bias(grid: Grid) -> Iterator[Drawing]:
    cases = grid.cases[grid.cases["scored"] & (grid.cases["truth"] > 0) & (grid.cases["limit"] > 0)]
    octaves = np.log2(cases["truth"] / cases["limit"])
    bins = octaves.groupby(np.ceil(octaves * BINS_PER_OCTAVE))  # no bin straddles the limit
    if bins.ngroups < 2:
        return

    def draw() -> Figure:
        rows, x = shown(grid), 2 ** bins.mean().to_numpy()
        values = 100 * grid.average(grid.bias(relative=True))[rows]
        y = np.column_stack([mean(values[:, own.index]) for _, own in bins])

        def frame(axes: Axes, ticks: int) -> None:
            logarithmic(axes, "x", ticks)
            axes.set_xlim(min(x.min(), 1) / 1.2, max(x.max(), 1) * 1.2)
            axes.set_ylim(float(np.nanmin(y, initial=-10)) - 5, min(float(np.nanmax(y, initial=10)), 100) + 5)
            axes.yaxis.set_major_locator(MaxNLocator(ticks, steps=[1, 2, 2.5, 5, 10]))
            axes.axhspan(-100 * TOLERANCE, 100 * TOLERANCE, color="0.93", linewidth=0)
            axes.axvline(1, **LIMIT)

        names = [grid.estimators[row] for row in rows]
        return lines(names, x, y, "True dimension / (2·log₁₀ N)", "Relative bias (%)", frame)

    caption = (
        "Relative bias against the true dimension as a multiple of the limit (dotted), averaged over the cases in "
        "each half octave. The band is ±10 %. A bias above 100 % is off the scale."
    )
    yield Drawing("bias", caption + panel_note(len(grid.estimators)), draw)


def heat_map(grid: Grid) -> Iterator[Drawing]:
    for name, n, cases in _each_size(grid, "heat-map"):
        caption = f"Relative bias on each data set{f' at N = {n:,}' if n else ''}."
        if len(cases) > MOST_SHOWN:
            caption += f" Of the {len(cases):,} sets, {MOST_SHOWN} are shown, evenly spaced in true dimension."
        chosen = np.unique(np.linspace(0, len(cases) - 1, MOST_SHOWN).round().astype(int))
        cases = cases.sort_values("truth", kind="stable").iloc[chosen]
        caption += " * Beyond the limit." * bool(cases["beyond"].any())
        caption += " × A seed failed." * bool(grid.failing[:, cases.index].any())
        caption += " Gray: no answer, or not run." * bool((grid.count(grid.ok)[:, cases.index] == 0).any())
        if len(cases) > 1:
            yield Drawing(name, caption, partial(_heat_map, grid, cases))


def _heat_map(grid: Grid, cases: pd.DataFrame) -> Figure:
    rows = shown(grid)
    cut = np.ix_(rows, list(cases.index))
    values, failing = 100 * grid.average(grid.bias(relative=True))[cut], grid.failing[cut]
    down = [label(grid.estimators[row]) for row in rows]
    across = [label(name) + "*" * beyond for name, beyond in zip(cases["dataset"], cases["beyond"], strict=True)]
    if len(across) > len(down):
        values, failing, down, across = values.T, failing.T, across, down
    left, top = (CHARACTER * max(map(len, names)) for names in (down, across))
    width = min(PAGE, max(COLUMN, left + 0.3 + CELL * 1.1 * len(across)))
    figure = new_figure(width, top + 0.7 + min(CELL, 7 / len(down)) * len(down))
    axes = figure.add_subplot(facecolor="0.6")
    colors = sns.color_palette("RdBu_r", as_cmap=True)
    norm = BoundaryNorm(BIAS_STEPS, colors.N, extend="both")
    mesh = axes.pcolormesh(np.clip(values, -100, 100), cmap=colors, norm=norm, edgecolors="white", linewidth=0.3)
    y, x = np.nonzero(failing)
    axes.plot(x + 0.5, y + 0.5, "x", color="black", markeredgewidth=0.7)
    axes.set_xticks(np.arange(len(across)) + 0.5, across, rotation=90)
    axes.set_yticks(np.arange(len(down)) + 0.5, down)
    axes.set(xlim=(0, len(across)), ylim=(len(down), 0))
    axes.tick_params(length=0, labelbottom=False, labeltop=True, labelsize=7 if len(across) < 45 else 6)
    axes.spines[:].set_visible(False)
    bar = figure.colorbar(mesh, location="bottom", label="Relative bias (%)", aspect=25, pad=0.01, fraction=0.2)
    bar.ax.tick_params(labelsize=6)
    bar.minorticks_off()
    return figure
