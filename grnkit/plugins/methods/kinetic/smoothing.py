"""Take the measurement noise out of regulators' long time courses, where it would dilute true effects."""

import numpy as np

from grnkit.core import Array, Floats, Ints, robust_spread
from grnkit.plugins.methods.kinetic.observations import Observations

_SHORTEST_COURSE = 13  # in a shorter one, real change would be taken for noise
_SMOOTHING = 0.7  # going all the way would also remove the fast fluctuations that targets do follow
_LENGTHS = (2, 5, 12)  # in samples, since people sample densely where they expect fast change
_AMPLITUDES = np.array([0.3, 1, 3, 10, 30, 100, 300])[:, None]  # the signal's variance over the noise's
_LEAST_NOISE = 1e-4


def course_noise(observations: Observations, values: Array) -> Floats | None:
    """Return each column's noise from its second differences in time, if there are enough of them."""
    bends = [np.diff(values[rows], 2, axis=0) for rows in _long_courses(observations)]
    if not bends:
        return None
    return robust_spread(np.vstack(bends)) / np.sqrt(1 + 2**2 + 1) + _LEAST_NOISE


def smoothed_courses(observations: Observations, values: Array) -> Array:
    """Smooth each course of each column by a Matern 3/2 process, averaged over lengths and amplitudes."""
    result, noise = values.copy(), course_noise(observations, values)
    if noise is None:
        return result
    centre = np.median(values[~observations.samples.steady], axis=0)
    for rows in _long_courses(observations):
        distance, parts, evidence = abs(rows[:, None] - rows) * np.sqrt(3), [], []
        for length in _LENGTHS:
            spectrum, axes = np.linalg.eigh((1 + distance / length) * np.exp(-distance / length))
            rotated, variance = axes.T @ (values[rows] - centre), 1 + _AMPLITUDES * spectrum
            evidence.append(-((1 / variance) @ (rotated / noise) ** 2 + np.log(variance).sum(1)[:, None]) / 2)
            parts.append((axes, rotated, variance))
        weights = np.exp(evidence - np.max(evidence, axis=(0, 1)))
        weights /= weights.sum(axis=(0, 1))
        for (axes, rotated, variance), weight in zip(parts, weights, strict=True):
            result[rows] -= _SMOOTHING * axes @ (rotated * ((1 / variance).T @ weight))
    return result


def _long_courses(observations: Observations) -> list[Ints]:
    return [rows for rows in observations.samples.courses.values() if len(rows) >= _SHORTEST_COURSE]
