"""The maximal information coefficient, by the approximation of Reshef et al. (2011), Science 334, 1518.

    MIC = max over grids of a x b cells of I / ln min(a, b),

where I is the mutual information between the row and the column that a sample falls in.
"""

import numpy as np

from grnkit.core import Floats, Ints
from grnkit.kernels.compiling import kernel, outlined

_CLUMPS_PER_BIN = 15


@outlined
def _equal_parts(ends: Ints, parts: int) -> Ints:
    """Merge consecutive groups, given by their ends, into at most ``parts`` of nearly equal size."""
    merged, count, start = np.empty(len(ends), np.intp), 0, 0
    for group in range(len(ends) - 1):
        wanted = (ends[-1] - start) / (parts - count)
        if count < parts - 1 and abs(ends[group + 1] - start - wanted) >= abs(ends[group] - start - wanted):
            merged[count] = start = ends[group]
            count += 1
    merged[count] = ends[-1]
    return merged[: count + 1]


@outlined
def _clumps(values: Floats, labels: Ints) -> Ints:
    """Return the ends of the runs of sorted values that no best grid cuts: one label, or one value."""
    ends, count, start, previous = np.empty(len(values), np.intp), 0, 0, -1
    for end in range(1, len(values) + 1):
        if end == len(values) or values[end] != values[start]:
            label = labels[start]
            for at in range(start + 1, end):
                label = label if labels[at] == label else -1
            count += label < 0 or label != previous
            ends[count - 1], start, previous = end, end, label
    return ends[:count]


@outlined
def _best_columns(ends: Ints, labels: Ints, rows: int, columns: int, terms: Floats) -> float:
    """Return the largest I / ln min(a, rows) over cuts at these ends into a = 2 .. ``columns`` bins."""
    below = np.zeros((len(ends) + 1, rows + 1), np.intp)  # per end, each label's count, then their sum
    for clump in range(len(ends)):
        for row in range(rows):
            below[clump + 1, row] = below[clump, row]
        for at in range(below[clump, rows], ends[clump]):
            below[clump + 1, labels[at]] += 1
        below[clump + 1, rows] = ends[clump]
    # fit[end, a] is -n H(label | bin) for the best a + 1 bins, or fewer, up to that end.
    fit = np.empty((len(ends) + 1, columns))
    for end in range(1, len(ends) + 1):
        for start in range(end):
            last = -terms[below[end, rows] - below[start, rows]]
            for row in range(rows):
                last += terms[below[end, row] - below[start, row]]
            for bins in range(columns):
                if start == 0:
                    fit[end, bins] = last
                elif bins:
                    fit[end, bins] = max(fit[end, bins], fit[start, bins - 1] + last)
    best = 0.0
    for bins in range(1, columns):
        best = max(best, (fit[-1, bins] - fit[-1, 0]) / (len(labels) * np.log(min(bins + 1, rows))))
    return best


@kernel
def coefficients(ordered: Floats, orders: Ints, gene: int, others: Ints, cells: int) -> Floats:
    """Return the MIC of a gene with each of the ``others``, on grids of up to ``cells`` cells.

    One gene of a pair is split into equal counts and the other at its best cuts, both ways round.
    ``ordered`` is genes x samples with each row sorted, and ``orders`` holds those samples' numbers.
    """
    samples = ordered.shape[1]
    terms = np.zeros(samples + 1)  # n ln n
    for count in range(2, samples + 1):
        terms[count] = count * np.log(count)
    result = np.zeros(len(others))
    row_of, labels = np.empty(samples, np.intp), np.empty(samples, np.intp)
    for k, other in enumerate(others):
        for even, free in ((gene, other), (other, gene)):
            ties = _clumps(ordered[even], np.arange(samples))
            for rows in range(2, cells // 2 + 1 if len(ties) > 1 else 0):
                ends = _equal_parts(ties, rows)
                row, columns = 0, cells // rows
                for at in range(samples):
                    row += at == ends[row]
                    row_of[orders[even, at]] = row
                for at in range(samples):
                    labels[at] = row_of[orders[free, at]]
                clumps = _clumps(ordered[free], labels)
                if len(clumps) > _CLUMPS_PER_BIN * columns:
                    clumps = _equal_parts(clumps, _CLUMPS_PER_BIN * columns)
                if len(ends) > 1:
                    result[k] = max(result[k], _best_columns(clumps, labels, len(ends), columns, terms))
    return result
