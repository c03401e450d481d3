"""Compiled orbits of chaotic systems. Each function fills `out` after `skip` samples of transient."""

import math

import numpy as np

from idbench.arrays import Floats
from idbench.compiling import compiled

FEIGENBAUM_POINT = 3.569945671870945  # where the logistic map's period doublings accumulate


@compiled()
def henon(x: float, y: float, skip: int, out: Floats) -> None:
    for row in range(-skip, len(out)):
        x, y = 1 - 1.4 * x * x + y, 0.3 * x
        if row >= 0:
            out[row, 0], out[row, 1] = x, y


@compiled()
def logistic(skip: int, out: Floats) -> None:
    x = 0.5  # the critical point lies on the attractor, which other starts approach only slowly
    for row in range(-skip, len(out)):
        x = FEIGENBAUM_POINT * x * (1 - x)
        if row >= 0:
            out[row, 0] = x


@compiled(inline="always")
def _velocity(is_lorenz: bool, x: float, y: float, z: float) -> tuple[float, float, float]:
    if is_lorenz:
        return 10 * (y - x), x * (28 - z) - y, x * y - 8 / 3 * z
    return -y - z, x + 0.2 * y, 0.2 + z * (x - 5.7)


@compiled()
def flow(is_lorenz: bool, start: Floats, h: float, steps: int, skip: int, out: Floats) -> None:
    """Lorenz's or Rössler's flow, by `steps` fourth-order Runge-Kutta steps of length h to a sample."""
    x, y, z = start[0], start[1], start[2]
    for row in range(-skip, len(out)):
        for _ in range(steps):
            a = _velocity(is_lorenz, x, y, z)
            b = _velocity(is_lorenz, x + h / 2 * a[0], y + h / 2 * a[1], z + h / 2 * a[2])
            c = _velocity(is_lorenz, x + h / 2 * b[0], y + h / 2 * b[1], z + h / 2 * b[2])
            d = _velocity(is_lorenz, x + h * c[0], y + h * c[1], z + h * c[2])
            x += h / 6 * (a[0] + 2 * (b[0] + c[0]) + d[0])
            y += h / 6 * (a[1] + 2 * (b[1] + c[1]) + d[1])
            z += h / 6 * (a[2] + 2 * (b[2] + c[2]) + d[2])
        if row >= 0:
            out[row, 0], out[row, 1], out[row, 2] = x, y, z


@compiled(inline="always")
def _production(x: float) -> float:
    return 0.2 * x / (1 + x**10)


@compiled()
def mackey_glass(x: float, h: float, delay: int, steps: int, skip: int, out: Floats) -> None:
    """From a constant history, with the delay in steps. The decay is exact, and the delayed term a trapezoid."""
    decay = math.exp(-0.1 * h)
    past = np.full(delay + 1, _production(x))  # a ring, whose entry `oldest` is one delay old
    oldest = 0
    for row in range(-skip, len(out)):
        for _ in range(steps):
            following = oldest + 1 if oldest < delay else 0
            x = decay * x + h / 2 * (decay * past[oldest] + past[following])
            past[oldest] = _production(x)
            oldest = following
        if row >= 0:
            out[row, 0] = x
