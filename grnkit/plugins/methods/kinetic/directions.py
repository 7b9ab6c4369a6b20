"""Without times or perturbations, a link between two genes shows in the regressions of both."""

import numpy as np

from grnkit.core import Array
from grnkit.plugins.methods.kinetic.observations import Observations
from grnkit.plugins.methods.odds import with_odds_times

_NEGLIGIBLE = 0.005


def settle_directions(scores: Array, observations: Observations) -> None:
    """Split each link's probability between its two directions, in place. ``scores`` is targets x sources.

    Regulation amplifies, so the steadier of two genes is more likely the cause; and so is the one with more
    other targets. Links to a gene that was perturbed keep the direction that this gave them.
    """
    perturbed = np.asarray(observations.perturbed.any(axis=0))
    for column, factor in enumerate(
        np.where(perturbed[observations.regulators], 1, _steadiness(observations))
    ):
        scores[:, column] = with_odds_times(scores[:, column], factor)
    regulator = np.where(perturbed[observations.targets], -1, observations.regulator_of_target)
    target = np.full(scores.shape[1], -1)
    target[regulator[regulator >= 0]] = np.flatnonzero(regulator >= 0)
    rows, columns = np.nonzero(scores > _NEGLIGIBLE)
    mutual = (regulator[rows] >= 0) & (target[columns] >= 0)
    ends = np.unique(np.sort([regulator[rows[mutual]], columns[mutual]], axis=0), axis=1)  # 2 x links
    at = target[ends[::-1]], ends
    alone = scores[at].astype(float)
    for _ in range(3):
        weights = alone * (np.nansum(scores, axis=0)[ends] - scores[at] + 0.5) ** 2
        scores[at] = alone.max(axis=0) * weights / weights.sum(axis=0)


def _steadiness(observations: Observations) -> Array:
    """Return the median coefficient of variation over each regulator's own, within a factor of 4."""
    levels = observations.levels[:, observations.regulators]
    spread = (levels.std(axis=0) + 1e-9) / (levels.mean(axis=0) + 1e-9)
    return np.clip(np.median(spread) / spread, 1 / 4, 4)
