"""Which columns a node may try."""

from typing import NamedTuple

import numpy as np

from grnkit.core import Floats, Ints
from grnkit.kernels.compiling import Pointer, aligned, i64, inlined, outlined
from grnkit.kernels.lanes import LANES, lane_numbers, splat, store, to_floats, to_integers
from grnkit.kernels.trees.randomness import random_below, random_bits, random_unit, random_units


class Deck(NamedTuple):
    size: int  # how many columns the pool holds
    hand: int  # how many of them a node draws
    deals_all: bool  # then `drawn` never changes: `hand` columns, twins included, in rising order
    paired: bool  # a drawn column brings its twin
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


def make_deck(pool: Ints, hand: int, priors: Floats | None, twins: Ints | None) -> Deck:
    """Deal `hand` columns of `pool` to each node. Priors (sources x columns) and twins go by column."""
    size = len(pool)
    priors = priors if size else None
    deals_all = hand >= size and priors is None
    everyone = pool if twins is None else np.flatnonzero(np.bincount(np.concatenate([pool, twins[pool]])))
    drawn = aligned(2 * size, np.uint32)
    drawn[: len(everyone)] = everyone
    return Deck(
        size=size,
        hand=len(everyone) if deals_all else min(hand, size),
        deals_all=deals_all,
        paired=twins is not None,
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
    sums[:, size:] = np.divide(
        priors, top, out=np.ones(priors.shape), where=top > 0
    )  # no preference: uniform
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
def _draw_by_prior(deck: Deck, hand: int, state: Pointer) -> int:
    """Pick one prior, then columns in proportion to it, without replacement, while any has weight."""
    sums, base, count = deck.sums, 2 * deck.size * random_below(state, deck.sources), 0
    if deck.hand == deck.size:  # every node takes all, so their order is of no account
        for k in range(deck.size):
            deck.drawn[count] = deck.pool[k]
            count += sums[base + deck.size + k] > 0
        return count
    while count < hand and sums[base + 1] > 0:
        at, mass = 1, random_unit(state) * sums[base + 1]
        while at < deck.size:
            left = sums[base + 2 * at]
            go_right = (mass >= left) & (sums[base + 2 * at + 1] > 0)
            at, mass = 2 * at + go_right, mass - left * go_right
        deck.drawn[count] = deck.pool[at - deck.size]
        deck.picks[count], deck.picked_weights[count] = at, sums[base + at]
        _set_weight(sums, base, at, 0.0)
        count += 1
    for k in range(count):
        _set_weight(sums, base, i64(deck.picks[k]), deck.picked_weights[k])
    return count


@inlined
def _swap_in(deck: Deck, k: int, pick: int) -> int:
    """One step of a Fisher-Yates shuffle of the pool."""
    column = deck.pool[pick]
    deck.pool[pick] = deck.pool[k]
    deck.pool[k] = column
    return column


@inlined
def deal(deck: Deck, hand: int, state: Pointer) -> int:
    """Draw `hand` columns into `deck.drawn`, each beside its twin, and return how many are there."""
    if deck.deals_all:
        return deck.hand
    if deck.sources:
        hand = _draw_by_prior(deck, hand, state)
    else:
        for at in range(0, hand, LANES):
            place = lane_numbers() + at
            store(
                deck.picks, at, place + to_integers(random_units(state) * to_floats(splat(deck.size) - place))
            )
        for k in range(hand):
            deck.drawn[k] = _swap_in(deck, k, deck.picks[k])
    if not deck.paired:
        return hand
    flip = random_bits(state) & 1
    for k in range(hand - 1, -1, -1):
        column = deck.drawn[k]
        deck.drawn[2 * k + flip], deck.drawn[2 * k + 1 - flip] = column, deck.twins[column]
    return 2 * hand


@inlined
def deal_next(deck: Deck, k: int, state: Pointer) -> tuple[int, int]:
    """The k-th column of a uniform shuffle, and its twin (or itself again), in random order."""
    column = twin = i64(_swap_in(deck, k, k + random_below(state, deck.size - k)))
    if deck.paired:
        twin = i64(deck.twins[column])
        change = (twin - column) * (random_bits(state) & 1)
        column, twin = column + change, twin - change
    return column, twin
