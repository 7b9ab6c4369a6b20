"""Each gene's expression profile as a short unit vector, and its nearest neighbours."""

import attrs
import numpy as np

from grnkit.core import NOT_IN_KEY, Array, Arrays, Block, Dataset, Floats, Matrix, Run, Task, dense
from grnkit.core.matrices import constant_genes, stored, unit_rows, with_stored

MOST_COMPONENTS = 300
NEIGHBOURS = 30
_POWER_ITERATIONS = 2


@attrs.frozen(eq=False)
class Embedding:
    """Genes' profiles, centred and with the global factors flattened. A row per gene."""

    vectors: Array  # of length 1, so that the product of two is a correlation; 0 for a constant gene
    means: Floats
    spreads: Floats

    @classmethod
    def of(cls, data: Dataset, flatten: float) -> Embedding:
        """Scale a principal component of variance v by (1 + v / mean v) ^ -flatten."""
        weights = data.samples.weight / data.samples.weight.sum()
        means = weights @ data.values
        squares = weights @ with_stored(data.values, stored(data.values) ** 2)
        spreads = np.sqrt(np.maximum(squares - means**2, 0)) * ~constant_genes(data.values)
        scores = _principal_components(data.values, weights, means, spreads)
        variances = (scores**2).sum(axis=0)
        flattened = scores * (1 + variances / (variances.mean() + 1e-30)) ** -flatten
        return cls(unit_rows(flattened.astype(np.float32)), means, spreads)


def _principal_components(values: Matrix, weights: Floats, means: Floats, spreads: Floats) -> Floats:
    """Return genes x components of the standardised values, which are never formed if samples are many."""
    scales = np.divide(1, spreads, out=np.zeros(len(spreads)), where=spreads > 0)[:, None]
    if len(weights) <= MOST_COMPONENTS:
        profiles = (dense(values) - means).T * scales * np.sqrt(weights)
        return profiles @ np.linalg.eigh(profiles.T @ profiles).eigenvectors

    def times_correlations(basis: Floats) -> Floats:
        scaled = scales * basis
        per_sample = weights[:, None] * (values @ scaled - means @ scaled)
        return scales * (values.T @ per_sample)

    # Subspace iteration: Halko, Martinsson and Tropp (2011), SIAM Review 53, 217-288.
    product = times_correlations(np.random.default_rng(0).standard_normal((len(means), MOST_COMPONENTS)))
    for _ in range(_POWER_ITERATIONS):
        basis = np.linalg.qr(product).Q
        product = times_correlations(basis)
    variances, rotation = np.linalg.eigh(basis.T @ product)
    return (scales > 0) * (basis @ rotation) * np.sqrt(np.maximum(variances, 0))


@attrs.frozen(eq=False)
class NearestGenes(Task):
    """Find the genes that correlate best with each gene, best first. Every gene must be a target."""

    label = "Finding similar genes"

    flatten: float
    vectors: Array = attrs.field(metadata=NOT_IN_KEY)  # they follow from the data and `flatten`

    def block_size(self, data: Dataset) -> int:
        return 250

    def prepare(self, data: Dataset, run: Run) -> None:
        """The task holds all that it needs."""

    def solve(self, shared: None, block: Block) -> Arrays:
        distances = -self.vectors[block.indices] @ self.vectors.T
        distances[np.arange(len(distances)), block.indices] = np.inf
        count = min(NEIGHBOURS, len(self.vectors) - 1)
        nearest = np.argpartition(distances, count, axis=1)[:, :count]
        order = np.take_along_axis(distances, nearest, axis=1).argsort(axis=1)
        nearest = np.take_along_axis(nearest, order, axis=1)
        return {"gene": nearest, "correlation": -np.take_along_axis(distances, nearest, axis=1)}
