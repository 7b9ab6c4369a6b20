from typing import ClassVar

import attrs

from grnkit.core import Dataset, EdgeList, Evaluation, Evaluator, Network
from grnkit.evaluation.candidates import Among, find_candidates
from grnkit.evaluation.choice import share


@attrs.frozen(kw_only=True)
class Selected(Evaluator):
    """Count the edges that a method selected and, given a gold standard, how many of them are true.

    `selected_edges` counts all selected edges between genes. `selected_scored` counts those among the
    candidates, which `among` sets as for `ranking`, and `selected_true` those in the gold standard. Precision
    and recall follow from these. Unlike `structure`, it gives no figures for a method that only ranks.
    """

    name = "selected"
    needs_gold: ClassVar[bool] = False

    among: Among = "auto"

    def evaluate(self, network: Network, gold: EdgeList | None, data: Dataset | None) -> Evaluation:
        if network.selected is None:
            note = "This method ranks edges and selects none, so there is nothing to count."
            return Evaluation(figures={"selected_edges": float("nan")}, notes=(note,))
        figures: dict[str, float] = {"selected_edges": int(network.selected[~network.is_stimulus].sum())}
        if gold is None:
            return Evaluation(figures=figures)
        candidates = find_candidates(network, gold, self.among, data)
        scored = int((network.selected & candidates.mask).sum())
        true = int((network.selected & candidates.truth).sum())
        figures |= {
            "selected_scored": scored,
            "selected_true": true,
            "selected_precision": share(true, scored),
            "selected_precision_chance": share(candidates.positives, candidates.total),
            "selected_recall": share(true, candidates.positives),
        }
        return Evaluation(figures=figures, notes=candidates.notes)
