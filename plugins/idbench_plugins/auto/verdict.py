"""From a posterior to an answer, with a sentence on what it rests on."""

import numpy as np

import idbench
from idbench_plugins.auto.evidence import Evidence
from idbench_plugins.auto.model import Posterior
from idbench_plugins.tangent_spectra.views import contrasts, strength_curve

CLEAR_GAP = 1.5  # times the steps beside it
LONG_TAIL = 8  # principal axes to a dimension; pictures and embeddings have more, and few simulated sets do
PLACES = {
    "wide": "across the whole set",
    "narrow": "between neighborhoods",
    "large patches": "in large neighborhoods",
    "small patches": "in small neighborhoods",
}
CALIBRATED = "distances and angles between neighbors, as compared with simulated manifolds"


def from_distances(posterior: Posterior) -> idbench.Estimate:
    note = (
        "These distances are not Euclidean, so the answer rests only on how fast neighborhoods grow with their radius,"
        " as compared with simulated manifolds."
    )
    return idbench.Estimate(posterior.best, posterior.interval, notes=[note])


def from_evidence(posterior: Posterior, evidence: Evidence) -> idbench.Estimate:
    best, d = posterior.best, round(posterior.best)
    gaps = {view: np.r_[0, contrasts(evidence.spectra[view]), np.zeros(d)][d] for view in PLACES}
    view = max(gaps, key=gaps.__getitem__)
    directions = f"{d} {'direction' if d == 1 else 'directions'}"
    if posterior.fractional > 0.5:
        basis = "No whole dimension fits, as on a fractal. The answer is how fast neighborhoods grow with their radius."
    elif best != d:
        basis = f"No single dimension stands out. The answer is the middle of those that fit the {CALIBRATED}."
    elif d == evidence.rank:
        basis = f"The points fill a flat space of {directions}, with no sign of a thinner shape inside it."
    elif gaps[view] > CLEAR_GAP:
        basis = f"The points spread along {directions} and hardly across them: a gap shows {PLACES[view]}."
    else:
        basis = f"No clear gap shows after {directions}. The answer rests on faint ones, and on {CALIBRATED}."
    notes, (low, high) = [basis], posterior.interval
    plain = float(np.exp(evidence.growth[0]))
    if gaps[view] <= CLEAR_GAP and evidence.rank > LONG_TAIL * best and not low <= plain <= high:
        low, high = min(low, plain), max(high, min(plain, evidence.span))
        notes.append(
            f"Such data need not be a manifold, so the interval also holds the plain reading of neighbors, {plain:.3g}."
        )
    if evidence.rank < evidence.span and d <= evidence.rank:
        notes.append(f"The last {evidence.span - evidence.rank:,} of {evidence.span:,} principal axes look like noise.")
    curve = strength_curve(evidence.spectra[view], best)
    return idbench.Estimate(best, (low, high), curve=curve, notes=notes)
