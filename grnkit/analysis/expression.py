"""The values that the analyses work on: logs, so that a difference is a fold change."""

import numpy as np

from grnkit.analysis.sources import Source, data_of
from grnkit.core import Dataset, Matrix, dense, spread_out
from grnkit.core.matrices import stored, with_stored
from grnkit.plugins.transforms.batches import adjust_batches
from grnkit.plugins.transforms.filters import LevelFilter
from grnkit.plugins.transforms.logarithm import Logarithm
from grnkit.plugins.transforms.missing import fill_missing
from grnkit.plugins.transforms.size_factors import SizeFactors

# Before linear values are logged, this share of the typical value is added, to damp noise near zero.
_PSEUDOCOUNT_SHARE = 0.25
_VALUES_INSPECTED = 1_000_000


def expression_of(source: Source | Dataset, data: Dataset | None) -> Dataset:
    """Return the data to analyse. Counts that a recipe left raw are normalised as `default` does it."""
    data = source if isinstance(source, Dataset) else data_of(source, data)
    if data.scale == "counts":
        for transform in (SizeFactors(), LevelFilter(), Logarithm()):
            data = transform.checked_apply(data)
    return adjust_batches(fill_missing(data)) if isinstance(source, Dataset) else data


def log_values(data: Dataset) -> Matrix:
    """Return samples x ``data.targets`` as logs, sparse if the data is. A known base becomes 2."""
    values = data.columns(data.targets)
    held = stored(values)
    if data.scale == "log" or not held.size or held.min() < 0:
        in_base_2 = data.log_base in (None, 2)
        return values if in_base_2 else with_stored(values, held * np.log2(data.log_base or 2))
    inspected = values[:, spread_out(values.shape[1], 1 + _VALUES_INSPECTED // values.shape[0])]
    positive = stored(inspected)[stored(inspected) > 0]
    typical = np.median(positive) if positive.size else 1.0
    return with_stored(values, np.log2(1 + held / (_PSEUDOCOUNT_SHARE * typical)))


def are_log_ratios(data: Dataset) -> bool:
    """Whether the values are relative to a reference already, as on two-colour arrays.

    Then genes have no levels of their own: their means lie around 0, and closer to it than their values
    vary. Means of exactly 0 show only that each gene was centred, which gives no reference.
    """
    rows, columns = (spread_out(size, 1000) for size in data.values.shape)
    if stored(data.values).min(initial=0) >= 0:
        return False
    values = dense(data.values[:, columns][rows])
    return bool(0.01 * values.std() < np.sqrt(np.mean(values.mean(axis=0) ** 2)) < 0.85 * values.std())
