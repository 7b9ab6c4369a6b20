"""The drawing of a network: which edges it shows, and the Vega specification that lays them out."""

import json
from importlib.resources import files

import numpy as np

from grnkit.core import Bools, Ints, Network
from grnkit.report.figure import BLUE, GREEN, GREY, INK, ORANGE, VERMILION, Spec, records, themed

MAX_DRAWN = 2000
_USUALLY_DRAWN = 500
_STIMULUS_EDGES = 24  # shared among the stimuli, since one that hits half the genes would hide all else


def drawing_order(network: Network, top: int, among: Bools | None = None) -> tuple[Ints, Ints]:
    """Return up to ``top`` edges with any support: the selected ones first, and then by score."""
    wanted = network.candidates & (network.scores != 0)
    if among is not None:
        wanted &= among
    else:
        room = min(_STIMULUS_EDGES, len(network.targets) // 2)
        for row in np.flatnonzero(network.is_stimulus):
            strongest = np.argsort(-network.scores[row], kind="stable")
            wanted[row, strongest[max(2, room // len(network.stimuli)) :]] = False
    if network.selected is None:
        return network.ranking(top, wanted)
    rows, columns = network.ranking(top, wanted & network.selected)
    if len(rows) == top:
        return rows, columns
    more = network.ranking(top - len(rows), wanted & ~network.selected)
    return np.r_[rows, more[0]], np.r_[columns, more[1]]


def usually_drawn(network: Network, order: tuple[Ints, Ints]) -> int:
    """Return how many edges of the drawing order make a first picture."""
    wanted = round(1.5 * len(network.targets))
    if network.selected is not None and selection_counts(network)[0]:
        wanted = int(network.selected[order].sum())
    return min(wanted, len(order[0]), _USUALLY_DRAWN)


def selection_counts(network: Network) -> tuple[int, int]:
    """Return how many selected edges leave genes, and how many leave stimuli."""
    if network.selected is None:
        return 0, 0
    from_stimuli = int(network.selected[network.is_stimulus].sum())
    return int(network.selected.sum()) - from_stimuli, from_stimuli


def label(network: Network, name: str) -> str:
    return network.symbols.get(name) or name


def network_spec(network: Network, rows: Ints, columns: Ints) -> Spec:
    edges = network.edge_table(rows, columns)
    numbers = {name: at for at, name in enumerate(dict.fromkeys((*edges.regulator, *edges.target)))}
    drawn = {
        "source": edges.regulator.map(numbers),
        "target": edges.target.map(numbers),
        "sourceName": [label(network, name) for name in edges.regulator],
        "targetName": [label(network, name) for name in edges.target],
        "stimulus": edges.regulator.isin(network.stimuli),
        "score": edges.score,
        "sign": edges.sign,
        "selected": edges.selected,
    }
    spec = json.loads(files("grnkit.report").joinpath("assets/network.vg.json").read_bytes())
    spec["data"][0]["values"] = records(drawn)
    colours = {
        "blue": BLUE,
        "vermilion": VERMILION,
        "green": GREEN,
        "orange": ORANGE,
        "ink": INK,
        "grey": GREY,
    }
    spec["signals"][:0] = [
        {"name": "colours", "value": colours},
        {"name": "meaning", "value": network.meaning},
    ]
    return themed(spec)
