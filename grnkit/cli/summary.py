"""What `grnkit run` says of the network that it inferred."""

from collections.abc import Collection, Mapping
from typing import Any

import numpy as np

from grnkit.cli.text import print_notes, print_table, say
from grnkit.core import Bools, Network

_TOP = 10
_SIGNS = {"+": "activates", "-": "represses", "": ""}


def print_network(network: Network, already_said: Collection[str]) -> None:
    """Say first how far to believe the edges, and then list the best."""
    verdict = network.facts.get("verdict")
    if verdict:
        say(verdict)
    if "self_check" in network.facts:
        say(_self_check(network.facts["self_check"]))
    if verdict:
        print()
    _print_edges(network)
    print_notes(note for note in network.notes if note not in already_said and note != verdict)


def _self_check(check: Mapping[str, Any]) -> str:
    return (
        f"Self-check: {check['hidden_genes']:,} genes were hidden from the prior, and their regulators"
        f" found again with average precision {check['average_precision']:.3f} (chance {check['chance']:.3f};"
        f" regulon size alone {check['regulon_size_alone']:.3f})."
    )


def _print_edges(network: Network) -> None:
    # A stimulus is easy to find, and its edges would crowd out those between genes.
    genes = ~network.is_stimulus
    say(f"Top edges of {_counts(network, genes)} (score: {network.meaning})")
    edges = network.edge_table(*network.ranking(_TOP, genes[:, None]))
    print_table(_row(network, edge) for edge in edges.to_dict("records"))
    if network.stimuli:
        say(f"Also edges from stimuli: {_counts(network, ~genes)}.", "  ")


def _counts(network: Network, regulators: Bools) -> str:
    candidates = f"{network.candidate_counts @ regulators:,}"
    if network.selected is None:
        return candidates
    return f"{candidates}, {np.count_nonzero(network.selected, axis=1) @ regulators:,} selected"


def _row(network: Network, edge: Mapping[str, Any]) -> list[str]:
    regulator, target = (network.symbols.get(edge[role]) or edge[role] for role in ("regulator", "target"))
    arrow = "->" if edge.get("directed", True) else "--"
    row = [regulator, arrow, target, f"{edge['score']:.4g}", _SIGNS[edge["sign"]]]
    if "evidence" in edge:
        row.append(str(edge["evidence"]))
    if "known" in edge:
        row.append("known" if edge["known"] else "new")
    return row
