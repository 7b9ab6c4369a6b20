"""A collapsed Gibbs sampler over which few columns explain a response.

The response is a sum of single effects (Wang, Sarkar, Carbonetto and Stephens 2020, JRSS B 82, 1273-1300):
each of a few slots holds one column or none. Here a slot is redrawn from its exact conditional, with all
coefficients and the noise integrated out. Columns belong to sources, of which each fills at most one slot.
"""

from typing import NamedTuple

import numpy as np

from grnkit.core import Array, Floats, Ints
from grnkit.kernels.compiling import fastmath_kernel, inlined, outlined

EMPTY, BARRED = -1, -1e4  # a slot with no column; the log prior odds of a column that may not be used
# Single precision resolves no better than this share of a sum of squares, which matters without noise.
_RESOLUTION = 1e-5


class _Regression(NamedTuple):
    """The regression on the slots' columns S, kept up to date by rank-one changes. The response is last."""

    slots: Ints
    inverse: Floats  # (X_S' X_S + ridge)^-1
    coefficients: Floats  # inverse @ X_S' X
    squares: Floats  # of each column's residual on S
    moments: Floats  # each column's residual times the response's
    ridge: Floats
    table: Array  # X
    products: Array  # X' X, in the rows that are marked as known
    known: Array
    along: Floats  # working space, per slot


@inlined
def _subtract(row: Array, factor: float, other: Array) -> None:
    """As a function of two rows, this runs on whole vectors; within one matrix, it would not."""
    for c in range(len(row)):
        row[c] -= factor * other[c]


@inlined
def _add_four(products: Array, column: int, w: Array, x: Array, y: Array, z: Array) -> None:
    of_w, of_x, of_y, of_z = w[column], x[column], y[column], z[column]
    if of_w == of_x == of_y == of_z == 0:  # as a hidden stimulus is, outside its own course
        return
    for c in range(len(products)):
        products[c] += of_w * w[c] + of_x * x[c] + of_y * y[c] + of_z * z[c]


@outlined
def _products(state: _Regression, column: int) -> Array:
    products = state.products[column]
    if not state.known[column]:
        state.known[column] = True
        for c in range(len(products)):
            products[c] = 0
        table = state.table
        ungrouped = len(table) % 4
        for row in range(ungrouped):
            _subtract(products, -table[row, column], table[row])
        for row in range(ungrouped, len(table), 4):  # four at once, as storing costs more than multiplying
            _add_four(products, column, table[row], table[row + 1], table[row + 2], table[row + 3])
    return products


@outlined
def _add(state: _Regression, slot: int, column: int) -> None:
    slots, inverse, coefficients, squares, moments, ridge, _, products, _, along = state
    pivot = max(squares[column], 0.0) + ridge[column]
    own, new = _products(state, column), coefficients[slot]
    for other in range(len(slots)):
        along[other] = coefficients[other, column]
    for c in range(len(new)):
        new[c] = own[c]
    for other in range(len(slots)):
        if slots[other] != EMPTY:
            _subtract(new, along[other], products[slots[other]])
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
        _subtract(inverse[other], -along[other] / pivot, along)
    slots[slot] = column


@outlined
def _remove(state: _Regression, slot: int) -> None:
    slots, inverse, coefficients, squares, moments, _, _, _, _, along = state
    slots[slot] = EMPTY
    for other in range(len(slots)):
        along[other] = inverse[slot, other]
    old = coefficients[slot]
    pivot, with_response = 1 / along[slot], old[-1]
    for c in range(len(old)):
        squares[c] += pivot * old[c] * old[c]
        moments[c] += pivot * old[c] * with_response
    for other in range(len(slots)):
        if slots[other] != EMPTY:
            _subtract(coefficients[other], pivot * along[other], old)
        _subtract(inverse[other], pivot * along[other], along)
    for c in range(len(old)):
        old[c] = 0
    for other in range(len(slots)):
        inverse[slot, other] = inverse[other, slot] = 0


@inlined
def _exp(x: float) -> float:
    """exp(x) to six digits for x from -40 to 0, and 0 below, as the 128th power of a short series."""
    y = max(x, -40.0) / 128
    y = 1 + y * (1 + y * (1 / 2 + y * (1 / 6 + y * (1 / 24 + y * (1 / 120 + y * (1 / 720 + y / 5040))))))
    for _ in range(7):
        y *= y
    return y * (x >= -40)


@outlined
def _weigh(
    state: _Regression, log_odds: Floats, source: Ints, taken: Array, power: float, weights: Floats
) -> float:
    """Put each column's chance to fill an empty slot into ``weights``; return the chance that none does.

    A column's Bayes factor is (1 + s / ridge)^-1/2 (1 - explained share of the residual)^-power, where s is
    its sum of squares. Leaving the slot empty counts once per empty slot, which makes the prior one of
    independent sources.
    """
    squares, moments, ridge = state.squares, state.moments, state.ridge
    empty = 0
    for column in state.slots:
        empty += column == EMPTY
    residual = max(moments[-1], ridge[-1])
    # Each loop without a branch runs on whole vectors.
    for c in range(len(weights)):
        weights[c] = moments[c] ** 2 / ((max(squares[c], 0.0) + ridge[c]) * residual)
    best = np.log(empty)
    for c in range(len(weights)):
        share = weights[c]
        if taken[source[c]]:
            weights[c] = BARRED
        elif share < 0.1:  # where a short series gives -log(1 - share)
            weights[c] = log_odds[c] + power * share * (1 + share * (0.5 + 0.36 * share))
        else:
            weights[c] = log_odds[c] - power * np.log(np.float32(max(1 - share, _RESOLUTION)))
        best = max(best, weights[c])
    total = none = empty * np.exp(-best)
    for c in range(len(weights)):
        shrinkage = np.float32(ridge[c]) / np.float32(max(squares[c], 0.0) + ridge[c])
        weights[c] = _exp(weights[c] - best) * np.sqrt(shrinkage)
        total += weights[c]
    for c in range(len(weights)):
        weights[c] *= 1 / total
    return none / total


@outlined
def _start(table: Array, ridge: Floats, slots: Ints, products: Array) -> _Regression:
    """Return the regression on no column."""
    size, width = len(slots), table.shape[1]
    squares, moments, ridges = np.zeros(width), np.zeros(width), np.zeros(width)
    for row in range(len(table)):
        values = table[row]
        for c in range(width):
            squares[c] += values[c] * values[c]
    inverse, coefficients = np.zeros((size, size)), np.zeros((size, width))
    known, along = np.zeros(width, np.bool_), np.zeros(size)
    state = _Regression(slots, inverse, coefficients, squares, moments, ridges, table, products, known, along)
    with_response = _products(state, width - 1)
    for c in range(width):
        moments[c] = with_response[c]
        ridges[c] = max(ridge[min(c, 1)], _RESOLUTION * squares[c])
    ridges[-1] = _RESOLUTION * (squares[-1] + 1)  # the least residual
    moments[-1] += ridges[-1]
    return state


@fastmath_kernel
def sample(
    tables: Array, source: Ints, log_odds: Floats, ridge: Floats, first: Ints, power: Floats, uniforms: Floats
) -> tuple[Floats, Floats, Ints, Floats, Floats]:
    """For each table, run a sweep over the slots for each row of its ``uniforms``, starting from ``first``.

    A table is [columns, response]. Slot 0 keeps its column, the intercept; ``ridge`` is given for that and
    for any other column. Returns, with a row per table: each source's probability and the balance of its
    signs; the last slots and their coefficients; and the residual sum of squares.

    The probability is the mean over sweeps of 1 - prod(1 - conditional) over the slots. That is steadier
    than the unbiased sum of the conditionals, but errs low, towards 1 - exp(-p), for a source with so little
    evidence that it moves from slot to slot.
    """
    (count, size), columns, sweeps = first.shape, len(source), uniforms.shape[1]
    sources = 0
    for c in range(columns):
        sources = max(sources, source[c] + 1)
    probability, balance = np.zeros((count, sources)), np.zeros((count, sources))
    last, fitted, residual = np.empty((count, size), np.intp), np.zeros((count, size)), np.zeros(count)
    products, weights = np.empty((columns + 1, columns + 1), np.float32), np.zeros(columns)
    chance, signed, absent = np.zeros(sources), np.zeros(sources), np.zeros(sources)
    for k in range(count):
        slots, taken = last[k], np.zeros(sources, np.bool_)
        for slot in range(size):
            slots[slot] = EMPTY
        state = _start(tables[k], ridge[k], slots, products)
        for slot in range(size):
            if first[k, slot] != EMPTY:
                taken[source[first[k, slot]]] = True
                _add(state, slot, first[k, slot])
        stale, none = True, 1.0
        for sweep in range(sweeps):
            for s in range(sources):
                absent[s] = 1
            for slot in range(1, size):
                if slots[slot] != EMPTY:
                    taken[source[slots[slot]]], stale = False, True
                    _remove(state, slot)
                if stale:
                    none, stale = _weigh(state, log_odds[k], source, taken, power[k], weights), False
                    for s in range(sources):
                        chance[s] = signed[s] = 0
                    for c in range(columns):
                        chance[np.uintp(source[c])] += weights[c]
                        signed[np.uintp(source[c])] += np.copysign(weights[c], state.moments[c])
                for s in range(sources):
                    absent[s] *= 1 - chance[s]
                    balance[k, s] += signed[s] / sweeps
                column, left = -1, uniforms[k, sweep, slot] - none
                while left > 0 and column < columns - 1:
                    column += 1
                    left -= weights[column]
                if column >= 0 and weights[column] > 0:
                    _add(state, slot, column)
                    taken[source[column]], stale = True, True
            for s in range(sources):
                probability[k, s] += (1 - absent[s]) / sweeps
        for slot in range(size):
            fitted[k, slot] = state.coefficients[slot, -1]
        residual[k] = max(state.moments[-1], state.ridge[-1])
    return probability, balance, last, fitted, residual
