"""Correct counts for sequencing depth."""

import attrs
import numpy as np
from attrs.validators import ge

from grnkit.core import Dataset, Floats, Matrix, Transform, counted, dense, some
from grnkit.core.matrices import count_per_gene, rescaled, sample_totals, stored, stored_rows

_DOMINANT_SHARE = 0.05


@attrs.frozen(kw_only=True)
class SizeFactors(Transform):
    """Divide each sample's counts by its size factor. Values that are not counts are left alone.

    With k_ig the count of gene g in sample i of n, the factor of sample i is the median over genes of

        k_ig / (k_1g k_2g ... k_ng)^(1/n),

    so a few genes that soar do not push the others down. It needs genes with counts in every sample. Where
    those are under a tenth of all detected genes, as in single cells, the factor is the sample's
    total without the genes that take over 5% of some sample. Factors have a geometric mean of 1.

    With fewer than `min_genes` genes, depth cannot be told from regulation, and nothing is done.
    Put this before any filter, so that it sees all genes. Samples with no counts are dropped.
    """

    name = "size-factors"
    citation = "Anders and Huber (2010), Genome Biology 11, R106"

    min_genes: int = attrs.field(default=30, validator=ge(1))

    def apply(self, data: Dataset) -> Dataset:
        if data.scale != "counts":
            return data
        if len(data.genes) < self.min_genes:
            return data.noting(
                f"Counts were not corrected for depth: {counted(len(data.genes), 'gene')} are too few to"
                " measure it. Give the whole table and choose genes with --regulators and --targets."
            )
        empty = sample_totals(data.values, np.ones(len(data.genes))) == 0
        if empty.all():
            return data
        if empty.any():
            names = some(np.array(data.samples.names)[empty])
            data = data.take(np.flatnonzero(~empty)).noting(f"Samples with no counts were left out: {names}.")
        factors, how = self._factors(data.values)
        factors = factors / np.exp(np.log(factors).mean())
        values = rescaled(data.values, 1 / factors[:, None], np.arange(len(factors)))
        return attrs.evolve(data, values=values).noting(
            f"Counts were normalised by size factors ({how}; {factors.min():.2g} to {factors.max():.2g})."
        )

    def _factors(self, counts: Matrix) -> tuple[Floats, str]:
        detected = count_per_gene(counts, stored(counts) > 0)
        everywhere = np.flatnonzero(detected == counts.shape[0])
        if len(everywhere) >= max(self.min_genes / 2, np.count_nonzero(detected) / 10):
            logs = np.log(np.asfortranarray(dense(counts[:, everywhere])))
            logs -= logs.mean(axis=0)
            return np.exp(np.median(logs, axis=1, overwrite_input=True)), "median of ratios"
        totals = sample_totals(counts, np.ones(counts.shape[1]))
        # In a nearly empty cell any count is a large share, so a share is of the typical total at least.
        ceiling = _DOMINANT_SHARE * np.maximum(totals, np.median(totals))
        ordinary = count_per_gene(counts, stored(counts) > ceiling[stored_rows(counts)]) == 0
        rest = sample_totals(counts, ordinary.astype(float))
        return rest if rest.all() else totals, "totals"
