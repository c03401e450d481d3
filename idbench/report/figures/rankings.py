"""Figures that set the estimators against each other: ranks, cost and reach."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import seaborn as sns
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from idbench.arrays import Booleans, Floats
from idbench.report.figures import panels
from idbench.report.figures.panels import LINE, MOST_SHOWN, Drawing, legend, legend_height
from idbench.report.figures.style import COLORS, COLUMN, GUIDE, INK, MARKERS, PAGE, label, logarithmic, look, new_figure
from idbench.report.wording import counted, p_value
from idbench.scoring import ranks, reach
from idbench.scoring.grid import Grid, mean
from idbench.scoring.metrics import METRICS
from idbench.scoring.standings import leaderboard

SHORTEST_TIME = 1e-5  # seconds; a logarithmic axis cannot show 0
# Where a point's number may go, in units of its own size, the nearest first.
# They start at the lower left, where the Pareto front has no line.
PLACES = np.array(
    [(ring * np.cos(turn), ring * np.sin(turn)) for ring in (1, 1.7, 2.6) for turn in np.arange(5, 13) * np.pi / 4]
)


def _listing(names: Sequence[str], x_label: str, key: Sequence[str] = ()) -> tuple[Figure, Axes]:
    """An axes with a row for each name, the first on top."""
    figure = new_figure(COLUMN, 0.55 + LINE * (len(names) + 0.5) + legend_height(key, COLUMN))
    axes = figure.add_subplot(xlabel=x_label, ylim=(len(names) - 0.4, -0.6))
    axes.set_yticks(range(len(names)), [label(name) for name in names])
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="y", color="0.9", linewidth=0.5)
    return figure, axes


def critical_difference(grid: Grid) -> Iterator[Drawing]:
    if (found := ranks.compare(grid)) is None:
        return

    def draw() -> Figure:
        names, count = found.estimators[:MOST_SHOWN], len(found.estimators)
        figure, axes = _listing(names, "Mean rank (lower is better)")
        axes.plot(found.ranks[: len(names)], range(len(names)), "o", color=COLORS[0], markersize=4)
        lanes: list[int] = []  # the last row that each lane of bars is taken to
        bars = []
        for first, last in found.groups():
            lane = next((lane for lane, end in enumerate(lanes) if end < first), len(lanes))
            lanes[lane : lane + 1] = [last]
            bars.append((lane, first, last))
        step = (count - 1) * min(0.06, 0.6 / max(len(lanes), 1))
        for lane, first, last in bars:
            axes.plot([count + step * (lane + 1)] * 2, [first - 0.2, last + 0.2], color=INK, linewidth=1.3)
        axes.set_xlim(1 - 0.04 * count, count + step * (len(lanes) + 0.6))
        ticks = MaxNLocator(5, integer=True, steps=[1, 2, 5, 10]).tick_values(1, count)
        axes.set_xticks([1, *(tick for tick in ticks if 1 + count / 12 < tick <= count)])
        axes.spines["bottom"].set_bounds(1, count)
        axes.spines["left"].set_visible(False)
        return figure

    caption = (
        f"Critical-difference diagram over {counted(found.blocks, 'data set')} (Friedman test, "
        f"{p_value(found.friedman)}). A bar joins estimators of which no two differ significantly, by Wilcoxon tests "
        f"at level {ranks.ALPHA} with Holm's correction for all pairs."
    )
    yield Drawing("critical-difference", caption, draw)


def pareto_front(seconds: Floats, errors: Floats) -> Booleans:
    """Which points no other beats in one of time and error without losing in the other."""
    no_worse = (seconds[:, None] <= seconds) & (errors[:, None] <= errors)
    return np.asarray(~(no_worse & ~no_worse.T).any(axis=0))


def _number_points(axes: Axes, x: Floats, y: Floats) -> None:
    """Put each point's number in the nearest place that is free."""
    size = np.array([10, 7.5])  # of a number, in points
    points = axes.transData.transform(np.column_stack([x, y])) * 72 / axes.figure.dpi / size
    taken = points
    for index, point in enumerate(points):
        room = np.abs(point + 0.85 * PLACES[:, None] - taken).max(axis=2).min(axis=1)
        best = int(np.minimum(room, 0.8).argmax())
        taken = np.vstack([taken, point + 0.85 * PLACES[best]])
        leader = {"arrowstyle": "-", "linewidth": 0.4, "color": GUIDE, "shrinkA": 0} if best >= 8 else None
        place: dict[str, Any] = {
            "xytext": tuple(0.85 * PLACES[best] * size),
            "textcoords": "offset points",
            "arrowprops": leader,
        }
        axes.annotate(str(index + 1), (x[index], y[index]), **place, ha="center", va="center", fontsize=6.5)


def cost(grid: Grid) -> Iterator[Drawing]:
    board, scored = leaderboard(grid).dropna()[:MOST_SHOWN], grid.select("all")
    times = mean(METRICS["time"].by_case(grid)[:, scored])
    board = board[~np.isnan(times[board["row"]])]
    if len(board) < 2:
        return
    seconds, errors = np.maximum(times[board["row"]], SHORTEST_TIME), 100 * board["score"].to_numpy()
    foreign = np.asarray(grid.imported[board["row"]][:, scored].any(axis=1))
    names = [label(name) + "§" * bool(marked) for name, marked in zip(board.index, foreign, strict=True)]

    def draw() -> Figure:
        few, y = len(names) <= len(COLORS), panels.floored(errors)
        key = names if few else [f"{index} {name}" for index, name in enumerate(names, 1)]
        width, height = (COLUMN, 2.4) if few else (PAGE, 4)
        figure = new_figure(width, height + legend_height(key, width))
        axes = figure.add_subplot(xlabel="Time for one estimate (s)", ylabel="Error (%)")
        logarithmic(axes, "x", 5 if few else 9)
        axes.set_xlim(seconds.min() / 1.6, seconds.max() * 1.6)
        panels.error_axis(axes, errors)
        if len(native := np.flatnonzero(~foreign)):
            front = sorted(native[pareto_front(seconds[native], errors[native])], key=lambda index: seconds[index])
            axes.step([*seconds[front], seconds.max() * 1.6], y[[*front, front[-1]]], where="post", color=GUIDE)
        families = list(dict.fromkeys(grid.about(name).family for name in board.index))
        entries: dict[str, Artist] = {}
        for index, name in enumerate(board.index):
            style = look(index if few else families.index(grid.about(name).family))
            if foreign[index]:
                style |= {"markerfacecolor": "none", "markeredgewidth": 0.8}
            entries[key[index]] = axes.plot(seconds[index], y[index], **style, markersize=5, linewidth=0)[0]
        legend(figure, entries)
        if not few:
            figure.draw_without_rendering()
            _number_points(axes, seconds, y)
        return figure

    caption = "Error, with failures charged, against time on the same data sets. The gray line is the Pareto front."
    caption += " Estimators of one family share a symbol." * (len(names) > len(COLORS))
    caption += " § Timed on another machine, and so left out of the front." * bool(foreign.any())
    yield Drawing("time", caption + panels.floor_note(errors), draw)


def reaches(grid: Grid) -> Iterator[Drawing]:
    found = reach.reach(grid)
    found = found[found["row"].isin(panels.shown(grid)) & found["n"].isin(sorted(set(found["n"]))[-len(MARKERS) :])]
    if found.empty:
        return

    def draw() -> Figure:
        rows = list(found.groupby("row")["reach"].mean().sort_values(ascending=False, kind="stable").index)
        sizes = sorted(set(found["n"]))
        key = [f"N = {n:,}" for n in sizes]
        figure, axes = _listing([grid.estimators[row] for row in rows], "Reach (true dimension)", [*key, "", ""])
        colors = sns.color_palette("viridis", len(sizes))[::-1] if len(sizes) > 1 else COLORS
        entries: dict[str, Artist] = {}
        for index, n in enumerate(sizes):
            own = found[found["n"] == n]
            y = own["row"].map(rows.index) + 0.6 * ((index + 0.5) / len(sizes) - 0.5)
            style = {"color": colors[index], "linewidth": 0, "markersize": 4 if len(sizes) < 3 else 3, "zorder": 3}
            ended = own["at_least"].astype(bool)
            entries[key[index]] = axes.plot(own["reach"][~ended], y[~ended], marker="o", **style)[0]
            axes.plot(own["reach"][ended], y[ended], marker=">", **style)
            limit = grid.cases["limit"][grid.cases["n"] == n].iloc[0]
            axes.axvline(limit, color=colors[index], linestyle=":", linewidth=0.8)
        axes.set_xlim(left=-0.03 * axes.get_xlim()[1])
        entries["limit"] = Line2D([], [], color=INK, linestyle=":", linewidth=0.8)
        if found["at_least"].any():
            entries["at least"] = Line2D([], [], color=INK, marker=">", linewidth=0, markersize=4)
        legend(figure, entries)
        return figure

    caption = (
        "Reach: the largest bent cube up to which the mean relative bias stays within 10 %, beside the limit "
        "2·log₁₀ N. It is 0 where the smallest cube is already missed."
    )
    yield Drawing("reach", caption, draw)
