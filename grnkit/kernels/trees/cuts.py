"""Score cuts of 16 columns at once, one column per lane.

Most nodes of a deep tree hold a handful of rows, so vectors along the rows would stay half empty.

Row i has the response y_i and the share w_i of its node's weight, so the shares sum to 1. Its weighted
residual is r_i = w_i (y_i - m), where m is the node's mean. If the shares on one side of a cut sum to W
and the residuals to R, the cut lowers the node's variance by its gain,

    R^2 / (W (1 - W))        (Breiman et al. 1984, Classification and regression trees, section 8.4).
"""

from typing import NamedTuple

import numpy as np

from grnkit.kernels.compiling import Pointer, aligned, inlined, outlined, skip
from grnkit.kernels.lanes import (
    CAN_PERMUTE,
    LANES,
    Vector,
    gather,
    gather_pairs,
    lane_numbers,
    largest,
    load,
    maximum,
    minimum,
    permute,
    splat,
    store,
    to_floats,
    where,
)
from grnkit.kernels.trees.inputs import EncodedInputs, list_stored, row_slot
from grnkit.kernels.trees.randomness import random_units
from grnkit.kernels.trees.sorting import sort_lanes

_PLACE_MASK = 0xFFFF  # a key is a rank and a place in the node, 16 bits each
MAX_SORTED = _PLACE_MASK - LANES  # the places after the rows' are for `keys_without_zeros`
_MAX_PERMUTED = 128 if CAN_PERMUTE else 0  # rows up to which shares and residuals are looked up in registers


class Scratch(NamedTuple):
    shares: Pointer  # float32, by place in the node
    residuals: Pointer  # float32, by place in the node
    pairs: Pointer  # float32: share and residual side by side, by place in the node
    pairs_by_row: Pointer  # float32: the same by row of the inputs; zero between uses
    keys: Pointer  # uint32, a vector for each row of the node
    values: Pointer  # float32, the same memory
    hits: Pointer  # uint32: see `list_stored`
    hit_ranks: Pointer  # uint16
    filled: Pointer  # uint32, by lane
    gains: Pointer  # float32, by drawn column; zero if it cannot be cut
    bounds: Pointer  # float32, by drawn column: the largest rank or value left of its cut
    last_rows: Pointer  # uint32, by drawn column: see `best_presorted_cut`


def make_scratch(rows: int, drawn: int) -> Scratch:
    vectors = aligned(LANES * rows, np.uint32)
    return Scratch(
        shares=aligned(rows, np.float32),
        residuals=aligned(rows, np.float32),
        pairs=aligned(2 * rows, np.float32),
        pairs_by_row=aligned(2 * rows, np.float32),
        keys=vectors,
        values=vectors.view(np.float32),
        hits=np.empty(LANES * (rows + 1), np.uint32),
        hit_ranks=np.empty(LANES * rows, np.uint16),
        filled=np.empty(LANES, np.uint32),
        gains=aligned(drawn, np.float32),
        bounds=aligned(drawn, np.float32),
        last_rows=np.empty(drawn, np.uint32),
    )


@inlined
def gain_of(share: Vector, residual: Vector) -> Vector:
    """Always positive, so that zero can mean "no cut". The floor stops rounding from posing as gain."""
    return (residual * residual + 1e-36) / maximum(share * (splat(1.0) - share), 1e-6)


@inlined
def _share_and_residual(
    scratch: Scratch, n: int, at: int, key: Vector, packed: bool
) -> tuple[Vector, Vector]:
    if packed or n > _MAX_PERMUTED:
        return gather_pairs(scratch.pairs, scratch.keys, at, _PLACE_MASK)
    share, residual = permute(scratch.shares, 0, key), permute(scratch.residuals, 0, key)
    for block in range(2 * LANES, n, 2 * LANES):
        here = (key & _PLACE_MASK) >= block
        share = where(here, permute(scratch.shares, block, key), share)
        residual = where(here, permute(scratch.residuals, block, key), residual)
    return share, residual


@inlined
def ranks_to_keys(keys: Pointer, n: int) -> None:
    for i in range(n):
        store(keys, i * LANES, (load(keys, i * LANES) << 16) | i)


@outlined
def keys_without_zeros(
    inputs: EncodedInputs, scratch: Scratch, rows: Pointer, n: int, columns: Pointer, count: int
) -> int:
    """Make the keys of sparse inputs, one for all the zeros of a lane. Return how many vectors they fill.

    That key has the place n + lane. Shorter lanes are filled up with zeros of no weight.
    """
    keys, pairs, filled, hits = scratch.keys, scratch.pairs, scratch.filled, scratch.hits
    zeros, weightless = skip(pairs, 2 * n), n + LANES
    store(filled, 0, splat(0))
    for lane in range(LANES + 1):
        zeros[2 * lane], zeros[2 * lane + 1] = lane < LANES, 0
    found = list_stored(inputs, rows, n, columns, count, hits)
    for k in range(found):  # a loop of its own, so that these reads from far memory overlap
        scratch.hit_ranks[k] = inputs.ranks[row_slot(inputs, rows[hits[k] >> 4], columns[hits[k] & 15])]
    for k in range(found):
        i, lane = hits[k] >> 4, hits[k] & 15
        keys[filled[lane] * LANES + lane] = scratch.hit_ranks[k] << 16 | i
        filled[lane] += 1
        zeros[2 * lane] -= pairs[2 * i]
        zeros[2 * lane + 1] -= pairs[2 * i + 1]
    ends, zero = load(filled, 0), gather(inputs.ranks, 0, load(columns, 0)) << 16
    length = min(n, largest(ends) + 1)
    for i in range(length):
        spare = zero | where(ends >= i, lane_numbers() + n, weightless)
        store(keys, i * LANES, where(ends > i, load(keys, i * LANES), spare))
    return length


@inlined
def best_cuts(scratch: Scratch, n: int, packed: bool) -> tuple[Vector, Vector]:
    """From n vectors of keys: each lane's best gain, and the last rank left of that cut."""
    keys = scratch.keys
    sort_lanes(keys, n)
    share_left = residual_left = best = splat(0.0)
    key = cut = load(keys, 0)
    for i in range(n - 1):
        share, residual = _share_and_residual(scratch, n, i * LANES, key, packed)
        share_left = share_left + share
        residual_left = residual_left + residual
        following = load(keys, (i + 1) * LANES)
        gain = where((key ^ following) > _PLACE_MASK, gain_of(share_left, residual_left), 0.0)
        cut = where(gain > best, key, cut)
        best = maximum(gain, best)
        key = following
    return best, to_floats(cut >> 16)


@inlined
def random_cuts(scratch: Scratch, n: int, state: Pointer) -> tuple[Vector, Vector]:
    """From `scratch.values`: each lane's gain at a cut drawn uniformly over its range, and that cut."""
    # Rows go in pairs, so that no addition waits for the one before. An odd node gets a weightless extra row.
    values, shares, residuals = scratch.values, scratch.shares, scratch.residuals
    low = high = load(values, 0)
    store(values, n * LANES, low)
    shares[n] = residuals[n] = 0
    for i in range(0, n, 2):
        a, b = load(values, i * LANES), load(values, (i + 1) * LANES)
        low, high = minimum(minimum(a, b), low), maximum(maximum(a, b), high)
    cut = low + random_units(state) * (high - low)
    cut = where(cut < high, cut, low)
    share_a = residual_a = share_b = residual_b = splat(0.0)
    for i in range(0, n, 2):
        left_a = load(values, i * LANES) <= cut
        share_a = where(left_a, share_a + shares[i], share_a)
        residual_a = where(left_a, residual_a + residuals[i], residual_a)
        left_b = load(values, (i + 1) * LANES) <= cut
        share_b = where(left_b, share_b + shares[i + 1], share_b)
        residual_b = where(left_b, residual_b + residuals[i + 1], residual_b)
    return where(low < high, gain_of(share_a + share_b, residual_a + residual_b), 0.0), cut
