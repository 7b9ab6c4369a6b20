"""Put genes on one scale."""

import attrs
import numpy as np

from grnkit.core import Dataset, InputError, Transform, is_sparse
from grnkit.core.matrices import (
    constant_genes,
    per_gene,
    rescaled,
    variances,
)


@attrs.frozen(kw_only=True)
class Scaling(Transform):
    """Divide each gene by its standard deviation, and with `center` take its mean away first.

    Centring would make sparse data dense, so there it is refused.
    """

    name = "scale"

    center: bool = False

    def apply(self, data: Dataset) -> Dataset:
        spread = np.sqrt(variances(data.values))
        spread[constant_genes(data.values) | (spread == 0)] = 1
        values = data.values
        if self.center:
            if is_sparse(data.values):
                raise InputError("Centring would make sparse data dense. Set center = false in `scale`.")
            values = values - per_gene(
                values, lambda block: np.ma.masked_invalid(block).mean(axis=0).filled(0)
            )
        scaled = rescaled(values, 1 / spread[None], np.zeros(len(data.samples), np.intp))
        scale = "linear" if data.scale == "counts" else data.scale
        note = f"Genes were scaled to {'mean 0 and ' if self.center else ''}variance 1."
        return attrs.evolve(data, values=scaled, scale=scale).noting(note)
