"""How many edges were selected, what that means, and how many of them should be false."""

import attrs
import numpy as np

from grnkit.core import Bools, Network, RuleSet
from grnkit.core.recipes.document import read_document
from grnkit.io.results.result import Result


@attrs.frozen(kw_only=True)
class Selection:
    between_genes: int = 0
    from_stimuli: int = 0
    known: int | None = None  # of those between genes; None without a prior
    expected_false: float | None = None  # among the new ones between genes; None if the scores cannot say
    meaning: str
    verdict: str = ""  # how far the data supports edges

    @classmethod
    def of(cls, result: Result) -> Selection:
        network = result.network
        if network.selected is None:
            return cls(
                meaning=f"This recipe ranks edges by {network.meaning}, and selects none. The scores are not"
                " probabilities, so they do not say how many of the best edges are false."
                if network.meaning != "probability"
                else "This recipe ranks edges by their probability, and selects none."
            )
        chosen = network.selected & ~network.is_stimulus[:, None]
        known = network.edge_facts.get("known")
        new = chosen if known is None else chosen & ~known
        return cls(
            between_genes=int(chosen.sum()),
            from_stimuli=int(network.selected.sum() - chosen.sum()),
            known=None if known is None else int((chosen & known).sum()),
            expected_false=_expected_false(network, new),
            meaning=_meaning(result, "edges" if known is None else "new edges"),
            verdict=network.facts.get("verdict") or _note_on_no_edges(result),
        )

    @property
    def breakdown(self) -> str:
        """Say how many are known, and how many should be false."""
        new = self.between_genes - (self.known or 0)
        origins = "" if self.known is None else f"{self.known:,} known and {new:,} new. "
        if self.expected_false is None:
            return f"{origins}The scores do not say how many are false."
        if not new:
            return origins
        false = round(self.expected_false)
        amount = f"About {false:,}" if false else "Less than one"
        of_which = "" if self.known is None else " of the new"
        return f"{origins}{amount}{of_which} {'are' if false > 1 else 'is'} expected to be false."


def _expected_false(network: Network, edges: Bools) -> float | None:
    if "q_value" in network.edge_facts:  # the largest is the false-discovery rate of the whole selection
        return float(np.max(network.edge_facts["q_value"][edges], initial=0) * edges.sum())
    if network.meaning == "probability":
        return float((1 - network.scores[edges]).sum())
    return None


def _meaning(result: Result, edges: str) -> str:
    network = result.network
    rate = read_document(result.recipe_path)["method"].get("fdr", network.facts.get("fdr"))
    if rate is not None:
        return (
            f"“Selected” means among the best edges, taken only so far that at most {rate:.0%} of the {edges}"
            " are expected to be false (the false-discovery rate)."
        )
    if RuleSet.stored_in(network):
        return "“Selected” means that the search chose this regulator for its target."
    return "“Selected” means that the method chose this edge. It set no false-discovery rate."


def _note_on_no_edges(result: Result) -> str:
    """Results of 0.2.0 have no verdict, but say in a note why they selected nothing."""
    return next((note for note in result.record["warnings"] if note.startswith("No edge")), "")
