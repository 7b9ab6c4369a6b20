"""Recognise counts, linear values and logs. docs/formats.md states the rule in words."""

import numpy as np

from grnkit.core import Matrix, Scale
from grnkit.core.matrices import sample_totals, stored

_WHOLE_SHARE = 0.25  # of estimated counts; values rounded to one decimal reach 0.1
_ENOUGH = 1 << 18  # values to judge a share by
_MANY_GENES = 100
_LOGS = (5, 30)  # where the largest of logged values lies


def recognise_scale(values: Matrix) -> Scale:
    held, genes = stored(values).ravel("K"), values.shape[1]
    if not held.size:
        return "linear"
    top = np.fmax.reduce(held)
    if np.fmin.reduce(held) < 0:
        return "log" if top <= 10 * _LOGS[1] else "linear"  # background-corrected intensities dip below 0
    looked_at = (
        held if held.size <= _ENOUGH else held[np.random.default_rng(0).integers(held.size, size=_ENOUGH)]
    )
    positive = looked_at[looked_at > 0]
    whole = np.mean(positive == np.rint(positive)) if positive.size else 1.0
    zeros = 1 - np.mean(looked_at != 0) * held.size / (genes * values.shape[0])
    if whole == 1 and top < 10:  # levels, such as 0/1, unless they are a whole shallow experiment
        return "counts" if top >= 4 and genes >= _MANY_GENES and zeros > 0.5 else "linear"
    if whole < 1 and top <= _LOGS[1]:
        return "log" if top > _LOGS[0] else "linear"
    totals = sample_totals(values, np.ones(genes))
    if np.allclose(totals, 1e6, rtol=0.01):
        return "linear"
    uneven_depth = genes >= _MANY_GENES and zeros > 0 and totals.max() >= 2 * totals.min()
    return "counts" if whole >= _WHOLE_SHARE or uneven_depth else "linear"
