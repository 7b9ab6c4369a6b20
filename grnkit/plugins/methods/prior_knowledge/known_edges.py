import attrs
import numpy as np

from grnkit.core import Array, Dataset, EdgeList, Ints, Method, Network, Run
from grnkit.plugins.methods.odds import with_odds_times
from grnkit.plugins.methods.probabilities import probabilities

_LEAST_FALSE = 0.25  # the share of a list taken to be wrong, however well the rest is borne out
_GRADES = 3  # of weights, each of which earns its own credit
_BENEFIT_OF_DOUBT, _PRESUMED_RECALL = 3.0, 0.3  # as if of so many true edges, this share had been listed


@attrs.frozen(kw_only=True)
class KnownEdges(Method):
    """Update the probabilities of `method` with the user's priors, each as far as the data bears it out.

    Being listed multiplies an edge's odds by P(listed | edge) / P(listed | no edge), and likewise for not
    being listed. Both rates are estimated by expectation-maximisation, separately for low, middle and
    high weights and for edges whose listed sign the data contradicts. So a list unrelated to the data
    changes next to nothing. The column `data_support` keeps the probability without any prior.
    """

    name = "known-edges"
    uses_prior = True

    method: Method

    def infer(self, data: Dataset, run: Run) -> Network:
        alone = probabilities(self, self.method, data, run)
        scores, notes = alone.scores.copy(order="K") if data.priors else alone.scores, list(alone.notes)
        for number, prior in enumerate(data.priors, start=1):
            factor = _update(scores, *_graded(prior, alone))
            notes.append(
                f"Judged by the data, prior {number} multiplies the odds of its edges by {factor:.3g}."
            )
        facts = {"data_support": alone.scores, **alone.edge_facts}
        return attrs.evolve(alone, scores=scores, edge_facts=facts, notes=notes)


def _graded(prior: EdgeList, network: Network) -> tuple[Ints, Ints, Ints]:
    """Return the row, the column and the grade of each listed candidate."""
    rows, columns, listed = prior.locate(network.regulators, network.targets)
    kept = ~np.isnan(network.scores[rows, columns]) & (prior.weights[listed] != 0)
    rows, columns, listed = rows[kept], columns[kept], listed[kept]
    weights = abs(prior.weights[listed])
    grades = np.sort(weights).searchsorted(weights) * _GRADES // max(len(weights), 1)
    if network.signs is not None:
        grades[prior.signs[listed] * network.signs[rows, columns] < 0] = _GRADES
    return rows, columns, grades


def _update(scores: Array, rows: Ints, columns: Ints, grades: Ints) -> float:
    """Change ``scores`` in place, and return the mean factor on the odds of a listed edge."""
    listed, candidates = scores[rows, columns].astype(float), np.count_nonzero(~np.isnan(scores))
    if not 0 < len(listed) < candidates:
        return 1.0
    sizes, all_edges = np.bincount(grades), float(np.nansum(scores, dtype=float))
    presumed = _BENEFIT_OF_DOUBT * max(_PRESUMED_RECALL, len(listed) / candidates) * sizes / len(listed)
    factors = np.ones(len(sizes))
    for _ in range(20):
        found = np.bincount(grades, with_odds_times(listed, factors[grades]))
        recall = (found + presumed) / (all_edges + _BENEFIT_OF_DOUBT)
        by_chance = (np.maximum(sizes - found, _LEAST_FALSE * sizes) + 1) / (candidates - all_edges + 1)
        factors = recall / by_chance
    unlisted = np.clip((1 - recall.sum()) / max(1 - by_chance.sum(), 1e-9), 0.2, 1)
    for row in scores:
        row[:] = with_odds_times(row, unlisted)
    scores[rows, columns] = with_odds_times(listed, factors[grades])
    return float(factors[grades].mean() / unlisted)
