"""The kernel that scores many sets of inputs, 16 at a time, by counting bits.

The score is the marginal likelihood of plugins/searchers/marginal_likelihood.py. A set is a base plus one
later column. The base splits the rows into cells, held as bit masks. Each lane splits those cells further
by the levels of its own column, and looks the counts up in tables.
"""

from typing import Any, NamedTuple

import numpy as np

from grnkit.core import Array
from grnkit.kernels.compiling import as_pointers, inlined, kernel
from grnkit.kernels.lanes import (
    LANES,
    Vector,
    count_bits,
    count_bits_by_lane,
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
    log_odds: Array  # per column, its term in the set's log prior; very low past the last column
    # Working space
    base: Array
    cells: Array
    parts: Array
    masks: Array
    mask_tables: Array
    mask_sizes: Array
    scores: Array  # 3 x stride
    # Results
    total_weights: Array  # per column, the summed weight of the sets that hold it
    best: Array


@inlined
def _exp(x: Vector) -> Vector:
    """exp(x) = exp(x / 128)^128, by a Taylor series. It stops at exp(-80), short of denormal numbers."""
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
def _make_masks(sweep: Sweep, words: int, levels: int) -> int:
    """List the base's cells, whole and by class. Those of under two rows add nothing, however they split."""
    cells, parts, count = sweep.cells, sweep.parts, 1
    for word in range(words):
        cells[word] = sweep.outcomes[sweep.classes * words + word]
    for member in range(sweep.size - 1):
        kept = 0
        for cell in range(count):
            for level in range(levels):
                plane = level * words * sweep.stride + sweep.base[member]
                kept += _intersect(words, cells, cell, sweep.planes, plane, sweep.stride, parts, kept) > 1
        cells, parts, count = parts, cells, kept
    masks = 0
    for cell in range(count):
        for kind in range(sweep.classes + 1):
            rows = _intersect(words, cells, cell, sweep.outcomes, kind * words, 1, sweep.masks, masks)
            sweep.mask_tables[masks], sweep.mask_sizes[masks] = kind * 3 * sweep.entries, rows
            masks += rows > 1
    return masks


@inlined
def _score(sweep: Sweep, masks: int, column: int, log_odds: float, words: int, levels: int) -> Vector:
    """Store the log weights, under each prior, of the base with each of 16 columns. Return the highest."""
    # a, b and c are the scores under the three priors.
    a = b = c = load(sweep.log_odds, column) + log_odds
    for mask in range(masks):
        table, size = sweep.mask_tables[mask], sweep.mask_sizes[mask]
        rest = splat(size)
        for level in range(levels):
            count = rest
            if level < levels - 1:
                count = splat(0)
                for word in range(words):
                    plane = load(sweep.planes, (level * words + word) * sweep.stride + column)
                    count = count + count_bits_by_lane(plane & sweep.masks[mask * words + word])
                rest = rest - count
            if size < WORD:
                a = a + permute(sweep.tables, table, count)
                b = b + permute(sweep.tables, table + sweep.entries, count)
                c = c + permute(sweep.tables, table + 2 * sweep.entries, count)
            else:
                a = a + gather(sweep.tables, table, count)
                b = b + gather(sweep.tables, table + sweep.entries, count)
                c = c + gather(sweep.tables, table + 2 * sweep.entries, count)
    store(sweep.scores, column, a)
    store(sweep.scores, sweep.stride + column, b)
    store(sweep.scores, 2 * sweep.stride + column, c)
    return maximum(maximum(a, b), c)


@inlined
def _score_all(sweep: Sweep, first: int, least: Any, words: int, levels: int) -> Vector:
    """Score the base with every column from ``first`` on. Return the lanes' highest scores, or ``least``."""
    masks = _make_masks(sweep, words, levels)
    log_odds, peak = 0.0, splat(least)
    for member in range(sweep.size - 1):
        log_odds += sweep.log_odds[sweep.base[member]]
    for column in range(first, sweep.columns, LANES):
        peak = maximum(peak, _score(sweep, masks, column, log_odds, words, levels))
    return peak


@inlined
def _next_base(sweep: Sweep) -> bool:
    """Step to the next subset of the pool in lexical order, if there is one."""
    members, limit = sweep.size - 1, min(sweep.pool, sweep.columns - 1)
    for member in range(members - 1, -1, -1):
        if sweep.base[member] < limit - members + member:
            sweep.base[member] += 1
            for later in range(member + 1, members):
                sweep.base[later] = sweep.base[later - 1] + 1
            return True
    return False


@kernel
def run_sweep(arrays: Sweep, floor: float) -> tuple[float, float]:
    """Fill ``total_weights`` and ``best``. Return the log of their unit, and the best set's weight.

    A set weighs the sum over the three priors of exp(its score). No score is below ``floor``.
    """
    sweep = as_pointers(arrays)
    members = sweep.size - 1
    log_unit = np.float32(floor)  # weights are held relative to the highest score so far, lest they overflow
    best, more = 0.0, True
    while more:
        first = sweep.base[members - 1] + 1 if members else 0
        if sweep.words == 1 and sweep.levels == 3:  # the commonest shape, with its loops unrolled
            peak = _score_all(sweep, first, log_unit, 1, 3)
        else:
            peak = _score_all(sweep, first, log_unit, sweep.words, sweep.levels)
        rise = largest(peak - log_unit)
        if rise > 0:
            scale = np.exp(np.float64(log_unit) - np.float64(log_unit + rise))
            log_unit = log_unit + rise
            best *= scale
            for column in range(sweep.columns):
                sweep.total_weights[column] *= scale
        heaviest = sums = splat(0.0)
        for column in range(first, sweep.columns, LANES):
            weight = splat(0.0)
            for prior in range(3):
                weight = weight + _exp(load(sweep.scores, prior * sweep.stride + column) - log_unit)
            store(sweep.scores, column, weight)
            heaviest = maximum(heaviest, weight)
            sums = sums + weight
        total = largest(running_sum(sums))
        for column in range(first, sweep.columns):
            sweep.total_weights[column] += sweep.scores[column]
        for member in range(members):
            sweep.total_weights[sweep.base[member]] += total
        # Of equally good sets the first stays, whatever the rounding.
        if largest(heaviest) > best * 1.0001:
            for column in range(first, sweep.columns):
                if sweep.scores[column] > best * 1.0001:
                    best, sweep.best[members] = sweep.scores[column], column
            for member in range(members):
                sweep.best[member] = sweep.base[member]
        more = _next_base(sweep)
    return np.float64(log_unit), best
