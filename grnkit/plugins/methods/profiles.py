"""Genes' expression profiles with the global factors flattened, and what their correlations say."""

from typing import Self

import attrs
import numpy as np

from grnkit.core import Array, Dataset, Floats, dense, positions, spread_out
from grnkit.plugins.methods.odds import even_rate, with_odds_times

_MOST_SAMPLES, _MOST_BACKGROUND = 2000, 3000
_RIDGE = 0.1  # added to each factor's variance, of which the mean is 1
_ENOUGH_REGULATORS = 45  # at this many, a target's own scale counts as much as the one that all share


@attrs.frozen(eq=False)
class Profiles:
    """Each principal component of the samples is divided by its spread to the power ``flatten``."""

    data: Dataset
    axes: Floats  # samples x components
    shrinkage: Floats

    @classmethod
    def of(cls, data: Dataset, flatten: float) -> Self:
        data = data.used()
        data = data.take(spread_out(len(data.samples), _MOST_SAMPLES))
        background = _standardised(data, some_genes(data, _MOST_BACKGROUND))
        axes, lengths, _ = np.linalg.svd(background, full_matrices=False)
        variances = lengths**2 / (np.mean(lengths**2) + 1e-30)
        return cls(data, axes, 1 - (1 + variances / _RIDGE) ** (-flatten / 2))

    def __call__(self, genes: tuple[str, ...]) -> Array:
        """Return samples x genes, each column of length 1."""
        values = _standardised(self.data, genes)
        values -= self.axes @ (self.shrinkage[:, None] * (self.axes.T @ values))
        return _unit(values).astype(np.float32)

    def without_own(self, correlations: Array, genes: tuple[str, ...]) -> Array:
        """Put NaN in genes x regulators where the two are the same."""
        own = positions(genes, self.data.regulators)
        correlations[np.flatnonzero(own >= 0), own[own >= 0]] = np.nan
        return correlations


def some_genes(data: Dataset, most: int) -> tuple[str, ...]:
    return tuple(data.genes[index] for index in spread_out(len(data.genes), most))


def edge_probabilities(correlations: Array, typical_square: float) -> Array:
    """Turn targets x regulators into probabilities. A target's candidates, mostly false, set its scale.

    The scaled correlation z follows Student's t with 10 degrees of freedom, 3 times as wide for an edge.
    """
    regulators, rate = correlations.shape[1], even_rate(correlations.shape[1])
    borrowed = _ENOUGH_REGULATORS**2 / regulators
    total = np.nansum(correlations**2, axis=1, keepdims=True) + borrowed * typical_square
    squares = correlations**2 * (regulators + borrowed) / (total + 1e-12)
    return with_odds_times(rate, ((10 + squares) / (10 + squares / 9)) ** 5.5 / 3).astype(np.float32)


def _standardised(data: Dataset, genes: tuple[str, ...]) -> Floats:
    values, weights = dense(data.columns(genes)), data.samples.weight
    centred = (values - np.average(values, axis=0, weights=weights)) * (np.ptp(values, axis=0) > 0)
    return _unit(centred * np.sqrt(weights)[:, None])


def _unit(columns: Floats) -> Floats:
    lengths = np.linalg.norm(columns, axis=0)
    return columns / np.where(lengths > 0, lengths, 1)
