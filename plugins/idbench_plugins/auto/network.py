"""Small neural networks as plain arrays."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from idbench.arrays import Floats

LARGEST_INPUT = 5  # standard deviations; a network is not asked to extrapolate further


@dataclass(frozen=True)
class Network:
    """Layers of rectified units on standardized inputs. The last row of a layer is its bias."""

    scaling: Floats  # the mean and the standard deviation of each input
    layers: list[Floats]

    def standardized(self, inputs: Floats) -> Floats:
        return np.asarray(np.clip((inputs - self.scaling[0]) / self.scaling[1], -LARGEST_INPUT, LARGEST_INPUT))

    def activations(self, standardized: Floats) -> list[Floats]:
        """The input of each layer, then the output of the last."""
        found = [standardized]
        for layer in self.layers:
            sums = found[-1] @ layer[:-1] + layer[-1]
            found.append(sums if layer is self.layers[-1] else np.maximum(sums, 0, out=sums))
        return found

    def __call__(self, inputs: Floats) -> Floats:
        return self.activations(self.standardized(inputs))[-1]

    def arrays(self, name: str) -> dict[str, Floats]:
        """What to store. Half precision is ample for weights."""
        layers = {f"{name}.{place}": layer.astype(np.float16) for place, layer in enumerate(self.layers)}
        return {name: self.scaling, **layers}

    @classmethod
    def stored(cls, arrays: Mapping[str, Floats], name: str) -> "Network":
        return cls(arrays[name], [arrays[key].astype(float) for key in sorted(arrays) if key.startswith(f"{name}.")])
