"""The five-layer network that learns to pass its input through a bottleneck."""

from itertools import pairwise

import numpy as np
import scipy

from idbench.arrays import Floats
from idbench.geometry import threads

FEWEST_HIDDEN = 16
STEPS = 300


class Autoencoder:
    """Input, tanh, linear bottleneck, tanh, linear output. All weights and biases are one flat vector."""

    def __init__(self, columns: int, bottleneck: int) -> None:
        hidden = max(FEWEST_HIDDEN, 2 * bottleneck)
        # The last row of a layer's matrix is its bias.
        self.shapes = [
            (inputs + 1, outputs) for inputs, outputs in pairwise([columns, hidden, bottleneck, hidden, columns])
        ]
        self.ends = np.cumsum([0, *(rows * outputs for rows, outputs in self.shapes)]).tolist()

    def residual(self, weights: Floats, points: Floats) -> tuple[float, Floats]:
        """The mean squared distance from a point to its image, and its gradient by backpropagation."""
        weights = weights.astype(points.dtype)
        layers = [weights[a:b].reshape(shape) for (a, b), shape in zip(pairwise(self.ends), self.shapes, strict=True)]
        signals = [points]
        for depth, layer in enumerate(layers):
            signal = signals[-1] @ layer[:-1]
            signal += layer[-1]
            signals.append(signal if depth % 2 else np.tanh(signal, out=signal))
        errors = signals.pop() - points
        value, ones, gradients = float(np.vdot(errors, errors)), np.ones(len(points), points.dtype), []
        for depth in reversed(range(len(layers))):
            gradients += [ones @ errors, (signals[depth].T @ errors).ravel()]
            if depth:
                errors = errors @ layers[depth][:-1].T
            if depth % 2:
                errors *= 1 - signals[depth] ** 2
        return value / len(points), np.concatenate(gradients[::-1], dtype=float) * (2 / len(points))

    @threads.single_blas(with_scipy=True)
    def train(self, points: Floats, goal: float, rng: np.random.Generator) -> float:
        """The residual that training from random weights reaches. It stops early at `goal`."""

        def stop_at_goal(intermediate_result: "scipy.optimize.OptimizeResult") -> None:
            if intermediate_result.fun <= goal:
                raise StopIteration

        layers = (
            np.vstack([rng.normal(0, (rows - 1) ** -0.5, (rows - 1, outputs)), np.zeros(outputs)])
            for rows, outputs in self.shapes
        )
        start = np.concatenate([layer.ravel() for layer in layers])
        options = {"maxiter": STEPS, "ftol": 0}
        found = scipy.optimize.minimize(
            self.residual, start, (points,), "L-BFGS-B", jac=True, callback=stop_at_goal, options=options
        )
        return float(found.fun)
