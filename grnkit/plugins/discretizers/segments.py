"""Exact k-means of sorted values: clusters are runs, so dynamic programming finds the best."""

import numpy as np

from grnkit.core import Floats
from grnkit.kernels.compiling import kernel


@kernel
def best_centres(ordered: Floats, count: int) -> Floats:
    """Return the centres of the best ``count`` runs, or of fewer if fewer values differ.

    Least squares within runs means the largest sum of (run total)^2 / (run length). The last run's best
    start never falls as its end rises, so ends are filled by halving strides, in n log n steps per run.
    """
    sizes, totals = np.zeros(len(ordered) + 1), np.zeros(len(ordered) + 1)
    distinct, total = 0, 0.0
    for at in range(len(ordered)):
        distinct += at == 0 or ordered[at] != ordered[at - 1]
        total += ordered[at]
        sizes[distinct], totals[distinct] = at + 1, total
    count = min(count, distinct)
    slack = 1e-13 * len(ordered)  # ties go to the earliest start, whatever the rounding
    gains, starts = np.zeros((count, distinct + 1)), np.zeros((count, distinct + 1), np.intp)
    for end in range(1, distinct + 1):
        gains[0, end] = totals[end] ** 2 / sizes[end]
    for run in range(1, count):
        stride = 1
        while 2 * stride <= distinct:
            stride *= 2
        while stride:
            for end in range(stride, distinct + 1, 2 * stride):
                last = starts[run, end + stride] if end + stride <= distinct else distinct
                best = -np.inf
                for start in range(max(run, starts[run, end - stride]), min(last, end - 1) + 1):
                    gain = (totals[end] - totals[start]) ** 2 / (sizes[end] - sizes[start])
                    if gains[run - 1, start] + gain > best + slack:
                        best, starts[run, end] = gains[run - 1, start] + gain, start
                gains[run, end] = best
            stride //= 2
    centres, end = np.zeros(count), distinct
    for run in range(count - 1, -1, -1):
        start = starts[run, end]
        centres[run] = (totals[end] - totals[start]) / (sizes[end] - sizes[start])
        end = start
    return centres
