"""The inputs in the form that the kernels read."""

from typing import NamedTuple

from grnkit.kernels.compiling import Pointer, f32, inlined, outlined
from grnkit.kernels.lanes import (
    CAN_PERMUTE,
    LANES,
    Vector,
    count_bits,
    count_lanes,
    gather,
    lane_numbers,
    load,
    permute,
    prefetch,
    span,
    splat,
    store,
    store_some,
    where,
)

MAX_LEVELS = 1 << 16
_MAX_PERMUTES = 4  # beyond this many a row, separate loads are quicker
_ROWS_AHEAD = 24


class EncodedInputs(NamedTuple):
    """`values` holds the cells column after column, and `ranks` or `row_values` row after row.

    In sparse inputs each starts with one zero for every column, and goes on with the cells that are not
    zero. An index finds those: for every 32 cells, a bit for each stored one, and the first one's slot.
    """

    rows: int
    columns: int
    stride: int  # the length of a row: in `row_index` if sparse, else in `ranks` or `row_values`
    column_stride: int  # the length of a column in `column_index`
    sparse: bool
    ranked: bool  # then it has `ranks` and the runs, for best cuts; else `row_values`, for random ones
    values: Pointer  # float32, from -1 to 1
    column_index: Pointer  # uint32
    ranks: Pointer  # uint16: the place of a value among the distinct values of its column
    row_values: Pointer  # float32
    row_index: Pointer  # uint32
    # Each column has two runs of rows, both sorted towards zero: its negative cells, then its positive
    # ones. A run is padded to whole vectors with the row number `rows`.
    order: Pointer  # uint32
    tie_ends: Pointer  # uint16: a bit for each entry of `order`, set for the last of equal values
    runs: Pointer  # int64: where each run starts in `order`


@inlined
def _look_up(index: Pointer, start: int, place: int, zero: int) -> int:
    """The slot of the cell at this place of a row or column; `zero` if it is not stored."""
    at = start + (place >> 5) * 2
    stored, bit = index[at], 1 << (place & 31)
    slot = index[at + 1] + count_bits(stored & (bit - 1))
    return zero + (slot - zero) * ((stored & bit) != 0)  # no branch to mispredict


@inlined
def value_at(inputs: EncodedInputs, row: int, column: int) -> float:
    if inputs.sparse:
        return inputs.values[_look_up(inputs.column_index, column * inputs.column_stride, row, column)]
    return inputs.values[column * inputs.rows + row]


@inlined
def row_slot(inputs: EncodedInputs, row: int, column: int) -> int:
    """Where a cell is in `ranks` or `row_values`."""
    start = row * inputs.stride
    return _look_up(inputs.row_index, start, column, column) if inputs.sparse else start + column


@inlined
def level_at(inputs: EncodedInputs, row: int, column: int) -> float:
    """What `fetch` gives for one cell: its rank if the inputs are ranked, else its value."""
    slot = row_slot(inputs, row, column)
    return f32(inputs.ranks[slot]) if inputs.ranked else inputs.row_values[slot]


@inlined
def _fits_registers(cells: Pointer, width: int) -> bool:
    return CAN_PERMUTE and width <= _MAX_PERMUTES * span(cells)


@inlined
def _pick_from_row(cells: Pointer, start: int, width: int, columns: Vector) -> Vector:
    picked = permute(cells, start, columns)
    for block in range(span(cells), width, span(cells)):
        picked = where(columns >= block, permute(cells, start + block, columns), picked)
    return picked


@outlined
def list_stored(
    inputs: EncodedInputs, rows: Pointer, n: int, columns: Pointer, count: int, hits: Pointer
) -> int:
    """List the cells of these rows and up to 16 columns that sparse inputs store, and count them.

    The cell of rows[i] and columns[lane] is listed as i * LANES + lane.
    """
    wanted, index, found = load(columns, 0), inputs.row_index, 0
    words, bits = (wanted >> 5) << 1, where(lane_numbers() < count, splat(1) << (wanted & 31), 0)
    for i in range(n):
        start, later = rows[i] * inputs.stride, rows[min(i + _ROWS_AHEAD, n - 1)] * inputs.stride
        for line in range(2):  # the rows of a node lie far apart, and most of the time is spent waiting
            prefetch(index, later + 16 * line)
        for line in range(3):
            prefetch(inputs.ranks, index[start + 1] + 32 * line)
        if _fits_registers(index, inputs.stride):
            stored = (_pick_from_row(index, start, inputs.stride, words) & bits) > 0
        else:
            stored = (gather(index, start, words) & bits) > 0
        store_some(hits, found, lane_numbers() + i * LANES, stored)
        found += count_lanes(stored)
    return found


@inlined
def fetch(
    inputs: EncodedInputs,
    cells: Pointer,
    rows: Pointer,
    n: int,
    columns: Pointer,
    count: int,
    in_order: bool,
    hits: Pointer,
    out: Pointer,
) -> None:
    """Vector i of `out` becomes the `cells` (ranks or row values) of rows[i] in up to 16 columns."""
    if inputs.sparse:
        zeros = gather(cells, 0, load(columns, 0))
        for i in range(n):
            store(out, i * LANES, zeros)
        for k in range(list_stored(inputs, rows, n, columns, count, hits)):
            out[hits[k]] = cells[row_slot(inputs, rows[hits[k] >> 4], columns[hits[k] & 15])]
    elif in_order and columns[count - 1] - columns[0] == count - 1:
        first = columns[0]
        for i in range(n):
            store(out, i * LANES, load(cells, rows[i] * inputs.stride + first))
    elif _fits_registers(cells, inputs.columns):
        wanted = load(columns, 0)
        for i in range(n):
            store(out, i * LANES, _pick_from_row(cells, rows[i] * inputs.stride, inputs.columns, wanted))
    elif count <= 8:
        for lane in range(count):
            column = columns[lane]
            for i in range(n):
                out[i * LANES + lane] = cells[rows[i] * inputs.stride + column]
    else:
        wanted = load(columns, 0)
        for i in range(n):
            store(out, i * LANES, gather(cells, rows[i] * inputs.stride, wanted))
