"""Arithmetic on probabilities of edges."""

import numpy as np

from grnkit.core import Array

EXPECTED_REGULATORS = 2
_GREATEST_RATE = 0.7


def even_rate(regulators: int) -> float:
    """The probability of an edge before anything is known."""
    return EXPECTED_REGULATORS / (regulators + 2 * EXPECTED_REGULATORS)


def prior_log_odds(rate: Array | float) -> Array:
    """No rate of edges, however it was learned, is allowed to settle one on its own."""
    bounded = np.clip(rate, 1e-9, _GREATEST_RATE)
    return np.log(bounded / (1 - bounded))


def likelihood_ratio(squares: Array, freedom: int, width: float) -> Array:
    """Return, for squared scores, the density of Student's t that is ``width`` times as wide over its own."""
    ratio = (freedom + squares) / (freedom + squares / width**2)
    return np.exp((freedom + 1) / 2 * np.log(ratio)) / width


def with_odds_times(probabilities: Array | float, factors: Array | float) -> Array:
    raised = np.multiply(probabilities, factors)
    return raised / (raised + (1 - probabilities) + 1e-30)
