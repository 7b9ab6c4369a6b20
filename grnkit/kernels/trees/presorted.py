"""Score the cuts of a large node along a column that was sorted once, 16 rows at a time.

Rows outside the node count for nothing. A gain needs the sums on only one side of its cut, so both
runs of a column are walked from the outside in, and its zeros are never visited.
"""

import numpy as np

from grnkit.kernels.compiling import Pointer, f32, i64, inlined
from grnkit.kernels.lanes import (
    LANES,
    Vector,
    count_lanes,
    gather_pairs,
    lane_numbers,
    largest,
    last_lane,
    load,
    maximum,
    prefetch,
    running_sum,
    splat,
    to_mask,
    where,
)
from grnkit.kernels.trees.cuts import gain_of
from grnkit.kernels.trees.inputs import EncodedInputs, value_at

_AHEAD = 32 * LANES  # entries of `order` that are asked for before they are needed


@inlined
def prefetch_column(inputs: EncodedInputs, column: int) -> None:
    for at in range(0, _AHEAD, LANES):
        prefetch(inputs.order, inputs.runs[2 * column] + at)


@inlined
def _read(inputs: EncodedInputs, pairs_by_row: Pointer, at: int) -> tuple[Vector, Vector]:
    """The shares and residuals of the next 16 rows in `order`."""
    prefetch(inputs.order, at + _AHEAD)
    return gather_pairs(pairs_by_row, inputs.order, at, 0xFFFFFFFF)


@inlined
def _pass_ties(inputs: EncodedInputs, pairs_by_row: Pointer, at: int) -> tuple[int, int, Vector, Vector]:
    """Pass whole vectors of equal values, as in counts. Return where they end, and the node's part."""
    passed, share, residual = 0, splat(0.0), splat(0.0)
    while not inputs.tie_ends[at >> 4]:
        shares, residuals = _read(inputs, pairs_by_row, at)
        share = share + shares
        residual = residual + residuals
        passed += count_lanes(shares > 0.0)
        at += LANES
    return at, passed, share, residual


@inlined
def best_presorted_cut(
    inputs: EncodedInputs, pairs_by_row: Pointer, n: int, column: int
) -> tuple[float, int]:
    """The best gain of a column in a node of n rows, and the last row passed before that cut."""
    best_gain, row = f32(0), 0
    for run in range(2 * column, 2 * column + 2):
        share = residual = best = splat(0.0)
        cut, at = splat(0), inputs.runs[run]
        ahead = n  # the node's rows that are yet to be passed
        while ahead and at < inputs.runs[run + 1]:
            if not inputs.tie_ends[at >> 4]:
                at, passed, shares, residuals = _pass_ties(inputs, pairs_by_row, at)
                ahead -= passed
                if not ahead:
                    break
                share = share + last_lane(running_sum(shares))
                residual = residual + last_lane(running_sum(residuals))
            shares, residuals = _read(inputs, pairs_by_row, at)
            share = last_lane(share) + running_sum(shares)
            residual = last_lane(residual) + running_sum(residuals)
            gain = where(to_mask(inputs.tie_ends[at >> 4]) & (share > 0.0), gain_of(share, residual), 0.0)
            ahead -= count_lanes(shares > 0.0)
            if not ahead:  # no cut may follow the node's last row
                gain = where(lane_numbers() < largest(where(shares > 0.0, lane_numbers(), 0)), gain, 0.0)
            cut = where(gain > best, load(inputs.order, at), cut)
            best = maximum(gain, best)
            at += LANES
        top = largest(best)
        if top > best_gain:
            best_gain, row = top, i64(largest(where(best >= top, cut, 0)))
    return best_gain, row


@inlined
def bound_of_cut(inputs: EncodedInputs, row: int, column: int) -> float:
    """The largest value left of the cut that follows this row."""
    value = value_at(inputs, row, column)
    return np.nextafter(value, f32(0)) if value > 0 else value
