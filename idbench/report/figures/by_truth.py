"""Estimates and their bias against the true dimension, with the limit drawn in."""

import itertools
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
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from idbench.arrays import Floats
from idbench.report.figures.panels import lines, panel_note, panels
from idbench.report.figures.scene import MOST_SHOWN, Drawing, Scene
from idbench.report.figures.style import COLUMN, GUIDE, INK, MARKERS, PAGE, character, line, logarithmic, wrapped
from idbench.scoring import labels
from idbench.scoring.grid import Grid, mean
from idbench.scoring.reach import TOLERANCE

MOST_SIZES = 10  # each N has figures of its own
MOST_SERIES = 4  # data sets that differ only in d and get a line; the rest are points
CROWDED = 4  # a shortfall is plainest on linear axes, unless the largest truth is this many times the median
MARGIN = 1.55  # the factor by which the axis of estimates extends past the truths
BINS_PER_OCTAVE = 2
BIAS_STEPS = [-50, -25, -10, -5, 5, 10, 25, 50]  # in %
NAME_WIDTH = 34  # characters beside a heat map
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


def estimates(scene: Scene) -> Iterator[Drawing]:
    for name, n, cases in _each_size(scene.grid, "estimates"):
        limit = f", and the dotted one the limit 2·log₁₀ N at N = {n:,}" if n else ""
        caption = (
            f"Mean estimate against true dimension. The gray line is the truth{limit}. "
            "An arrowhead on the edge is an estimate off the scale."
        )
        yield Drawing(name, caption, partial(_estimates, scene, cases.sort_values("truth"), n))


def _present(scene: Scene, cases: pd.DataFrame) -> list[int]:
    return [row for row in scene.shown() if scene.grid.ran[row, cases.index].any()] or scene.shown()


def _series(cases: pd.DataFrame) -> dict[str, pd.DataFrame]:
    kinds = cases["dataset"].map(lambda name: labels.without(name, "d"))
    longest = [kind for kind, count in kinds.value_counts().items() if count > 1][:MOST_SERIES]
    series = {str(kind): cases[kinds == kind] for kind in longest}
    rest = cases[~kinds.isin(longest)]
    return series | ({"": rest} if len(rest) else {})


def _estimates(scene: Scene, cases: pd.DataFrame, n: int) -> Figure:
    """A panel for each estimator, with a marker for each series of data sets. On the user's axes, all in one."""
    grid = scene.grid
    rows = _present(scene, cases)
    series, values = _series(cases) if scene.ax is None else {"": cases}, grid.average(grid.estimate)
    names = [kind or ("other sets" if len(series) > 1 else "data sets") for kind in series]
    limit_name, limits = f"limit at N = {n:,}", [cases["limit"].iloc[0]] * bool(n)
    if scene.ax is None:
        titles = [scene.name(row) for row in rows]
        found = panels(scene, titles, "True dimension", "Estimate", [*names, *[limit_name] * bool(n)])
    else:
        found = [scene.axes(0, xlabel="True dimension", ylabel="Estimate")]
    least, most = min([cases["truth"].min(), *limits]), max([cases["truth"].max(), *limits])
    is_log, key = cases["truth"].max() > CROWDED * cases["truth"].median(), dict[str, Artist]()
    low, high = (least / MARGIN if is_log else 0), most * MARGIN
    for axes, row in zip(itertools.cycle(found), rows):
        for index, (kind, own) in enumerate(series.items()):
            style = scene.look(row, markersize=2.8, linewidth=0.7 * bool(kind))
            if len(series) > 1:  # a filled marker is an estimator's own, so the series take open ones
                style |= {"marker": MARKERS[index], "markerfacecolor": "none", "markeredgewidth": 0.6}
            drawn = _clipped(axes, own["truth"].to_numpy(), values[row, own.index], low, high, style)
            if scene.ax is not None:
                key[scene.name(row)] = drawn
            elif len(series) > 1:
                key[names[index]] = Line2D([], [], **style)
                key[names[index]].set(color=INK)
        if scene.ax is None and np.isnan(values[row, cases.index]).all():
            axes.text(0.05, 0.85, "no answer", transform=axes.transAxes, fontsize="small")
    for axes in found:
        for which in "xy":
            ticks = 4 if len(found) > 1 else 7
            if is_log:
                logarithmic(axes, which, ticks)
            else:
                getattr(axes, f"{which}axis").set_major_locator(MaxNLocator(ticks, steps=[1, 2, 5, 10]))
        axes.set(xlim=(low, high if is_log else 1.08 * most), ylim=(low, high))
        axes.plot([low, high], [low, high], color=GUIDE, linewidth=0.6, zorder=1, label="truth")
        for limit in limits:
            key[limit_name] = axes.plot([limit, limit], [low, high], **LIMIT, label=limit_name)[0]
    return scene.finish(found[0], key)


def _clipped(axes: Axes, x: Floats, y: Floats, low: float, high: float, style: dict[str, Any]) -> Line2D:
    """Points, of which those off the scale are arrowheads on its edge."""
    for edge, outside, marker in ((low, y < low, 7), (high, y > high, 6)):  # matplotlib's carets
        if outside.any():
            caret: dict[str, Any] = {"marker": marker, "linewidth": 0, "markersize": 4, "label": "_off the scale"}
            axes.plot(x[outside], np.full(outside.sum(), edge), color=style["color"], **caret, clip_on=False)
    return axes.plot(x, np.where((y < low) | (y > high), np.nan, y), **style)[0]


def bias(scene: Scene) -> Iterator[Drawing]:
    grid = scene.grid
    cases = grid.cases[grid.cases["scored"] & (grid.cases["truth"] > 0) & (grid.cases["limit"] > 0)]
    octaves = np.log2(cases["truth"] / cases["limit"])
    bins = octaves.groupby(np.ceil(octaves * BINS_PER_OCTAVE))  # no bin straddles the limit
    if bins.ngroups < 2:
        return

    def draw() -> Figure:
        rows, x = scene.shown(), 2 ** bins.mean().to_numpy()
        values = 100 * grid.average(grid.bias(relative=True))[rows]
        y = np.column_stack([mean(values[:, own.index]) for _, own in bins])

        def frame(axes: Axes, ticks: int) -> None:
            logarithmic(axes, "x", ticks)
            axes.set_xlim(min(x.min(), 1) / 1.2, max(x.max(), 1) * 1.2)
            axes.set_ylim(float(np.nanmin(y, initial=-10)) - 5, min(float(np.nanmax(y, initial=10)), 100) + 5)
            axes.yaxis.set_major_locator(MaxNLocator(ticks, steps=[1, 2, 2.5, 5, 10]))
            axes.axhspan(-100 * TOLERANCE, 100 * TOLERANCE, color="0.93", linewidth=0, label="_tolerance")
            axes.axvline(1, **LIMIT, label="limit")

        return lines(scene, rows, x, y, ("True dimension / limit", "Relative bias (%)"), frame)

    caption = (
        "Relative bias against the true dimension as a multiple of the limit 2·log₁₀ N (dotted), averaged over the "
        "cases in each half octave. The band is ±10 %. A bias above 100 % is off the scale."
    )
    yield Drawing("bias", caption + panel_note(scene, len(grid.estimators)), draw)


def heat_map(scene: Scene) -> Iterator[Drawing]:
    grid = scene.grid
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
            yield Drawing(name, caption, partial(_heat_map, scene, cases))


def _heat_map(scene: Scene, cases: pd.DataFrame) -> Figure:
    grid, rows = scene.grid, _present(scene, cases)
    cut = np.ix_(rows, list(cases.index))
    values, failing = 100 * grid.average(grid.bias(relative=True))[cut], grid.failing[cut]
    down = [scene.name(row) for row in rows]
    across = [scene.names(name) + "*" * beyond for name, beyond in zip(cases["dataset"], cases["beyond"], strict=True)]
    if len(across) > len(down):
        values, failing, down, across = values.T, failing.T, across, down
    down, across = ([wrapped(name, NAME_WIDTH) for name in names] for names in (down, across))
    # A name of two lines gets a row or a column of that size.
    y, x = (np.cumsum([0, *(1 + 0.8 * name.count("\n") for name in names)]) for names in (down, across))
    left, top = (character() * max(map(len, "\n".join(names).split("\n"))) for names in (down, across))
    width = scene.width or min(PAGE, max(COLUMN, left + 0.3 + 1.1 * line() * x[-1]))
    axes = scene.axes(top + 0.7 + line() * y[-1], width, facecolor="0.6")
    colors = sns.color_palette("RdBu_r", as_cmap=True)
    norm = BoundaryNorm(BIAS_STEPS, colors.N, extend="both")
    shown = np.clip(values, -100, 100)
    mesh = axes.pcolormesh(x, y, shown, cmap=colors, norm=norm, edgecolors="white", linewidth=0.3, label="bias")
    middles = (y[1:] + y[:-1]) / 2, (x[1:] + x[:-1]) / 2
    down_to, across_to = np.nonzero(failing)
    axes.plot(middles[1][across_to], middles[0][down_to], "x", color="black", markeredgewidth=0.7, label="failed")
    axes.set_xticks(middles[1], across, rotation=90, linespacing=1.1, parse_math=False, multialignment="left")
    axes.set_yticks(middles[0], down, linespacing=1.0, parse_math=False)
    axes.set(xlim=(0, x[-1]), ylim=(y[-1], 0))
    axes.tick_params(length=0, labelbottom=False, labeltop=True)
    if 0.8 * line() * x[-1] > width - left:
        axes.tick_params(labelsize="x-small")
    axes.spines[:].set_visible(False)
    bar = axes.figure.colorbar(mesh, location="bottom", label="Relative bias (%)", aspect=25, pad=0.01, fraction=0.2)
    bar.minorticks_off()
    return scene.finish(axes)
