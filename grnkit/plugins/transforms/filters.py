"""Drop genes that carry little information."""

from math import ceil
from typing import Literal

import attrs
import numpy as np
from attrs.validators import ge, gt, le, optional

from grnkit.core import Bools, Dataset, InputError, Ints, Transform, counted, is_sparse, some
from grnkit.core.matrices import count_per_gene, stored, variances
from grnkit.plugins.discretizers.simple import top_level

_DEEP = 10  # the typical count, where there is one, of a bulk library; single cells have 1 or 2
_BULK_LEVEL = 5  # counts
_FEWEST_SAMPLES = 2
_FEWEST_CELLS = 10  # a gene that is detected in fewer is explained perfectly by some regulator, by chance
_CELLS_FROM = 30  # samples
_BULK_DETECTION = 0.8  # see `are_cells`


@attrs.frozen(kw_only=True)
class LevelFilter(Transform):
    """Drop the genes that reach `level` in fewer than `samples` samples, or in under `share` of them.

    Left out, `level` is 5 for bulk counts, and anything above 0 for other values and for counts
    that are mostly under 10, as in single cells; `samples` is 2. `when` is "always", or "counts" to filter
    only counts.

    With `when = "cells"`, only data that looks like single cells is filtered, on any scale: it has 30
    samples or more, and even its expressed genes often go undetected. A gene must then be detected in
    `samples` cells; left out, that is 10, or a fifth of the cells if that is fewer.
    """

    name = "level-filter"

    level: float | None = None
    samples: int | None = attrs.field(default=None, validator=optional(ge(1)))
    share: float = attrs.field(default=0.01, validator=[ge(0), le(1)])
    when: Literal["counts", "cells", "always"] = "always"

    def apply(self, data: Dataset) -> Dataset:
        if self.when == "counts" and data.scale != "counts":
            return data
        if self.when == "cells" and not are_cells(data):
            return data
        size, level, fewest = len(data.samples), self.level, _FEWEST_SAMPLES
        if self.when == "cells":
            reached, fewest = _detected(data), min(_FEWEST_CELLS, ceil(size / 5))
            test = ""
        else:
            reached, test = count_per_gene(data.values, stored(data.values) > 0), "above 0 "
            deep = np.count_nonzero(stored(data.values) >= _DEEP) > reached.sum() / 2
            if level is None and data.scale == "counts" and deep:
                level = _BULK_LEVEL
        if level is not None:
            reached, test = _reaching(data, level), f"{level:g} or more "
        needed = max(self.samples or fewest, ceil(self.share * size))
        return _keep(data, reached >= needed, f"as barely detected ({test}in under {needed:,} samples)")


def _reaching(data: Dataset, level: float) -> Ints:
    reaches = stored(data.values) >= level
    if level > 0:
        return count_per_gene(data.values, reaches)
    return len(data.samples) - count_per_gene(data.values, ~reaches)  # a sparse matrix stores no zeros


def _detected(data: Dataset) -> Ints:
    """Count each gene's values above 0, or above its least value if centring has moved the zeros."""
    values, floor = stored(data.values), 0
    if not is_sparse(data.values):
        floor = np.fmin.reduce(values, axis=0, initial=0)
    return count_per_gene(data.values, ~(values <= floor))  # a missing value is no dropout


def are_cells(data: Dataset) -> bool:
    """Whether the samples look like single cells, rather than bulk samples or Boolean levels.

    Pick a detected value at random. In bulk data, its gene is detected in nearly all the samples.
    """
    detected = _detected(data)
    if len(data.samples) < _CELLS_FROM or not detected.any():
        return False
    rate = np.average(detected, weights=detected) / len(data.samples)
    return bool(rate < _BULK_DETECTION) and (data.scale == "counts" or top_level(data) is None)


@attrs.frozen(kw_only=True)
class VarianceFilter(Transform):
    """Keep the `top` genes by variance and, with `spare_regulators`, those of a regulator list."""

    name = "variance-filter"

    top: int = attrs.field(default=2000, validator=gt(0))
    spare_regulators: bool = True

    def apply(self, data: Dataset) -> Dataset:
        kept = np.zeros(len(data.genes), bool)
        kept[np.argsort(-variances(data.values), kind="stable")[: self.top]] = True
        if self.spare_regulators and len(data.regulators) < len(data.genes):
            kept |= np.isin(data.genes, data.regulators)
        return _keep(data, kept, f"as not among the {self.top:,} most variable")


def _keep(data: Dataset, kept: Bools, why: str) -> Dataset:
    if kept.all():
        return data
    if not kept.any():
        raise InputError(f"Every gene would be dropped {why}. Check --values and the recipe's transforms.")
    genes = np.array(data.genes, object)
    note = f"Dropped {counted(int((~kept).sum()), 'gene')} {why}: {some(genes[~kept])}."
    return data.with_genes(genes[kept]).noting(note)
