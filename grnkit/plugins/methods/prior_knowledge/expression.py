"""What learning from a prior needs of the data. None of it depends on the known edges."""

from collections.abc import Sequence

import attrs
import numpy as np

from grnkit.core import Array, Dataset, Ints, Matrix, Run, is_sparse, positions
from grnkit.plugins.methods.prior_knowledge.embedding import Embedding, NearestGenes

# Genes with neighbouring names are often in one operon or family, and would give each other away.
BLOCK_SIZE = 25
_FEWEST_BLOCKS = 100  # blocks are smaller where genes are few
_RANK_OFFSET = 2  # the k-th nearest gene has the weight 1 / (k + this)


@attrs.frozen(eq=False)
class Expression:
    vectors: Array  # genes x components: the product of two rows is a correlation
    graph: Matrix  # genes x genes, sparse: the product of two rows is the overlap of their nearest genes
    traits: Array  # 2 x genes: the level and the variation, standardised
    best_correlation: Array  # per gene, with any other
    blocks: Ints  # per gene, rising: the genes of a block are hidden together
    own_gene: Ints  # per regulator, or -1 if its RNA is not measured
    responses: Array  # regulators x genes: the mean z-score where the regulator is perturbed, or 0

    @classmethod
    def of(cls, data: Dataset, regulators: Sequence[str], flatten: float, run: Run) -> Expression:
        embedding, count = Embedding.of(data, flatten), len(data.genes)
        every_gene = data if data.targets == data.genes else attrs.evolve(data, targets=data.genes)
        nearest = run.per_target(NearestGenes(flatten, embedding.vectors), every_gene)
        # Rounding keeps genes tied that were centred or scaled alike, as in a table of z-scores.
        means, spreads = embedding.means.round(6), embedding.spreads.round(6)
        level = np.sort(means).searchsorted(means)
        variation = np.log(spreads + spreads.mean() / 10 + 1e-12)
        return cls(
            vectors=embedding.vectors,
            graph=_graph(nearest["gene"]),
            traits=standardised(np.array([level, variation])),
            best_correlation=nearest["correlation"][:, 0],
            blocks=np.arange(count) // np.clip(count // _FEWEST_BLOCKS, 1, BLOCK_SIZE),
            own_gene=positions(regulators, data.genes),
            responses=_responses(data, regulators, embedding),
        )


def standardised(values: Array) -> Array:
    """Give each row a mean of 0 and a variance of 1."""
    centred = values - values.mean(axis=-1, keepdims=True)
    centred /= centred.std(axis=-1, keepdims=True) + 1e-6
    return centred.astype(np.float32, copy=False)


def _graph(nearest: Ints) -> Matrix:
    """Link each gene to itself, to its nearest genes and to those that it is near. Rows have length 1."""
    from scipy import sparse

    count = len(nearest)
    linked = np.c_[np.arange(count), nearest]
    weights = np.tile(1 / (np.arange(linked.shape[1], dtype=np.float32) + _RANK_OFFSET), count)
    links = sparse.csr_array((weights, linked.ravel(), np.arange(count + 1) * linked.shape[1]), (count,) * 2)
    links = links + links.T
    return sparse.diags_array((links * links).sum(axis=1) ** -0.5) @ links


def _responses(data: Dataset, regulators: Sequence[str], embedding: Embedding) -> Array:
    responses = np.zeros((len(regulators), len(data.genes)), np.float32)
    perturbed, raised = data.samples.perturbed(), data.samples.perturbed("overexpression")
    spreads = np.where(embedding.spreads > 0, embedding.spreads, np.inf)
    by_sample = data.values.tocsr() if perturbed and is_sparse(data.values) else data.values
    for row, name in enumerate(regulators):
        if name in perturbed:
            samples = perturbed[name]
            weights = np.where(np.isin(samples, raised.get(name, [])), 1, -1) * data.samples.weight[samples]
            weights /= abs(weights).sum() + 1e-12
            responses[row] = (weights @ by_sample[samples] - weights.sum() * embedding.means) / spreads
    return responses
