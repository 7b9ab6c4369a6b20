import attrs
import numpy as np

from grnkit.core import Array, Dataset, Floats, Matrix, positions
from grnkit.plugins.priors.source import PriorSource


@attrs.frozen(kw_only=True)
class Interactions(PriorSource):
    """Favour regulators that lie near the target in a protein network: expm(A - diag(degree)).

    A is an undirected `--prior`, such as a STRING file, scaled so that its strongest link is 1.
    A regulator with no link is neutral: it gets the mean weight of the others.
    """

    name = "interactions"
    citation = "Kondor and Lafferty (2002), Diffusion kernels on graphs, ICML, 315-322"
    uses_prior = True

    def available(self, data: Dataset) -> bool:
        return any(not prior.directed for prior in data.priors)

    def weights(self, data: Dataset) -> Array:
        from scipy import sparse

        links = [abs(prior.matrix(data.genes, data.genes)) for prior in data.priors if not prior.directed]
        adjacency = sum(link / (link.max() or 1) for link in links)
        degree = adjacency.sum(axis=0)  # type: ignore[union-attr]
        laplacian = (sparse.diags_array(degree) - adjacency).tocsr()
        regulators, targets = positions(data.regulators, data.genes), positions(data.targets, data.genes)
        weights = np.empty((len(regulators), len(targets)), np.float32)
        for rows in np.array_split(np.arange(len(regulators)), len(regulators) // 64 + 1):
            heat = np.zeros((len(data.genes), len(rows)))
            heat[regulators[rows], np.arange(len(rows))] = 1
            spread = diffuse(laplacian, heat, max(degree.max(), 1))
            spread[regulators[rows], np.arange(len(rows))] = 0
            weights[rows] = np.maximum(spread[targets].T, 0)
        linked = degree[regulators] > 0
        if linked.any():
            weights[~linked] = weights.mean(axis=0, where=linked[:, None])
        return weights


def diffuse(laplacian: Matrix, heat: Floats, max_degree: float) -> Floats:
    """Return expm(-L) @ heat by a Chebyshev series.

    It needs about 7 sqrt(degree) products, where scipy's Taylor series needs several times the degree.
    If d is the largest degree, the eigenvalues of the Laplacian L lie in [0, 2d], and

        exp(-L) = sum_k c_k I_k(d) exp(-d) T_k(1 - L/d),

    with I_k the modified Bessel functions, T_k the Chebyshev polynomials, c_0 = 1 and otherwise c_k = 2.
    """
    from scipy.special import ive

    before, term = heat, heat - laplacian @ heat / max_degree
    total = ive(0, max_degree) * heat
    order = 1
    while 2 * ive(order, max_degree) > 1e-12:
        total += 2 * ive(order, max_degree) * term
        before, term = term, 2 * (term - laplacian @ term / max_degree) - before
        order += 1
    return total
