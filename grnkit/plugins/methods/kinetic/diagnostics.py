"""How far the model's assumptions hold, judged without any gold standard."""

import numpy as np

from grnkit.core import Floats, spread_out
from grnkit.plugins.methods.kinetic.design import Design
from grnkit.plugins.methods.kinetic.learning import Chains, residuals
from grnkit.plugins.methods.kinetic.observations import Observations

_MEDIAN_CHI_SQUARE, _PAIRS_FOR_MEDIAN = 0.455, 200
_TRUSTED, _TRUSTED_WITHOUT_LAG = (0.2, 0.55), (0.3, 0.8)  # the independence for no trust and for full trust
_INSTANT = 10  # a decay rate, per time step, that leaves no lag to see
_LEAST_TRUST, _MOST_FOR_CELLS = 0.1, 0.5


def independence(design: Design, chains: Chains) -> float:
    """Return the effective share of independent rows, from how alike different targets' residuals are.

    The model takes residuals to be independent, so that a pair's squared product, over what random signs
    would give, is chi-squared with one degree of freedom. Hidden causes and a wrong model raise it.
    The median passes over a few groups of siblings, but is too noisy among few pairs.
    """
    found = np.array(list(residuals(design, chains, spread_out(len(chains.noise), 240))))
    pairs = np.triu_indices(len(found), 1)
    ratios = (found @ found.T)[pairs] ** 2 / ((found**2 @ found.T**2)[pairs] + 1e-30)
    if len(ratios) < _PAIRS_FOR_MEDIAN:
        return 1 / max(float(ratios.sum()) / max(len(ratios), 1), 1)
    return 1 / max(float(np.median(ratios)) / _MEDIAN_CHI_SQUARE, 1)


def trust(design: Design, chains: Chains) -> float:
    """Return the weight that the model deserves.

    With no lag between cause and effect, nothing tells a regulator from a hidden cause, so the test is
    stricter. The mean of many cells follows the kinetics of none, and a pseudotime is no clock.
    """
    lagged = design.seen.has_times and design.kinetics.decay < _INSTANT
    none, full = _TRUSTED if lagged else _TRUSTED_WITHOUT_LAG
    share = (independence(design, chains) - none) / (full - none)
    return float(np.clip(share, _LEAST_TRUST, _MOST_FOR_CELLS if design.seen.courses_of_cells else 1))


def exposure(seen: Observations) -> float:
    """Return how much tempering the data needs, where 1 suits long series with 100 candidate regulators.

    With more candidates, one is likelier to patch a flaw of the model. In short series, noise hides flaws.
    """
    length = min(np.sqrt(len(seen.gaps) / 150), 1) if seen.has_times else 1
    return float(length * np.log(len(seen.regulators) + 1) / np.log(100))


def distinct_share(seen: Observations) -> float:
    """Return the share of rows left if courses that look like undeclared replicates count once together.

    A course counts 1 over the sum of its correlations with all courses of its length, beyond chance.
    """
    if not seen.has_times:
        return 1.0
    values, timed = seen.levels[:, spread_out(len(seen.genes), 2000)].astype(float), ~seen.samples.steady
    values = (values - values[timed].mean(axis=0)) / (values[timed].std(axis=0) + 1e-6)
    by_length: dict[int, list[Floats]] = {}
    for rows in seen.samples.courses.values():
        by_length.setdefault(len(rows), []).append(values[rows].ravel())
    rows_left, chance = seen.samples.steady.sum(), np.clip(2 / np.sqrt(values.shape[1]), 0.3, 0.7)
    for length, courses in by_length.items():
        profiles = courses / (np.linalg.norm(courses, axis=1, keepdims=True) + 1e-12)
        alike = np.clip((profiles @ profiles.T - chance) / 0.25, 0, 1)
        rows_left += length * (1 / np.maximum(alike.sum(axis=1), 1)).sum()
    return float(rows_left / len(values))
