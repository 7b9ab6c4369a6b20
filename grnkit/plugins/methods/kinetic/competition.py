"""Whether a target's edges still explain anything beside the genes that merely vary as it does.

A batch, an outlier or a mix of cell types moves many genes alike, and any of them can stand in for it. A true
regulator explains something that the target's most correlated genes do not.
"""

import attrs
import numpy as np

from grnkit.core import NOT_IN_KEY, Array, Arrays, Block, Dataset, Floats, Run, Task
from grnkit.core.matrices import unit_rows
from grnkit.plugins.methods.kinetic.beliefs import Beliefs
from grnkit.plugins.methods.kinetic.chains import (
    Chains,
    contributions,
    cross_products,
    ridge_factor,
)
from grnkit.plugins.methods.kinetic.design import Design, Scaled
from grnkit.plugins.methods.kinetic.tempering import bulk_share
from grnkit.plugins.methods.odds import even_rate

_RIVALS = 40
_RIDGES = np.logspace(-2.5, 1.5, 4)  # of the closest rival; the evidence is averaged over them
_LEFT_OUT = 1e12  # a ridge that removes a rival
_GENES_AT_ONCE = 1000
_LEADING_RIVALS = 3  # the closest ones count alike, so that a lone correlated pair is no hidden cause
_MODEL_ERROR = 0.02  # the share of a target's variance that no fit is credited with explaining
_ALIKE = 0.3  # the correlation from which two targets share their results
_BENEFIT_OF_DOUBT = 6.0  # in log units, added to both sums, so that a few weak edges condemn no target
_CONFOUNDED_TO_CLEAR = (0.1, 0.4)  # of the surplus that is needed
# The trust left to a confounded target. Without a lag, a hub with many targets fails as a hidden cause does.
_DOUBT_WITH_LAG, _DOUBT_WITHOUT_LAG = 0.1, 0.45
_WEIGHT_WITH_LAG = 0.25  # of a confounded target's deficit, where a lag sets it apart from the others
_MOST_WITHOUT_OWN_RNA = 0.3
_MOST_IF_LAG_MISSING = 0.25  # time courses in which targets move with their regulators contradict the model
# Edges earn full trust if this share of their evidence survives, and this much more for each, in log units.
_SURVIVING_SHARE, _SURVIVING_PER_EDGE = 0.08, 1.6


@attrs.frozen(kw_only=True, eq=False)
class Competition(Task):
    """Weigh the edges in some states of the chains, alone and with the rivals as further covariates."""

    label = "Testing edges against correlated genes"

    states: tuple[Chains, ...]
    beliefs: Beliefs
    kinetics: Floats  # it keys the work, in place of the design
    design: Design = attrs.field(metadata=NOT_IN_KEY)

    def block_size(self, data: Dataset) -> int:
        return 50

    def prepare(self, data: Dataset, run: Run) -> Array:
        """Return genes x rows: each gene's whitened and centred response, of length 1."""
        genes = np.arange(len(data.genes))
        parts = np.array_split(genes, len(genes) // _GENES_AT_ONCE + 1)
        design = self.design
        centred = [contributions(design, Chains.empty(len(p), 0), design.scaled(p))[1] for p in parts]
        return unit_rows(np.vstack(centred))

    def solve(self, shared: Array, block: Block) -> Arrays:
        design, indices = self.design, np.array(block.indices)
        genes = design.observations.targets[indices]
        scaled, likeness = design.scaled(genes), abs(shared[genes] @ shared.T) + 1e-6
        likeness[np.arange(len(genes)), genes] = 0
        count = min(_RIVALS, len(shared) - 1)
        rivals = np.argpartition(likeness, -count, axis=1)[:, -count:]
        likeness = np.take_along_axis(likeness, rivals, axis=1).astype(float)
        profiles = (shared[rivals] * (scaled.precision > 0)[:, None, :]).mT
        # A rival's coefficient has a prior spread in proportion to its squared correlation with the target.
        closest = np.sort(likeness, axis=1)[:, -min(_LEADING_RIVALS, count), None]
        penalties = np.maximum(closest / likeness, 1) ** 4

        regulators = self.beliefs.regulators
        search = np.log1p(self.beliefs.of(block.indices)[:, :regulators] / even_rate(regulators))
        totals = np.zeros((5, len(genes)))
        for state in self.states:
            chains = state.take(indices)
            is_edge = design.is_edge(chains.slots)
            sources = np.where(is_edge, design.source[chains.slots], 0)
            cost = (np.take_along_axis(search, sources, axis=1) * is_edge).sum(axis=1)
            regulator_genes = np.where(is_edge, design.observations.regulators[sources], -1)
            is_regulator = (rivals[:, :, None] == regulator_genes[:, None, :]).any(axis=2)
            contests = [penalties, np.where(is_regulator, _LEFT_OUT, penalties)]
            totals += (*_evidence(design, chains, scaled, profiles, contests), cost, is_edge.sum(axis=1))
        alone, surviving, beside_others, cost, edges = totals / len(self.states)
        return {
            "surplus": surviving - cost,
            "surplus_over_others": beside_others - cost,
            "needed": _SURVIVING_SHARE * np.maximum(alone, 0) + _SURVIVING_PER_EDGE * edges,
            "rivals": rivals,
            "likeness": likeness,
        }


def _evidence(
    design: Design, chains: Chains, scaled: Scaled, rivals: Array, contests: list[Floats]
) -> list[Floats]:
    """Return the log Bayes factor for each target's edges: alone, and beside the rivals in each contest.

    A contest gives each rival's relative ridge. With the edges as the last columns, one Cholesky factor
    holds the regressions with and without them.
    """
    order = np.argsort(design.is_edge(chains.slots), axis=1, kind="stable")
    slots = np.take_along_axis(chains.slots, order, axis=1)
    products = cross_products(np.concatenate([rivals, design.whitened(scaled, slots)[0]], axis=2))
    products[:, -1, -1] *= 1 + _MODEL_ERROR
    own = design.ridges(scaled, chains.noise, slots.shape[1])
    is_edge = np.hstack([np.zeros(contests[0].shape, bool), design.is_edge(slots)])
    freedom = (scaled.rows - 1) * bulk_share(design.observations, scaled.response) / 2

    def log_bayes_factor(of_rivals: Floats) -> Floats:
        ridges = np.concatenate([of_rivals, np.tile(own, (len(of_rivals), 1, 1))], axis=2)
        factor = ridge_factor(products, ridges)
        pivots = np.diagonal(factor, axis1=2, axis2=3)
        complexity = np.log(pivots[..., :-1]) - np.log(ridges) / 2
        residual = pivots[..., -1] ** 2
        explained = (factor[..., -1, :-1] ** 2 * is_edge).sum(axis=2)
        with_edges = -complexity.sum(axis=2) - freedom * np.log(residual)
        without = -(complexity * ~is_edge).sum(axis=2) - freedom * np.log(residual + explained)
        return np.logaddexp.reduce(with_edges) - np.logaddexp.reduce(without)

    alone = log_bayes_factor(np.full((1, *contests[0].shape), _LEFT_OUT))
    return [alone, *(log_bayes_factor(_RIDGES[:, None, None] * contest) for contest in contests)]


def not_confounded(design: Design, result: Arrays) -> Floats:
    """Return, from 0 to 1 for each target, how far its edges and those of its rivals survive.

    One target says little, but a hidden cause fails the test in all the genes that it moves.
    """
    observations = design.observations
    weights = np.where(result["likeness"] > _ALIKE, result["likeness"] ** 2, 0)

    def pooled(values: Floats) -> Floats:
        of_genes = np.bincount(observations.targets, values, len(observations.genes))
        return values + (weights * of_genes[result["rivals"]]).sum(axis=1) + _BENEFIT_OF_DOUBT

    return np.interp(pooled(result["surplus"]) / pooled(result["needed"]), _CONFOUNDED_TO_CLEAR, (0, 1))


def trust(design: Design, result: Arrays) -> Floats:
    """Return, for each target, the lesser of how far all edges survive and how far it is not confounded.

    A confounded target hardly raises what is needed of the others. A regulator's own RNA is among the
    rivals, since it may be just one more sign of a hidden cause. Edges that survive only without it earn
    enough trust to be ranked, but not to be selected.
    """
    least = _DOUBT_WITH_LAG if design.shows_lag else _DOUBT_WITHOUT_LAG
    clear = np.maximum(not_confounded(design, result), least)
    needed = clear @ result["needed"] + _SURVIVING_PER_EDGE
    weights = np.maximum(clear, _WEIGHT_WITH_LAG if design.shows_lag else 1)
    for_ranking = np.interp(
        result["surplus_over_others"].sum() / needed, (0, 0.5), (0, _MOST_WITHOUT_OWN_RNA)
    )
    overall = np.clip(weights @ result["surplus"] / needed, for_ranking, 1)
    greatest = _MOST_IF_LAG_MISSING if design.observations.has_times and not design.shows_lag else 1
    return np.minimum(overall * greatest, clear)
