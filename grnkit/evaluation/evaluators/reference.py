import attrs
import numpy as np
from attrs.validators import ge

from grnkit.core import Dataset, EdgeList, Evaluation, Evaluator, Network, some
from grnkit.evaluation.candidates import find_candidates


@attrs.frozen(kw_only=True)
class Reference(Evaluator):
    """Check the `top` edges, and the rejected ones, against known associations such as STRING's.

    An edge is confirmed if the reference links its two genes in either direction. Associations are
    not regulation, so this shows what is plausible and what was wrongly ruled out, not accuracy.
    Only edges between genes that the reference knows are looked at.
    """

    name = "reference"
    citation = "Kimura et al. (2020), Front Genet 11, 595912"

    top: int = attrs.field(default=20, validator=ge(1))

    def evaluate(self, network: Network, gold: EdgeList | None, data: Dataset | None) -> Evaluation:
        assert gold is not None
        is_link = gold.weights != 0
        linked = np.zeros(network.scores.shape, bool)
        for links in (gold, attrs.evolve(gold, regulators=gold.targets, targets=gold.regulators)):
            rows, columns, found = links.locate(network.regulators, network.targets)
            linked[rows, columns] |= is_link[found]
        known = find_candidates(network, gold, "gold-genes", data).mask & network.candidates
        top = linked[network.ranking(self.top, known & (network.scores != 0))]
        figures: dict[str, float] = {
            "top_precision": float(top.mean()) if len(top) else 0.0,
            "top_precision_chance": float(linked[known].mean()) if known.any() else float("nan"),
            "top_edges": len(top),
            "top_confirmed": int(top.sum()),
        }
        notes = []
        if network.selected is not None:
            rejected = known & ~network.selected
            figures |= {"rejected": int(rejected.sum()), "rejected_confirmed": int((rejected & linked).sum())}
            pairs = zip(*np.nonzero(rejected & linked), strict=True)
            lost = [f"{network.regulators[i]} -> {network.targets[j]}" for i, j in pairs]
            if lost:
                notes.append(f"Rejected, though the reference links them: {some(lost, 10)}.")
        return Evaluation(figures=figures, notes=tuple(notes))
