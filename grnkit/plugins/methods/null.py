import attrs
import numpy as np
from attrs.validators import ge, gt, lt

from grnkit.core import Dataset, Floats, Ints, Method, Network, Run
from grnkit.plugins.methods.surrogates import surrogate

_TESTED_PER_TARGET = 50  # the other regulators get a q-value of 1


@attrs.frozen(kw_only=True)
class Null(Method):
    """Select the edges of `method` at a false-discovery rate, against data in which no gene is related.

    `method` runs on the data, and on `draws` rearrangements that keep each gene's values, its
    autocorrelation, and its response to what all time courses share. With R(t) real scores of at least t,
    and V(t) such scores in all the B rearrangements,

        FDR(t) = (V(t) + 1) / B / R(t).

    An edge's `q_value` is the least FDR(t) of a cut-off that includes it, and it is selected if that is
    at most `fdr`. False here means unrelated: an indirect link, or a common regulator, is a relation.
    Edges from stimuli are not tested.

    Some targets get high scores by chance, and would set the bar for all. With `per_target`, scores other
    than probabilities are first divided by the median, over all runs, of their target's best score.
    """

    name = "null"
    citation = "Storey and Tibshirani (2003), PNAS 100, 9440-9445"

    method: Method
    fdr: float = attrs.field(default=0.1, validator=[gt(0), lt(1)])
    draws: int = attrs.field(default=10, validator=ge(1))
    per_target: bool = True

    def infer(self, data: Dataset, run: Run) -> Network:
        network = run.network(self.method, data)
        rows, real = _best_of_each_target(network)
        # A sample of weight 0 must not lend its values to the others.
        counted, null = data.take(np.flatnonzero(data.samples.weight > 0)), []
        for number in range(1, self.draws + 1):
            unrelated = surrogate(counted, run.random(self, number))
            null.append(_best_of_each_target(run.network(self.method, unrelated, replicate=number))[1])
        scores = np.array([real, *null])
        if self.per_target and network.meaning != "probability" and not (network.scores < 0).any():
            scores /= _usual_best(scores)
        tested = np.isfinite(real) & (real != 0)
        least = _q_values(scores[0][tested], scores[1:].ravel(), self.draws)
        at = rows[tested], np.nonzero(tested)[1]
        q_values = np.where(network.between_genes, np.float32(1), np.float32(np.nan))
        selected = np.zeros(q_values.shape, bool)
        q_values[at], selected[at] = least, least <= self.fdr
        verdict = "Edges are selected" if selected.any() else "No edge between genes stands out"
        if network.selected is not None:
            selected[network.is_stimulus] = network.selected[network.is_stimulus]
        note = (
            f"{verdict} at a false-discovery rate of {self.fdr:g}, against {self.draws} rearrangements of the"
            " data in which genes are unrelated. Indirect links do not count as false."
        )
        return attrs.evolve(
            network,
            selected=selected,
            edge_facts={**network.edge_facts, "q_value": q_values},
            notes=(*network.notes, note),
        )


def _best_of_each_target(network: Network) -> tuple[Ints, Floats]:
    """Return rows and scores, each as best regulators x targets. What is not tested scores minus infinity."""
    scores = np.where(network.between_genes, network.scores, -np.inf)
    count = min(_TESTED_PER_TARGET, len(scores))
    blocks = np.array_split(scores, 1 + scores.size // 2_000_000, axis=1)
    rows = np.hstack([np.argpartition(block, -count, axis=0)[-count:].copy() for block in blocks])
    return rows, np.take_along_axis(scores, rows, axis=0)


def _usual_best(scores: Floats) -> Floats:
    """The real scores count as one run among the others, or they would be scaled differently from them."""
    usual = np.median(scores.max(axis=1).clip(0), axis=0)
    floor = np.median(usual) / 2  # dividing by next to nothing would make much of a fluke
    return np.maximum(usual, floor) if floor else np.ones_like(usual)


def _q_values(real: Floats, null: Floats, draws: int) -> Floats:
    cuts, position, ties = np.unique(real, return_inverse=True, return_counts=True)
    by_chance = len(null) - np.sort(null).searchsorted(cuts)
    rates = (by_chance + 1) / draws / np.cumsum(ties[::-1])[::-1]
    return np.minimum.accumulate(np.minimum(rates, 1))[position]
