"""A collapsed Gibbs sampler over which few columns explain a response.

The response is a sum of single effects (Wang, Sarkar, Carbonetto and Stephens 2020, JRSS B 82, 1273-1300):
each of a few slots holds one column or none. Here a slot is redrawn from its exact conditional, with all
coefficients and the noise integrated out. Columns belong to sources, of which each fills at most one slot;
the columns of a source stand side by side.
"""

from typing import NamedTuple

import numpy as np

from grnkit.core import Array, Floats, Ints
from grnkit.plugins.methods.kinetic.filters import kernel

EMPTY, BARRED = -1, -1e4  # a slot with no column; the log prior odds of a column that may not be used
_LEAST_RESIDUAL = 1e-5  # of the total sum of squares; single precision resolves no better


class _Sweep(NamedTuple):
    """The regression on the slots' columns S, kept up to date by rank-one changes. The response is last."""

    slots: Ints
    products: Floats  # X_S' X
    inverse: Floats  # (X_S' X_S + ridge)^-1
    coefficients: Floats  # inverse @ products
    squares: Floats  # of each column's residual on S
    moments: Floats  # each column's residual times the response's


@kernel
def _subtract(row: Floats, factor: float, other: Floats) -> None:
    """As a function of two rows, this runs on whole vectors; within one matrix, it would not."""
    for c in range(len(row)):
        row[c] -= factor * other[c]


@kernel
def _add(state: _Sweep, slot: int, column: int, products: Array, ridge: float) -> None:
    slots, known, inverse, coefficients, squares, moments = state
    along, pivot = coefficients[:, column].copy(), max(squares[column], 0.0) + ridge
    new = coefficients[slot]
    for c in range(len(new)):
        known[slot, c] = new[c] = products[c]
    for other in range(len(slots)):
        if slots[other] != EMPTY:
            _subtract(new, along[other], known[other])
    with_response = new[-1]
    for c in range(len(new)):
        share = new[c] / pivot
        squares[c] -= share * new[c]
        moments[c] -= share * with_response
        new[c] = share
    along[slot] = -1
    for other in range(len(slots)):
        if slots[other] != EMPTY:
            _subtract(coefficients[other], along[other], new)
        for k in range(len(slots)):
            inverse[other, k] += along[other] * along[k] / pivot
    slots[slot] = column


@kernel
def _remove(state: _Sweep, slot: int) -> None:
    slots, _, inverse, coefficients, squares, moments = state
    slots[slot] = EMPTY
    old, along = coefficients[slot], inverse[slot].copy()
    pivot, with_response = 1 / along[slot], old[-1]
    for c in range(len(old)):
        squares[c] += pivot * old[c] * old[c]
        moments[c] += pivot * old[c] * with_response
    for other in range(len(slots)):
        share = pivot * along[other]
        if slots[other] != EMPTY:
            _subtract(coefficients[other], share, old)
        for k in range(len(slots)):
            inverse[other, k] -= share * along[k]
    old[:], inverse[slot], inverse[:, slot] = 0, 0, 0


@kernel
def _exp(x: float) -> float:
    """exp(x) to six digits for x from -40 to 0, and 0 below, as the 128th power of a short series."""
    y = max(x, -40.0) / 128
    y = 1 + y * (1 + y * (1 / 2 + y * (1 / 6 + y * (1 / 24 + y * (1 / 120 + y * (1 / 720 + y / 5040))))))
    for _ in range(7):
        y *= y
    return y * (x >= -40)


@kernel
def _weigh(
    state: _Sweep, log_odds: Floats, source: Ints, taken: Array, ridge: Floats, power: float, weights: Floats
) -> float:
    """Put each column's chance to fill an empty slot into ``weights``; return the chance that none does.

    A column's Bayes factor is (1 + s / ridge)^-1/2 (1 - explained share of the residual)^-power.
    Leaving the slot empty counts once per empty slot, which makes the prior one of independent sources.
    """
    slots, squares, moments = state.slots, state.squares, state.moments
    none, residual = np.log((slots == EMPTY).sum()), moments[-1]
    # Each loop over all columns is kept free of calls, so that it runs on whole vectors.
    shares = np.empty(len(weights))
    for c in range(len(weights)):
        share = shares[c] = moments[c] ** 2 / ((max(squares[c], 0.0) + ridge[c]) * residual)
        weights[c] = log_odds[c] + power * share * (1 + share * (0.5 + 0.36 * share))
    best = none
    for c in range(len(weights)):
        if taken[source[c]]:
            weights[c] = BARRED
        elif shares[c] >= 0.1:  # where the series above is too coarse
            weights[c] = log_odds[c] - power * np.log(np.float32(max(1 - shares[c], 1e-9)))
        best = max(best, weights[c])
    total = none = np.exp(none - best)
    for c in range(len(weights)):
        weights[c] = _exp(weights[c] - best) * np.sqrt(
            np.float32(ridge[c]) / np.float32(max(squares[c], 0.0) + ridge[c])
        )
        total += weights[c]
    weights *= 1 / total
    return none / total


@kernel
def _sum_by_source(source: Ints, weights: Floats, signs: Floats, plain: Floats, signed: Floats) -> None:
    total = leaning = 0.0
    for c in range(len(weights)):
        total, leaning = total + weights[c], leaning + np.copysign(weights[c], signs[c])
        if c + 1 == len(weights) or source[c + 1] != source[c]:
            at = np.uintp(source[c])
            plain[at], signed[at], total, leaning = total, leaning, 0.0, 0.0


@kernel
def sample(
    table: Array, source: Ints, log_odds: Floats, ridge: Floats, first: Ints, power: float, uniforms: Floats
) -> tuple[Floats, Floats, Ints, Floats, float]:
    """Run a sweep over the slots for each row of ``uniforms``, starting from the slots ``first``.

    ``table`` is [columns, response]. Slot 0 keeps its column, the intercept. Returns per source its
    probability and the balance of its signs; then the last slots, their coefficients, and the residual sum
    of squares. The probability is the mean over sweeps of 1 - prod(1 - conditional) over the slots. That is
    steadier than the unbiased sum of the conditionals, but errs low, towards 1 - exp(-p), for a source
    with so little evidence that it moves from slot to slot.
    """
    size, columns, sources = len(first), table.shape[1], source.max() + 1
    squares = np.zeros(columns)
    for row in range(len(table)):
        for c in range(columns):
            squares[c] += table[row, c] * table[row, c]
    moments = (table[:, -1].copy() @ table).astype(np.float64)
    moments[-1] += _LEAST_RESIDUAL * (squares[-1] + 1)
    slots, shape = np.full(size, EMPTY), (size, columns)
    state = _Sweep(slots, np.empty(shape), np.zeros((size, size)), np.zeros(shape), squares, moments)
    products, taken = {}, np.zeros(sources, np.bool_)
    for slot, column in enumerate(first):
        if column != EMPTY:
            products[column], taken[source[column]] = table[:, column].copy() @ table, True
            _add(state, slot, column, products[column], ridge[column])

    probability, balance, weights = np.zeros(sources), np.zeros(sources), np.zeros(columns - 1)
    chance, signed, absent = np.zeros(sources), np.zeros(sources), np.ones(sources)
    stale, none = True, 1.0
    for draws in uniforms:
        absent[:] = 1
        for slot in range(1, size):
            if slots[slot] != EMPTY:
                taken[source[slots[slot]]], stale = False, True
                _remove(state, slot)
            if stale:
                none, stale = _weigh(state, log_odds, source, taken, ridge, power, weights), False
                _sum_by_source(source, weights, moments, chance, signed)
            for s in range(sources):
                absent[s] *= 1 - chance[s]
                balance[s] += signed[s]
            column, left = -1, draws[slot] - none
            while left > 0 and column < columns - 2:
                column += 1
                left -= weights[column]
            if column >= 0 and weights[column] > 0:
                if column not in products:
                    products[column] = table[:, column].copy() @ table
                _add(state, slot, column, products[column], ridge[column])
                taken[source[column]], stale = True, True
        for s in range(sources):
            probability[s] += (1 - absent[s]) / len(uniforms)
    return probability, balance, slots, state.coefficients[:, -1].copy(), moments[-1]
