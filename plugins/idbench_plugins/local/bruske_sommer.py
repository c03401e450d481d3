"""Principal components of the links of a topology-representing network."""

import numpy as np

import idbench
from idbench.geometry.spectra import significant
from idbench_plugins.cutoffs import spectrum
from idbench_plugins.local.network import CITATION, Quantizer, network
from idbench_plugins.local.tangents import patch_spectra
from idbench_plugins.parameters import between


@idbench.estimator(
    family="local",
    title="Bruske–Sommer",
    citations=[
        idbench.Citation(
            "Bruske, J. and Sommer, G.",
            "Intrinsic dimensionality estimation with optimally topology preserving maps",
            "IEEE Transactions on Pattern Analysis and Machine Intelligence",
            1998,
            kind="article",
            volume="20",
            pages="572-575",
        ),
        CITATION,
    ],
)
def bruske_sommer(
    cloud: idbench.PointCloud,
    rng: np.random.Generator,
    threshold: float = 0.05,
    cell_size: int = 10,
    quantizer: Quantizer = "k-means",
    maps: int = 1,
) -> idbench.Estimate:
    """The mean number of significant directions among each unit's links in a topology-representing network.

    The `quantizer` places one unit for every `cell_size` points, at most 2,000 in all, and each point links its two
    nearest units. Of `maps` networks, the one with the least quantization error is kept. At each unit, the eigenvalues
    of its links' second moments are counted if they are above `threshold` times the largest. A unit averages its
    cell, which damps noise.

    Large cells let curvature in. A unit shows no more dimensions than it has links, so the method is low above 5.
    """
    between(0, 1, threshold=threshold)
    net = network(cloud, rng, cell_size, quantizer, maps)
    degrees = net.degrees[net.degrees > 0]
    vectors = net.units[net.links[:, 1]] - net.units[net.links[:, 0]]
    spectra = patch_spectra(np.split(vectors, np.cumsum(degrees)[:-1]))
    counts, notes = significant(spectra, threshold), net.notes
    if np.mean((counts == degrees) & (counts > 2)) > 0.25:
        notes += ("Many units have as many dimensions as links, so the dimension may be higher. Raise `cell_size`.",)
    return idbench.Estimate(counts.mean(), curve=spectrum(spectra.mean(0), counts.mean()), notes=notes)
