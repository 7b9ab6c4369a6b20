"""Find the types of cells that have no labels."""

import attrs
import numpy as np

from grnkit.core import Dataset, Floats, Ints, Transform, dense, spread_out
from grnkit.core.execution.threads import one_blas_thread
from grnkit.plugins.transforms.filters import are_cells

_FEWEST_CELLS, _LEARNING_CELLS, _GENES = 100, 3000, 1000
_MOST_COMPONENTS = 20
_CELLS_PER_CLUSTER, _MOST_CLUSTERS = 40, 30
_SMALLEST_CLUSTER = 10
_CHANCE_CELLS = 2  # added to a gap, which among few cells may be empty by chance
_GAP = 0.4  # two clusters are apart if the density between them is under this share of that at either


@attrs.frozen(kw_only=True)
class FindCellTypes(Transform):
    """Label single cells by type where the sheet does not, so that a type's markers do not become edges.

    The cells are split by k-means on the principal components that stand out from noise. Clusters with no
    gap between them are joined again, so a continuum stays one type. Data that has labels, times or
    perturbations, or that does not look like single cells, is left alone.
    """

    name = "find-cell-types"

    def apply(self, data: Dataset) -> Dataset:
        samples = data.samples
        unlabelled = not any(samples.cell_type) and samples.steady.all() and not samples.perturbed()
        if not unlabelled or len(samples) < _FEWEST_CELLS or not are_cells(data):
            return data
        with one_blas_thread():
            types = _types(_components(data))
        if not types.any():
            return data
        labelled = attrs.evolve(samples, cell_type=tuple(f"cluster {number + 1}" for number in types))
        return attrs.evolve(data, samples=labelled).noting(
            f"The cells fall into {types.max() + 1} clusters, and genes are compared within each."
            " A cell_type column in the sample sheet would be used instead."
        )


def _components(data: Dataset) -> Floats:
    """Return cells x the principal components above the Marchenko-Pastur bound for noise."""
    some = np.nan_to_num(dense(data.values[spread_out(len(data.samples), _LEARNING_CELLS)]))
    mean, spread = some.mean(axis=0), some.std(axis=0)
    genes = np.argsort(-spread, kind="stable")[: min(_GENES, np.count_nonzero(spread))]
    scaled = (some[:, genes] - mean[genes]) / spread[genes]
    variances, axes = np.linalg.eigh(scaled.T @ scaled / len(scaled))
    kept = np.flatnonzero(variances > (1 + np.sqrt(len(genes) / len(scaled))) ** 2)[-_MOST_COMPONENTS:]
    loadings = np.zeros((len(data.genes), len(kept)))
    loadings[genes] = axes[:, kept] / spread[genes, None]
    return np.nan_to_num(data.values @ loadings)


def _types(points: Floats) -> Ints:
    from scipy.sparse.csgraph import connected_components
    from sklearn.cluster import KMeans
    from sklearn.metrics import pairwise_distances_argmin

    some = points[spread_out(len(points), _LEARNING_CELLS)]
    count = min(len(np.unique(some, axis=0)) // _CELLS_PER_CLUSTER, _MOST_CLUSTERS)
    if not points.shape[1] or count < 2:
        return np.zeros(len(points), np.intp)
    with one_blas_thread():  # again, for the thread pool that the import has just brought
        clusters = KMeans(count, n_init=1, random_state=0).fit(some)
    centres = clusters.cluster_centers_[np.bincount(clusters.labels_, minlength=count) >= _SMALLEST_CLUSTER]
    nearest, joined = pairwise_distances_argmin(some, centres), np.zeros((len(centres),) * 2, bool)
    for first, second in zip(*np.triu_indices(len(centres), 1), strict=True):
        line = centres[second] - centres[first]
        members = some[np.isin(nearest, (first, second))]
        position = (members - centres[first]) @ line / (line @ line)  # 0 and 1 at the two centres
        at_first, between, at_second = (np.count_nonzero(abs(position - at) < 1 / 6) for at in (0, 0.5, 1))
        joined[first, second] = between + _CHANCE_CELLS > _GAP * min(at_first, at_second)
    return connected_components(joined, directed=False)[1][pairwise_distances_argmin(points, centres)]
