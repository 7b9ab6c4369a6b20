import attrs
import numpy as np
from attrs.validators import gt, lt

from grnkit.core import Array, Dataset, Method, Network, Run, counted
from grnkit.plugins.methods.probabilities import probabilities

_LEAST_PROBABILITY = 0.05


@attrs.frozen(kw_only=True)
class FalseDiscovery(Method):
    """Select the most probable edges of `method`, until the expected share of false ones reaches `fdr`.

    The expected share is the mean of 1 - probability over the selection. Edges from stimuli are judged
    apart, so that their certainty buys no doubtful edge between genes. No edge below .05 is selected.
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
        stimulus = network.is_stimulus[:, None]
        plausible, selected = network.scores >= _LEAST_PROBABILITY, np.zeros(network.scores.shape, bool)
        for kind in (stimulus, ~stimulus):
            among = plausible & kind
            selected[among] = within_rate(network.scores[among], self.fdr)
        notes = (
            network.notes if (selected & ~stimulus).any() else (*network.notes, self._why_none(data, network))
        )
        return attrs.evolve(network, selected=selected, notes=notes)

    def _why_none(self, data: Dataset, network: Network) -> str:
        states = int(data.samples.replicate_group.max()) + 1
        best = np.fmax.reduce(network.scores[: len(data.regulators)], axis=None, initial=0)
        return (
            f"No edge between genes is selected: with {counted(states, 'distinct sample')} (replicates count"
            f" once) and {counted(len(data.regulators), 'candidate regulator')}, the best has a probability"
            f" of {best:.2f}, too low for a false-discovery rate of {self.fdr:.0%}. Treat the ranking as"
            " hypotheses; more conditions, knockouts or a shorter list of regulators would sharpen it."
        )


def within_rate(probabilities: Array, rate: float) -> Array:
    """Mark the largest set of top probabilities, ties all in or all out, whose mean is at least 1 - rate."""
    values, level, counts = np.unique(-probabilities, return_inverse=True, return_counts=True)
    return (np.cumsum((1 + values.astype(float)) * counts) <= rate * np.cumsum(counts))[level]
