"""One dimension for a whole cloud: propose versions of it, measure each, and weigh them."""

from dataclasses import dataclass, replace

import numpy as np

import idbench
from idbench.geometry.limits import dimension_limit
from idbench_plugins.auto import hypotheses, model, verdict
from idbench_plugins.auto.evidence import gather
from idbench_plugins.auto.posterior import Posterior

SOLID = 0.65  # of the linear span


@dataclass(frozen=True)
class Measurement:
    estimate: idbench.Estimate
    posterior: Posterior
    cloud: idbench.PointCloud  # cleaned, and denoised if that was the likelier
    is_random: bool  # neither a mesh, replicates nor a fractal
    is_solid: bool  # it nearly fills its linear span, in more dimensions than neighbors can resolve


def measure(cloud: idbench.PointCloud, rng: np.random.Generator) -> Measurement:
    versions = hypotheses.proposed(cloud, rng)
    evidence = [gather(version, rng) for version in versions]
    weighing = model.load().weigh(evidence)
    posterior = weighing.posterior
    chosen = weighing.likeliest_hypothesis(posterior.best) if posterior.fractional <= 0.5 else 0
    whole = next(at for at, version in enumerate(versions) if version.is_denoised == versions[chosen].is_denoised)
    estimate = verdict.from_evidence(weighing, evidence[chosen], evidence[whole])
    basis, *notes = estimate.notes
    return Measurement(
        replace(estimate, notes=[basis, *versions[chosen].notes, *notes]),
        posterior,
        versions[whole].cloud,
        versions[chosen].layout in ("whole", "piece") and posterior.fractional < 0.5,
        posterior.best > max(SOLID * evidence[chosen].rank, dimension_limit(cloud.n)),
    )
