"""Candidate edges from motifs in promoters or open peaks, or from a regulator's own peaks."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

import attrs
import numpy as np
import pandas as pd
from scipy import sparse

from grnkit.core import Array, InputError, counted, natural_key, some
from grnkit.genome.affinity import affinities, word_frequencies
from grnkit.genome.annotation import Annotation
from grnkit.genome.motifs import Motif, read_motifs, similarities
from grnkit.genome.regions import Promoters, link_peaks, open_pieces, read_peaks
from grnkit.genome.sequence import read_regions

_USUAL_LENGTH = 1000  # bases; a shorter promoter has fewer places for a site, and gets no credit for that
_LEAST_RATIO = 1.5  # on yeast this keeps 8% of all pairs, and 59% of the known edges
_MOST_TARGETS = 3000  # of one motif; a vague one would match a large part of any genome
_SAME_MOTIF = 0.8  # cosine
_NAMES_IN_LABEL = 3


@attrs.frozen(kw_only=True)
class Evidence:
    """For each regulator, the weight of each gene of the annotation as its target; 0 is no edge."""

    weights: dict[str, Array]
    groups: dict[str, str] | None = None  # a label for each regulator that shares its motif
    notes: list[str]
    warnings: list[str]

    def table(self, genes: Annotation) -> pd.DataFrame:
        """Return the edges by regulator, each one's strongest first."""
        regulators = sorted(self.weights, key=natural_key)
        targets, weights = [], []
        for regulator in regulators:
            row = self.weights[regulator]
            found = np.flatnonzero(row)
            targets.append(found[np.argsort(-row[found], kind="stable")])
            weights.append(row[targets[-1]])
        rows, columns = (
            np.repeat(np.arange(len(regulators)), list(map(len, targets))),
            np.concatenate(targets),
        )
        table = {
            "regulator": pd.array(regulators, "str")[rows],
            "target": pd.array(genes.ids, "str")[columns],
            "weight": np.concatenate(weights, dtype=float).round(3),
        }
        if self.groups is not None:
            table["motif_group"] = pd.array([self.groups.get(name, "") for name in regulators], "str")[rows]
        if ((genes.symbols != "") & (genes.symbols != genes.ids)).any():
            symbols = dict(zip(genes.ids, genes.symbols, strict=True))
            table["regulator_symbol"] = pd.array([symbols.get(name, "") for name in regulators], "str")[rows]
            table["target_symbol"] = pd.array(genes.symbols, "str")[columns]
        return pd.DataFrame(table, copy=False)


def from_motifs(
    genes: Annotation, promoters: Promoters, genome: Path, motifs: Path, peaks: Sequence[Path], distance: int
) -> Evidence:
    """Weigh each edge by log2(1 + B), where B is the mean likelihood ratio over the gene's DNA.

    B is the Bayes factor of one site somewhere in that DNA against none. It is about 1 by chance, whatever
    the motif, and only a specific motif can make it large. So weights compare across regulators.
    """
    matched, owned, warnings = _match(read_motifs(motifs), genes, motifs)
    regions, links = promoters.regions, promoters.operons
    if peaks:
        regions = open_pieces([read_peaks(path, genes)[0] for path in peaks])
        links = (link_peaks(regions, promoters, distance) > 0).astype(np.float32)
        near = np.flatnonzero(links.sum(axis=0))
        if not len(near):
            raise InputError(f"No peak is on a promoter, or within {distance:,} bases of a gene's start.")
        regions, links = regions.take(near), links[:, near]
    sequences, lacking = read_regions(genome, genes, regions)
    lengths = np.array([len(sequence) for sequence in sequences])
    ratios = affinities(
        sequences, [motif.frequencies for motif in matched], links, word_frequencies(sequences)
    )
    ratios /= 2 * np.maximum(links @ lengths, _USUAL_LENGTH)

    weights = {}
    for regulator, rows in owned.items():
        ratio = ratios[rows].mean(axis=0)
        weights[regulator] = np.where(ratio >= _LEAST_RATIO, np.log2(1 + ratio), 0)
        weights[regulator][np.argsort(-ratio, kind="stable")[_MOST_TARGETS:]] = 0
    groups = _groups(matched, owned, genes)
    where = f"peaks on promoters or within {distance:,} bases of a gene's start" if peaks else "promoters"
    notes = [
        f"Scanned {len(sequences):,} {where} ({lengths.sum():,} bases) for {counted(len(matched), 'motif')}."
    ]
    if groups:
        notes.append(
            f"{len(groups):,} regulators share a motif with another, so the sequence cannot tell them apart."
            " See the column motif_group."
        )
    return Evidence(weights=weights, groups=groups, notes=notes, warnings=[*warnings, *lacking])


def _match(
    motifs: list[Motif], genes: Annotation, path: Path
) -> tuple[list[Motif], dict[str, list[int]], list[str]]:
    """Return the distinct motifs that belong to a gene, each gene's among them, and warnings."""
    matched: dict[bytes, tuple[int, Motif]] = {}
    owned, unmatched = defaultdict(list), []
    for motif in motifs:
        owners = motif.genes(genes)
        if not owners:
            unmatched.append(motif.names[0])
        for gene in owners:
            row, _ = matched.setdefault(motif.frequencies.tobytes(), (len(matched), motif))
            owned[gene].append(row)
    unmatched = sorted(set(unmatched), key=natural_key)
    if not matched:
        raise InputError(
            f"No motif of {path} is named after a gene of {genes.name}: the motifs are {some(unmatched)}, and"
            f" the genes are {some(np.where(genes.symbols == '', genes.ids, genes.symbols))}."
        )
    warning = f"These motifs match no gene of the annotation, and are left out: {some(unmatched, 200)}."
    return [motif for _, motif in matched.values()], dict(owned), [warning] if unmatched else []


def _groups(motifs: list[Motif], owned: dict[str, list[int]], genes: Annotation) -> dict[str, str]:
    """Cluster regulators by average linkage on their most similar motifs, and name each cluster."""
    from scipy.cluster.hierarchy import fcluster, linkage

    if len(owned) < 2:
        return {}
    regulators = sorted(owned, key=natural_key)
    alike = similarities(motifs)
    for _ in ("rows", "columns"):
        alike = np.array([alike[owned[regulator]].max(axis=0) for regulator in regulators]).T
    distances = (1 - alike[np.triu_indices(len(alike), 1)]).clip(0)
    members = defaultdict(list)
    clusters = fcluster(linkage(distances, "average"), 1 - _SAME_MOTIF, "distance")
    for regulator, cluster in zip(regulators, clusters, strict=True):
        members[cluster].append(regulator)
    symbols = dict(zip(genes.ids, genes.symbols, strict=True))
    groups: dict[str, str] = {}
    for group in members.values():
        names = sorted((symbols[regulator] or regulator for regulator in group), key=natural_key)
        label = "/".join(names[:_NAMES_IN_LABEL]) + ("/..." if len(names) > _NAMES_IN_LABEL else "")
        groups |= dict.fromkeys(group if len(group) > 1 else (), label)
    return groups


def from_binding(
    genes: Annotation, promoters: Promoters, peaks: Mapping[str, Sequence[Path]], distance: int
) -> Evidence:
    """Weigh each edge by the gene's best peak: its closeness times its strength, each from 1/2 to 1."""
    weights: dict[str, Array] = {}
    notes, unmatched = [], []
    for name, paths in peaks.items():
        regulators = genes.find(name)
        if not regulators:
            unmatched.append(name)
        for path in paths:
            regions, signals = read_peaks(path, genes)
            links = link_peaks(regions, promoters, distance)
            strengths = (1 + pd.Series(signals).fillna(0).rank(method="max", pct=True).to_numpy()) / 2
            best = (links @ sparse.diags_array(strengths)).max(axis=1).toarray()
            for regulator in regulators or [name]:
                weights[regulator] = np.maximum(best, weights.get(regulator, 0))
            notes.append(
                f"{name}: {np.count_nonzero(links.sum(axis=0)):,} of {counted(len(signals), 'peak')} are on a"
                f" promoter or within {distance:,} bases of a gene's start."
            )
    warning = (
        f"These regulators match no gene of the annotation, and keep their names: {some(unmatched, 200)}."
    )
    return Evidence(weights=weights, notes=notes, warnings=[warning] if unmatched else [])
