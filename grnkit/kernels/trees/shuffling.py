"""Encoded inputs with shuffled copies of their columns, made without sorting anything again."""

import numpy as np
from numpy.typing import NDArray

from grnkit.core import Ints
from grnkit.kernels.compiling import Pointer, as_pointers, inlined, kernel
from grnkit.kernels.lanes import LANES
from grnkit.kernels.trees.encoding import allocate
from grnkit.kernels.trees.inputs import EncodedInputs
from grnkit.kernels.trees.randomness import random_below


def shuffles(count: int, rows: int, movable: Ints, seed: int) -> NDArray[np.uint32]:
    """Independent permutations (count x rows) that move only the `movable` rows."""
    moves = np.tile(np.arange(rows, dtype=np.uint32), (count, 1))
    _shuffle((moves, movable.astype(np.uint32), np.array([seed], np.uint64)), count, rows, len(movable))
    return moves


@kernel
def _shuffle(arrays: tuple[Pointer, Pointer, Pointer], count: int, rows: int, n: int) -> None:
    moves, movable, state = as_pointers(arrays)
    for base in range(0, count * rows, rows):
        for i in range(1, n):
            a, b = base + movable[i], base + movable[random_below(state, i + 1)]
            moves[a], moves[b] = moves[b], moves[a]


def with_shuffled_copies(inputs: EncodedInputs, columns: Ints, moves: NDArray[np.uint32]) -> EncodedInputs:
    """These columns of dense inputs, then a copy of each: copy k has row i's value in row moves[k, i]."""
    sources = np.concatenate([columns, columns])
    wider = allocate(
        inputs.rows, len(sources), inputs.rows * len(sources), sparse=False, ranked=inputs.ranked
    )
    np.cumsum(np.diff(inputs.runs).reshape(-1, 2)[sources], out=wider.runs[1:])
    _copy_columns(inputs, wider, (sources, np.arange(inputs.rows, dtype=np.uint32), moves))
    return wider


@inlined
def _copy_column(
    old: EncodedInputs, source: int, new: EncodedInputs, column: int, moves: Pointer, base: int
) -> None:
    for row in range(old.rows):
        to, value = moves[base + row], old.values[source * old.rows + row]
        new.values[column * old.rows + to] = value
        if old.ranked:
            new.ranks[to * new.stride + column] = old.ranks[row * old.stride + source]
        else:
            new.row_values[to * new.stride + column] = value
    start, end, new_start = old.runs[2 * source], old.runs[2 * source + 2], new.runs[2 * column]
    for i in range(end - start):
        row = old.order[start + i]
        new.order[new_start + i] = moves[base + row] if row < old.rows else row
    for i in range((end - start) // LANES):
        new.tie_ends[new_start // LANES + i] = old.tie_ends[start // LANES + i]


@kernel
def _copy_columns(
    inputs: EncodedInputs, wider: EncodedInputs, arrays: tuple[Pointer, Pointer, Pointer]
) -> None:
    old, new, (sources, unmoved, moves) = as_pointers(inputs), as_pointers(wider), as_pointers(arrays)
    for column in range(new.columns):
        copy = column - new.columns // 2
        _copy_column(
            old, sources[column], new, column, unmoved if copy < 0 else moves, max(copy, 0) * old.rows
        )
