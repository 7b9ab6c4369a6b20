"""Merge the rows of a gene that a table lists more than once."""

import numpy as np

from grnkit.core import InputError, counted, is_sparse, positions, some
from grnkit.io.measured import Measured, repeated


def merge_repeated_genes(measured: Measured, how: str | None) -> None:
    if not (twice := repeated(measured.genes)):
        return
    if how is None:
        raise InputError(
            f"{measured.name}: {counted(len(twice), 'gene name')} stand more than once: {some(twice, 10)}."
            " Choose with --repeated-genes sum (for counts), average (for logs and probes) or first."
        )
    from scipy import sparse

    genes = list(dict.fromkeys(measured.genes))
    gene_of, values = positions(measured.genes, genes), measured.values
    merge = sparse.csr_array((np.ones(len(gene_of)), (np.arange(len(gene_of)), gene_of)))
    if how == "first":
        values = (values.tocsc() if is_sparse(values) else values)[
            :, np.unique(gene_of, return_index=True)[1]
        ]
    elif is_sparse(values):
        values = values @ (merge if how == "sum" else merge / np.bincount(gene_of))
    else:
        present = ~np.isnan(values) @ merge
        totals = np.nan_to_num(values) @ merge
        values = np.where(present > 0, totals if how == "sum" else totals / np.maximum(present, 1), np.nan)
    measured.values, measured.genes = values, genes
    measured.notes.append(f"Merged {counted(len(twice), 'repeated gene')} ({how}): {some(twice)}.")
