"""Predict a gene's regulators from those of the studied genes that it resembles."""

from collections.abc import Iterator

import numpy as np

from grnkit.core import Array, Bools, Ints, Matrix
from grnkit.plugins.methods.prior_knowledge.expression import Expression

_SHARPNESS = 3.0  # of the kernel on correlations
_GRAPH_SHARE = 0.2
_TRAIT_DECAY = 0.05  # per squared standard deviation between two genes' levels and variations
_RIDGE = 1.2
_MOST_STUDIED = 3500  # genes in one solve, whose cost is cubic


def held_out_predictions(expression: Expression, labels: Matrix, is_studied: Bools) -> Array:
    """Return genes x regulators: kernel ridge regression of ``labels``, each gene's without its block.

    With K the kernel among the studied genes, A = (K + ridge I)^-1 and the weights W = A labels, leaving
    out a block B lowers the prediction of a gene, whose kernel row is k, by k A[:, B] A[B, B]^-1 W[B].
    So one inverse serves every regulator and every block (An, Liu and Venkatesh 2007, Pattern
    Recognition 40, 2154-2162).
    """
    from scipy import linalg

    predictions, blocks = np.zeros(labels.shape, np.float32), expression.blocks
    for genes in _regions(expression.vectors, is_studied, np.arange(len(blocks))):
        studied = genes[is_studied[genes]]
        kernel = _kernel(expression, genes, studied)
        among_studied = kernel[is_studied[genes]]
        among_studied[np.diag_indices(len(studied))] += _RIDGE
        inverse = linalg.inv(among_studied, overwrite_a=True, check_finite=False, assume_a="pos")
        weights = (labels[studied].T @ inverse).T
        fitted = kernel @ weights
        for block in np.unique(blocks[studied]):
            inside, hidden = _span(blocks[genes], block), _span(blocks[studied], block)
            influence = kernel[inside] @ inverse[hidden].T @ np.linalg.inv(inverse[hidden, hidden])
            fitted[inside] -= influence @ weights[hidden]
        predictions[genes] = fitted
    return predictions


def _span(blocks: Ints, block: int) -> slice:
    return slice(*blocks.searchsorted([block, block + 1]))


def _kernel(expression: Expression, genes: Ints, studied: Ints) -> Array:
    """Two genes are alike if they correlate or share neighbours, and more so at a like level and variation.

    The constant 1 fits the size of each regulon.
    """
    vectors, graph, traits = expression.vectors, expression.graph, expression.traits
    alike = np.exp(_SHARPNESS * vectors[genes] @ vectors[studied].T)
    alike *= np.float32((1 - _GRAPH_SHARE) * np.exp(-_SHARPNESS))
    alike += (_GRAPH_SHARE * graph[genes] @ graph[studied].T).toarray()
    distances = sum((trait[genes, None] - trait[studied]) ** 2 for trait in traits)
    alike *= np.exp(-_TRAIT_DECAY * distances)
    return alike + 1


def _regions(vectors: Array, is_studied: Bools, genes: Ints) -> Iterator[Ints]:
    """Halve the genes along their first principal axis until each part has few enough studied ones."""
    count = is_studied[genes].sum()
    if count <= _MOST_STUDIED:
        yield genes
        return
    centred = vectors[genes] - vectors[genes].mean(axis=0)
    axis = np.linalg.eigh(centred.T @ centred).eigenvectors[:, -1]
    ordered = genes[np.argsort(centred @ axis, kind="stable")]
    middle = np.cumsum(is_studied[ordered]).searchsorted(count // 2) + 1
    for half in ordered[:middle], ordered[middle:]:
        yield from _regions(vectors, is_studied, np.sort(half))
