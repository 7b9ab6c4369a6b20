"""The edges of the user's priors, as positions in a regulators x genes array."""

from collections.abc import Sequence

import attrs
import numpy as np

from grnkit.core import Array, EdgeList, Floats, Ints, Matrix, positions

_TOP_SHARE = 0.02  # within about this top share of a prior, a larger weight adds little


@attrs.frozen(eq=False)
class Listing:
    """Parallel arrays, with an entry per listed edge, sorted by regulator and then by gene."""

    shape: tuple[int, int]
    rows: Ints
    columns: Ints
    signs: Array
    weights: Floats

    @classmethod
    def of(cls, prior: EdgeList, regulators: Sequence[str], genes: Sequence[str]) -> Listing:
        """Leave out self-regulation, which is no candidate, and pairs of weight 0."""
        rows, columns, at = prior.locate(regulators, genes)
        weights = abs(prior.weights[at])
        kept = np.flatnonzero((weights > 0) & (positions(regulators, genes)[rows] != columns))
        kept = kept[np.lexsort((columns[kept], rows[kept]))]
        shape = len(regulators), len(genes)
        return cls(shape, rows[kept], columns[kept], prior.signs[at[kept]], weights[kept])

    @classmethod
    def union(cls, listings: Sequence[Listing], weights: Sequence[Floats]) -> Listing:
        """Give each edge the largest of its new ``weights``, and the sign that they favour."""
        shape, weight = listings[0].shape, np.concatenate(weights)
        pairs, edge = np.unique(np.concatenate([each.pairs for each in listings]), return_inverse=True)
        largest = np.zeros(len(pairs))
        np.maximum.at(largest, edge, weight)
        signs = np.concatenate([each.signs for each in listings])
        votes = np.bincount(edge, (weight + 1e-9) * signs, len(pairs))
        return cls(shape, pairs // shape[1], pairs % shape[1], np.sign(votes).astype(np.int8), largest)

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def pairs(self) -> Ints:
        return self.rows * self.shape[1] + self.columns

    @property
    def per_regulator(self) -> Ints:
        return np.bincount(self.rows, minlength=self.shape[0])

    @property
    def per_gene(self) -> Ints:
        return np.bincount(self.columns, minlength=self.shape[1])

    def take(self, edges: Array) -> Listing:
        return Listing(self.shape, *(values[edges] for values in attrs.astuple(self, recurse=False)[1:]))

    def grades(self) -> Floats:
        """Return -log of the share of edges that weigh more, so that only the order of weights matters.

        Ties count half. The mean is 0, and so is every grade of a prior without weights.
        """
        _, level, counts = np.unique(-self.weights, return_inverse=True, return_counts=True)
        grades = -np.log((np.cumsum(counts) - counts / 2) / len(self) + _TOP_SHARE)[level]
        return grades - grades.mean()

    def by_gene(self, values: Array) -> Matrix:
        """Return a sparse genes x regulators array with these values at the listed edges."""
        from scipy import sparse

        return sparse.csr_array((values.astype(np.float32), (self.columns, self.rows)), self.shape[::-1])
