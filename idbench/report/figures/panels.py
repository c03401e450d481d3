"""Showing many estimators: as lines in one panel while they can be told apart, and otherwise a panel for each."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from idbench.arrays import Floats
from idbench.report.figures.style import COLORS, COLUMN, PAGE, label, logarithmic, look, new_figure, wrapped
from idbench.scoring.grid import Grid
from idbench.scoring.standings import best_first

MOST_SHOWN = 64  # a page holds no more panels or rows that can still be read
MOST_IN_COLUMN = 12
LOG_SPAN = 15  # errors that differ by more than this factor get a logarithmic axis
LEAST_ERROR = 0.1  # in %; where a logarithmic axis ends, since an error can be 0
CHARACTER, LINE = 0.062, 0.135  # inches of 7-point text
LEFT, BOTTOM, GAP = 0.5, 0.42, 0.11  # inches for the axes' labels, and between panels


@dataclass(frozen=True)
class Drawing:
    """A figure that is drawn only when asked for."""

    name: str
    caption: str
    draw: Callable[[], Figure]


def shown(grid: Grid) -> list[int]:
    """The rows of the estimators that figures show, best first."""
    return best_first(grid)[:MOST_SHOWN]


def _legend_columns(names: Sequence[str], width: float) -> int:
    return max(1, min(len(names), int(width / (CHARACTER * max(map(len, names), default=0) + 0.33))))


def legend_height(names: Sequence[str], width: float) -> float:
    return LINE * 1.1 * math.ceil(len(names) / _legend_columns(names, width)) + 0.08 * bool(names)


def legend(figure: Figure, entries: Mapping[str, Artist]) -> None:
    """A legend under the figure. It gets its labels directly, since matplotlib would hide one that starts with _."""
    if entries:
        columns = _legend_columns(list(entries), figure.get_figwidth())
        place: Any = "outside lower center" if figure.get_layout_engine() else "lower center"
        made = figure.legend(list(entries.values()), ["x"] * len(entries), loc=place, ncols=columns, borderaxespad=0.1)
        for text, name in zip(made.get_texts(), entries, strict=True):
            text.set_text(name)


def panels(titles: Sequence[str], x_label: str, y_label: str, key: Sequence[str] = ()) -> tuple[Figure, list[Axes]]:
    """A panel for each title, with room for a legend. They are placed by arithmetic: a layout engine takes seconds."""
    count = len(titles)
    width, columns = (COLUMN, min(3, math.ceil(math.sqrt(count)))) if count <= MOST_IN_COLUMN else (PAGE, 7)
    rows, step = math.ceil(count / columns), (width - LEFT) / columns
    titles = [wrapped(title, int(step / CHARACTER)) for title in titles]
    heads = [max(t.count("\n") + 1 for t in titles[row * columns :][:columns]) * 0.115 + 0.1 for row in range(rows)]
    side, below = min(0.8 * (step - GAP), 2.1), BOTTOM + legend_height(key, width)
    height = below + rows * side + sum(heads)
    figure, found = new_figure(width, height, layout=None), []
    for index, title in enumerate(titles):
        row, column = divmod(index, columns)
        bottom = height - (row + 1) * side - sum(heads[: row + 1])
        axes = figure.add_axes(((LEFT + column * step) / width, bottom / height, (step - GAP) / width, side / height))
        axes.set_title(title, fontsize=7, linespacing=1.0)
        axes.tick_params(labelleft=column == 0, labelbottom=index + columns >= count)
        # A fixed place spares matplotlib from measuring the tick labels, to make room for a label that is empty.
        axes.xaxis.set_label_coords(0, 0)
        axes.yaxis.set_label_coords(0, 0)
        found.append(axes)
    figure.text((1 + LEFT / width) / 2, (below - BOTTOM + 0.06) / height, x_label, ha="center", va="bottom")
    figure.text(0.03 / width, (1 + (below - heads[0]) / height) / 2, y_label, rotation=90, va="center")
    return figure, found


def is_wide(errors: Floats) -> bool:
    """Whether some errors, in %, need a logarithmic axis."""
    known = errors[np.isfinite(errors)]
    return bool(len(known) and known.max() > LOG_SPAN * max(known.min(), LEAST_ERROR))


def floored(errors: Floats) -> Floats:
    return np.maximum(errors, LEAST_ERROR) if is_wide(errors) else errors


def floor_note(errors: Floats) -> str:
    return f" Errors below {LEAST_ERROR} % are drawn at that level." * bool((floored(errors) > errors).any())


def error_axis(axes: Axes, errors: Floats, most: int = 7) -> None:
    if is_wide(errors):
        logarithmic(axes, "y", most)
        axes.set_ylim(float(np.nanmin(floored(errors))) / 1.4, float(np.nanmax(errors)) * 1.4)
    else:
        axes.set_ylim(0, 1.08 * float(np.nanmax(errors, initial=1)))
        axes.yaxis.set_major_locator(MaxNLocator(most - 1, steps=[1, 2, 5, 10]))


def panel_note(count: int) -> str:
    return " The panels are in the leaderboard's order, with the other estimators in gray." * (count > len(COLORS))


def lines(
    names: Sequence[str], x: Floats, y: Floats, x_label: str, y_label: str, frame: Callable[[Axes, int], None]
) -> Figure:
    """A line for each row of y. `frame` gets each panel, and the most ticks that fit on its axes."""
    if len(names) <= len(COLORS):
        names = [label(name) for name in names]
        figure = new_figure(COLUMN, 2.4 + legend_height(names, COLUMN))
        axes = figure.add_subplot(xlabel=x_label, ylabel=y_label)
        drawn = [axes.plot(x, y[i], **look(i), zorder=3 - i / len(names))[0] for i in range(len(names))]
        frame(axes, 7)
        legend(figure, dict(zip(names, drawn, strict=True)))
        return figure
    figure, found = panels(names, x_label, y_label)
    others = np.tile(np.append(x, np.nan), len(y)), np.pad(y, [(0, 0), (0, 1)], constant_values=np.nan).ravel()
    for axes, own in zip(found, y, strict=True):
        axes.plot(*others, color="0.87", linewidth=0.4)
        axes.plot(x, own, **look(0), markersize=2.5)
        frame(axes, 4)
    return figure
