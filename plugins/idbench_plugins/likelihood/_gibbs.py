"""Hidalgo's Gibbs sampler."""

import numpy as np

from idbench.arrays import Floats, Integers
from idbench.compiling import compiled


@compiled()
def sample_mixture(
    logs: Floats,
    starts: Integers,
    linked: Integers,
    odds: Floats,
    joining: Floats,
    labels: Integers,
    components: int,
    concentration: float,
    burn_in: int,
    draws: int,
    rng: np.random.Generator,
) -> tuple[Floats, Integers]:
    """Each point's mean dimension over the draws, and how often each component held it.

    Point i is linked to `linked[starts[i]:starts[i + 1]]`. A component's weight for it is multiplied by `odds` at the
    number of its links there, and by `joining` at the number of other points there.
    """
    n = len(logs)
    sizes, links = np.zeros(components, np.int64), np.zeros(components, np.int64)
    sums, shares, dimensions, weights = np.zeros((4, components))
    means, visits = np.zeros(n), np.zeros((n, components), np.int32)
    for label in labels:
        sizes[label] += 1
    for sweep in range(burn_in + draws + 1):
        sums[:] = 0
        for point in range(n):
            sums[labels[point]] += logs[point]
        for component in range(components):
            shares[component] = rng.standard_gamma(concentration + sizes[component])  # a Dirichlet draw, but for scale
            dimensions[component] = rng.standard_gamma(1.0 + sizes[component]) / (1 + sums[component])
        if sweep > burn_in:
            for point in range(n):
                means[point] += dimensions[labels[point]] / draws
                visits[point, labels[point]] += 1
        lowest = dimensions.min()
        for point in range(n):
            sizes[labels[point]] -= 1
            links[:] = 0
            for place in range(starts[point], starts[point + 1]):
                links[labels[linked[place]]] += 1
            total = 0.0
            for component in range(components):
                likelihood = dimensions[component] * np.exp((lowest - dimensions[component]) * logs[point])
                total += shares[component] * likelihood * odds[links[component]] * joining[sizes[component]]
                weights[component] = total
            drawn, label = total * rng.random(), 0
            while label < components - 1 and weights[label] <= drawn:
                label += 1
            labels[point] = label
            sizes[label] += 1
    return means, visits
