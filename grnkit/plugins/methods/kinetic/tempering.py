"""What share of the rows counts as independent evidence, given that the model is never exact."""

import numpy as np

from grnkit.core import Floats, spread_out
from grnkit.plugins.methods.kinetic.observations import Observations

_REFERENCE_ROWS, _REFERENCE_REGULATORS = 150, 100  # the design that `temper` suits as it is
_COMPARED_GENES = 2000
_CHANCE_CORRELATION = (0.3, 0.7)  # the bounds on what two unrelated courses are taken to show
_REPLICATE_EXCESS = 0.25  # a correlation this far above chance makes two courses replicates


def tempering_exponent(observations: Observations) -> float:
    """Return the power to which `temper` is raised: 1 for long series with 100 candidate regulators.

    With more candidates, one is likelier to patch a flaw of the model. In short series, noise hides flaws.
    """
    length = min(np.sqrt(len(observations.gaps) / _REFERENCE_ROWS), 1) if observations.has_times else 1
    return float(length * np.log(len(observations.regulators) + 1) / np.log(_REFERENCE_REGULATORS))


def distinct_share(observations: Observations) -> float:
    """Return the share of rows left if courses that look like undeclared replicates count once together.

    A course counts 1 over the sum of its correlations with all courses of its length, beyond chance.
    """
    if not observations.has_times:
        return 1.0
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
