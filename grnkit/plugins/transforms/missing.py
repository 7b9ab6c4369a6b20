"""Fill in missing values, and say how many there were."""

import attrs
import numpy as np

from grnkit.core import Dataset, Floats, InputError, Samples, Transform, counted, dense, some
from grnkit.core.matrices import count_per_gene, gene_blocks, stored, stored_columns, stored_rows, with_stored


def without_empty_samples(data: Dataset) -> Dataset:
    """A sample that was never measured is dropped, not invented."""
    missing = np.isnan(stored(data.values))
    if not missing.any():
        return data
    rows = np.broadcast_to(stored_rows(data.values), missing.shape)[missing]
    empty = np.bincount(rows, minlength=len(data.samples)) == len(data.genes)
    if empty.all():
        raise InputError("Every value is missing.")
    if not empty.any():
        return data
    names = some(dict.fromkeys(np.array(data.samples.names)[empty]))
    return data.take(np.flatnonzero(~empty)).noting(f"Samples with no values were left out: {names}.")


def mostly_missing(data: Dataset) -> list[str]:
    gaps = count_per_gene(data.values, np.isnan(stored(data.values)))
    return [data.genes[at] for at in np.flatnonzero(gaps > len(data.samples) / 2)]


@attrs.frozen(kw_only=True)
class Impute(Transform):
    """Fill each gap from its replicates, else from the times around it, else with the gene's mean.

    It runs after a recipe's own transforms, unless the recipe lists it.
    """

    name = "impute"

    def apply(self, data: Dataset) -> Dataset:
        return fill_missing(data)


def fill_missing(data: Dataset) -> Dataset:
    missing = np.isnan(stored(data.values))
    if not missing.any():
        return data
    rows, columns = (
        np.broadcast_to(of(data.values), missing.shape)[missing] for of in (stored_rows, stored_columns)
    )
    estimates = np.empty(len(rows))
    for block in gene_blocks(data.values):
        if (inside := (columns >= block.start) & (columns < block.stop)).any():
            estimated = _estimates(dense(data.values[:, block]), data.samples)
            estimates[inside] = estimated[rows[inside], columns[inside] - block.start]
    values = stored(data.values).copy()
    values[missing] = estimates
    filled = np.zeros(data.values.shape, bool) if data.filled is None else data.filled.copy()
    filled[rows, columns] = True
    return attrs.evolve(data, values=with_stored(data.values, values), filled=filled).noting(
        f"Filled {counted(len(rows), 'missing value')} in {counted(len(set(columns.tolist())), 'gene')} from"
        " replicates, neighbouring times or the gene's mean."
    )


def _estimates(values: Floats, samples: Samples) -> Floats:
    import pandas as pd

    group, frame = samples.replicate_group, pd.DataFrame(values)
    means = frame.groupby(group).mean().to_numpy(copy=True)
    for rows in samples.courses.values():
        times, first = np.unique(samples.time[rows], return_index=True)
        states = group[rows[first]]
        known = ~np.isnan(means[states])
        for gene in np.flatnonzero(known.any(axis=0) & ~known.all(axis=0)):
            seen = known[:, gene]
            means[states, gene] = np.interp(times, times[seen], means[states[seen], gene])
    return np.where(np.isnan(means), frame.mean().fillna(0).to_numpy(), means)[group]
