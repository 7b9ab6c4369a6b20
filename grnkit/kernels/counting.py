"""Kernels that count levels in all columns at once. Their inner loops run along the columns."""

import numpy as np

from grnkit.core import Array, Floats, Ints
from grnkit.kernels.compiling import kernel, outlined

STRICT, MAJORITY, GATE = range(3)


@outlined
def _count(levels: Array, rows: Ints, outcomes: Array, first: int, last: int, counts: Array) -> None:
    """Set counts[level, outcome, column] from rows[first:last]."""
    counts.fill(0)
    for at in range(first, last):
        row = levels[rows[at]]
        for level in range(len(counts)):
            line = counts[level, outcomes[at]]
            for column in range(len(row)):
                line[column] += row[column] == level


@outlined
def _new_counts(levels: Array, outcomes: Array) -> Array:
    top = 0
    for level in levels.ravel():
        top = max(top, level)
    return np.empty((top + 1, max(outcomes.max() + 1, 2), levels.shape[1]), np.int32)


@kernel
def mutual_information(levels: Array, rows: Ints, outcomes: Array) -> Floats:
    """Return, per column, the plug-in estimate in nats between levels[rows, column] and ``outcomes``.

    With f(n) = n ln n, and n_xy of the N rows at level x and outcome y,

        N I = f(N) - sum_y f(n_y) - sum_x f(n_x) + sum_xy f(n_xy).
    """
    counts, total = _new_counts(levels, outcomes), len(rows)
    _count(levels, rows, outcomes, 0, total, counts)
    terms = np.zeros(total + 1)
    for count in range(2, total + 1):
        terms[count] = count * np.log(count)
    shared = terms[total]
    for outcome in range(counts.shape[1]):
        shared -= terms[counts[:, outcome, 0].sum()]
    result = np.empty(levels.shape[1])
    for column in range(len(result)):
        value = shared
        for level in range(len(counts)):
            size = 0
            for outcome in range(counts.shape[1]):
                value += terms[counts[level, outcome, column]]
                size += counts[level, outcome, column]
            value -= terms[size]
        result[column] = value / total
    return result


@kernel
def explained_rows(
    levels: Array, rows: Ints, outcomes: Array, cells: Ints, family: int
) -> tuple[Array, Array]:
    """Per column, split the cells by its levels. Count the rows that a rule explains, and the patterns.

    ``cells`` is sorted. A GATE gives one observed pattern one level, and all other patterns another.
    """
    counts, width = _new_counts(levels, outcomes), levels.shape[1]
    classes = counts.shape[1]
    totals = np.zeros(classes, np.int32)
    for outcome in outcomes:
        totals[outcome] += 1
    explained, observed = np.zeros(width, np.int32), np.zeros(width, np.int32)
    size, most = np.empty(width, np.int32), np.empty(width, np.int32)
    first = 0
    for last in range(1, len(rows) + 1):
        if last < len(rows) and cells[last] == cells[first]:
            continue
        _count(levels, rows, outcomes, first, last, counts)
        first = last
        for level in range(len(counts)):
            size.fill(0)
            most.fill(0)
            for outcome in range(classes):
                line = counts[level, outcome]
                for column in range(width):
                    size[column] += line[column]
                    most[column] = max(most[column], line[column])
            for column in range(width):
                observed[column] += size[column] > 0
            if family != GATE:
                for column in range(width):
                    explained[column] += most[column] * (
                        (family == MAJORITY) | (most[column] == size[column])
                    )
                continue
            for output in range(classes):
                for default in range(classes):
                    if output != default:
                        won, lost, rest = counts[level, output], counts[level, default], totals[default]
                        for column in range(width):
                            right = (rest + won[column] - lost[column]) * (size[column] > 0)
                            explained[column] = max(explained[column], right)
    return explained, observed
