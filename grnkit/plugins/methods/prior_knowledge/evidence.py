"""What the data and the known edges say about a pair, with the target's block of genes hidden."""

from collections.abc import Sequence
from functools import cached_property

import attrs
import numpy as np

from grnkit.core import Array, Dataset, Ints, Matrix, Run, positions
from grnkit.plugins.methods.prior_knowledge.embedding import Embedding, NearestGenes
from grnkit.plugins.methods.prior_knowledge.kernel_ridge import held_out_predictions
from grnkit.plugins.methods.prior_knowledge.listing import Listing

# Genes with neighbouring names are often in one operon or family, and would give each other away.
_BLOCK_SIZE, _FEWEST_BLOCKS = 25, 100
_RANK_OFFSET = 2  # the k-th nearest gene has the weight 1 / (k + this)
_PRESUMED_TARGETS = 3  # a mean over a regulon is shrunk as if it had this many more members, at 0

type Evidence = dict[str, Array]


@attrs.frozen(eq=False)
class Expression:
    """All that the evidence needs of the data. It does not depend on the known edges."""

    embedding: Embedding
    nearest: Matrix  # genes x genes: the weight of each of a gene's nearest genes, summing to 1
    graph: Matrix  # the same made symmetric, with the gene itself, in rows of length 1
    best_correlation: Array  # per gene, with any other
    own_gene: Ints  # per regulator, or -1 if its RNA is not measured
    responses: Array  # regulators x genes: the change where the regulator is perturbed, or 0
    blocks: Ints

    @classmethod
    def of(cls, data: Dataset, regulators: Sequence[str], flatten: float, run: Run) -> Expression:
        from scipy import sparse

        embedding, count = Embedding.of(data, flatten), len(data.genes)
        every_gene = data if data.targets == data.genes else attrs.evolve(data, targets=data.genes)
        found = run.per_target(NearestGenes(flatten, embedding.vectors), every_gene)
        ranks = np.arange(1, found["gene"].shape[1] + 1, dtype=np.float32)
        weights = np.tile(1 / (ranks + _RANK_OFFSET), count)
        starts = np.arange(count + 1) * len(ranks)
        nearest = sparse.csr_array((weights, found["gene"].flatten(), starts), (count, count))
        graph = nearest + nearest.T + sparse.eye_array(count, dtype=np.float32) * (2 / (1 + _RANK_OFFSET))
        return cls(
            embedding=embedding,
            nearest=nearest / weights[: len(ranks)].sum(),
            graph=sparse.diags_array((graph * graph).sum(axis=1) ** -0.5) @ graph,
            best_correlation=found["correlation"][:, 0],
            own_gene=positions(regulators, data.genes),
            responses=_responses(data, regulators, embedding),
            blocks=np.arange(count) // np.clip(count // _FEWEST_BLOCKS, 1, _BLOCK_SIZE),
        )

    def regulon_correlations(self, listing: Listing) -> Array:
        """Return regulators x genes: the correlation with the summed profiles of the known targets.

        A repressed target is subtracted. A target of unknown sign goes with most of the others.
        """
        vectors = self.embedding.vectors
        usual = np.where(np.bincount(listing.rows, listing.signs, listing.shape[0]) < 0, -1, 1)
        signs = np.where(listing.signs == 0, usual[listing.rows], listing.signs)
        members = listing.by_gene(signs * listing.weights)
        sums, correlations = members.T @ vectors, np.empty(listing.shape, np.float32)
        for genes in np.split(np.arange(len(vectors)), np.flatnonzero(np.diff(self.blocks)) + 1):
            span = slice(genes[0], genes[-1] + 1)
            outside = sums - members[span].toarray().T @ vectors[span]
            lengths = np.sqrt(np.einsum("ij,ij->i", outside, outside))[:, None]
            # Rounding leaves a trace of a regulon that lies wholly within the block.
            correlations[:, span] = outside @ vectors[span].T / np.maximum(lengths, 0.01)
        return correlations


def _responses(data: Dataset, regulators: Sequence[str], embedding: Embedding) -> Array:
    """The mean z-score of each gene in the samples that perturb a regulator, positive for activation."""
    responses = np.zeros((len(regulators), len(data.genes)), np.float32)
    perturbed, raised = data.samples.perturbed(), data.samples.perturbed("overexpression")
    spreads = np.where(embedding.spreads > 0, embedding.spreads, np.inf)
    for row, name in enumerate(regulators):
        if samples := perturbed.get(name):
            weights = np.zeros(len(data.samples))
            weights[samples] = np.where(np.isin(samples, raised.get(name, [])), 1, -1) / len(samples)
            responses[row] = (weights @ data.values - weights.sum() * embedding.means) / spreads
    return responses


def standardised(values: Array) -> Array:
    """Give each row a mean of 0 and a variance of 1."""
    centred = values - values.mean(axis=-1, keepdims=True)
    centred /= centred.std(axis=-1, keepdims=True) + 1e-6
    return centred.astype(np.float32, copy=False)


@attrs.frozen(eq=False)
class HeldOut:
    """The evidence on each pair. None of it uses a known edge of any gene in the target's block."""

    expression: Expression
    listing: Listing

    def __call__(self, rows: Ints, genes: Ints) -> Evidence:
        """Return each kind of evidence on these pairs, by name. The two indexes broadcast."""
        expression, at = self.expression, (rows, genes)
        in_block = rows, expression.blocks[genes]
        predicted, regulon, rna = self.predicted[at], self.regulon[at], self._rna[at]
        size = np.log((self.sizes[in_block] + 0.3) / np.float32(np.count_nonzero(self.listing.per_gene)))
        response = expression.responses[at]
        similar = np.arcsinh(predicted / 0.02)
        return {
            "regulon size": size,
            "similar genes": similar,
            "very similar genes": 8 * predicted,
            "similar genes, large regulon": similar * (size + 4),
            "regulon profile": regulon,
            "regulon profile, either sign": abs(regulon),
            "regulator's RNA": rna,
            "regulator's RNA, either sign": abs(rna),
            "regulator's RNA, as in known targets": rna * self._rna_in_regulon[in_block],
            "regulator's neighbours": self._shared_neighbours[at],
            "perturbation": np.arcsinh(response),
            "perturbation, either sign": np.log1p(response**2),
            **{name: values[genes] for name, values in self._of_genes.items()},
        }

    @cached_property
    def sizes(self) -> Array:
        """Regulators x blocks: the known targets outside the block."""
        return np.maximum(self._sum_outside_blocks(np.ones(len(self.listing))), 0)

    @cached_property
    def regulon(self) -> Array:
        """Regulators x genes: the correlation with the regulon, in standard deviations."""
        correlations = self.expression.regulon_correlations(self.listing)
        correlations /= np.sqrt(np.mean(correlations**2, axis=1, keepdims=True)) + 1e-3
        return correlations

    def _sum_outside_blocks(self, values: Array) -> Array:
        listing, blocks = self.listing, self.expression.blocks
        inside = np.zeros((listing.shape[0], blocks[-1] + 1))
        np.add.at(inside, (listing.rows, blocks[listing.columns]), values * listing.weights)
        return (inside.sum(axis=1, keepdims=True) - inside).astype(np.float32)

    def _mean_in_regulon(self, values: Array) -> Array:
        listed = values[self.listing.rows, self.listing.columns]
        return self._sum_outside_blocks(listed) / (self.sizes + _PRESUMED_TARGETS)

    @cached_property
    def _labels(self) -> Matrix:
        return self.listing.by_gene(self.listing.weights)

    @cached_property
    def predicted(self) -> Array:
        """Regulators x genes: the kernel ridge prediction."""
        expression = self.expression
        vectors = expression.embedding.vectors
        return held_out_predictions(vectors, expression.graph, self._labels, expression.blocks).T

    @cached_property
    def _rna(self) -> Array:
        vectors, own = self.expression.embedding.vectors, self.expression.own_gene
        return standardised((vectors[own] * (own >= 0)[:, None]) @ vectors.T)

    @cached_property
    def _rna_in_regulon(self) -> Array:
        return self._mean_in_regulon(self._rna)

    @cached_property
    def _shared_neighbours(self) -> Array:
        graph, own = self.expression.graph, self.expression.own_gene
        return np.log1p((graph[own] @ graph.T).toarray() * (own >= 0)[:, None] / 0.02)

    @cached_property
    def _nearest_outside_block(self) -> Matrix:
        nearest, blocks = self.expression.nearest.tocoo(copy=True), self.expression.blocks
        nearest.data *= blocks[nearest.row] != blocks[nearest.col]
        nearest = nearest.tocsr()
        return nearest.multiply(1 / (nearest.sum(axis=1)[:, None] + 1e-6)).tocsr()

    @cached_property
    def _of_genes(self) -> Evidence:
        """Some genes are likelier to have a regulator at all."""
        embedding, is_known = self.expression.embedding, self.listing.per_gene > 0
        return {
            "level": standardised(embedding.means.argsort().argsort().astype(float)),
            "variation": standardised(np.log(embedding.spreads + 0.1 * embedding.spreads.mean() + 1e-12)),
            "best correlation": standardised(self.expression.best_correlation),
            "known neighbours": standardised(np.log(self._nearest_outside_block @ is_known + 0.05)),
            "similar genes, any regulator": standardised(np.log(self.predicted.clip(0).sum(axis=0) + 0.01)),
        }
