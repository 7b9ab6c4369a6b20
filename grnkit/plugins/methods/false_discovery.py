import attrs
import numpy as np
from attrs.validators import gt, lt

from grnkit.core import Array, Dataset, Method, Network, Run
from grnkit.plugins.methods.evidence import marked_edges, scattered, with_description
from grnkit.plugins.methods.probabilities import probabilities
from grnkit.plugins.methods.verdict import verdict

_EVEN_ODDS = 0.5


@attrs.frozen(kw_only=True)
class FalseDiscovery(Method):
    """Select the most probable edges of `method`, until the expected share of false ones reaches `fdr`.

    The expected share is the mean of 1 - probability over the selection. Sure edges must not carry
    hopeless ones with them, so no edge below min(.5, 1 - `fdr`) is selected. For the same reason, edges
    from stimuli and edges that a prior lists are each judged apart from the rest. A listed edge is
    selected only if it is also `supported` by the data.
    """

    name = "false-discovery"
    citation = (
        "Newton, Noueiry, Sarkar and Ahlquist (2004), Detecting differential gene expression with a"
        " semiparametric hierarchical mixture method, Biostatistics 5, 155-176"
    )

    method: Method
    fdr: float = attrs.field(default=0.2, validator=[gt(0), lt(1)])

    def infer(self, data: Dataset, run: Run) -> Network:
        network = probabilities(self, self.method, data, run)
        least = min(_EVEN_ODDS, 1 - self.fdr)
        regulators, targets = marked_edges(network.scores, lambda scores: scores >= least)
        scores, stimulus = network.scores[regulators, targets], network.is_stimulus[regulators]
        known = network.edge_facts.get("known")
        listed = np.zeros(len(scores), bool) if known is None else known[regulators, targets] & ~stimulus
        chosen = np.zeros(len(scores), bool)
        supported = network.edge_facts.get("supported")
        borne_out = listed if supported is None else listed & supported[regulators, targets]
        for kind in (stimulus, borne_out, ~stimulus & ~listed):
            chosen[kind] = within_rate(scores[kind], self.fdr)
        selected = scattered(network.scores.shape, regulators, targets, chosen)

        between_genes = chosen & ~stimulus
        said = verdict(data, network, (regulators[between_genes], targets[between_genes]), self.fdr)
        description = (
            f"Edges with a probability of at least {least:g} were selected at a false-discovery rate of"
            f" {self.fdr:.0%}{'' if known is None else ', separately for those in the prior and the others'}."
        )
        return attrs.evolve(
            network,
            selected=selected,
            facts=with_description({**network.facts, "verdict": said, "fdr": self.fdr}, self, description),
            notes=network.notes if between_genes.any() else (*network.notes, said),
        )


def within_rate(probabilities: Array, rate: float) -> Array:
    """Mark the largest set of top probabilities, ties all in or all out, whose mean is at least 1 - rate."""
    values, level, counts = np.unique(-probabilities, return_inverse=True, return_counts=True)
    return (np.cumsum((1 + values.astype(float)) * counts) <= rate * np.cumsum(counts))[level]
