"""Predict a gene's regulators from those of the known genes that it resembles."""

from collections.abc import Iterator

import numpy as np

from grnkit.core import Array, Bools, Ints, Matrix

_SHARPNESS = 3.0  # of the kernel on correlations
_OPPOSITE = 0.3  # the weight of a mirrored profile: one regulator may activate and repress
_GRAPH_SHARE = 0.3
_RIDGE = 0.5
_MOST_KNOWN = 2500  # in one solve, whose cost is cubic


def held_out_predictions(vectors: Array, graph: Matrix, labels: Matrix, blocks: Ints) -> Array:
    """Return genes x regulators: kernel ridge regression of ``labels``, each gene's without its block.

    With K the kernel among the known genes, A = (K + ridge I)^-1 and the weights W = A labels, leaving out
    a block B lowers the prediction of a gene, whose kernel row is k, by k A[:, B] A[B, B]^-1 W[B].
    So one inverse serves every regulator and every block (An, Liu and Venkatesh 2007, Pattern
    Recognition 40, 2154-2162).
    """
    from scipy import linalg

    predictions = np.zeros(labels.shape, np.float32)
    is_known = np.diff(labels.indptr) > 0
    for genes in _regions(vectors, is_known, np.arange(len(vectors))):
        known = genes[is_known[genes]]
        kernel = _kernel(vectors, graph, genes, known)
        among_known = kernel[is_known[genes]] + _RIDGE * np.eye(len(known), dtype=np.float32)
        inverse = linalg.inv(among_known, check_finite=False)
        weights = inverse @ labels[known].toarray()
        fitted = kernel @ weights
        for block in np.unique(blocks[known]):
            inside, hidden = _span(blocks[genes], block), _span(blocks[known], block)
            influence = kernel[inside] @ inverse[:, hidden] @ np.linalg.inv(inverse[hidden, hidden])
            fitted[inside] -= influence @ weights[hidden]
        predictions[genes] = fitted
    return predictions


def _span(blocks: Ints, block: int) -> slice:
    return slice(*blocks.searchsorted([block, block + 1]))


def _kernel(vectors: Array, graph: Matrix, genes: Ints, known: Ints) -> Array:
    """Two genes are alike if they correlate, and if they share neighbours. The 1 fits a regulon's size."""
    alike = np.exp(_SHARPNESS * vectors[genes] @ vectors[known].T)
    alike += _OPPOSITE / alike
    alike *= (1 - _GRAPH_SHARE) * np.exp(-_SHARPNESS)
    alike += _GRAPH_SHARE * (graph[genes] @ graph[known].T).toarray() + 1
    return alike


def _regions(vectors: Array, is_known: Bools, genes: Ints) -> Iterator[Ints]:
    """Halve the genes along their first principal axis until each part has few enough known ones."""
    if is_known[genes].sum() <= _MOST_KNOWN:
        yield genes
        return
    centred = vectors[genes] - vectors[genes].mean(axis=0)
    axis = np.linalg.eigh(centred.T @ centred).eigenvectors[:, -1]
    ordered = genes[np.argsort(centred @ axis, kind="stable")]
    middle = np.cumsum(is_known[ordered]).searchsorted(is_known[genes].sum() // 2) + 1
    for half in ordered[:middle], ordered[middle:]:
        yield from _regions(vectors, is_known, np.sort(half))
