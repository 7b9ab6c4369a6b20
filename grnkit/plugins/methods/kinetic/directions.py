"""Without times or perturbations, a link between two genes shows in the regressions of both."""

import numpy as np

from grnkit.core import Array, Ints, Matrix
from grnkit.plugins.methods.kinetic.observations import Observations
from grnkit.plugins.methods.odds import with_odds_times

_NEGLIGIBLE = 0.005
_MOST_STEADINESS = 4  # the greatest factor on the odds, either way
_CREDITED_TARGETS = 0.5  # added to each regulator's other targets, so that none has a weight of 0
_ITERATIONS = 3


def with_directions(probabilities: Matrix, observations: Observations) -> Matrix:
    """Split each link's probability between its two directions. Both matrices are sparse targets x sources.

    Regulation amplifies, so the steadier of two genes is more likely the cause; and so is the one with more
    other targets. Links to a gene that was perturbed keep the direction that this gave them.
    """
    from scipy import sparse

    entries = probabilities.tocoo()
    target, source = entries.row, entries.col
    free = ~observations.perturbed.any(axis=0)
    factors = np.ones(entries.shape[1])
    factors[: len(observations.regulators)] = np.where(
        free[observations.regulators], _steadiness(observations), 1
    )
    values = with_odds_times(entries.data.astype(float), factors[source])

    back_target, back_source = reversed_edges(observations, target, source)
    mutual = (back_target >= 0) & (back_source >= 0) & (values > _NEGLIGIBLE)
    mutual &= free[observations.targets[target]] & free[observations.targets[back_target]]
    result = sparse.csr_array((values, (target, source)), entries.shape)
    if not mutual.any():
        return result
    edges = np.array([target, source, back_target, back_source])[:, mutual]
    ends = np.unique(np.where(edges[1] < edges[3], edges, edges[[2, 3, 0, 1]]), axis=1)  # each link once
    targets, sources = ends[[0, 2]], ends[[1, 3]]  # 2 x links
    alone = result[targets.ravel(), sources.ravel()].reshape(2, -1)
    settled, degrees = alone, result.sum(axis=0)
    for _ in range(_ITERATIONS):
        gained = np.bincount(sources.ravel(), (settled - alone).ravel(), len(degrees))
        weights = alone * ((degrees + gained)[sources] - settled + _CREDITED_TARGETS) ** 2
        settled = alone.max(axis=0) * weights / weights.sum(axis=0)
    change = (settled - alone).ravel(), (targets.ravel(), sources.ravel())
    return (result + sparse.csr_array(change, entries.shape)).maximum(0)


def reversed_edges(observations: Observations, targets: Ints, sources: Ints) -> tuple[Ints, Ints]:
    """Return the target and the source of each edge's reverse, or -1 where a gene lacks that role."""
    own = observations.regulator_of_target
    as_target = np.full(max(len(observations.regulators), int(sources.max(initial=0)) + 1), -1)
    as_target[own[own >= 0]] = np.flatnonzero(own >= 0)
    return as_target[sources], own[targets]


def _steadiness(observations: Observations) -> Array:
    """Return the median coefficient of variation over each regulator's own."""
    levels = observations.levels[:, observations.regulators]
    spread = (levels.std(axis=0) + 1e-9) / (levels.mean(axis=0) + 1e-9)
    return np.clip(np.median(spread) / spread, 1 / _MOST_STEADINESS, _MOST_STEADINESS)
