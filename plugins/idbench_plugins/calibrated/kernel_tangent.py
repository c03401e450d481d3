"""Count the directions in which a Gaussian process that vanishes on the data has its gradient pinned."""

import numpy as np
import scipy

import idbench
from idbench.arrays import Floats
from idbench_plugins.tangent_spectra.span import denoised_span
from idbench_plugins.tangent_spectra.views import Survey, contrasts, gradient_views, require_neighbors, strength_curve

MOST_POINTS = 10_000
LOUDEST = 3  # contrasts are capped, so that one spectrum's gap at a coarser scale cannot outshout the rest
FAINTEST = 1.2  # a mean contrast below this is no gap
SCALES = ((1, 4), (2, 16), (8, 64))  # the two neighbors of each rough estimate
SHORTFALL = 0.75  # on cubes, neighbors read m where the dimension is about m + m² / (0.75 ln² n)


@idbench.estimator(family="calibrated", title="Kernel tangent")
def kernel_tangent(cloud: idbench.PointCloud, *, rng: np.random.Generator) -> idbench.Estimate:
    """Count the directions in which a Gaussian process that vanishes on the data has its gradient pinned.

    Condition a Gaussian process f on f = 0 at every point. Its gradient is then pinned along the manifold and still
    free across it, so the gradient's posterior covariance has d small eigenvalues, a gap, and then large ones. This
    is local PCA with the curvature removed, and it does not need an even density. The spectrum is taken with a wide
    and a narrow kernel on up to 2,000 points, and on patches of 200 and 40 neighbors, after a floor of white noise
    has been dropped. The answer is the clearest gap near what the distances to neighbors suggest.

    No gap shows on a flat solid, on a fractal, or on a set that curves strongly between neighbors. The answer is then
    the neighbors' estimate, corrected for its shortfall on cubes. `auto` weighs the same spectra with more care.
    """
    require_neighbors(cloud)
    cloud = cloud.subsample(MOST_POINTS, rng)
    try:
        span = denoised_span(cloud)
    except idbench.InputError as error:
        raise idbench.EstimationError(
            "Beside a far outlier or cluster, the other points are lost in rounding."
        ) from error
    survey = Survey(span.cloud, rng)
    spectra, rough, rank = list(gradient_views(survey).spectra.values()), _rough_estimates(survey), survey.cloud.ambient
    clarity = np.array([np.pad(contrasts(view), (0, rank + 1 - view.shape[1])) for view in spectra])
    fine = rough[:2].min()  # noise and curvature both inflate an estimate, so believe the lower
    logs = np.log(np.arange(1, rank + 1))
    too_low = np.maximum(np.log(rough.min()) - logs, 0) / (0.1 + 0.35 * logs)  # strict at low d, to spare fractals
    too_high = np.maximum(logs - np.log(fine), 0) / (0.3 + 0.12 * logs)
    scores = np.minimum(clarity, LOUDEST).mean(0) * np.exp(-(too_low**2) - too_high**2)
    best, notes = int(scores.argmax()), list(cloud.notes)
    dimension = best + 1 if scores[best] > FAINTEST else float(min(fine, rank))
    if scores[best] <= FAINTEST:
        notes.append("The gradient's spectrum has no gap, so the answer is read from the distances to neighbors.")
    return idbench.Estimate(dimension, curve=strength_curve(spectra[clarity[:, best].argmax()], dimension), notes=notes)


def _rough_estimates(survey: Survey) -> Floats:
    log_radii = np.log(survey.near.distances).mean(0)
    ranks = np.minimum(SCALES, len(log_radii))
    growth = np.diff(log_radii[ranks - 1]) / np.diff(scipy.special.digamma(ranks))
    estimates = 1 / np.maximum(growth.ravel(), 1e-3)  # on a lattice, the nearest neighbors are all equally far
    return np.asarray(estimates + estimates**2 / (SHORTFALL * np.log(survey.cloud.n) ** 2))
