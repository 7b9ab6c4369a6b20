"""Stretches of DNA that may regulate a gene: promoters, and peaks near genes."""

from pathlib import Path
from typing import Self

import attrs
import numpy as np
from scipy import sparse

from grnkit.core import Bools, Floats, InputError, Ints, some
from grnkit.genome.annotation import Annotation
from grnkit.io.tables.opening import lines_of, open_text

# A promoter stops at the gene before it, but is never cut shorter than this.
_SHORTEST_PROMOTER = 250
# Neighbours in an operon overlap by a few bases or lie close together, and gaps of up to 150 bases are common
# (Salgado et al. 2000, PNAS 97, 6652). Such a gap joins genes only in a genome that is full of tight ones.
_OVERLAP, _TIGHT_GAP, _WIDE_GAP = 50, 60, 150
_TIGHT_SHARE_WITH_OPERONS = 0.2
_LONGEST_PIECE = 1000  # of an open peak
_CHROMOSOME_STRIDE = 2**34  # lays all chromosomes far apart on one axis


@attrs.frozen(eq=False)
class Regions:
    """Intervals on the annotation's chromosomes. They count from 0, and an end is one past the last base."""

    chromosomes: Ints
    starts: Ints
    ends: Ints

    def take(self, rows: Ints | Bools) -> Self:
        return type(self)(self.chromosomes[rows], self.starts[rows], self.ends[rows])

    def on_one_axis(self) -> tuple[Ints, Ints]:
        offsets = self.chromosomes * _CHROMOSOME_STRIDE
        return offsets + self.starts, offsets + self.ends


@attrs.frozen(eq=False)
class Promoters:
    regions: Regions  # one for each gene; it may run past the end of a chromosome
    first_bases: Regions
    operons: sparse.csr_array  # genes x genes: the genes from whose promoters each gene is transcribed


def find_promoters(genes: Annotation, upstream: int, downstream: int) -> Promoters:
    gaps, previous = _gaps(genes)
    same_strand = (previous >= 0) & (genes.forward[previous] == genes.forward)
    has_operons = (same_strand & (gaps <= _TIGHT_GAP)).mean() >= _TIGHT_SHARE_WITH_OPERONS
    joined = same_strand & (gaps <= (_WIDE_GAP if has_operons else _TIGHT_GAP))
    lengths = np.minimum(upstream, np.maximum(gaps, np.where(joined, 0, _SHORTEST_PROMOTER)))
    starts = np.where(genes.forward, genes.starts - lengths, genes.ends - downstream)
    first_bases = np.where(genes.forward, genes.starts, genes.ends - 1)

    members, leaders = [np.arange(len(gaps))], [np.arange(len(gaps))]
    while (going_on := joined[leaders[-1]]).any():
        members.append(members[-1][going_on])
        leaders.append(previous[leaders[-1][going_on]])
    pairs = np.concatenate(members), np.concatenate(leaders)
    return Promoters(
        regions=Regions(genes.chromosomes, starts, starts + lengths + downstream),
        first_bases=Regions(genes.chromosomes, first_bases, first_bases + 1),
        operons=sparse.csr_array((np.ones(len(pairs[0]), np.float32), pairs)),
    )


def _gaps(genes: Annotation) -> tuple[Ints, Ints]:
    """Return the bases between each gene and the one upstream of it, and that gene (-1 for none)."""
    starts, ends = Regions(genes.chromosomes, genes.starts, genes.ends).on_one_axis()
    gaps, previous = np.full(len(starts), _CHROMOSOME_STRIDE), np.full(len(starts), -1)
    # The reverse strand is the forward strand in a mirror.
    for strand, left, right in [(genes.forward, starts, ends), (~genes.forward, -ends, -starts)]:
        order = np.argsort(right, kind="stable")
        reach = np.minimum(left + _OVERLAP, right - 1)
        rank = np.searchsorted(right[order], reach, side="right") - 1
        before = order[rank]
        found = strand & (rank >= 0) & (genes.chromosomes[before] == genes.chromosomes)
        gaps[found], previous[found] = (left - right[before])[found], before[found]
    return gaps, previous


def usual_distance(genes: Annotation) -> int:
    """How far from a gene's start a peak may lie: a quarter of the mean spacing of genes, 10 kb at most."""
    extents = np.zeros(len(genes.chromosome_names), int)
    np.maximum.at(extents, genes.chromosomes, genes.ends)
    return int(np.clip(extents.sum() / len(genes.ids) / 4, _SHORTEST_PROMOTER, 10_000))


def link_peaks(peaks: Regions, promoters: Promoters, distance: int) -> sparse.csr_array:
    """Return genes x peaks: 1 for a peak on a gene's promoter, and 1 to 1/2 for one near its start.

    A peak that is on no promoter goes to the nearest start of a gene, if that is within ``distance``.
    """
    starts, ends = peaks.on_one_axis()
    left, right = promoters.regions.on_one_axis()
    order = np.argsort(left, kind="stable")
    first = np.searchsorted(np.maximum.accumulate(right[order]), starts, side="right")
    counts = np.maximum(np.searchsorted(left[order], ends) - first, 0)
    peak = np.repeat(np.arange(len(starts)), counts)
    gene = order[np.repeat(first, counts) + _count_within(counts)]
    overlaps = right[gene] > starts[peak]
    gene, peak = gene[overlaps], peak[overlaps]

    sites = promoters.first_bases.on_one_axis()[0]
    order = np.argsort(sites, kind="stable")
    after = np.searchsorted(sites[order], starts)
    neighbours = order[np.clip([after - 1, after], 0, len(order) - 1)]
    away = np.maximum(starts - sites[neighbours], sites[neighbours] + 1 - ends).clip(0)
    near = np.setdiff1d(np.flatnonzero(away.min(axis=0) <= distance), peak)
    side = away.argmin(axis=0)[near]
    closeness = 1 - away[side, near] / max(distance, 1) / 2

    entries = np.r_[np.ones(len(gene)), closeness], (np.r_[gene, neighbours[side, near]], np.r_[peak, near])
    links = promoters.operons @ sparse.csr_array(entries, (len(left), len(starts)))
    return links.minimum(1)


def _count_within(counts: Ints) -> Ints:
    """Return 0, 1, 0, 1, 2 for the counts 2, 3."""
    return np.arange(counts.sum()) - np.repeat(np.cumsum(counts) - counts, counts)


def open_pieces(peak_sets: list[Regions]) -> Regions:
    """Merge peaks that overlap, so that no base counts twice, and cut broad ones, which pass many genes."""
    starts, ends = np.concatenate([peaks.on_one_axis() for peaks in peak_sets], axis=1)
    order = np.argsort(starts)
    starts, ends = starts[order], np.maximum.accumulate(ends[order])
    begins = np.r_[True, starts[1:] > ends[:-1]]
    starts, ends = starts[begins], ends[np.roll(begins, -1)]
    counts = -((starts - ends) // _LONGEST_PIECE)
    starts = np.repeat(starts, counts) + _LONGEST_PIECE * _count_within(counts)
    lengths = np.minimum(np.repeat(ends, counts) - starts, _LONGEST_PIECE)
    chromosomes, starts = np.divmod(starts, _CHROMOSOME_STRIDE)
    return Regions(chromosomes, starts, starts + lengths)


def read_peaks(path: Path, genes: Annotation) -> tuple[Regions, Floats]:
    """Return the peaks of a BED or narrowPeak file that are on known chromosomes, and their signal."""
    names, rows = [], []
    with open_text(path) as handle:
        for number, line in enumerate(lines_of(handle, str(path)), start=1):
            cells = [cell.strip('" ') for cell in _split(line)]
            if not any(cells) or cells[0].startswith(("#", "track", "browser")):
                continue
            start, end = _number(cells, 1), _number(cells, 2)  # R writes 100000 as 1e+05
            if 0 <= start <= end < 2**32 and start.is_integer() and end.is_integer():
                names.append(cells[0])
                # The signal of narrowPeak and broadPeak, or else BED's score
                rows.append((start, max(end, start + 1), _number(cells, 6 if len(cells) in (9, 10) else 4)))
            elif rows or genes.chromosome(cells[0]) >= 0:  # a title or a header may stand above the peaks
                raise InputError(
                    f"{path}, line {number}: a peak needs a chromosome, a start and a later end."
                )
    if not rows:
        raise InputError(f"{path} has no peaks. Each line needs a chromosome, a start and an end, as in BED.")
    numbers = {name: genes.chromosome(name) for name in dict.fromkeys(names)}
    starts, ends, signals = np.array(rows).T
    peaks = Regions(np.array([numbers[name] for name in names]), starts.astype(int), ends.astype(int))
    known = peaks.chromosomes >= 0
    if known.mean() < 0.5:
        raise InputError(
            f"{path} does not fit {genes.name}: it has peaks on {some(n for n in numbers if numbers[n] < 0)},"
            f" and the genes are on {some(genes.chromosome_names)}."
        )
    return peaks.take(known), signals[known]


def _split(line: str) -> list[str]:
    separator = next((mark for mark in "\t;," if line.count(mark) > 1), None)
    return line.strip().split(separator)


def _number(cells: list[str], column: int) -> float:
    try:
        return float(cells[column])
    except IndexError, ValueError:
        return np.nan
