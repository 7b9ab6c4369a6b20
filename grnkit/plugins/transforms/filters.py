"""Drop genes that carry little information."""

from typing import Literal

import attrs
import numpy as np
from attrs.validators import ge, gt, le

from grnkit.core import Bools, Dataset, InputError, Transform, counted, some
from grnkit.core.matrices import count_per_gene, stored, variances

_DEEP = 10  # the typical count, where there is one, of a bulk library; single cells have 1 or 2


@attrs.frozen(kw_only=True)
class LevelFilter(Transform):
    """Drop the genes that reach `level` in fewer than `samples` samples, or in under `share` of them.

    Left out, `level` is 5 for bulk counts, and anything above 0 for other values and for counts
    that are mostly under 10, as in single cells. `when` is "counts" to filter only counts, or "always".
    """

    name = "level-filter"

    level: float | None = None
    samples: int = attrs.field(default=2, validator=ge(1))
    share: float = attrs.field(default=0.01, validator=[ge(0), le(1)])
    when: Literal["counts", "always"] = "always"

    def apply(self, data: Dataset) -> Dataset:
        if self.when == "counts" and data.scale != "counts":
            return data
        values, size, level = stored(data.values), len(data.samples), self.level
        reached = count_per_gene(data.values, values > 0)
        deep = np.count_nonzero(values >= _DEEP) > reached.sum() / 2
        if level is None and data.scale == "counts" and deep:
            level = 5
        if level is not None and level > 0:
            reached = count_per_gene(data.values, values >= level)
        elif level is not None:  # zeros reach it, and a sparse matrix does not store them
            reached = size - count_per_gene(data.values, ~(values >= level))
        needed = max(self.samples, int(np.ceil(self.share * size)))
        bar = "above 0" if level is None else f"{level:g} or more"
        return _keep(data, reached >= needed, f"as barely detected ({bar} in under {needed:,} samples)")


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
