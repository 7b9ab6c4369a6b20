"""What every Network must be like, and the contract of Combiners."""

from collections.abc import Sequence
from itertools import product
from types import MappingProxyType

import numpy as np
from hypothesis import strategies as st

from grnkit.core import (
    STIMULUS_PREFIX,
    Combiner,
    Dataset,
    Network,
)
from grnkit.testing import strategies
from grnkit.testing.contracts.base import (
    ROUNDING,
    Contract,
    holds,
    require,
    require_same,
)


def reversed_genes(network: Network) -> Network:
    return network.take(network.regulators[::-1], network.targets[::-1])


def validate_network(network: Network) -> None:
    scores = network.scores[network.candidates]
    require(np.isfinite(scores).all(), "some scores are infinite")
    if network.meaning == "probability":
        require(((scores >= 0) & (scores <= 1)).all(), f"some probabilities are not from 0 to 1: {scores}")
    if network.signs is not None:
        whole = network.signs.dtype.kind == "i"
        require(whole and (abs(network.signs) <= 1).all(), "its signs are not the integers -1, 0 and 1")
    if network.selected is not None:
        require(network.selected.dtype == bool, "`selected` is no mask")
        require(
            not (network.selected & ~network.candidates).any(), "it selected an edge that is no candidate"
        )


def require_known_inputs(names: Sequence[str], data: Dataset) -> None:
    """Edges are named after the inputs, so each is a regulator or a stimulus of the data."""
    optional = {*(STIMULUS_PREFIX + name for name in data.samples.stimuli), *data.unmeasured_regulators}
    unknown = [name for name in names if name not in optional and name not in data.regulators]
    require(not unknown, f"these inputs are named after no regulator or stimulus of the data: {unknown}")
    genes = tuple(name for name in names if name not in optional)
    require(genes == data.regulators, f"its inputs {genes} are not `data.regulators`, in their order")


@st.composite
def _aligned_networks(draw: st.DrawFn) -> list[Network]:
    first = draw(strategies.networks())
    return [first, *draw(st.lists(strategies.networks(first.regulators, first.targets), max_size=2))]


class CombinerContract(Contract[Combiner]):
    interface = Combiner
    arguments = MappingProxyType({"networks": _aligned_networks()})

    def call(self, networks: Sequence[Network]) -> Network:
        return self.component.checked_combine(networks)

    def validate(self, combined: Network, networks: Sequence[Network]) -> None:
        validate_network(combined)
        first = networks[0]
        require(
            (combined.regulators, combined.targets) == (first.regulators, first.targets), "its genes differ"
        )
        require_same(first.candidates, combined.candidates, "which scores are not NaN")

    @holds(network=strategies.networks(), count=st.integers(1, 3))
    def keeps_a_unanimous_order(self, network: Network, count: int) -> None:
        """Given `count` copies of a network, it never swaps two regulators of a target."""
        before, after = network.scores, self.call([network] * count).scores
        swapped = (before[:, None] > before) & (after[:, None] < after - ROUNDING)
        require(not swapped.any(), f"the scores are {after.tolist()}")

    @holds(effort=0.3, may_refuse=True, count=st.integers(2, 3))
    def heeds_every_network(self, count: int) -> None:
        """Of `count` networks, each can change the scores by ranking the edges the other way round."""
        scores = np.linspace(1, 0, 5)[:, None]
        falling, rising = (
            Network(regulators=list("ABCDE"), targets=["T"], scores=each, selected=each > 0)
            for each in (scores, scores[::-1])
        )
        results = {
            choice: self.call([rising if flipped else falling for flipped in choice]).scores
            for choice in product([False, True], repeat=count)
        }
        for place in range(count):
            opposite = {
                choice: (*choice[:place], not choice[place], *choice[place + 1 :]) for choice in results
            }
            changes = [not np.allclose(results[choice], results[opposite[choice]]) for choice in results]
            require(any(changes), f"network {place + 1} has no effect")

    @holds(usual=True)
    def ignores_gene_order(self, networks: Sequence[Network]) -> None:
        """Genes in reverse order get the same scores."""
        backwards = self.call([reversed_genes(network) for network in networks])
        require_same(self.call(networks).scores, reversed_genes(backwards).scores, "scores")
