"""Which columns a node may try."""

from typing import NamedTuple

import numpy as np

from grnkit.core import Floats, Ints
from grnkit.kernels.compiling import Pointer, aligned, i64, inlined, outlined
from grnkit.kernels.lanes import LANES, lane_numbers, splat, store, to_floats, to_integers
from grnkit.kernels.trees.randomness import random_below, random_bits, random_unit, random_units


class ColumnSampler(NamedTuple):
    """Draws, at each node and without replacement, the columns that it tries (Breiman's mtry)."""

    size: int  # how many columns the pool holds
    mtry: int  # how many of them a node draws
    takes_all: bool  # then `drawn` never changes: `mtry` columns, twins included, in rising order
    has_twins: bool  # a drawn column brings its twin
    place_mask: int  # enough bits for any place in `drawn`
    sources: int  # how many priors there are; with none, draws are uniform
    pool: Pointer  # uint32
    twins: Pointer  # uint32, by column
    # For each prior a binary tree of 2 * size sums: entry size + k weighs pool[k], and entry i is the sum
    # of entries 2 i and 2 i + 1.
    sums: Pointer  # float64
    drawn: Pointer  # uint32
    picks: Pointer  # uint32, scratch
    picked_weights: Pointer  # float64, scratch


def make_sampler(pool: Ints, mtry: int, priors: Floats | None, twins: Ints | None) -> ColumnSampler:
    """Let each node draw `mtry` columns of `pool`. Priors (sources x columns) and twins go by column."""
    size = len(pool)
    priors = priors if size else None
    takes_all = mtry >= size and priors is None
    all_columns = pool if twins is None else np.flatnonzero(np.bincount(np.concatenate([pool, twins[pool]])))
    drawn = aligned(2 * size, np.uint32)
    drawn[: len(all_columns)] = all_columns
    return ColumnSampler(
        size=size,
        mtry=len(all_columns) if takes_all else min(mtry, size),
        takes_all=takes_all,
        has_twins=twins is not None,
        place_mask=(1 << (2 * size).bit_length()) - 1,
        sources=0 if priors is None else len(priors),
        pool=pool.astype(np.uint32),
        twins=np.empty(0, np.uint32) if twins is None else twins.astype(np.uint32),
        sums=np.empty(0) if priors is None else _sum_trees(priors[:, pool]),
        drawn=drawn,
        picks=np.empty(size + LANES, np.uint32),
        picked_weights=np.empty(size),
    )


def _sum_trees(priors: Floats) -> Floats:
    size, top = priors.shape[1], priors.max(axis=1, keepdims=True)
    sums = np.zeros((len(priors), 2 * size))
    # A prior that is zero throughout has no preference, and so is uniform.
    sums[:, size:] = np.divide(priors, top, out=np.ones(priors.shape), where=top > 0)
    while size > 1:
        first = (size + 1) // 2
        sums[:, first:size] = sums[:, 2 * first : 2 * size : 2] + sums[:, 2 * first + 1 : 2 * size : 2]
        size = first
    return sums.ravel()


@inlined
def _set_weight(sums: Pointer, base: int, leaf: int, weight: float) -> None:
    # Sums are formed afresh, never by subtraction: priors span many orders of magnitude.
    sums[base + leaf] = weight
    while leaf > 1:
        weight += sums[base + (leaf ^ 1)]
        leaf >>= 1
        sums[base + leaf] = weight


@outlined
def _draw_by_prior(sampler: ColumnSampler, mtry: int, state: Pointer) -> int:
    """Pick one prior, then columns in proportion to it, without replacement, while any has weight."""
    sums, count = sampler.sums, 0
    base = 2 * sampler.size * random_below(state, sampler.sources)
    if sampler.mtry == sampler.size:  # every node takes all, so their order is of no account
        for k in range(sampler.size):
            sampler.drawn[count] = sampler.pool[k]
            count += sums[base + sampler.size + k] > 0
        return count
    while count < mtry and sums[base + 1] > 0:
        at, mass = 1, random_unit(state) * sums[base + 1]
        while at < sampler.size:
            left = sums[base + 2 * at]
            go_right = (mass >= left) & (sums[base + 2 * at + 1] > 0)
            at = 2 * at + go_right
            mass -= left * go_right
        sampler.drawn[count] = sampler.pool[at - sampler.size]
        sampler.picks[count], sampler.picked_weights[count] = at, sums[base + at]
        _set_weight(sums, base, at, 0.0)
        count += 1
    for k in range(count):
        _set_weight(sums, base, i64(sampler.picks[k]), sampler.picked_weights[k])
    return count


@inlined
def _swap_in(sampler: ColumnSampler, k: int, pick: int) -> int:
    """One step of a Fisher-Yates shuffle of the pool."""
    column = sampler.pool[pick]
    sampler.pool[pick] = sampler.pool[k]
    sampler.pool[k] = column
    return column


@inlined
def draw_columns(sampler: ColumnSampler, mtry: int, state: Pointer) -> int:
    """Draw `mtry` columns into `sampler.drawn`, each beside its twin, and return how many are there."""
    if sampler.takes_all:
        return sampler.mtry
    if sampler.sources:
        mtry = _draw_by_prior(sampler, mtry, state)
    else:
        for at in range(0, mtry, LANES):
            place = lane_numbers() + at
            remaining = to_floats(splat(sampler.size) - place)
            store(sampler.picks, at, place + to_integers(random_units(state) * remaining))
        for k in range(mtry):
            sampler.drawn[k] = _swap_in(sampler, k, sampler.picks[k])
    if not sampler.has_twins:
        return mtry
    flip = random_bits(state) & 1
    for k in range(mtry - 1, -1, -1):
        column = sampler.drawn[k]
        sampler.drawn[2 * k + flip], sampler.drawn[2 * k + 1 - flip] = column, sampler.twins[column]
    return 2 * mtry


@inlined
def draw_next(sampler: ColumnSampler, k: int, state: Pointer) -> tuple[int, int]:
    """The k-th column of a uniform shuffle, and its twin (or itself again), in random order."""
    column = twin = i64(_swap_in(sampler, k, k + random_below(state, sampler.size - k)))
    if sampler.has_twins:
        twin = i64(sampler.twins[column])
        change = (twin - column) * (random_bits(state) & 1)
        column, twin = column + change, twin - change
    return column, twin
