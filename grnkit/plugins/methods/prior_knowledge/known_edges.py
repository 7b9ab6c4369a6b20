import attrs
import numpy as np

from grnkit.core import Array, Dataset, Floats, Method, Network, Run, counted
from grnkit.plugins.methods.evidence import with_description
from grnkit.plugins.methods.odds import with_odds_times
from grnkit.plugins.methods.prior_knowledge.credibility import (
    doubt_of_data,
    log_likelihood_ratios,
    most_certainty,
)
from grnkit.plugins.methods.prior_knowledge.extending import directed, labelled, with_unmeasured
from grnkit.plugins.methods.prior_knowledge.listing import Listing
from grnkit.plugins.methods.prior_knowledge.self_check import CONVINCING, agreement
from grnkit.plugins.methods.probabilities import probabilities

_SECOND_PRIOR = 0.5  # priors copy from each other, so the log ratios of all but the best count this much
_SUPPORTING = 3.0  # times the odds of the regulator's average candidate
_LEAST_MISSED = 0.75  # of the edges of a gene that no prior lists, and that may never have been studied
_NOTICEABLE = 3.0  # a factor on the odds
_EVEN_ODDS, _SURE = 0.5, 0.9


@attrs.frozen(kw_only=True)
class KnownEdges(Method):
    """Update the probabilities of `method` with the user's priors, each as far as the data bears it out.

    Being listed multiplies an edge's odds by P(listed | edge) / P(listed | no edge), which is estimated for
    each prior and rises with the edge's weight. Not being listed lowers them, most where the prior knows
    both genes. So a list unrelated to the data changes next to nothing. A listed edge takes the prior's
    sign, unless the data is sure of the other. The column `known` marks listed edges, `supported` those of
    them that `method` favours too, and `data_support` keeps the probability without any prior.
    """

    name = "known-edges"
    uses_prior = True

    method: Method

    def infer(self, data: Dataset, run: Run) -> Network:
        network = probabilities(self, self.method, data, run)
        if not data.priors:
            return network
        network = with_unmeasured(network, data)
        before, random = network.scores, run.random(self)
        totals = np.nansum(before, axis=1, dtype=float)
        typical = totals / np.maximum(network.candidates.sum(axis=1), 1)
        check = network.facts.get("self_check")
        doubt = 0 if check and check["borne_out"] else doubt_of_data(network, data)

        known, supported = np.zeros(before.shape, bool), np.zeros(before.shape, bool)
        listings, ratios, notes = [], [], list(network.notes)
        for number, prior in enumerate(data.priors, start=1):
            name = f"prior {number}" if len(data.priors) > 1 else "the prior"
            listing = Listing.of(prior, network.regulators, network.targets)
            listing = listing.take(~np.isnan(before[listing.rows, listing.columns]))
            if not len(listing):
                notes.append(f"No edge of {name} joins a regulator to another gene among the targets.")
                continue
            at = listing.rows, listing.columns
            if check and len(data.priors) == 1:
                borne_out = check["borne_out"]
            else:
                borne_out = agreement(listing, lambda *pairs: before[pairs], random) > CONVINCING
            known[at] = True
            supported[at] |= network.edge_facts["data_support"][at] >= _EVEN_ODDS
            if borne_out:
                least = np.minimum(with_odds_times(typical, _SUPPORTING), _EVEN_ODDS)
                supported[at] |= before[at] >= least[listing.rows]
            listings.append(listing)
            ratios.append(log_likelihood_ratios(listing, before[at], typical[listing.rows], doubt))
            notes.append(_judgement(name, ratios[-1], borne_out))

        edge_facts = {"known": known, "supported": supported, **network.edge_facts}
        network = attrs.evolve(network, edge_facts=edge_facts, notes=notes)
        if not listings:
            return network
        union = Listing.union(listings, ratios)
        scores = _lowered(before, union)
        scores[union.rows, union.columns] = _raised(before, union, listings, ratios, doubt)
        description = (
            f"The odds of the {counted(len(union), 'known edge')} were raised by a likelihood ratio that was"
            " estimated for each prior from its agreement with the data, or presumed where the data said"
            " too little."
        )
        facts = with_description(network.facts, self, description)
        network = attrs.evolve(network, scores=scores, signs=_signs(network, union), facts=facts)
        return directed(labelled(network, known & ~supported, "prior"), known)


def _raised(
    before: Array, union: Listing, listings: list[Listing], ratios: list[Floats], doubt: float
) -> Floats:
    """Return the probability of each listed edge. The weights of ``union`` are the best log ``ratios``."""
    totals, ceilings = np.zeros((2, len(union)))
    for listing, ratio in zip(listings, ratios, strict=True):
        edges = union.pairs.searchsorted(listing.pairs)
        totals[edges] += ratio
        ceilings[edges] = np.maximum(ceilings[edges], most_certainty(listing))
    ceilings *= 1 - doubt / 2  # a prior that the data cannot check gives even odds at best
    unlisted = before[union.rows, union.columns].astype(float)
    listed = with_odds_times(unlisted, np.exp(union.weights + _SECOND_PRIOR * (totals - union.weights)))
    # This leaves small probabilities as they are, and takes 1 to the ceiling.
    return np.maximum(listed / (1 + listed * (1 / ceilings - 1)), unlisted)


def _judgement(name: str, ratios: Floats, borne_out: bool) -> str:
    factor = float(np.exp(np.median(ratios)))
    if borne_out:
        return f"The data bears out {name}: being listed multiplies a typical edge's odds by {factor:,.1f}."
    text = f"The data does not bear out {name}: its edges fit no better than shuffled ones"
    if factor < _NOTICEABLE:
        return f"{text}, so it changes next to nothing."
    return (
        f"{text}. The data says too little to refute it either, so its edges are ranked higher on the prior's"
        " word alone, and are not selected for it."
    )


def _lowered(before: Array, listing: Listing) -> Array:
    """Multiply each pair's odds by the share of edges that the priors miss.

    That is the share of the likeliest pairs (weighted by probability squared) that are not listed. It is
    found apart for pairs whose regulator, target, both or neither has another known edge.
    """
    of_regulator, of_gene = listing.per_regulator, listing.per_gene
    row_kinds, column_kinds = 2 * (of_regulator > 0), 1 * (of_gene > 0)
    kinds = 2 * (of_regulator[listing.rows] > 1) + (of_gene[listing.columns] > 1)
    weights = np.nan_to_num(before.astype(np.float32), copy=False)
    weights **= 2
    listed = np.bincount(kinds, weights[listing.rows, listing.columns], 4)
    weights[listing.rows, listing.columns] = 0
    unlisted = np.ones(4)  # one sure pair, so that a few listed ones settle nothing
    for kind in 0, 1:
        unlisted += np.bincount(row_kinds + kind, weights @ (column_kinds == kind).astype(np.float32), 4)
    missed = unlisted / (unlisted + listed)
    missed[::2] = np.maximum(missed[::2], _LEAST_MISSED)
    scores = np.empty_like(before)
    for row, kind in enumerate(row_kinds):
        scores[row] = with_odds_times(before[row], missed[kind + column_kinds])
    return scores


def _signs(network: Network, listing: Listing) -> Array | None:
    if not listing.signs.any():
        return network.signs
    signs = np.zeros(network.scores.shape, np.int8) if network.signs is None else network.signs.copy()
    at, facts = (listing.rows, listing.columns), network.edge_facts
    sure = (facts["data_support"][at] >= _SURE) & (signs[at] != 0)
    if "directed" in facts:  # a regulator's RNA often falls when it acts, so co-expression overrules nothing
        sure &= facts["directed"][at]
    signs[at] = np.where((listing.signs == 0) | sure, signs[at], listing.signs)
    return signs
