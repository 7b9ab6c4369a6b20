import attrs

from grnkit.core import Dataset, EdgeList, Evaluation, Evaluator, Network
from grnkit.evaluation.candidates import Among
from grnkit.evaluation.choice import Choice, share


@attrs.frozen(kw_only=True)
class Structure(Evaluator):
    """Count the selected edges that are true: precision, recall and structural accuracy, also by in-degree.

    Structural accuracy is the share of all candidate pairs that are rightly in or rightly out. The empty
    network already scores close to 1, which stands beside it as its chance figure. For a method that only
    ranks, each target's top D edges count, D being its true in-degree. `among` is as for `ranking`.
    """

    name = "structure"
    citation = "Cao (2021), MSc thesis, University of Ulsan"

    among: Among = "auto"

    def evaluate(self, network: Network, gold: EdgeList | None, data: Dataset | None) -> Evaluation:
        assert gold is not None
        choice = Choice.of(network, gold, self.among, data)
        candidates, notes = choice.candidates, (*choice.candidates.notes, *choice.notes)
        hits, chosen = (choice.chosen & candidates.truth).sum(axis=0), choice.chosen.sum(axis=0)
        figures = {
            "f1": share(2 * hits.sum(), chosen.sum() + candidates.positives),
            **_figures(int(hits.sum()), int(chosen.sum()), candidates.positives, candidates.total),
            "precision_chance": share(candidates.positives, candidates.total),
            "structural_accuracy_chance": 1 - share(candidates.positives, candidates.total),
            "chosen_edges": int(chosen.sum()),
        }
        pairs = candidates.mask.sum(axis=0)
        if pairs.sum() < candidates.total:
            return Evaluation(figures=figures, notes=(*notes, "Figures by in-degree need the whole network."))
        for ending, group in choice.groups():
            counts = (int(values[group].sum()) for values in (hits, chosen, choice.in_degrees, pairs))
            figures |= {name + ending: value for name, value in _figures(*counts).items()}
        return Evaluation(figures=figures, notes=notes)


def _figures(hits: int, chosen: int, true: int, pairs: int) -> dict[str, float]:
    return {
        "precision": share(hits, chosen),
        "recall": share(hits, true),
        "structural_accuracy": 1 - share(chosen + true - 2 * hits, pairs),
    }
