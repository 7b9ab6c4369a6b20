"""What the data and the known edges say about a pair, with the target's block of genes hidden."""

from functools import cached_property
from itertools import pairwise

import attrs
import numpy as np

from grnkit.core import Array, Bools, Ints
from grnkit.plugins.methods.prior_knowledge.expression import BLOCK_SIZE, Expression, standardised
from grnkit.plugins.methods.prior_knowledge.kernel_ridge import held_out_predictions
from grnkit.plugins.methods.prior_knowledge.listing import Listing

# A mean over a regulon is shrunk as if it had this many more members, at 0. Coherence needs many, since
# in a small regulon it tells only of one operon.
_PRESUMED_FOR_RNA, _PRESUMED_FOR_COHERENCE = 3, 100
_FAINT = 0.015  # predictions and overlaps count on a log scale above this, and linearly below
_USUAL_SHARE = 0.02  # of the known genes, that one regulator has

type Evidence = dict[str, Array]


@attrs.frozen(eq=False)
class HeldOut:
    """The evidence on each pair. None of it uses a known edge of any gene in the target's block."""

    expression: Expression
    listing: Listing

    def __call__(self, rows: Ints, genes: Ints) -> Evidence:
        """Return each kind of evidence on these pairs, by name. The two indexes broadcast.

        Each is scaled to vary by about 1, so that one penalty suits all of their weights.
        """
        expression, at = self.expression, (rows, genes)
        in_block = rows, expression.blocks[genes]
        predicted, regulon, rna = self.predicted[at], self.regulon[at], self._rna[at]
        size, similar = self._log_sizes[in_block], np.arcsinh(predicted / _FAINT)
        return {
            "regulon size": size,
            "similar genes": similar,
            "very similar genes": 10 * predicted,
            "dissimilar genes": np.minimum(similar, 0),
            "similar genes, large regulon": similar * size,
            "regulon profile": regulon,
            "regulon profile, either sign": abs(regulon),
            "regulon profile, coherent regulon": 3 * regulon * self._regulon_profiles[1][in_block],
            "regulator's RNA, either sign": abs(rna),
            "regulator's RNA, as in known targets": rna * self._rna_in_regulon[in_block],
            "regulator's neighbours": self._shared_neighbours[at],
            "perturbation": np.log1p(expression.responses[at] ** 2),
            **{name: values[genes] for name, values in self._of_genes.items()},
        }

    @cached_property
    def is_studied(self) -> Bools:
        """Mark the genes whose lack of a known edge says something.

        Those in an unusually long run of names without one, such as uncharacterised genes, are left out.
        """
        from scipy.ndimage import maximum_filter1d

        is_known = self.listing.per_gene > 0
        gaps = np.diff(np.r_[-1, np.flatnonzero(is_known), len(is_known)]) - 1
        is_short = gaps < max(BLOCK_SIZE, 2 * np.quantile(gaps, 0.9))
        # A studied stretch reaches a fraction of a usual gap beyond its last known gene.
        reach = (gaps[is_short] ** 2).sum() // max(3 * gaps[is_short].sum(), 1)
        return is_short[np.cumsum(is_known)] | maximum_filter1d(is_known, 2 * reach + 1)

    @cached_property
    def sizes(self) -> Array:
        """Regulators x blocks: the known targets outside the block."""
        return np.maximum(self._sum_outside_blocks(np.ones(len(self.listing))), 0)

    @cached_property
    def predicted(self) -> Array:
        """Regulators x genes: the kernel ridge prediction."""
        labels = self.listing.by_gene(self.listing.weights)
        return held_out_predictions(self.expression, labels, self.is_studied).T

    @property
    def regulon(self) -> Array:
        """Regulators x genes: the correlation with the sum of the known targets, in standard deviations."""
        return self._regulon_profiles[0]

    @cached_property
    def _regulon_profiles(self) -> tuple[Array, Array]:
        """Return `regulon`, and regulators x blocks: the mean of that over the other known targets.

        A repressed target is subtracted. A target of unknown sign goes with most of the others.
        """
        listing, vectors, blocks = self.listing, self.expression.vectors, self.expression.blocks
        usual = np.where(np.bincount(listing.rows, listing.signs, listing.shape[0]) < 0, -1, 1)
        signs = np.where(listing.signs == 0, usual[listing.rows], listing.signs)
        members = listing.by_gene(signs * listing.weights)
        sums, correlations = members.T @ vectors, np.empty(listing.shape, np.float32)
        lengths, inside_squares = np.empty((2, *self.sizes.shape), np.float32)
        for block, (start, stop) in enumerate(pairwise(blocks.searchsorted(np.arange(blocks[-1] + 2)))):
            inside = members[start:stop].toarray().T @ vectors[start:stop]
            outside = sums - inside
            inside_squares[:, block] = np.vecdot(inside, inside)
            # Rounding leaves a trace of a regulon that lies wholly within the block.
            lengths[:, block] = np.maximum(np.sqrt(np.vecdot(outside, outside)), 0.01)
            correlations[:, start:stop] = outside @ vectors[start:stop].T / lengths[:, block, None]
        spreads = np.sqrt(np.mean(correlations**2, axis=1, keepdims=True)) + 1e-3
        correlations /= spreads
        # A squared length, less the terms within blocks, sums the correlations between blocks.
        between_blocks = lengths**2 - (inside_squares.sum(axis=1, keepdims=True) - inside_squares)
        coherence = between_blocks / (lengths * spreads * (self.sizes + _PRESUMED_FOR_COHERENCE))
        return correlations, np.clip(coherence, 0, 1)

    def _sum_outside_blocks(self, values: Array) -> Array:
        listing, blocks = self.listing, self.expression.blocks
        inside = np.zeros((listing.shape[0], blocks[-1] + 1))
        np.add.at(inside, (listing.rows, blocks[listing.columns]), values * listing.weights)
        return (inside.sum(axis=1, keepdims=True) - inside).astype(np.float32)

    @cached_property
    def _log_sizes(self) -> Array:
        return np.log((self.sizes + 0.3) / (_USUAL_SHARE * int(np.count_nonzero(self.listing.per_gene))))

    @cached_property
    def _rna(self) -> Array:
        vectors, own = self.expression.vectors, self.expression.own_gene
        return standardised((vectors[own] * (own >= 0)[:, None]) @ vectors.T)

    @cached_property
    def _rna_in_regulon(self) -> Array:
        listed = self._rna[self.listing.rows, self.listing.columns]
        return self._sum_outside_blocks(listed) / (self.sizes + _PRESUMED_FOR_RNA)

    @cached_property
    def _shared_neighbours(self) -> Array:
        graph, own = self.expression.graph, self.expression.own_gene
        return np.log1p((graph[own] @ graph.T).toarray() * (own >= 0)[:, None] / _FAINT)

    @cached_property
    def _of_genes(self) -> Evidence:
        """Some genes are likelier to have a regulator at all."""
        level, variation = self.expression.traits
        return {
            "level": level,
            "variation": variation,
            "best correlation": standardised(self.expression.best_correlation),
            "similar genes, any regulator": standardised(np.log(self.predicted.clip(0).sum(axis=0) + 0.01)),
        }
