import attrs
import numpy as np

from grnkit.core import Array, Dataset, Floats, dense, positions
from grnkit.plugins.priors.knockout_screen import KnockoutScreen, single_knockouts
from grnkit.plugins.priors.source import PriorSource, odds

_AFFECTED = 0.01  # the p-value under which a knockout counts as affecting a gene


@attrs.frozen(kw_only=True)
class Knockouts(PriorSource):
    """Favour regulators whose knockout moves the target: 1/p - 1.

    p is from a two-sided t-test against the wild type or, without replicates of both, from the normal
    tail of the `knockout-z` score. A regulator with no knockout borrows the weights of those that have
    one, in proportion to the Jaccard similarity of the knockouts that affect the two (p < .01).
    """

    name = "knockouts"
    citation = "Petralia et al. (2015), Bioinformatics 31, i197-i205"

    def available(self, data: Dataset) -> bool:
        return bool(single_knockouts(data))

    def weights(self, data: Dataset) -> Array:
        screen = KnockoutScreen.of(attrs.evolve(data, targets=data.genes))
        p_values = np.array([_p_values(screen, gene) for gene in screen.rows], np.float32)
        tested = positions(screen.rows, data.regulators)
        affected = (p_values[:, positions(data.regulators, data.genes)] < _AFFECTED).astype(np.float32)
        shared = affected.T @ affected[:, tested]  # regulators x those with a knockout
        count = affected.sum(axis=0)
        borrowed = shared / np.maximum(count[:, None] + count[tested] - shared, 1)
        borrowed /= np.maximum(borrowed.sum(axis=1, keepdims=True), 1e-30)
        borrowed[tested] = np.eye(len(tested))
        # That a knockout removes its own gene is no evidence for anyone else.
        p_values[np.arange(len(tested)), positions(screen.rows, data.genes)] = 1
        return borrowed @ odds(p_values[:, positions(data.targets, data.genes)])


def _p_values(screen: KnockoutScreen, regulator: str) -> Floats:
    from scipy.special import ndtr, stdtr

    if min(len(screen.rows[regulator]), len(screen.wild_type)) < 2:
        return 2 * ndtr(-np.abs(screen.z(regulator)))
    groups = [dense(screen.values[rows]) for rows in (screen.rows[regulator], screen.wild_type)]
    freedom = sum(map(len, groups)) - 2
    variance = sum(len(g) * g.var(axis=0) for g in groups) / freedom * sum(1 / len(g) for g in groups)
    change = np.abs(groups[0].mean(axis=0) - groups[1].mean(axis=0))
    return 2 * stdtr(freedom, -change / np.sqrt(np.maximum(variance, np.finfo(float).tiny)))
