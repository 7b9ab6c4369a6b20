"""Names for the array types that every layer uses, and helpers that hide dense against sparse."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

type Floats = NDArray[np.float64]
type Ints = NDArray[np.intp]
type Bools = NDArray[np.bool_]
type Array = NDArray[Any]
# A dense array or a scipy CSC array. Importing scipy.sparse only to name it would slow every start.
type Matrix = Any


def is_sparse(matrix: Matrix) -> bool:
    return not isinstance(matrix, np.ndarray)


def dense(matrix: Matrix) -> Floats:
    return np.asarray(matrix.toarray() if is_sparse(matrix) else matrix, dtype=np.float64)


def column(matrix: Matrix, index: int) -> Floats:
    """Return a fresh copy of one column, without the cost of scipy's general indexing."""
    if not is_sparse(matrix):
        return np.array(matrix[:, index], dtype=np.float64)
    stored = slice(matrix.indptr[index], matrix.indptr[index + 1])
    values = np.zeros(matrix.shape[0])
    values[matrix.indices[stored]] = matrix.data[stored]
    return values


def take_columns(matrix: Matrix, indices: Ints) -> Matrix:
    """Return these columns; all of them in order costs no copy."""
    return matrix if np.array_equal(indices, np.arange(matrix.shape[1])) else matrix[:, indices]


def append_columns(matrix: Matrix, extra: Floats) -> Matrix:
    if not extra.shape[1]:
        return matrix
    if not is_sparse(matrix):
        return np.hstack([matrix, extra])
    from scipy import sparse

    return sparse.hstack([matrix, sparse.csc_array(extra)], format="csc")


def robust_spread(deviations: Array) -> Array:
    """Return each column's standard deviation, from its median absolute deviation."""
    return 1.4826 * np.median(abs(deviations), axis=0)


def spread_out(count: int, most: int) -> Ints:
    """Return at most this many evenly spaced indices."""
    return np.arange(min(count, most)) * count // min(count, most)


def as_matrix(values: Any) -> Matrix:
    """Return read-only float64 values, as CSC if they came sparse."""
    if not hasattr(values, "tocsc"):
        return read_only(np.asarray(values, dtype=np.float64))
    from scipy import sparse

    matrix = sparse.csc_array(values, dtype=np.float64)
    if not matrix.has_canonical_format:
        matrix = matrix.copy()
        matrix.sum_duplicates()
    return matrix


def read_only(value: Any) -> Any:
    """Return a view that cannot be written through; the caller's own array stays writable."""
    if not isinstance(value, np.ndarray):
        return value
    view = value.view()
    view.flags.writeable = False
    return view
