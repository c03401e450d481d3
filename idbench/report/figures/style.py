"""The look of every figure: sized for a journal's page, and safe for color-blind readers and gray print."""

import io
import os
import textwrap
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any, Literal

import matplotlib as mpl
import numpy as np
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, Locator, MaxNLocator, NullLocator

from idbench.report.table_model import plain

COLUMN, PAGE = 3.4, 7.0  # widths in inches
DOTS_PER_INCH = 200
COLORS = [sns.color_palette("colorblind")[index] for index in (0, 1, 2, 3, 4, 9, 5, 7, 6)] + [
    (0.1, 0.1, 0.1)
]  # no yellow
MARKERS = "os^vDPX<>p"
INK, GUIDE = "0.15", "0.55"
LONGEST_LABEL = 44
STYLE = {
    **sns.axes_style("ticks"),
    **dict.fromkeys(["font.size", "axes.labelsize", "axes.titlesize", "figure.labelsize", "figure.titlesize"], 8),
    **dict.fromkeys(["xtick.labelsize", "ytick.labelsize", "legend.fontsize", "legend.title_fontsize"], 7),
    **dict.fromkeys(["axes.linewidth", "xtick.major.width", "ytick.major.width"], 0.6),
    **dict.fromkeys(["xtick.major.size", "ytick.major.size", "xtick.major.pad", "ytick.major.pad"], 2.5),
    **dict.fromkeys(["axes.spines.top", "axes.spines.right", "legend.frameon"], False),
    "axes.prop_cycle": mpl.rcsetup.cycler(color=COLORS),
    "axes.titley": 1.0,  # spares a search for the title's place in every panel
    "axes.titlepad": 3,
    "font.sans-serif": ["DejaVu Sans"],  # ships with matplotlib, so figures are the same everywhere
    "lines.linewidth": 1.0,
    "lines.markersize": 3.2,
    "lines.markeredgewidth": 0,
    "legend.columnspacing": 1.0,
    "legend.handletextpad": 0.4,
    "text.parse_math": False,  # a $ in a name is a dollar sign
    "text.usetex": False,
    "figure.autolayout": False,
    "figure.constrained_layout.use": False,
    "savefig.bbox": "standard",
    "pdf.fonttype": 42,  # publishers refuse the default, Type 3
    "savefig.dpi": DOTS_PER_INCH,
}


@contextmanager
def styled() -> Iterator[None]:
    """The context in which to build a figure. The caller's own matplotlib settings are left as they were."""
    with mpl.rc_context(STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        yield


class Plot(Figure):
    """A figure that keeps its style when it is saved, and that a notebook shows even without pyplot."""

    def savefig(self, *target: Any, **options: Any) -> None:
        with styled():
            super().savefig(*target, **options)

    def _repr_png_(self) -> bytes:
        return figure_bytes(self, "png")


def new_figure(
    width: float = COLUMN, height: float = 2.6, layout: Literal["constrained"] | None = "constrained"
) -> Figure:
    """An empty figure of a size in inches. Call it, and draw, inside `styled()`."""
    return Plot(figsize=(width, height), dpi=DOTS_PER_INCH, layout=layout)


def save_figure(figure: Figure, target: str | os.PathLike[str] | IO[bytes], **options: Any) -> None:
    """Save a figure in the format that its file's suffix names."""
    with styled():
        figure.savefig(target, **options)


def figure_bytes(figure: Figure, suffix: str) -> bytes:
    """The content of a PNG or PDF file. It holds no date, so the same results give the same bytes."""
    options = {"pdf": {"metadata": {"CreationDate": None}}, "png": {"pil_kwargs": {"compress_level": 3}}}
    content = io.BytesIO()
    save_figure(figure, content, format=suffix, **options[suffix])  # type: ignore[arg-type]
    return content.getvalue()


def label(name: str) -> str:
    """A name short enough for a figure. Both ends are kept, since settings differ at the end."""
    name, half = plain(name), LONGEST_LABEL // 2
    return name if len(name) <= LONGEST_LABEL else f"{name[: half - 1]}…{name[-half:]}"


def wrapped(name: str, width: int) -> str:
    return textwrap.fill(label(name), width)


def look(index: int) -> dict[str, Any]:
    """A color and a marker, so that no series is told by its color alone."""
    return {"color": COLORS[index % len(COLORS)], "marker": MARKERS[(index + index // len(COLORS)) % len(MARKERS)]}


class RoundTicks(Locator):
    """A few round numbers on a logarithmic axis, whether it spans a fraction of a decade or many."""

    def __init__(self, most: int) -> None:
        self.most = most

    def __call__(self) -> Any:
        assert self.axis is not None
        low, high = sorted(self.axis.get_view_interval())
        decades = 10.0 ** np.arange(np.floor(np.log10(low)), np.floor(np.log10(high)) + 1)
        for steps in ([1, 2, 5], [1, 3], [1]):
            ticks = np.outer(decades, steps).ravel()
            ticks = ticks[(low <= ticks) & (ticks <= high)]
            if len(ticks) <= self.most:
                break
        if len(ticks) < min(3, self.most) and high < 10 * low:
            return [tick for tick in MaxNLocator(self.most, steps=[1, 2, 5, 10]).tick_values(low, high) if tick > 0]
        return ticks[:: -(-len(ticks) // self.most)]

    def nonsingular(self, v0: float, v1: float) -> tuple[float, float]:
        return (v0, v1) if 0 < v0 < v1 < np.inf else (v1 / 2, v1 * 2) if 0 < v1 < np.inf else (1, 10)


def logarithmic(axes: Axes, which: str, most: int = 7) -> None:
    """Make the x or y axis logarithmic, with plain numbers: typeset powers and minor ticks are slow to draw."""
    axis: Axis = getattr(axes, f"{which}axis")
    getattr(axes, f"set_{which}scale")("log")
    axis.set_major_locator(RoundTicks(most))
    axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,.6g}"))
    axis.set_minor_locator(NullLocator())
