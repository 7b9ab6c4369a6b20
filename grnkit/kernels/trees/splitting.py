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
from grnkit.kernels.trees.draws import Deck, deal, deal_next
from grnkit.kernels.trees.presorted import best_presorted_cut, bound_of_cut, prefetch_column
from grnkit.kernels.trees.randomness import random_below, random_lanes, random_unit
from grnkit.kernels.trees.table import Table, fetch, level_at, value_at

_TIE = f32(1 - 2e-6)  # gains this close to the best differ only by rounding
_SORTING_COST = 2  # of a cell, against passing one in a presorted column
_SPARSE_SORTING_COST = 1  # zeros are looked up, but not sorted


class Rules(NamedTuple):
    max_depth: int
    min_split: int  # a node of fewer distinct rows is a leaf
    random_splits: float  # the chance that a node takes a random column and cut, with no search


class Job(NamedTuple):
    """All that splitting a node needs. Cuts are the best ones if the table is ranked, else random."""

    table: Table
    rules: Rules
    deck: Deck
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
    centred: bool  # for unseen rows, the threshold lies halfway between the two sides rather than at `bound`


@inlined
def _varies(table: Table, node: Node, column: int) -> bool:
    first, i = level_at(table, node.rows[0], column), 1
    while i < node.size and level_at(table, node.rows[i], column) == first:
        i += 1
    return i < node.size


@inlined
def _any_varying(job: Job, node: Node) -> int:
    """A column drawn uniformly from those that vary in the node, or -1."""
    for k in range(job.deck.size):
        column, twin = deal_next(job.deck, k, job.state)
        for _ in range(1 + job.deck.paired):
            if _varies(job.table, node, column):
                return column
            column = twin
    return -1


@inlined
def _split_pair(job: Job, node: Node, column: int) -> Split:
    a, b = level_at(job.table, node.rows[0], column), level_at(job.table, node.rows[1], column)
    fraction = 0.0 if job.table.ranked else random_unit(job.state)
    return Split(column, between(min(a, b), max(a, b), fraction), True, job.table.ranked)


@inlined
def _split_at_random(job: Job, node: Node, column: int) -> Split:
    """Cut midway between two distinct values drawn from the node."""
    a = b = value_at(job.table, node.rows[random_below(job.state, node.size)], column)
    while a == b:
        b = value_at(job.table, node.rows[random_below(job.state, node.size)], column)
    return Split(column, between(min(a, b), max(a, b), 0.5), False, False)


@inlined
def between(low: float, high: float, fraction: float) -> float:
    """A float32 that far from low to high, and below high."""
    point = f32(low + (high - low) * fraction)
    return point if point < high else low


@inlined
def _share_and_pull(job: Job, node: Node, i: int) -> tuple[float, float]:
    """Of the node's i-th row. Centring on the node's own mean makes float32 enough."""
    share = job.weights[node.rows[i]] * (1 / node.weight) + 1e-30  # still above zero as a float32
    return share, share * (job.response[node.rows[i]] - node.mean)


@outlined
def _score_presorted(job: Job, node: Node, count: int) -> None:
    scratch, pairs = job.scratch, job.scratch.pairs_by_row
    for i in range(node.size):
        pairs[2 * node.rows[i]], pairs[2 * node.rows[i] + 1] = _share_and_pull(job, node, i)
    for k in range(count):
        column = i64(job.deck.drawn[k])
        if job.table.sparse:
            prefetch_column(job.table, job.deck.drawn[min(k + 1, count - 1)])
        scratch.gains[k], scratch.last_rows[k] = best_presorted_cut(job.table, pairs, node.size, column)
    for i in range(node.size):
        pairs[2 * node.rows[i]] = pairs[2 * node.rows[i] + 1] = 0


@inlined
def _score_in_lanes(job: Job, node: Node, count: int) -> None:
    table, scratch, in_order, n = job.table, job.scratch, job.deck.deals_all, node.size
    for i in range(n):
        share, pull = _share_and_pull(job, node, i)
        scratch.shares[i] = scratch.pairs[2 * i] = share
        scratch.pulls[i] = scratch.pairs[2 * i + 1] = pull
    for at in range(0, count, LANES):
        columns, lanes = skip(job.deck.drawn, at), min(LANES, count - at)
        if table.ranked:
            length, packed = n, table.sparse and n > LANES
            if packed:
                length = keys_without_zeros(table, scratch, node.rows, n, columns, lanes)
            else:
                fetch(table, table.ranks, node.rows, n, columns, lanes, in_order, scratch.hits, scratch.keys)
                ranks_to_keys(scratch.keys, n)
            gains, bounds = best_cuts(scratch, length, packed)
        else:
            fetch(
                table, table.row_values, node.rows, n, columns, lanes, in_order, scratch.hits, scratch.values
            )
            gains, bounds = random_cuts(scratch, n, job.state)
        store(scratch.bounds, at, bounds)
        store(scratch.gains, at, gains)


@inlined
def _winner(job: Job, count: int) -> int:
    """Which of the drawn columns gains most, ties broken at random; -1 if none can be cut."""
    gains, mask = job.scratch.gains, job.deck.place_mask
    best, lot = splat(0.0), splat(0)
    for at in range(0, count, LANES):
        best = maximum(where(lane_numbers() + at < count, load(gains, at), 0.0), best)
    top = largest(best)
    for at in range(0, count, LANES):
        places = lane_numbers() + at
        ticket = (random_lanes(job.state) & ~mask) | places
        lot = maximum(where((places < count) & (load(gains, at) >= top * _TIE), ticket, 0), lot)
    return largest(lot) & mask if top > 0 else -1


@inlined
def _prefers_presorted(table: Table, n: int, count: int) -> bool:
    sorting = (_SPARSE_SORTING_COST if table.sparse else _SORTING_COST) * n * ((count + LANES - 1) & -LANES)
    passing = count * table.runs[2 * table.columns]  # over all columns, so `sorting` is scaled to match
    return table.ranked and n > LANES and (n > MAX_SORTED or sorting * table.columns > passing)


@inlined
def _search(job: Job, node: Node, count: int) -> Split:
    """The best split of the drawn columns."""
    table, scratch = job.table, job.scratch
    presorted = _prefers_presorted(table, node.size, count)
    if presorted:
        _score_presorted(job, node, count)
    else:
        _score_in_lanes(job, node, count)
    k = _winner(job, count)
    if k < 0:
        return Split(-1, f32(0), False, False)
    column = i64(job.deck.drawn[k])
    bound = bound_of_cut(table, scratch.last_rows[k], column) if presorted else scratch.bounds[k]
    return Split(column, bound, not presorted, table.ranked)


@inlined
def _spare_column(job: Job, node: Node) -> int:
    """The first column that varies in the node if the draw goes on, or -1."""
    if not job.deck.sources:
        return _any_varying(job, node)
    for k in range(deal(job.deck, job.deck.size, job.state)):
        if _varies(job.table, node, job.deck.drawn[k]):
            return i64(job.deck.drawn[k])
    return -1


@inlined
def find_split(job: Job, node: Node) -> Split:
    deck, rules = job.deck, job.rules
    at_random = rules.random_splits > 0 and random_unit(job.state) < rules.random_splits
    # Every column that tells two rows apart splits them equally well, so they need no search.
    if at_random or (node.size == 2 and not deck.sources):
        column = _any_varying(job, node)
        if column < 0:
            return Split(-1, f32(0), False, False)
        return _split_pair(job, node, column) if node.size == 2 else _split_at_random(job, node, column)
    count = deal(deck, deck.hand, job.state)
    for attempt in range(2):
        split = _search(job, node, count)
        if split.column >= 0 or deck.deals_all or attempt:
            break
        spare = _spare_column(job, node)
        if spare < 0:
            break
        deck.drawn[0], count = spare, 1
    return split
