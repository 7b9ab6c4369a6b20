"""The one set of candidate edges on which every figure is computed."""

from typing import Literal

import attrs
import numpy as np

from grnkit.core import Array, Bools, Dataset, EdgeList, InputError, Network, counted, self_pairs, some

type Among = Literal["auto", "all", "gold-genes", "gold-regulators", "gold-targets"]


@attrs.frozen(kw_only=True, eq=False)
class Candidates:
    """Masks over the network's regulators x targets. The counts include pairs that a cut list lacks."""

    mask: Bools
    truth: Bools
    signs: Array  # the gold standard's, 0 where unknown
    total: int
    positives: int
    notes: tuple[str, ...]


def find_candidates(
    network: Network, gold: EdgeList, among: Among = "auto", data: Dataset | None = None
) -> Candidates:
    """Self-edges and stimuli never count. ``among`` is explained at the `ranking` Evaluator."""
    genes = set(network.regulators).union(network.targets).difference(network.stimuli)
    if not genes.intersection(gold.genes):
        raise InputError(
            f"The gold standard shares no genes with the network: it has {some(gold.genes)},"
            f" the network has {some(network.targets)}."
        )
    real = gold.regulators != gold.targets
    true, listed = real & (gold.weights != 0), among == "auto" and bool((gold.weights[real] == 0).any())
    names = np.array(gold.genes, object)
    sources, sinks = set(gold.genes), set(gold.genes)
    if among == "all":
        sources, sinks = sources | genes, sinks | genes
    elif among != "gold-genes" and not listed:
        sources = set(names[gold.regulators[true]])
        sinks = set(names[gold.targets[true]]) if among == "gold-targets" else sinks
    # A list that was cut short still answers for the genes that it never mentions.
    if data is not None or _is_whole(network):
        sources, sinks = sources.intersection(network.regulators), sinks.intersection(network.targets)
    inside = _members(gold.genes, sources)[gold.regulators] & _members(gold.genes, sinks)[gold.targets] & real

    rows, columns, found = gold.locate(network.regulators, network.targets)
    mask = np.outer(_members(network.regulators, sources), _members(network.targets, sinks))
    mask[self_pairs(network.regulators, network.targets)] = False
    if listed:
        mask[:] = False
        mask[rows, columns] = inside[found]
    truth, signs = np.zeros(mask.shape, bool), np.zeros(mask.shape, np.int8)
    truth[rows, columns] = (true & inside)[found]
    signs[rows, columns] = (gold.signs * (true & inside))[found]

    total = int(inside.sum()) if listed else len(sources) * len(sinks) - len(sources & sinks)
    positives = int((true & inside).sum())
    scope = "listed in the gold standard" if listed else f"from {counted(len(sources), 'regulator')}"
    notes = [
        f"Scored on {counted(total, 'pair')} {scope}, {positives:,} of them true; self-edges are left out."
    ]
    if not listed and among != "all" and (others := genes.intersection(network.regulators) - sources):
        notes.append(
            f"The gold standard does not cover {counted(len(others), 'other regulator')}: not scored."
        )
    if outside := int(true.sum()) - positives:
        notes.append(f"Not scored, as they were no candidates: {counted(outside, 'gold edge')}.")
    return Candidates(
        mask=mask, truth=truth, signs=signs, total=total, positives=positives, notes=tuple(notes)
    )


def _members(names: tuple[str, ...], chosen: set[str]) -> Bools:
    return np.array([name in chosen for name in names], bool)


def _is_whole(network: Network) -> bool:
    """Whether every pair was scored. A handful of edges can be so by accident, and does not count."""
    own = len(set(network.regulators).intersection(network.targets))
    return int(np.count_nonzero(network.candidates)) >= max(network.scores.size - own, 6)
