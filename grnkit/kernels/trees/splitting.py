"""Decide how a node is split."""

from typing import NamedTuple

from grnkit.kernels.compiling import Pointer, f32, i64, inlined, outlined, skip
from grnkit.kernels.lanes import LANES, lane_numbers, largest, load, maximum, splat, store, where
from grnkit.kernels.trees.cuts import (
    MAX_SORTED,
    Scratch,
    best_cuts,
    keys_without_zeros,
    random_cuts,
    ranks_to_keys,
)
from grnkit.kernels.trees.draws import ColumnSampler, draw_columns, draw_next
from grnkit.kernels.trees.inputs import EncodedInputs, fetch, level_at, value_at
from grnkit.kernels.trees.presorted import best_presorted_cut, bound_of_cut, prefetch_column
from grnkit.kernels.trees.randomness import random_below, random_lanes, random_unit

_TIE = f32(1 - 2e-6)  # gains this close to the best differ only by rounding
_SORTING_COST = 2  # of a cell, against passing one in a presorted column
_SPARSE_SORTING_COST = 1  # zeros are looked up, but not sorted


class SplitOptions(NamedTuple):
    max_depth: int
    min_split: int  # a node of fewer distinct rows is a leaf
    random_splits: float  # the chance that a node takes a random column and cut, with no search


class Splitter(NamedTuple):
    """All that splitting a node needs. Cuts are the best ones if the inputs are ranked, else random."""

    inputs: EncodedInputs
    options: SplitOptions
    sampler: ColumnSampler
    scratch: Scratch
    response: Pointer  # float64, by row
    weights: Pointer  # float64, by row, for this tree
    state: Pointer  # uint64


class Node(NamedTuple):
    rows: Pointer  # uint32
    size: int
    weight: float
    mean: float


class Split(NamedTuple):
    """A row goes left if its cell in the column is at most `bound`."""

    column: int  # -1 if all are constant in the node
    bound: float
    by_level: bool  # compare `level_at`, which the search left in the cache, rather than `value_at`
    centred: bool  # to predict, the threshold lies halfway between the two sides rather than at `bound`


@inlined
def _varies(inputs: EncodedInputs, node: Node, column: int) -> bool:
    first, i = level_at(inputs, node.rows[0], column), 1
    while i < node.size and level_at(inputs, node.rows[i], column) == first:
        i += 1
    return i < node.size


@inlined
def _any_varying(splitter: Splitter, node: Node) -> int:
    """A column drawn uniformly from those that vary in the node, or -1."""
    for k in range(splitter.sampler.size):
        column, twin = draw_next(splitter.sampler, k, splitter.state)
        for _ in range(1 + splitter.sampler.has_twins):
            if _varies(splitter.inputs, node, column):
                return column
            column = twin
    return -1


@inlined
def _split_pair(splitter: Splitter, node: Node, column: int) -> Split:
    a, b = level_at(splitter.inputs, node.rows[0], column), level_at(splitter.inputs, node.rows[1], column)
    fraction = 0.0 if splitter.inputs.ranked else random_unit(splitter.state)
    return Split(column, between(min(a, b), max(a, b), fraction), True, splitter.inputs.ranked)


@inlined
def _split_at_random(splitter: Splitter, node: Node, column: int) -> Split:
    """Cut midway between two distinct values drawn from the node."""
    a = b = value_at(splitter.inputs, node.rows[random_below(splitter.state, node.size)], column)
    while a == b:
        b = value_at(splitter.inputs, node.rows[random_below(splitter.state, node.size)], column)
    return Split(column, between(min(a, b), max(a, b), 0.5), False, False)


@inlined
def between(low: float, high: float, fraction: float) -> float:
    """A float32 that far from low to high, and below high."""
    point = f32(low + (high - low) * fraction)
    return point if point < high else low


@inlined
def _share_and_residual(splitter: Splitter, node: Node, i: int) -> tuple[float, float]:
    """Of the node's i-th row. Centring on the node's own mean makes float32 enough."""
    share = splitter.weights[node.rows[i]] * (1 / node.weight) + 1e-30  # still above zero as a float32
    return share, share * (splitter.response[node.rows[i]] - node.mean)


@outlined
def _score_presorted(splitter: Splitter, node: Node, count: int) -> None:
    scratch, pairs = splitter.scratch, splitter.scratch.pairs_by_row
    for i in range(node.size):
        row = node.rows[i]
        pairs[2 * row], pairs[2 * row + 1] = _share_and_residual(splitter, node, i)
    for k in range(count):
        column = i64(splitter.sampler.drawn[k])
        if splitter.inputs.sparse:
            prefetch_column(splitter.inputs, splitter.sampler.drawn[min(k + 1, count - 1)])
        scratch.gains[k], scratch.last_rows[k] = best_presorted_cut(splitter.inputs, pairs, node.size, column)
    for i in range(node.size):
        pairs[2 * node.rows[i]] = pairs[2 * node.rows[i] + 1] = 0


@inlined
def _score_in_lanes(splitter: Splitter, node: Node, count: int) -> None:
    inputs, scratch = splitter.inputs, splitter.scratch
    n, in_order = node.size, splitter.sampler.takes_all
    for i in range(n):
        share, residual = _share_and_residual(splitter, node, i)
        scratch.shares[i] = scratch.pairs[2 * i] = share
        scratch.residuals[i] = scratch.pairs[2 * i + 1] = residual
    for at in range(0, count, LANES):
        columns, lanes = skip(splitter.sampler.drawn, at), min(LANES, count - at)
        if inputs.ranked:
            length, packed = n, inputs.sparse and n > LANES
            if packed:
                length = keys_without_zeros(inputs, scratch, node.rows, n, columns, lanes)
            else:
                fetch(
                    inputs, inputs.ranks, node.rows, n, columns, lanes, in_order, scratch.hits, scratch.keys
                )
                ranks_to_keys(scratch.keys, n)
            gains, bounds = best_cuts(scratch, length, packed)
        else:
            fetch(
                inputs,
                inputs.row_values,
                node.rows,
                n,
                columns,
                lanes,
                in_order,
                scratch.hits,
                scratch.values,
            )
            gains, bounds = random_cuts(scratch, n, splitter.state)
        store(scratch.bounds, at, bounds)
        store(scratch.gains, at, gains)


@inlined
def _best_column(splitter: Splitter, count: int) -> int:
    """Which of the drawn columns gains most, ties broken at random; -1 if none can be cut."""
    gains, mask = splitter.scratch.gains, splitter.sampler.place_mask
    best, highest = splat(0.0), splat(0)
    for at in range(0, count, LANES):
        best = maximum(where(lane_numbers() + at < count, load(gains, at), 0.0), best)
    top = largest(best)
    # Each column gets a random number with its place in the low bits; of the tied ones, the highest wins.
    for at in range(0, count, LANES):
        places = lane_numbers() + at
        tie_break = (random_lanes(splitter.state) & ~mask) | places
        tied = (places < count) & (load(gains, at) >= top * _TIE)
        highest = maximum(where(tied, tie_break, 0), highest)
    return largest(highest) & mask if top > 0 else -1


@inlined
def _prefers_presorted(inputs: EncodedInputs, n: int, count: int) -> bool:
    sorting = (_SPARSE_SORTING_COST if inputs.sparse else _SORTING_COST) * n * ((count + LANES - 1) & -LANES)
    passing = count * inputs.runs[2 * inputs.columns]  # over all columns, so `sorting` is scaled to match
    return inputs.ranked and n > LANES and (n > MAX_SORTED or sorting * inputs.columns > passing)


@inlined
def _search(splitter: Splitter, node: Node, count: int) -> Split:
    """The best split of the drawn columns."""
    inputs, scratch = splitter.inputs, splitter.scratch
    presorted = _prefers_presorted(inputs, node.size, count)
    if presorted:
        _score_presorted(splitter, node, count)
    else:
        _score_in_lanes(splitter, node, count)
    k = _best_column(splitter, count)
    if k < 0:
        return Split(-1, f32(0), False, False)
    column = i64(splitter.sampler.drawn[k])
    bound = bound_of_cut(inputs, scratch.last_rows[k], column) if presorted else scratch.bounds[k]
    return Split(column, bound, not presorted, inputs.ranked)


@inlined
def _spare_column(splitter: Splitter, node: Node) -> int:
    """The first column that varies in the node if the draw goes on, or -1."""
    if not splitter.sampler.sources:
        return _any_varying(splitter, node)
    for k in range(draw_columns(splitter.sampler, splitter.sampler.size, splitter.state)):
        if _varies(splitter.inputs, node, splitter.sampler.drawn[k]):
            return i64(splitter.sampler.drawn[k])
    return -1


@inlined
def find_split(splitter: Splitter, node: Node) -> Split:
    sampler, options = splitter.sampler, splitter.options
    at_random = options.random_splits > 0 and random_unit(splitter.state) < options.random_splits
    # Every column that tells two rows apart splits them equally well, so they need no search.
    if at_random or (node.size == 2 and not sampler.sources):
        column = _any_varying(splitter, node)
        if column < 0:
            return Split(-1, f32(0), False, False)
        return (
            _split_pair(splitter, node, column)
            if node.size == 2
            else _split_at_random(splitter, node, column)
        )
    count = draw_columns(sampler, sampler.mtry, splitter.state)
    for attempt in range(2):  # a loop, so that the search is compiled once
        split = _search(splitter, node, count)
        if split.column >= 0 or sampler.takes_all or attempt:
            break
        spare = _spare_column(splitter, node)
        if spare < 0:
            break
        sampler.drawn[0], count = spare, 1
    return split
