"""Compiled resampling of a picture."""

import math

import numba

from idbench.arrays import Floats
from idbench.compiling import compiled


@compiled(inline="always")
def _weights(t: float) -> tuple[float, float, float]:
    return 0.5 * (0.5 - t) ** 2, 0.75 - t * t, 0.5 * (0.5 + t) ** 2


@compiled()
def render(picture: Floats, poses: Floats, lights: Floats, out: Floats) -> None:
    """Square views about the picture's middle, which must stay inside it.

    A pose is (shift down, shift right, angle, scale) and a light is (gain, slope down, slope right). The picture is
    read as a quadratic B-spline, so that a view is a differentiable function of its pose.
    """
    side, middle = out.shape[1], (len(picture) - 1) / 2
    for view in range(len(out)):
        down, right, angle, scale = poses[view]
        gain, slope_down, slope_right = lights[view]
        cos, sin = scale * math.cos(angle), scale * math.sin(angle)
        for i in range(side):
            for j in range(side):
                u, v = i - (side - 1) / 2, j - (side - 1) / 2
                y, x = middle + down + cos * u - sin * v, middle + right + sin * u + cos * v
                row, column = int(y + 0.5), int(x + 0.5)
                tall, wide = _weights(y - row), _weights(x - column)
                value = 0.0
                for a in range(3):
                    for b in range(3):
                        value += tall[a] * wide[b] * picture[numba.uint32(row + a - 1), numba.uint32(column + b - 1)]
                out[view, i, j] = value * (gain + (slope_down * u + slope_right * v) / side)
