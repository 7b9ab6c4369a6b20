"""How much better a motif explains a sequence than chance does.

The affinity of a sequence for a motif is the likelihood ratio, summed over every window w on both strands:

    affinity = sum_w P(w | motif) / P(w | background)

Weak sites thus add up, and no threshold for a site is needed (Roider et al. 2007, Bioinformatics 23, 134).
The background is the frequency of each word of four bases in all the scanned sequences, so runs that are
common anyway, such as poly(A), earn little. A window that holds an unknown base counts 0.
"""

import math
from collections.abc import Iterator, Sequence
from functools import reduce

import numpy as np
from scipy import sparse

from grnkit.core import Array, Floats
from grnkit.genome.motifs import MAX_WIDTH
from grnkit.genome.sequence import UNKNOWN_BASE
from grnkit.kernels.compiling import aligned
from grnkit.kernels.lanes import LANES
from grnkit.kernels.scanning import STEP, Scan, sum_products

WORD = 4  # bases
FLOOR = 0.005  # the least frequency of a base in a motif
_LETTERS = UNKNOWN_BASE + 1
_WORD_SHAPE = (_LETTERS,) * WORD
_COMPLEMENT = [3, 2, 1, 0, UNKNOWN_BASE]
_MOTIFS_AT_ONCE = LANES // 2  # each takes a lane for either strand
_BASES_AT_ONCE = 2**19


def word_frequencies(sequences: Sequence[Array]) -> Floats:
    """Return the frequency of each word on both strands, with an axis for each of its bases."""
    counts = np.zeros(_LETTERS**WORD)
    for _, words, _ in _batches(sequences):
        counts += np.bincount(words, minlength=len(counts))
    known = counts.reshape(_WORD_SHAPE)[(slice(UNKNOWN_BASE),) * WORD]
    both = known + np.flip(known).T + 1
    return both / both.sum()


def affinities(
    sequences: Sequence[Array], motifs: Sequence[Floats], links: sparse.csr_array, background: Floats
) -> Array:
    """Return motifs x genes: the affinities of the sequences, added up by ``links`` (genes x sequences)."""
    by_width = np.argsort([len(motif) for motif in motifs], kind="stable")
    groups = [by_width[at : at + _MOTIFS_AT_ONCE] for at in range(0, len(motifs), _MOTIFS_AT_ONCE)]
    tables = [_tables([motifs[at] for at in group], background) for group in groups]
    result, by_sequence = np.zeros((links.shape[0], len(motifs)), np.float32), links.tocsc()
    for rows, words, bounds in _batches(sequences):
        words *= LANES
        sums = np.empty((len(bounds) - 1, LANES), np.float32)
        found = np.empty((len(sums), len(motifs)), np.float32)
        for group, table in zip(groups, tables, strict=True):
            sum_products(Scan(WORD, table[0].size, len(table), table, words, len(sums), bounds, sums))
            found[:, group] = (sums[:, 0::2] + sums[:, 1::2])[:, : len(group)]
        linked = by_sequence[:, rows].tocsr()
        genes = np.flatnonzero(np.diff(linked.indptr))
        result[genes] += linked[genes] @ found
    return result.T


def _batches(sequences: Sequence[Array]) -> Iterator[tuple[slice, Array, Array]]:
    """Yield some of the sequences, their words end to end, and where each sequence's words begin."""
    unknown = np.full(MAX_WIDTH + 2 * WORD, UNKNOWN_BASE, np.uint8)
    # Unknown bases before each sequence keep a window from spanning two, and make it a whole number of steps.
    lengths = np.array([len(sequence) for sequence in sequences])
    gaps = WORD + -(lengths + WORD) % STEP
    bounds = np.r_[0, np.cumsum(gaps + lengths)]
    firsts = np.unique(bounds[:-1] // _BASES_AT_ONCE, return_index=True)[1]
    for first, end in zip(firsts, [*firsts[1:], len(sequences)], strict=True):
        spaced = [part for at in range(first, end) for part in (unknown[: gaps[at]], sequences[at])]
        bases = np.concatenate([*spaced, unknown])
        words = np.zeros(len(bases) - WORD + 1, np.uint16)
        for offset in range(WORD):
            words *= _LETTERS
            words += bases[offset : offset + len(words)]
        yield slice(first, end), words, bounds[first : end + 1] - bounds[first]


def _tables(motifs: list[Floats], background: Floats) -> Array:
    """Return pieces x words x lanes: the likelihood ratio of each word under each piece of each motif."""
    pieces = -(-max(map(len, motifs)) // WORD)
    shape = (pieces, *_WORD_SHAPE, LANES)
    tables = aligned(math.prod(shape), np.float32)[: math.prod(shape)].reshape(shape)
    tables[:] = 1
    for number, motif in enumerate(motifs):
        starts = range(0, len(motif), WORD)
        for piece, start in enumerate(starts):
            ratios = _piece_ratios(motif[start : start + WORD], background)
            tables[piece, ..., 2 * number] = ratios
            tables[len(starts) - 1 - piece, ..., 2 * number + 1] = ratios[np.ix_(*[_COMPLEMENT] * WORD)].T
    return tables


def _piece_ratios(frequencies: Floats, background: Floats) -> Floats:
    """A motif's last piece may be shorter than a word, and then ignores the word's last bases."""
    length = len(frequencies)
    likelihood = reduce(np.multiply.outer, frequencies * (1 - 4 * FLOOR) + FLOOR)
    ratios = np.zeros(_WORD_SHAPE[:length])
    ratios[(slice(UNKNOWN_BASE),) * length] = likelihood / background.sum(axis=tuple(range(length, WORD)))
    return np.broadcast_to(ratios.reshape(ratios.shape + (1,) * (WORD - length)), _WORD_SHAPE)
