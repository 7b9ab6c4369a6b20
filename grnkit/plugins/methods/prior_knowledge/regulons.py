import attrs
import numpy as np
from attrs.validators import ge, le

from grnkit.core import Array, Dataset, Ints, Method, Network, Run, positions
from grnkit.plugins.methods.evidence import with_description
from grnkit.plugins.methods.prior_knowledge.credibility import (
    doubt_of_data,
    log_likelihood_ratios,
    most_certainty,
)
from grnkit.plugins.methods.prior_knowledge.evidence import HeldOut
from grnkit.plugins.methods.prior_knowledge.expression import Expression
from grnkit.plugins.methods.prior_knowledge.extending import directed, labelled, with_unmeasured
from grnkit.plugins.methods.prior_knowledge.learning import USUAL_WEIGHTS, EdgeModel, Examples, weighed
from grnkit.plugins.methods.prior_knowledge.listing import Listing
from grnkit.plugins.methods.prior_knowledge.self_check import CONVINCING, agreement, self_check
from grnkit.plugins.methods.probabilities import probabilities

_PAIRS_AT_A_TIME = 100_000
_MOST_BY_LIKENESS = 0.87  # probability: the closest look-alike of a known target may have another regulator
_UNPROVEN = 0.4  # and the highest, too low to be selected, if the data does not bear the prior out

_TOO_FEW = "The prior has too few targets per regulator to learn from, or to check on hidden genes."
_LEARNED = (
    "Known edges served as a training set. A logistic model weighed each gene's likeness to a regulator's"
    " known targets (kernel ridge regression on expression profiles) together with the evidence from the data"
    " alone. Genes were hidden in blocks, so that no gene's own known edges entered its likeness."
)
_NOT_LEARNED = "The known edges agreed with the data no better than shuffled ones, so none was learned from."


@attrs.frozen(kw_only=True)
class Regulons(Method):
    """Use the user's priors as a training set: a gene probably has the regulators of genes that it resembles.

    The evidence on a pair is the target's likeness to the regulator's known targets, to their summed profile
    and to the regulator's own RNA, its response when the regulator is perturbed, and the probability from
    `method`. A logistic model learns from the known edges what each is worth in these data. A gene's own
    known edges are never used for it, so the same scores give a check on hidden genes (`self_check`);
    `known-edges` adds what the priors say of the edge itself. Priors that the data refutes change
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
        from scipy.special import expit  # slow to import, and a run without a prior has no need of it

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
        listings = [listing for listing in listings if len(listing)]
        held_out = HeldOut(expression, _merged(listings, expression, alone))

        random = run.random(self)
        examples = Examples.draw(held_out, alone, random)
        if not examples.labels.any():
            return attrs.evolve(network, notes=(*network.notes, _TOO_FEW))
        standard_errors = max(
            agreement(held_out.listing, lambda *pairs: alone[pairs], random),
            agreement(held_out.listing, lambda *pairs: weighed(held_out(*pairs), USUAL_WEIGHTS), random),
        )
        borne_out = standard_errors > CONVINCING

        at = examples.rows, examples.genes
        scores, description = alone[at], _NOT_LEARNED
        # Where the data alone says next to nothing, the sizes of the regulons are still worth learning.
        if borne_out or doubt_of_data(network, data) == 1:
            evidence = held_out(*at)
            model = EdgeModel.fit(examples, evidence, alone[at])
            scores, description = model.log_odds(evidence, alone[at]), _LEARNED
            ceiling = np.interp(model.data_weight, [0, 1], [_MOST_BY_LIKENESS, 1]) if borne_out else _UNPROVEN
            ceiling *= max(map(most_certainty, listings))
            learned = _recalibrated(network, EdgeModel.fit(examples, {}, alone[at]))
            for part in np.array_split(
                np.arange(len(rows)), min(alone.size // _PAIRS_AT_A_TIME + 1, len(rows))
            ):
                log_odds = model.log_odds(held_out(part[:, None], columns), network.scores[rows[part]])
                learned[rows[part]] = ceiling * expit(log_odds)
            network = _with_scores(network, learned, held_out, rows, columns)

        check = self_check(examples, scores, held_out)
        check |= {"borne_out": borne_out, "agreement": round(standard_errors, 1)}
        facts = with_description(network.facts, self, description)
        return attrs.evolve(network, facts={**facts, "self_check": check})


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


def _recalibrated(network: Network, model: EdgeModel) -> Array:
    """Lower the probabilities where the known edges show them to be too high, as they may on real data."""
    from scipy.special import expit

    scores = network.scores.copy()
    for row in np.flatnonzero(~network.is_stimulus):
        scores[row] = np.minimum(scores[row], expit(model.log_odds({}, scores[row])))
    return scores


def _with_scores(network: Network, scores: Array, held_out: HeldOut, rows: Ints, columns: Ints) -> Network:
    """Put in the learned scores, with the evidence and the sign of each edge that rests on them."""
    alone, listing = network.scores, held_out.listing
    if "trust" in network.target_facts:  # a prior's silence does not undo what a trusted model found
        np.maximum(scores, alone * network.target_facts["trust"].astype(scores.dtype), out=scores)
    by_regulon = scores > 2 * alone
    signs = np.zeros(scores.shape, np.int8) if network.signs is None else network.signs.copy()
    for signed in np.unique(listing.rows[listing.signs != 0]):
        row = rows[signed]
        taken = by_regulon[row] | (signs[row] == 0)
        signs[row, taken] = np.sign(held_out.regulon[signed, columns[taken]])
    network = attrs.evolve(network, scores=scores, signs=signs)
    return directed(labelled(network, by_regulon, "known targets"), by_regulon)
