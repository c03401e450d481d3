"""The default estimator: it cleans the points, measures them in many ways, and weighs the evidence."""

from dataclasses import replace

import numpy as np

import idbench
from idbench.geometry import threads
from idbench_plugins.auto import cleaning, model, units, verdict
from idbench_plugins.auto.embedding import embedded
from idbench_plugins.auto.evidence import gather, growth_statistics
from idbench_plugins.tangent_spectra.views import Survey, require_neighbors

MOST_POINTS = 10_000  # the largest sample that the model was fitted on


@idbench.estimator(family="calibrated")
def auto(cloud: idbench.PointCloud, *, rng: np.random.Generator) -> idbench.Estimate:
    """Weigh tangent spectra, neighbor distances and angles with a model fitted on random manifolds.

    It leaves out near-duplicates, outliers and a floor of white noise, and rescales columns that are plainly in
    different units. It then takes the gradient spectra of `kernel-tangent`, local and global principal components,
    and statistics of neighborhoods at several scales. Small neural networks turn these into a probability for each
    whole dimension, and for "not whole". The answer is the value with the least expected relative error, which lies
    between whole numbers where none stands out. The interval holds 95 % of the probability, and a note says what the
    answer rests on.

    It needs 10 points and uses at most 10,000. Euclidean distances are turned back into coordinates; other
    distances are read from the growth of neighborhoods alone.

    It reads high on sets that curve strongly between neighbors, and cannot tell a very thin direction from noise.
    The interval is calibrated on simulated manifolds, and real data need not be like them.
    """
    require_neighbors(cloud)
    cloud = cloud.subsample(MOST_POINTS, rng)
    notes = list(cloud.notes)
    if not cloud.has_points:
        return _noted(notes, _read(cloud, rng))
    cloud, dropped = cleaning.without_far_points(cloud)
    return _noted(notes + dropped, _read_in_fitting_units(cloud, rng))


def _read_in_fitting_units(cloud: idbench.PointCloud, rng: np.random.Generator) -> idbench.Estimate:
    rescaling = units.rescaling(cloud)
    if rescaling is None:
        return _read(cloud, rng)
    rescaled = _read(rescaling.cloud, rng)
    if not rescaling.is_ambiguous:
        note = (
            f"The columns seem to be in different units, led by {rescaling.widest}, so each was rescaled to spread 1."
        )
        return _noted([note], rescaled)
    given = _read(cloud, rng)
    if round(given.dimension) == round(rescaled.dimension):
        return given
    ends = [*(given.interval or ()), *(rescaled.interval or ())]
    note = (
        f"There are two readings, as nearly all the spread is in {rescaling.widest}. If the narrow columns are noise,"
        f" the dimension is {given.dimension:.3g}; if they are in other units, it is {rescaled.dimension:.3g}."
        " The interval spans both."
    )
    return _noted([note], replace(given, interval=(min(ends), max(ends))))


@threads.single_blas(with_scipy=True)
def _read(cloud: idbench.PointCloud, rng: np.random.Generator) -> idbench.Estimate:
    require_neighbors(cloud)
    cloud, notes = cleaning.cleaned(cloud)
    located = cloud if cloud.has_points else embedded(cloud, rng)
    if located is None:
        growth = growth_statistics(Survey(cloud, rng))
        return _noted(notes, verdict.from_distances(model.load().weigh_distances(growth)))
    evidence = gather(located, rng)
    return _noted(notes, verdict.from_evidence(model.load().weigh(evidence), evidence))


def _noted(notes: list[str], estimate: idbench.Estimate) -> idbench.Estimate:
    return replace(estimate, notes=[*notes, *estimate.notes])
