"""The curve that an estimate was read from."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from idbench.interface.estimators import Curve
from idbench.report.figures.style import COLORS, INK, logarithmic

MOST_MARKERS = 70  # on a denser curve they would merge


def draw_curve(axes: Axes, curve: Curve, **line: Any) -> Line2D:
    """Draw a curve with its fitted range shaded, the line fitted there, and the point where the answer was read.

    `line` goes to `Axes.plot`, as `label=` or `color=`.
    """
    x, y = np.asarray(curve.x, float), np.asarray(curve.y, float)
    shown = np.isfinite(x) & np.isfinite(y) & ((x > 0) | (not curve.log_x)) & ((y > 0) | (not curve.log_y))
    x, y = x[shown], y[shown]
    style = {"color": COLORS[0], "marker": "o" if len(x) <= MOST_MARKERS else "", "markersize": 2.5} | line
    (drawn,) = axes.plot(x, y, **style)
    for which, is_log in (("x", curve.log_x), ("y", curve.log_y)):
        if is_log:
            logarithmic(axes, which, most=5)
    if not curve.log_x and (x % 1 == 0).all():
        axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True))
    axes.set_xlabel(curve.x_label, parse_math=False)
    axes.set_ylabel(curve.y_label, parse_math=False)
    if curve.fitted is not None:
        axes.axvspan(*curve.fitted, color=style["color"], alpha=0.12, linewidth=0)
        inside = (curve.fitted[0] <= x) & (x <= curve.fitted[1])
        if curve.log_x and curve.log_y and len(np.unique(x[inside])) > 1:
            fit = np.polynomial.Polynomial.fit(np.log(x[inside]), np.log(y[inside]), 1)
            ends = np.array([x[inside].min(), x[inside].max()])
            axes.plot(ends, np.exp(fit(np.log(ends))), color=INK, linestyle="--", linewidth=0.8)
    if curve.chosen is not None:
        axes.axvline(curve.chosen, color=style["color"], linestyle=":", linewidth=0.8)
    return drawn
