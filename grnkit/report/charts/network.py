"""The drawing of a network: which edges it shows, and the Vega specification that lays them out."""

import json
from importlib.resources import files

import numpy as np

from grnkit.core import Bools, Ints, Network
from grnkit.report.figure import BLUE, GREEN, GREY, INK, MIST, ORANGE, PALE, VERMILION, Spec, records, themed

MAX_DRAWN = 2000
USUALLY_DRAWN = 250
DRAWN_AROUND = 40  # about as many names as fit around one gene
_EDGES_PER_TARGET = 1.5  # the density of curated networks, for a method that selects no edges itself
_COLOURS = {
    "blue": BLUE,
    "vermilion": VERMILION,
    "green": GREEN,
    "orange": ORANGE,
    "ink": INK,
    "grey": GREY,
    "pale": PALE,
    "mist": MIST,
}


def label(network: Network, name: str) -> str:
    return network.symbols.get(name) or name


def supported_edges(network: Network) -> Bools:
    return network.candidates & (network.scores != 0)


def leading_edges(network: Network) -> Bools:
    """Mark the edges to show first: the selected ones or, if the method only ranks, the best."""
    if network.selected is not None:
        return network.selected
    between_genes = supported_edges(network) & ~network.is_stimulus[:, None]
    leading = np.zeros(between_genes.shape, bool)
    leading[network.ranking(round(_EDGES_PER_TARGET * len(network.targets)), between_genes)] = True
    return leading


def drawing_order(network: Network, top: int, among: Bools, leading: Bools) -> tuple[Ints, Ints]:
    """Return up to ``top`` of these edges: the leading ones first, and then by score."""
    rows, columns = network.ranking(top, among & leading)
    if len(rows) == top:
        return rows, columns
    more = network.ranking(top - len(rows), among & ~leading & supported_edges(network))
    return np.r_[rows, more[0]], np.r_[columns, more[1]]


def network_spec(network: Network, rows: Ints, columns: Ints) -> Spec:
    edges = network.edge_table(rows, columns)
    numbers = {name: at for at, name in enumerate(dict.fromkeys((*edges.regulator, *edges.target)))}
    drawn = {
        "source": edges.regulator.map(numbers),
        "target": edges.target.map(numbers),
        "sourceName": [label(network, name) for name in edges.regulator],
        "targetName": [label(network, name) for name in edges.target],
        "stimulus": edges.regulator.isin(network.stimuli),
        **{name: edges[name] for name in ("score", "sign", "selected", "known", "directed") if name in edges},
    }
    spec = json.loads(files("grnkit.report").joinpath("assets/network.vg.json").read_bytes())
    spec["data"][0]["values"] = records(drawn)
    spec["signals"].insert(0, {"name": "colours", "value": _COLOURS})
    return themed(spec)
