"""Sums over a samples x genes matrix that skip missing values, and never make a sparse one dense."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from grnkit.core.arrays import Array, Floats, Ints, Matrix, dense, is_sparse

_BLOCK = 1 << 21  # values worked on at a time


def blank(shape: tuple[int, int], kind: type = np.float64) -> Array:
    """Return zeros. numpy would ask for huge pages, which a virtual machine can be slow to supply."""
    return np.frombuffer(bytearray(shape[0] * shape[1] * np.dtype(kind).itemsize), kind).reshape(shape)


def unit_rows(values: Array) -> Array:
    """Scale each row of a dense array to length 1. A row of zeros stays."""
    return values / (np.linalg.norm(values, axis=-1, keepdims=True) + 1e-12)


def stored(matrix: Matrix) -> Floats:
    """Return the values that are held: all of a dense matrix, and the non-zeros of a sparse one."""
    return matrix.data if is_sparse(matrix) else matrix


def with_stored(matrix: Matrix, values: Floats) -> Matrix:
    """Return a matrix of the same layout, with other ``stored`` values."""
    if not is_sparse(matrix):
        return values
    return type(matrix)((values, matrix.indices, matrix.indptr), shape=matrix.shape)


def stored_rows(matrix: Matrix) -> Ints:
    """Return the row of each ``stored`` value, in a shape that broadcasts against them."""
    return matrix.indices if is_sparse(matrix) else np.arange(matrix.shape[0])[:, None]


def stored_columns(matrix: Matrix) -> Ints:
    columns = np.arange(matrix.shape[1], dtype=np.int32)
    return np.repeat(columns, np.diff(matrix.indptr)) if is_sparse(matrix) else columns


def has_infinity(matrix: Matrix) -> bool:
    return matrix.dtype.kind == "f" and bool(np.isinf(stored(matrix)).any())


def gene_blocks(matrix: Matrix) -> list[slice]:
    step = max(1, _BLOCK // max(1, matrix.shape[0]))
    return [slice(start, start + step) for start in range(0, matrix.shape[1], step)]


def per_gene(matrix: Matrix, summary: Callable[[Floats], Array]) -> Array:
    """Summarise dense blocks of genes, laid out alike so that storage cannot change the rounding."""
    return np.concatenate([summary(np.asfortranarray(dense(matrix[:, at]))) for at in gene_blocks(matrix)])


def rescaled(matrix: Matrix, factors: Floats, group: Ints) -> Matrix:
    """Multiply each value by the factor of its sample's ``group`` and its gene, with little spare memory."""
    factors = np.broadcast_to(factors, (len(factors), matrix.shape[1]))
    values = stored(matrix).copy()
    for genes in gene_blocks(matrix):
        if is_sparse(matrix):
            starts = matrix.indptr[genes.start : genes.stop + 1]
            held, columns = (
                slice(starts[0], starts[-1]),
                np.repeat(np.arange(len(starts) - 1), np.diff(starts)),
            )
            values[held] *= factors[:, genes][group[matrix.indices[held]], columns]
        else:
            values[:, genes] *= factors[group, genes]
    return with_stored(matrix, values)


def count_per_gene(matrix: Matrix, marked: Array) -> Ints:
    """Count the ``stored`` values of each gene that are marked."""
    if not is_sparse(matrix):
        return np.count_nonzero(marked, axis=0)
    return np.array(
        [np.count_nonzero(marked[start:stop]) for start, stop in pairwise(matrix.indptr.tolist())], np.intp
    )


def sample_totals(matrix: Matrix, gene_weights: Floats) -> Floats:
    totals = matrix @ gene_weights if is_sparse(matrix) else np.einsum("ij,j->i", matrix, gene_weights)
    if np.isnan(totals).any():
        totals = with_stored(matrix, np.nan_to_num(stored(matrix))) @ gene_weights
    # Rounding hides the order of summation, which differs between dense and sparse.
    return np.round(totals, 6)


def constant_genes(matrix: Matrix) -> Array:
    """Mark the genes that have one value wherever they were measured."""
    if not is_sparse(matrix):
        return ~(np.fmax.reduce(matrix, axis=0) > np.fmin.reduce(matrix, axis=0))
    return ~np.ravel(dense(matrix.nanmax(axis=0)) > dense(matrix.nanmin(axis=0)))


def variances(matrix: Matrix) -> Floats:
    return per_gene(matrix, lambda block: np.ma.masked_invalid(block).var(axis=0).filled(0))
