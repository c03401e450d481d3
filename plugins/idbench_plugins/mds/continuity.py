"""The indices of continuity of Shepard, Carroll and Kruskal."""

from idbench.arrays import Floats
from idbench_plugins.mds.stress import Stress


def discontinuity(given: Floats, power: int) -> Stress:
    """1 − 1/κ, where κ = Σ(δ^p/e^2p) · Σδ^−p / (Σe^−p)² is at least 1, and is 1 only if e is proportional to δ."""
    raised = given**power
    constant = (1 / raised).sum()

    def stress(distances: Floats) -> tuple[float, Floats]:
        inverse = 1 / distances**power
        terms = raised * inverse * inverse
        top, bottom = terms.sum(), inverse.sum()
        reciprocal = bottom / top * bottom / constant
        return float(1 - reciprocal), 2 * power * reciprocal * (inverse / bottom - terms / top) / distances

    return stress
