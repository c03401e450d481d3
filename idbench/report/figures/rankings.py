"""Figures that set the estimators against each other: cost and reach."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import seaborn as sns
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from idbench.arrays import Booleans, Floats
from idbench.report import wording
from idbench.report.figures import panels
from idbench.report.figures.scene import Drawing, Scene
from idbench.report.figures.style import (
    COLORS,
    COLUMN,
    GUIDE,
    INK,
    MARKERS,
    PAGE,
    SHORTEST_TIME,
    line,
    logarithmic,
    wrapped,
)
from idbench.report.figures.trends import error_label
from idbench.scoring import reach
from idbench.scoring.standings import leaderboard, scores

NAME_WIDTH = 26  # characters beside an axis
# Where a point's number may go, in units of its own size, the nearest first.
# They start at the lower left, where the Pareto front has no line.
PLACES = np.array(
    [(ring * np.cos(turn), ring * np.sin(turn)) for ring in (1, 1.7, 2.6) for turn in np.arange(5, 13) * np.pi / 4]
)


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


def cost(scene: Scene) -> Iterator[Drawing]:
    grid, scored = scene.grid, scene.grid.select("all")
    board, times = leaderboard(grid).dropna(), scores(grid)["time"].to_numpy()
    board = board[board["row"].isin(scene.shown()) & ~np.isnan(times[board["row"]])]
    if len(board) < 2:
        return
    rows = list(board["row"])
    seconds, errors = np.maximum(times[rows], SHORTEST_TIME), 100 * board["score"].to_numpy()
    foreign = np.asarray(grid.imported[rows][:, scored].any(axis=1))
    names = [scene.name(row) + "§" * bool(marked) for row, marked in zip(rows, foreign, strict=True)]

    def draw() -> Figure:
        few, y = len(names) <= len(COLORS), np.maximum(errors, panels.floor(errors))
        key = names if few else [f"{index} {name}" for index, name in enumerate(names, 1)]
        height, width = (2.3, COLUMN) if few else (4, PAGE)
        axes = scene.axes(height, width, key, xlabel="Time for one estimate (s)", ylabel=error_label(scene))
        logarithmic(axes, "x", 5 if few else 9)
        axes.set_xlim(seconds.min() / 1.6, seconds.max() * 1.6)
        panels.error_axis(axes, errors)
        if len(native := np.flatnonzero(~foreign)) > 1:
            front = sorted(native[pareto_front(seconds[native], errors[native])], key=lambda index: seconds[index])
            steps = [*seconds[front], seconds.max() * 1.6], y[[*front, front[-1]]]
            axes.step(*steps, where="post", color=GUIDE, marker="", zorder=1, label="Pareto front")
        entries: dict[str, Artist] = {}
        for index, row in enumerate(rows):
            style = scene.look(row, markersize=7 if scene.is_highlighted(row) else 5, linewidth=0)
            if foreign[index]:
                style |= {"markerfacecolor": "none", "markeredgewidth": 0.8}
            entries[key[index]] = axes.plot(seconds[index], y[index], **style)[0]
        figure = scene.finish(axes, entries)
        if not few:
            figure.draw_without_rendering()
            _number_points(axes, seconds, y)
        return figure

    caption = (
        f"Mean {wording.BASES[grid.basis]}, with failures charged, against mean time, on {wording.scored_sets(grid)}."
    )
    caption += " The gray line is the Pareto front." * int((~foreign).sum() > 1)
    caption += " § Timed on another machine, and so in no Pareto front." * bool(foreign.any())
    yield Drawing("time", caption + panels.floor_note(errors), draw)


def reaches(scene: Scene) -> Iterator[Drawing]:
    grid, found = scene.grid, reach.reach(scene.grid)
    found = found[found["row"].isin(scene.shown()) & found["n"].isin(sorted(set(found["n"]))[-len(MARKERS) :])]
    if found.empty:
        return

    def draw() -> Figure:
        rows = list(found.groupby("row")["reach"].mean().sort_values(ascending=False, kind="stable").index)
        sizes, names = sorted(set(found["n"])), [wrapped(scene.name(row), NAME_WIDTH) for row in rows]
        heights = np.array([1 + 0.85 * name.count("\n") for name in names])
        levels, key = heights.cumsum() - heights / 2, [*(f"N = {n:,}" for n in sizes), "limit", "at least"]
        height = 0.55 + line() * (heights.sum() + 0.5)
        axes = scene.axes(height, key=key, xlabel="Reach (true dimension)", ylim=(heights.sum() + 0.1, -0.1))
        axes.set_yticks(levels, names, linespacing=1.0, parse_math=False)
        axes.tick_params(axis="y", length=0)
        axes.grid(axis="y", color="0.9", linewidth=0.5)
        colors = sns.color_palette("viridis", len(sizes))[::-1] if len(sizes) > 1 else [INK]
        entries: dict[str, Artist] = {}
        for index, n in enumerate(sizes):
            own = found[found["n"] == n]
            y = levels[own["row"].map(rows.index)] + 0.6 * ((index + 0.5) / len(sizes) - 0.5)
            style: dict[str, Any] = {
                "color": colors[index],
                "linewidth": 0,
                "markersize": 4 if len(sizes) < 3 else 3,
                "zorder": 3,
            }
            ended = own["at_least"].to_numpy(bool)
            entries[key[index]] = axes.plot(own["reach"][~ended], y[~ended], marker="o", label=key[index], **style)[0]
            axes.plot(own["reach"][ended], y[ended], marker=">", label=f"{key[index]}, at least", **style)
            limit = grid.cases["limit"][grid.cases["n"] == n].iloc[0]
            axes.axvline(limit, color=colors[index], linestyle=":", linewidth=0.8, label=f"limit at {key[index]}")
        axes.set_xlim(left=-0.03 * axes.get_xlim()[1])
        entries["limit"] = Line2D([], [], color=INK, linestyle=":", linewidth=0.8)
        if found["at_least"].any():
            entries["at least"] = Line2D([], [], color=INK, marker=">", linewidth=0, markersize=4)
        return scene.finish(axes, entries)

    caption = (
        "Reach: the largest bent cube up to which the mean relative bias stays within 10 %, beside the limit "
        "2·log₁₀ N. It is 0 where the smallest cube is already missed."
    )
    yield Drawing("reach", caption, draw)
