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
    is_pair = gold.regulators != gold.targets
    is_edge = is_pair & (gold.weights != 0)
    only_listed = among == "auto" and bool((is_pair & ~is_edge).any())
    regulators, targets = _ends(gold, is_edge, "gold-genes" if only_listed else among, genes)
    # A list that was cut short still answers for the genes that it never mentions.
    if data is not None or _is_whole(network):
        regulators, targets = (
            regulators.intersection(network.regulators),
            targets.intersection(network.targets),
        )
    is_candidate = is_pair & _members(gold.genes, regulators)[gold.regulators]
    is_candidate &= _members(gold.genes, targets)[gold.targets]
    is_true = is_edge & is_candidate

    rows, columns, found = gold.locate(network.regulators, network.targets)

    def as_matrix(per_gold_pair: Array) -> Array:
        matrix = np.zeros(network.scores.shape, per_gold_pair.dtype)
        matrix[rows, columns] = per_gold_pair[found]
        return matrix

    if only_listed:
        mask, total = as_matrix(is_candidate), int(is_candidate.sum())
    else:
        mask = np.outer(_members(network.regulators, regulators), _members(network.targets, targets))
        mask[self_pairs(network.regulators, network.targets)] = False
        total = len(regulators) * len(targets) - len(regulators & targets)
    positives = int(is_true.sum())

    scope = "listed in the gold standard" if only_listed else f"from {counted(len(regulators), 'regulator')}"
    notes = [
        f"Scored on {counted(total, 'pair')} {scope}, {positives:,} of them true; self-edges are left out."
    ]
    uncovered = len(genes.intersection(network.regulators) - regulators)
    if uncovered and not only_listed:
        notes.append(f"The gold standard does not cover {counted(uncovered, 'other regulator')}: not scored.")
    unscored = int(is_edge.sum()) - positives
    if unscored:
        notes.append(f"Not scored, as they were no candidates: {counted(unscored, 'gold edge')}.")
    return Candidates(
        mask=mask,
        truth=as_matrix(is_true),
        signs=as_matrix((gold.signs * is_true).astype(np.int8)),
        total=total,
        positives=positives,
        notes=tuple(notes),
    )


def _ends(gold: EdgeList, is_edge: Bools, among: Among, genes: set[str]) -> tuple[set[str], set[str]]:
    """Return the genes at which a candidate may start, and those at which it may end."""
    names, gold_genes = np.array(gold.genes, object), set(gold.genes)
    if among == "all":
        return gold_genes | genes, gold_genes | genes
    if among == "gold-genes":
        return gold_genes, gold_genes
    targets = set(names[gold.targets[is_edge]]) if among == "gold-targets" else gold_genes
    return set(names[gold.regulators[is_edge]]), targets


def _members(names: tuple[str, ...], chosen: set[str]) -> Bools:
    return np.array([name in chosen for name in names], bool)


def _is_whole(network: Network) -> bool:
    """Whether every pair was scored. A handful of edges can be so by accident, and does not count."""
    own = len(set(network.regulators).intersection(network.targets))
    return int(np.count_nonzero(network.candidates)) >= max(network.scores.size - own, 6)
