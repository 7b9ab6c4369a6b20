"""Turn a matrix into EncodedInputs. Equal numbers give equal encodings, whether dense or sparse."""

from math import ceil

import numpy as np
from numpy.typing import NDArray

from grnkit.core import Floats, Ints, Matrix, is_sparse
from grnkit.kernels.compiling import aligned
from grnkit.kernels.lanes import LANES
from grnkit.kernels.trees.inputs import MAX_LEVELS, EncodedInputs

_SPARSE_BELOW = 0.25  # share of cells that are not zero


def for_best_cuts(matrix: Matrix) -> EncodedInputs:
    return _encode(matrix, ranked=True)


def for_random_cuts(matrix: Matrix) -> EncodedInputs:
    return _encode(matrix, ranked=False)


def allocate(rows: int, columns: int, stored: int, *, sparse: bool, ranked: bool) -> EncodedInputs:
    """Room for inputs with `stored` cells that are not zero."""
    stride = (2 if sparse else 32) * ceil(columns / 32)
    column_stride = 2 * ceil(rows / 32) if sparse else 0
    by_row = columns + stored if sparse else rows * stride
    ordered = (stored + 2 * LANES * columns) * ranked
    return EncodedInputs(
        rows=rows,
        columns=columns,
        stride=stride,
        column_stride=column_stride,
        sparse=sparse,
        ranked=ranked,
        values=aligned(columns + stored if sparse else rows * columns, np.float32),
        column_index=np.zeros(columns * column_stride, np.uint32),
        ranks=aligned(by_row * ranked, np.uint16),
        row_values=aligned(by_row * (not ranked), np.float32),
        row_index=aligned(rows * stride * sparse, np.uint32),
        order=aligned(ordered, np.uint32),
        tie_ends=np.zeros(ordered // LANES, np.uint16),
        runs=np.zeros(2 * columns + 1, np.int64),
    )


def _encode(matrix: Matrix, *, ranked: bool) -> EncodedInputs:
    rows, columns = matrix.shape
    in_row = (matrix != 0).sum(axis=1)
    stored = int(in_row.sum())
    sparse = stored < _SPARSE_BELOW * rows * columns
    inputs = allocate(rows, columns, stored, sparse=sparse, ranked=ranked)
    next_slot = columns  # the first slots hold each column's zero
    next_in_row = columns + np.cumsum(in_row) - in_row
    for column in range(columns):
        at, exact = _nonzeros(matrix, column)
        values = _to_float32(exact, has_zeros=len(at) < rows)
        if sparse:
            _write_indexes(inputs, column, at, next_slot, next_in_row)
            slots, row_slots = next_slot + np.arange(len(at)), next_in_row[at]
            zeros = slice(column, column + 1)
            next_slot += len(at)
            next_in_row[at] += 1
        else:
            slots, row_slots = column * rows + at, at * inputs.stride + column
            zeros = slice(column, rows * inputs.stride, inputs.stride)
        inputs.values[slots] = values
        if ranked:
            rising = np.argsort(values, kind="stable")  # so a walk through equal values goes through memory
            ranks, inputs.ranks[zeros] = _rank(values[rising])
            inputs.ranks[row_slots[rising]] = ranks
            _write_runs(inputs, column, at[rising], values[rising])
        else:
            inputs.row_values[row_slots] = values
    return inputs


def _nonzeros(matrix: Matrix, column: int) -> tuple[Ints, Floats]:
    """The rows and values of a column's cells that are not zero."""
    if is_sparse(matrix):
        part = slice(matrix.indptr[column], matrix.indptr[column + 1])
        at, values = matrix.indices[part].astype(np.intp), matrix.data[part]
    else:
        at, values = np.arange(len(matrix)), matrix[:, column].copy()
    return at[values != 0], values[values != 0]


def _to_float32(values: Floats, *, has_zeros: bool) -> NDArray[np.float32]:
    """Trees ignore a column's origin and unit, so choose those in which float32 loses least."""
    if values.size and not has_zeros:
        # In scaled single-cell data most cells hold the least value. As zeros they cost nothing.
        mostly_least = 2 * np.count_nonzero(values == values.min()) > values.size
        values = values - values[(values if mostly_least else np.abs(values)).argmin()]
    unit = np.abs(values).max(initial=0)
    if not np.isfinite(unit):
        raise ValueError("the inputs hold NaN or infinity")
    return (values / (unit or 1)).astype(np.float32)


def _write_indexes(inputs: EncodedInputs, column: int, at: Ints, first_slot: int, next_in_row: Ints) -> None:
    is_stored = np.zeros(16 * inputs.column_stride, bool)
    is_stored[at] = True
    entries = inputs.column_index.reshape(inputs.columns, -1, 2)[column]
    entries[:, 0] = np.packbits(is_stored, bitorder="little").view("<u4")
    entries[:, 1] = first_slot + np.searchsorted(at, 32 * np.arange(len(entries)))
    entries = inputs.row_index[: inputs.rows * inputs.stride].reshape(inputs.rows, -1, 2)[:, column // 32]
    entries[at, 0] |= np.uint32(1 << column % 32)
    if column % 32 == 0:
        entries[:, 1] = next_in_row


def _rank(values: NDArray[np.float32]) -> tuple[Ints, int]:
    """The ranks of sorted values, and that of zero. Past MAX_LEVELS, neighbours share a rank."""
    zero_at = np.searchsorted(values, 0)
    with_zero = np.concatenate([values[:zero_at], [0], values[zero_at:]])
    ranks = np.concatenate([[0], np.cumsum(with_zero[1:] != with_zero[:-1])])
    if ranks[-1] >= MAX_LEVELS:
        ranks = ranks * (MAX_LEVELS - 1) // ranks[-1]
    return np.concatenate([ranks[:zero_at], ranks[zero_at + 1 :]]), ranks[zero_at]


def _write_runs(inputs: EncodedInputs, column: int, at: Ints, values: NDArray[np.float32]) -> None:
    sides = np.flatnonzero(values < 0), np.flatnonzero(values > 0)[::-1]
    for run, side in enumerate(sides, start=2 * column):
        start = inputs.runs[run]
        end = start + LANES * ceil(len(side) / LANES)
        inputs.runs[run + 1] = end
        inputs.order[start:end] = inputs.rows
        inputs.order[start : start + len(side)] = at[side]
        padded = np.zeros(end - start + 1, np.float32)
        padded[: len(side)] = values[side]
        ends = np.packbits(padded[:-1] != padded[1:], bitorder="little")
        inputs.tie_ends[start // LANES : end // LANES] = ends.view("<u2")
