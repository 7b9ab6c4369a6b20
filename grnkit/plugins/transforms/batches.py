"""Remove differences between batches that the design does not explain."""

import attrs
import numpy as np

from grnkit.core import Dataset, Floats, InputError, Ints, Matrix, Samples, Transform, counted, dense
from grnkit.core.matrices import gene_blocks, rescaled, stored

MAX_BATCHES = 2000


@attrs.frozen(kw_only=True)
class AdjustBatches(Transform):
    """Fit x = state + batch to each gene by least squares, and take the batch term away.

    A state is a condition at a time. Batches are compared only through states that they share, so what
    is confounded with the design stays in the data. Data that is mostly zeros is rescaled instead of
    shifted, so that zeros stay zeros, and never past the gene's largest value.

    It runs last unless a recipe lists it.
    """

    name = "adjust-batches"

    def apply(self, data: Dataset) -> Dataset:
        return adjust_batches(data)


def adjust_batches(data: Dataset) -> Dataset:
    names, batch = np.unique(data.samples.batch, return_inverse=True)
    if len(names) < 2:
        return data
    if np.isnan(stored(data.values)).any():
        raise InputError("Batches cannot be adjusted while values are missing. List `impute` before it.")
    if len(names) > MAX_BATCHES:
        raise InputError(
            f"There are {len(names):,} batches; the limit is {MAX_BATCHES:,}. See --batch-column."
        )
    from scipy import sparse
    from scipy.sparse.csgraph import connected_components

    state, rows, sizes = _states(data.samples), np.arange(len(batch)), np.bincount(batch)
    in_batch, in_state = (sparse.csr_array((np.ones(len(rows)), (of, rows))) for of in (batch, state))
    overlap = in_batch @ in_state.T
    count, component = connected_components(overlap @ overlap.T, directed=False)
    if count == len(names) or np.median(sizes) < 2:
        return data.noting(
            f"Batches are confounded with {_confounder(data.samples)}, so they were not adjusted for."
        )

    # With B and S the indicators of batch and state, and R = B'(I - S (S'S)^-1 S'), effects = (R B)^+ R x.
    share = overlap / np.bincount(state)
    # Multiplying from the right keeps a sparse matrix in its layout.
    totals, within = dense(data.values.T @ in_batch.T).T, ((data.values.T @ in_state.T) @ share.T).T
    effects = np.linalg.pinv(np.diag(sizes) - dense(share @ overlap.T), 1e-10, hermitian=True) @ (
        totals - dense(within)
    )
    for linked in (component == number for number in range(count)):
        effects[linked] -= np.average(effects[linked], axis=0, weights=sizes[linked])

    held = stored(data.values)
    if np.count_nonzero(held) < np.prod(data.values.shape, dtype=float) / 2 and held.min() >= 0:
        factors = 1 - np.divide(effects * sizes[:, None], totals, out=np.zeros_like(totals), where=totals > 0)
        values = rescaled(data.values, _within_range(factors, data.values, batch), batch)
    else:  # at least half full, so a sparse matrix gains nothing by staying sparse
        values = dense(data.values) - effects[batch]
        if data.scale in ("counts", "linear") and held.min() >= 0:  # amounts stay amounts
            np.maximum(values, 0, out=values)
    note = f"Adjusted for {len(names):,} batches."
    if count > 1:
        note += (
            f" They fall into {counted(count, 'group')} confounded with {_confounder(data.samples)},"
            " whose differences remain."
        )
    return attrs.evolve(data, values=values).noting(note)


def _within_range(factors: Floats, values: Matrix, batch: Ints) -> Floats:
    """Limit the factors, batches x genes, so that no value is inflated."""
    means, peaks = np.zeros((2, *factors.shape))  # of the values that are not 0
    members = [np.flatnonzero(batch == number) for number in range(len(factors))]
    for genes in gene_blocks(values):
        block = dense(values[:, genes])
        for number, rows in enumerate(members):
            part = block[rows]
            means[number, genes] = part.sum(axis=0) / np.maximum(np.count_nonzero(part, axis=0), 1)
            peaks[number, genes] = part.max(axis=0)
    # A batch that rarely detects a gene has a low mean, and no factor mends that: it would only inflate the
    # few values that are there. They may rise to the level of the highest batch, and no further.
    highest = np.divide(means.max(axis=0), means, out=np.ones_like(means), where=means > 0)
    factors = np.clip(factors, 0, highest)
    # If a value would still pass the gene's largest, all batches give way alike, which keeps them level.
    before, after = peaks.max(axis=0), (factors * peaks).max(axis=0)
    return factors * np.divide(before, after, out=np.ones_like(after), where=after > before)


def _states(samples: Samples) -> Ints:
    """Steady states without replicates are draws from one population for each kind of perturbation."""
    group = samples.replicate_group
    alone = samples.steady & (np.bincount(group)[group] == 1)
    kinds = np.array(
        [
            bool(ko) + 2 * bool(kd) + 4 * bool(oe)
            for ko, kd, oe in zip(samples.knockout, samples.knockdown, samples.overexpression, strict=True)
        ]
    )
    return np.unique(np.where(alone, -1 - kinds, group), return_inverse=True)[1]


def _confounder(samples: Samples) -> str:
    def settles_batch(labels: list[object]) -> bool:
        return len(set(zip(labels, samples.batch, strict=True))) == len(set(labels))

    if settles_batch(np.nan_to_num(samples.time, nan=-np.inf).tolist()):
        return "time"
    return "condition" if settles_batch(list(samples.condition)) else "condition and time"
