"""Genes as short vectors whose products are their correlations, however many the samples."""

from typing import Self

import attrs
import numpy as np

from grnkit.core import Array, Bools, Dataset, Floats, Ints, Matrix, dense, is_sparse, positions, spread_out
from grnkit.core.matrices import unit_rows

_MOST_DIMENSIONS = 2000
_BACKGROUND = 3000  # genes from which the global factors are learned
_RIDGE = 0.1  # added to each factor's variance, of which the mean is 1
_LEADING_FACTORS = 10
_VALUES_AT_ONCE = 10_000_000
_RESOLUTION = 1e-6  # the least share of a sum of squares that rounding cannot produce


@attrs.frozen(eq=False)
class Profiles:
    """Each field has a row per gene. Where cells have types, each type's mean is taken away first."""

    plain: Array  # the product of two rows is Pearson's correlation
    mean: Floats
    spread: Floats
    unperturbed: Bools  # per column of `plain`: whether it is one sample, with no gene perturbed

    @classmethod
    def of(cls, data: Dataset) -> Self:
        data = data.used()
        centred = _Centred.of(data)
        if len(data.samples) <= _MOST_DIMENSIONS:
            vectors = centred.rows(slice(None)).T
            lengths = np.linalg.norm(vectors, axis=1)
            unperturbed = ~data.samples.is_perturbed
        else:
            vectors, lengths = _projected(centred, _basis_genes(data))
            unperturbed = np.zeros(vectors.shape[1], bool)
        weight = data.samples.weight
        mean, spread = weight @ data.values / weight.sum(), lengths / np.sqrt(weight.sum())
        varies = spread > _RESOLUTION * abs(mean)
        plain = vectors / np.where(varies, lengths, np.inf)[:, None]
        return cls(np.ascontiguousarray(plain, np.float32), mean, spread, unperturbed)

    @property
    def leading_factors(self) -> int:
        """The number of principal components that may be mere batches, tissues, rhythms and the like."""
        return min(_LEADING_FACTORS, min(self.plain.shape) // 2)

    def kept_without_one_sample(self, first: Ints, second: Ints) -> Array:
        """Return the share of each pair's correlation that is left without the sample that adds most to it.

        A sample with a perturbed gene is never left out, since it is meant to stand out.
        """
        x, y = self.plain[first], self.plain[second]
        correlation = np.vecdot(x, y)
        added = x * y * (np.sign(correlation)[:, None] * self.unperturbed)
        most = np.arange(len(added)), added.argmax(axis=1)
        lengths = np.sqrt(np.maximum((1 - x[most] ** 2) * (1 - y[most] ** 2), _RESOLUTION))
        return (1 - added[most] / (abs(correlation) + _RESOLUTION)) / lengths

    def flattened(self, flatten: float) -> Array:
        """Return unit rows of principal components, largest first, each over its spread to this power."""
        background = self.plain[spread_out(len(self.plain), _BACKGROUND)]
        if len(background) < background.shape[1]:
            _, lengths, rotation = np.linalg.svd(background, full_matrices=False)
            variances, axes = lengths**2, rotation.T
        else:
            variances, axes = np.linalg.eigh(background.T @ background)
            variances, axes = variances[::-1], axes[:, ::-1]
        relative = np.maximum(variances, 0) / (variances.mean() + 1e-30)
        return unit_rows(self.plain @ (axes * (1 + relative / _RIDGE) ** (-flatten / 2)))


def mid_ranks(values: Array) -> Floats:
    """Rank all values from 1, ties sharing their mean rank. Importing scipy.stats would take a second."""
    _, level, counts = np.unique(values.ravel(), return_inverse=True, return_counts=True)
    return (np.cumsum(counts) - (counts - 1) / 2)[level]


@attrs.frozen(eq=False)
class _Centred:
    """Samples x genes, less the mean of each sample's cell type, and weighted. It is never held whole."""

    values: Matrix
    group: Ints
    means: Floats  # groups x genes
    root_weight: Floats

    @classmethod
    def of(cls, data: Dataset) -> _Centred:
        from scipy import sparse

        weight, group = data.samples.weight, np.unique(data.samples.cell_type, return_inverse=True)[1]
        share = sparse.csr_array((weight / np.bincount(group, weight)[group], (group, np.arange(len(group)))))
        values = data.values.tocsr() if is_sparse(data.values) else data.values
        return cls(values, group, dense(share @ values), np.sqrt(weight))

    def rows(self, span: slice) -> Array:
        centred = (dense(self.values[span]) - self.means[self.group[span]]) * self.root_weight[span, None]
        return centred.astype(np.float32)


def _basis_genes(data: Dataset) -> Ints:
    """Return the regulators, then other genes, as far as there is room."""
    regulators = positions(data.regulators, data.genes)
    others = np.setdiff1d(np.arange(len(data.genes)), regulators)
    regulators = regulators[spread_out(len(regulators), _MOST_DIMENSIONS)]
    room = min(_MOST_DIMENSIONS - len(regulators), len(others))
    return np.sort(np.r_[regulators, others[spread_out(len(others), room)]] if room else regulators)


def _projected(centred: _Centred, basis: Ints) -> tuple[Floats, Floats]:
    """Return each gene's coordinates in the span of the basis genes, and its length.

    All samples are used, and every product with a basis gene is exact.
    """
    samples, genes = centred.values.shape
    products, squares, step = np.zeros((len(basis), genes)), np.zeros(genes), _VALUES_AT_ONCE // genes + 1
    for start in range(0, samples, step):
        rows = centred.rows(slice(start, start + step))
        products += (rows if len(basis) == genes else rows[:, basis]).T @ rows
        squares += np.einsum("ij,ij->j", rows, rows)
    lengths = np.sqrt(squares)
    products /= lengths[basis, None] + 1e-30
    variances, axes = np.linalg.eigh(products[:, basis] / (lengths[basis] + 1e-30))
    kept = variances > _RESOLUTION * variances[-1]
    return products.T @ (axes[:, kept] / np.sqrt(variances[kept])), lengths
