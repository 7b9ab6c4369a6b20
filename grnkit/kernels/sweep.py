"""The kernel that scores many sets of inputs, 16 at a time, by counting bits.

A set is a base plus one later column. The base splits the rows into cells, held as bit masks. Each lane
splits those cells further by the levels of its own column, and looks the counts up in tables.
"""

from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba.core.cgutils import get_or_insert_function
from numba.extending import intrinsic

from grnkit.core import Array
from grnkit.kernels.compiling import as_pointers, inlined, kernel
from grnkit.kernels.lanes import (
    INTEGERS,
    LANES,
    Vector,
    count_bits,
    gather,
    largest,
    load,
    maximum,
    permute,
    running_sum,
    splat,
    store,
)

WORD = 32  # rows in a word; also the table entries that `permute` reaches


class Sweep(NamedTuple):
    """Sets of ``size`` among ``columns``, of which all but the last member are in the first ``pool``."""

    size: int
    pool: int
    columns: int
    stride: int  # columns, and room for one more vector
    levels: int
    words: int
    classes: int  # the levels of the outcome
    entries: int
    planes: Array  # levels x words x stride: the rows in which a column has a level
    outcomes: Array  # (classes + 1) x words: the rows of each class, then all rows
    tables: Array  # (classes + 1) x 3 x entries: a count's term under three priors, 0 for counts 0 and 1
    bias: Array  # per column, its term in the set's log prior; very low past the last column
    # Working space
    base: Array
    cells: Array
    parts: Array
    masks: Array
    mask_tables: Array
    mask_sizes: Array
    scores: Array  # 3 x stride
    # Results
    mass: Array  # per column, the summed weight of the sets that hold it
    best: Array


def _lane_counts(_: Any, vector: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
        kind = ir.FunctionType(INTEGERS.llvm, [INTEGERS.llvm])
        return builder.call(get_or_insert_function(builder.module, kind, f"llvm.ctpop.v{LANES}i32"), args)

    return INTEGERS(INTEGERS), emit


_count_lanes: Any = intrinsic(_lane_counts)  # the number of bits that are set in each lane


@inlined
def _exp(x: Vector) -> Vector:
    """exp(x / 128) by its series, squared seven times. It stops at exp(-80), short of denormal numbers."""
    y = maximum(x, -80.0) * (1 / 128)
    z = (((((y * (1 / 720) + 1 / 120) * y + 1 / 24) * y + 1 / 6) * y + 0.5) * y + 1.0) * y + 1.0
    for _ in range(7):
        z = z * z
    return z


@inlined
def _intersect(words: int, rows: Any, row: int, other: Any, start: int, step: int, out: Any, at: int) -> int:
    """Write the rows that are in both masks to out[at], and count them."""
    count = 0
    for word in range(words):
        both = rows[row * words + word] & other[start + word * step]
        out[at * words + word] = both
        count += count_bits(np.int64(both))
    return count


@inlined
def _make_masks(s: Sweep, words: int, levels: int) -> int:
    """List the base's cells, whole and by class. Those of under two rows add nothing, however they split."""
    cells, parts, count = s.cells, s.parts, 1
    for word in range(words):
        cells[word] = s.outcomes[s.classes * words + word]
    for member in range(s.size - 1):
        kept = 0
        for cell in range(count):
            for level in range(levels):
                plane = level * words * s.stride + s.base[member]
                kept += _intersect(words, cells, cell, s.planes, plane, s.stride, parts, kept) > 1
        cells, parts, count = parts, cells, kept
    masks = 0
    for cell in range(count):
        for kind in range(s.classes + 1):
            rows = _intersect(words, cells, cell, s.outcomes, kind * words, 1, s.masks, masks)
            s.mask_tables[masks], s.mask_sizes[masks] = kind * 3 * s.entries, rows
            masks += rows > 1
    return masks


@inlined
def _score(s: Sweep, masks: int, column: int, bias: float, words: int, levels: int) -> Vector:
    """Store the log weights, under each prior, of the base with each of 16 columns. Return the highest."""
    a = b = c = load(s.bias, column) + bias
    for mask in range(masks):
        table, size = s.mask_tables[mask], s.mask_sizes[mask]
        rest = splat(size)
        for level in range(levels):
            count = rest
            if level < levels - 1:
                count = splat(0)
                for word in range(words):
                    plane = load(s.planes, (level * words + word) * s.stride + column)
                    count = count + _count_lanes(plane & s.masks[mask * words + word])
                rest = rest - count
            if size < WORD:
                a = a + permute(s.tables, table, count)
                b = b + permute(s.tables, table + s.entries, count)
                c = c + permute(s.tables, table + 2 * s.entries, count)
            else:
                a = a + gather(s.tables, table, count)
                b = b + gather(s.tables, table + s.entries, count)
                c = c + gather(s.tables, table + 2 * s.entries, count)
    store(s.scores, column, a)
    store(s.scores, s.stride + column, b)
    store(s.scores, 2 * s.stride + column, c)
    return maximum(maximum(a, b), c)


@inlined
def _score_all(s: Sweep, first: int, least: Any, words: int, levels: int) -> Vector:
    """Score the base with every column from ``first`` on. Return the lanes' highest scores, or ``least``."""
    masks, bias, peak = _make_masks(s, words, levels), 0.0, splat(least)
    for member in range(s.size - 1):
        bias += s.bias[s.base[member]]
    for column in range(first, s.columns, LANES):
        peak = maximum(peak, _score(s, masks, column, bias, words, levels))
    return peak


@inlined
def _next_base(s: Sweep) -> bool:
    """Step to the next subset of the pool in lexical order, if there is one."""
    members, limit = s.size - 1, min(s.pool, s.columns - 1)
    for member in range(members - 1, -1, -1):
        if s.base[member] < limit - members + member:
            s.base[member] += 1
            for later in range(member + 1, members):
                s.base[later] = s.base[later - 1] + 1
            return True
    return False


@kernel
def run_sweep(sweep: Sweep, floor: float) -> tuple[float, float]:
    """Fill ``mass`` and ``best``. Return the log of their unit, and the weight of the best set in that unit.

    A set weighs the sum over the three priors of exp(its score). No score is below ``floor``.
    """
    s = as_pointers(sweep)
    members, shift, best, more = s.size - 1, np.float32(floor), 0.0, True
    while more:
        first = s.base[members - 1] + 1 if members else 0
        if s.words == 1 and s.levels == 3:  # the commonest shape, with its loops unrolled
            peak = _score_all(s, first, shift, 1, 3)
        else:
            peak = _score_all(s, first, shift, s.words, s.levels)
        rise = largest(peak - shift)
        if rise > 0:
            scale = np.exp(np.float64(shift) - np.float64(shift + rise))
            shift, best = shift + rise, best * scale
            for column in range(s.columns):
                s.mass[column] *= scale
        heaviest = sums = splat(0.0)
        for column in range(first, s.columns, LANES):
            weight = splat(0.0)
            for prior in range(3):
                weight = weight + _exp(load(s.scores, prior * s.stride + column) - shift)
            store(s.scores, column, weight)
            heaviest, sums = maximum(heaviest, weight), sums + weight
        total = largest(running_sum(sums))
        for column in range(first, s.columns):
            s.mass[column] += s.scores[column]
        for member in range(members):
            s.mass[s.base[member]] += total
        # Of equally good sets the first stays, whatever the rounding.
        if largest(heaviest) > best * 1.0001:
            for column in range(first, s.columns):
                if s.scores[column] > best * 1.0001:
                    best, s.best[members] = s.scores[column], column
            for member in range(members):
                s.best[member] = s.base[member]
        more = _next_base(s)
    return np.float64(shift), best
