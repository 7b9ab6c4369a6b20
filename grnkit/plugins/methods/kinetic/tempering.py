"""What share of the rows counts as independent evidence, given that the model is never exact."""

import numpy as np

from grnkit.core import Array, Floats, spread_out
from grnkit.plugins.methods.kinetic.observations import Observations

_REFERENCE_ROWS, _REFERENCE_REGULATORS = (150, 400), 100  # the design that `temper` suits as it is
_WITHOUT_TIMES = 0.75
_ORDINARY_KURTOSIS = 5  # that of a normal distribution is 3
_COMPARED_GENES = 2000
_CHANCE_CORRELATION = (0.3, 0.7)  # the bounds on what two unrelated courses are taken to show
_REPLICATE_EXCESS = 0.25  # a correlation this far above chance makes two courses replicates


def discount(observations: Observations, temper: float) -> float:
    """Return the factor on the number of rows, besides ``temper``, which suits long series of 100 genes.

    With more candidates, one is likelier to patch a flaw of the model. Few rows hide flaws; many show them.
    With no times, the model cannot put what it leaves unexplained down to a drift.
    """
    exponent = np.log(len(observations.regulators) + 1) / np.log(_REFERENCE_REGULATORS)
    if not observations.has_times:
        return float((temper * _WITHOUT_TIMES) ** exponent / temper)
    rows = len(observations.gaps)
    exponent *= np.sqrt(rows / np.clip(rows, *_REFERENCE_ROWS))
    return float(temper ** (exponent - 1)) * _distinct_share(observations)


def bulk_share(observations: Observations, responses: Array) -> Floats:
    """Return the share of the rows that count for each of these standardised responses (genes x rows).

    Among unperturbed steady states, a gene that varies in only a few samples, such as the marker of a rare
    cell, has only those to tell regulators apart. Its kurtosis is about the rows over those samples.
    """
    plain = ~observations.perturbed.any(axis=1)
    if observations.has_times or plain.mean() <= 0.5:
        return np.ones(len(responses))
    squares = np.square(responses[:, plain] - responses[:, plain].mean(axis=1, keepdims=True), dtype=float)
    kurtosis = (squares**2).mean(axis=1) / (squares.mean(axis=1) ** 2 + 1e-30)
    return _ORDINARY_KURTOSIS / np.maximum(kurtosis, _ORDINARY_KURTOSIS)


def _distinct_share(observations: Observations) -> float:
    """Return the share of rows left if courses that look like undeclared replicates count once together.

    A course counts 1 over the sum of its correlations with all courses of its length, beyond chance.
    """
    samples = observations.samples
    values = observations.levels[:, spread_out(len(observations.genes), _COMPARED_GENES)].astype(float)
    timed = values[~samples.steady]
    values = (values - timed.mean(axis=0)) / (timed.std(axis=0) + 1e-6)
    by_length: dict[int, list[Floats]] = {}
    for rows in samples.courses.values():
        by_length.setdefault(len(rows), []).append(values[rows].ravel())
    rows_left, chance = samples.steady.sum(), np.clip(2 / np.sqrt(values.shape[1]), *_CHANCE_CORRELATION)
    for length, courses in by_length.items():
        profiles = courses / (np.linalg.norm(courses, axis=1, keepdims=True) + 1e-12)
        alike = np.clip((profiles @ profiles.T - chance) / _REPLICATE_EXCESS, 0, 1)
        rows_left += length * (1 / np.maximum(alike.sum(axis=1), 1)).sum()
    return float(rows_left / len(values))
