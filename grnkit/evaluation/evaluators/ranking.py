import attrs
import numpy as np

from grnkit.core import Dataset, EdgeList, Evaluation, Evaluator, Network
from grnkit.evaluation.candidates import Among, find_candidates
from grnkit.evaluation.choice import share
from grnkit.evaluation.curves import RankedList

# In a DREAM file the order of the rows settles ties, so the reader scores by row and keeps the weights here.
_LISTED_WEIGHT = "listed_weight"


@attrs.frozen(kw_only=True)
class Ranking(Evaluator):
    """Score the order of the edges, each figure beside what a random order would get.

    `aupr` and `auroc` follow the official DREAM scorer, `average_precision` follows scikit-learn, and
    `early_precision` and `trapezoid_aupr` follow BEELINE, which ranks signed weights by their size.

    `among` sets the candidates: `all` pairs of genes; pairs of `gold-genes`; `gold-regulators` to any
    gold gene; or gold regulators to `gold-targets`. `auto` takes the listed pairs if the gold standard
    lists non-edges too, and otherwise `gold-regulators`, since it says nothing of other regulators.
    """

    name = "ranking"
    citation = "Stolovitzky, Prill and Califano (2009), Ann N Y Acad Sci 1158, 159-195"

    among: Among = "auto"

    def evaluate(self, network: Network, gold: EdgeList | None, data: Dataset | None) -> Evaluation:
        assert gold is not None
        candidates = find_candidates(network, gold, self.among, data)
        counts = {"candidates": candidates.total, "true_edges": candidates.positives}
        notes = list(candidates.notes)
        defined = 0 < candidates.positives < candidates.total
        if not defined:
            notes.append("A ranking cannot be scored unless some candidates are true and some false.")

        in_order = by_weight = by_size = RankedList.of(network, candidates)
        weights = network.edge_facts.get(_LISTED_WEIGHT, network.scores)
        if weights is not network.scores:
            by_weight = by_size = RankedList.of(attrs.evolve(network, scores=weights), candidates)
        if (weights < 0).any():
            by_size = RankedList.of(attrs.evolve(network, scores=np.abs(weights)), candidates)
            notes.append(
                "Some scores are negative. BEELINE's two figures rank them by size, as BEELINE does."
            )
        measures = {
            "aupr": in_order.official_aupr,
            "auroc": in_order.official_auroc,
            "average_precision": by_weight.average_precision,
            "early_precision": by_size.early_precision,
            "trapezoid_aupr": by_size.trapezoid_aupr,
        }
        figures = {}
        for name, measure in measures.items():
            chance = 0.5 if name == "auroc" else share(candidates.positives, candidates.total)
            figures[name] = measure() if defined else float("nan")
            figures[f"{name}_chance"] = chance if defined else float("nan")
        return Evaluation(figures={**figures, **counts}, notes=tuple(notes))
