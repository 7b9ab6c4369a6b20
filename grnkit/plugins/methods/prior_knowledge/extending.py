"""What both methods add to the network that they are given."""

import attrs
import numpy as np

from grnkit.core import Array, Bools, Dataset, Network
from grnkit.plugins.methods.odds import even_rate


def with_unmeasured(network: Network, data: Dataset) -> Network:
    """Add the column `data_support`, and a row for each regulator that only a prior names."""
    if "data_support" in network.edge_facts:
        return network
    added = [name for name in data.unmeasured_regulators if name not in network.regulators]

    def extended(values: Array, fill: float = 0) -> Array:
        if not added:
            return values
        return np.concatenate([values, np.full((len(added), values.shape[1]), fill, values.dtype)])

    scores = extended(network.scores, even_rate(len(network.regulators) + len(added)))
    facts = {name: extended(values) for name, values in network.edge_facts.items()}
    network = attrs.evolve(
        network,
        regulators=(*network.regulators, *added),
        scores=scores,
        signs=None if network.signs is None else extended(network.signs),
        selected=None,
        edge_facts={"data_support": scores, **facts},
    )
    return labelled(network, np.isin(network.regulators, added), "prior")


def labelled(network: Network, edges: Bools, evidence: str) -> Network:
    """Name the ``evidence`` of these edges, or of these whole rows, if the network has such a column."""
    if "evidence" not in network.edge_labels or not edges.any():
        return network
    labels = list(dict.fromkeys([*network.edge_labels["evidence"], evidence]))
    facts = {**network.edge_facts, "evidence": network.edge_facts["evidence"].copy()}
    facts["evidence"][edges] = labels.index(evidence)
    return attrs.evolve(network, edge_facts=facts, edge_labels={**network.edge_labels, "evidence": labels})


def directed(network: Network, edges: Bools) -> Network:
    """A prior says which of two genes is the regulator, where the data alone may not."""
    if "directed" not in network.edge_facts:
        return network
    facts = {**network.edge_facts, "directed": network.edge_facts["directed"] | edges}
    return attrs.evolve(network, edge_facts=facts)
