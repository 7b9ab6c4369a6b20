from typing import Any

import attrs
import numpy as np
from attrs.validators import ge, le

from grnkit.core import Array, Dataset, Ints, Method, Network, Run, positions
from grnkit.plugins.methods.evidence import with_description
from grnkit.plugins.methods.prior_knowledge.credibility import (
    MOST_REGULATORS,
    doubt_of_data,
    log_likelihood_ratios,
)
from grnkit.plugins.methods.prior_knowledge.evidence import HeldOut
from grnkit.plugins.methods.prior_knowledge.expression import Expression
from grnkit.plugins.methods.prior_knowledge.extending import directed, labelled, with_unmeasured
from grnkit.plugins.methods.prior_knowledge.learning import USUAL_WEIGHTS, EdgeModel, Examples, weighed
from grnkit.plugins.methods.prior_knowledge.listing import Listing
from grnkit.plugins.methods.prior_knowledge.self_check import CONVINCING, agreement, average_precision
from grnkit.plugins.methods.probabilities import probabilities

_PAIRS_AT_A_TIME = 100_000
_MOST_BY_LIKENESS = 0.9  # probability: the closest look-alike of a known target may have another regulator


@attrs.frozen(kw_only=True)
class Regulons(Method):
    """Use the user's priors as a training set: a gene probably has the regulators of genes that it resembles.

    The evidence on a pair is the target's likeness to the regulator's known targets, to their summed profile
    and to the regulator's own RNA, its response when the regulator is perturbed, and the probability from
    `method`. A logistic model learns from the known edges what each is worth in these data. A gene's own
    known edges are never used for it, so the same scores give a check on hidden genes (`self_check`);
    `known-edges` adds what the priors say of the edge itself. Priors that the data does not bear out change
    nothing. Profiles are compared with their global factors flattened, from 0 (not at all) to 1.
    The column `data_support` keeps the probability without any prior.
    """

    name = "regulons"
    uses_prior = True

    method: Method
    flatten: float = attrs.field(default=0.5, validator=[ge(0), le(1)])

    def infer(self, data: Dataset, run: Run) -> Network:
        network = probabilities(self, self.method, data, run)
        if not data.priors:
            return network
        network = with_unmeasured(network, data)
        listings = [Listing.of(prior, network.regulators, data.genes) for prior in data.priors]
        rows = np.unique(np.concatenate([listing.rows for listing in listings]))
        if not len(rows):
            return network

        # From here on, arrays are the regulators with known targets x all genes.
        regulators = [network.regulators[row] for row in rows]
        columns = positions(network.targets, data.genes)
        alone = np.full((len(rows), len(data.genes)), np.nan, np.float32)
        alone[:, columns] = network.scores[rows]
        expression = Expression.of(data, regulators, self.flatten, run)
        listings = [Listing.of(prior, regulators, data.genes) for prior in data.priors]
        held_out = HeldOut(expression, _merged([each for each in listings if len(each)], expression, alone))

        random = run.random(self)
        examples = Examples.draw(held_out, alone, random)
        by_data = agreement(held_out.listing, lambda rows, genes: alone[rows, genes], random)
        by_regulons = agreement(held_out.listing, lambda *at: weighed(held_out(*at), USUAL_WEIGHTS), random)
        borne_out = max(by_data, by_regulons) > CONVINCING
        at = examples.rows, examples.genes
        if not examples.labels.any():
            return attrs.evolve(network, notes=(*network.notes, _TOO_FEW))

        scores = alone[at]
        # Data that says next to nothing is no reason to ignore the sizes of the regulons.
        is_learned = borne_out or doubt_of_data(network) == 1
        if is_learned:
            evidence = held_out(*at)
            model = EdgeModel.fit(examples, evidence, alone[at])
            without_regulon = EdgeModel.fit(examples, {}, alone[at])
            scores = model.log_odds(evidence, alone[at])
            network = _rescored(network, rows, columns, held_out, model, without_regulon)
        check = _self_check(examples, scores, held_out) | {
            "borne_out": borne_out,
            "agreement": round(max(by_data, by_regulons), 1),
        }
        facts = with_description(network.facts, self, _METHOD if is_learned else _NOT_LEARNED)
        return attrs.evolve(network, facts={**facts, "self_check": check})


_TOO_FEW = "The prior has too few targets per regulator to learn from, or to check on hidden genes."
_METHOD = (
    "Known edges served as a training set. A logistic model weighed each gene's likeness to a regulator's"
    " known targets (kernel ridge regression on expression profiles) together with the evidence from the data"
    " alone. Genes were hidden in blocks, so that no gene's own known edges entered its likeness."
)
_NOT_LEARNED = "The known edges agreed with the data no better than shuffled ones, so none was learned from."


def _merged(listings: list[Listing], expression: Expression, alone: Array) -> Listing:
    """Join the priors, each edge weighing as much as a first look at the data trusts its prior and grade."""
    from scipy.special import expit, logit

    if len(listings) == 1 and not listings[0].grades().any():
        return Listing.union(listings, [np.ones(len(listings[0]))])
    precisions = []
    for listing in listings:
        plain = attrs.evolve(listing, weights=np.ones(len(listing)))
        likeness = HeldOut(expression, plain).regulon
        rate = float(np.nanmean(alone))
        support = np.nan_to_num(alone, nan=rate) / 2 + expit(likeness - 0.5 + logit(rate)) / 2
        typical = support.mean(axis=1)[listing.rows]
        ratios = log_likelihood_ratios(listing, support[listing.rows, listing.columns], typical)
        precisions.append(expit(logit(typical) + ratios))
    # The best tenth of the best prior count in full.
    best = max(np.quantile(precision, 0.9) for precision in precisions)
    return Listing.union(listings, [np.minimum(precision / best, 1) for precision in precisions])


def _rescored(
    network: Network, rows: Ints, columns: Ints, held_out: HeldOut, model: EdgeModel, others: EdgeModel
) -> Network:
    """Score the ``rows`` that have known targets by ``model``. The others can only lose, by ``others``."""
    from scipy.special import expit

    alone, listing = network.scores, held_out.listing
    scores = alone.copy()
    for row in np.setdiff1d(np.flatnonzero(~network.is_stimulus), rows):
        scores[row] = np.minimum(alone[row], expit(others.log_odds({}, alone[row])))
    ceiling = np.interp(model.data_weight, [0, 1], [_MOST_BY_LIKENESS, 1])
    ceiling *= min(1, 2 * MOST_REGULATORS * listing.shape[1] / len(listing))
    step = max(1, _PAIRS_AT_A_TIME // len(columns))
    for part in np.split(np.arange(len(rows)), range(step, len(rows), step)):
        learned = model.log_odds(held_out(part[:, None], columns), alone[rows[part]])
        scores[rows[part]] = ceiling * expit(learned)
    if (trust := network.target_facts.get("trust")) is not None:
        np.maximum(scores, alone * trust.astype(scores.dtype), out=scores)

    by_regulon = scores > 2 * alone
    signs = np.zeros(scores.shape, np.int8) if network.signs is None else network.signs.copy()
    for row in np.unique(listing.rows[listing.signs != 0]):
        taken = by_regulon[rows[row]] | (signs[rows[row]] == 0)
        signs[rows[row], taken] = np.sign(held_out.regulon[row, columns[taken]])
    network = attrs.evolve(network, scores=scores, signs=signs)
    return directed(labelled(network, by_regulon, "known targets"), by_regulon)


def _self_check(examples: Examples, scores: Array, held_out: HeldOut) -> dict[str, Any]:
    """Score the studied genes. The prior says nothing of the others."""
    is_hidden, blocks = held_out.is_studied, held_out.expression.blocks
    judged = is_hidden[examples.genes]
    labels, counts = (examples.labels[judged] > 0).astype(float), examples.counts[judged]
    sizes = held_out.sizes[examples.rows, blocks[examples.genes]]
    return {
        "average_precision": round(average_precision(scores[judged], labels, counts), 4),
        "chance": round(float(np.average(labels, weights=counts)), 4),
        "regulon_size_alone": round(average_precision(sizes[judged], labels, counts), 4),
        "hidden_genes": int(is_hidden.sum()),
    }
