"""Kernels that run along time: first-order kinetics, and the removal of what no regulator explains.

``gaps`` are as in Observations. ``noise`` holds the first seven constants of Kinetics.
"""

import numpy as np
from numba import njit

from grnkit.core import Array, Floats, Ints

kernel = njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
_TINY = 1e-9


@kernel
def follow(inputs: Array, gaps: Floats, rate: float, sampled: int) -> Array:
    """Solve dy/dt = rate * (u - y) exactly for each column u, from y = u at the start of a course.

    The first ``sampled`` columns are linear between rows. The others hold, in each row, their value
    throughout the gap before it. The result has a spare last column.
    """
    rows, columns = inputs.shape
    out = np.empty((rows, columns + 1), np.float32)
    for row in range(rows):
        if gaps[row] <= 0:
            for c in range(columns):
                out[row, c] = inputs[row, c]
            continue
        elapsed = rate * gaps[row]
        keep, ramp = np.float32(np.exp(-elapsed)), np.float32(-np.expm1(-elapsed) / elapsed)
        older, newer = ramp - keep, np.float32(1) - ramp
        for c in range(sampled):
            out[row, c] = keep * out[row - 1, c] + older * inputs[row - 1, c] + newer * inputs[row, c]
        for c in range(sampled, columns):
            out[row, c] = keep * out[row - 1, c] + (older + newer) * inputs[row, c]
    return out


@kernel
def _propagate(covariance: Floats, step: Floats, stationary: Floats) -> None:
    """covariance = step (covariance - stationary) step' + stationary, where only the last two states mix."""
    for i in range(4):
        covariance[i, i] -= stationary[i]
    for side in range(2):
        view = covariance[::1, ::1] if side else covariance.T[::1, ::1]
        for j in range(4):
            level, slope = view[2, j], view[3, j]
            view[0, j], view[1, j] = step[0, 0] * view[0, j], step[1, 1] * view[1, j]
            view[2, j], view[3, j] = (
                step[2, 2] * level + step[2, 3] * slope,
                step[3, 2] * level + step[3, 3] * slope,
            )
    for i in range(4):
        covariance[i, i] += stationary[i]


@kernel
def _innovate(row: Array, means: Array, step: Floats, shared: Floats, weight: float) -> None:
    """Replace each value by its scaled surprise, and update that column's four states."""
    single = np.float32
    a0, a1, a2, a3, turn = (
        single(step[0, 0]),
        single(step[1, 1]),
        single(step[2, 2]),
        single(step[3, 3]),
        single(step[2, 3]),
    )
    k0, k1, k2, k3 = (
        single(shared[0] * weight),
        single(shared[1] * weight),
        single(shared[2] * weight),
        single(shared[3] * weight),
    )
    scale = single(np.sqrt(weight))
    for c in range(len(row)):
        drift, start = a0 * means[0, c], a1 * means[1, c]
        trend, slope = a2 * means[2, c] + turn * means[3, c], a3 * means[3, c] - turn * means[2, c]
        surprise = row[c] - drift - start - trend
        means[0, c], means[1, c] = drift + k0 * surprise, start + k1 * surprise
        means[2, c], means[3, c] = trend + k2 * surprise, slope + k3 * surprise
        row[c] = scale * surprise


@kernel
def whiten(
    inputs: Array, sampled: int, response: Array, precision: Array, gaps: Floats, noise: Floats
) -> tuple[Array, float]:
    """Return [inputs as the target follows them, response] with white errors, and the log determinant.

    Within a course the error is measurement noise plus a rough drift (Ornstein-Uhlenbeck), a start away
    from steady state, which fades at the decay rate, and a smooth trend (Matern 3/2, with its slope a
    fourth state). A Kalman filter turns each column into its innovations. A row of precision 0 becomes zeros.
    """
    decay, drift_rate, drift, start, trend_rate, trend, steady = noise[:7]
    table = follow(inputs, gaps, decay, sampled)
    table[:, -1] = response
    columns, log_determinant = table.shape[1], 0.0
    means, covariance = np.zeros((4, columns), np.float32), np.zeros((4, 4))
    stationary, step, shared = np.array([drift, 0, trend, trend]), np.zeros((4, 4)), np.zeros(4)
    for row, gap in enumerate(gaps):
        if gap < 0:
            weight = precision[row] / (1 + drift * precision[row]) / steady
            log_determinant -= np.log(weight) if weight > 0 else 0.0
            scale = np.float32(np.sqrt(weight))
            for c in range(columns):
                table[row, c] *= scale
            continue
        if gap == 0:
            means[:], covariance[:] = 0, 0
            covariance[0, 0], covariance[1, 1], covariance[2, 2], covariance[3, 3] = (
                drift,
                start,
                trend,
                trend,
            )
        turn, fade = trend_rate * gap, np.exp(-trend_rate * gap)
        step[0, 0], step[1, 1] = np.exp(-drift_rate * gap), np.exp(-decay * gap)
        step[2, 2], step[2, 3], step[3, 2], step[3, 3] = (
            fade * (1 + turn),
            fade * turn,
            -fade * turn,
            fade * (1 - turn),
        )
        _propagate(covariance, step, stationary)
        for i in range(4):
            shared[i] = covariance[i, 0] + covariance[i, 1] + covariance[i, 2]
        weight = precision[row] / (1 + (shared[0] + shared[1] + shared[2]) * precision[row])
        log_determinant -= np.log(weight) if weight > 0 else 0.0
        for i in range(4):
            for j in range(4):
                covariance[i, j] -= shared[i] * shared[j] * weight
        _innovate(table[row], means, step, shared, weight)
    return table, log_determinant


@kernel
def whiten_chosen(
    columns: Array, sampled: int, slots: Ints, response: Array, precision: Array, gaps: Floats, noise: Floats
) -> tuple[Array, float]:
    """Return what ``whiten`` does for the columns in these slots, in rising order. -1 is an empty slot."""
    chosen = np.sort(slots[slots >= 0])
    inputs = np.empty((len(columns), len(chosen)), np.float32)
    for row in range(len(columns)):
        for k in range(len(chosen)):
            inputs[row, k] = columns[row, chosen[k]]
    return whiten(inputs, (chosen < sampled).sum(), response, precision, gaps, noise)


@kernel
def log_evidence(
    columns: Array,
    sampled: int,
    slots: Ints,
    responses: Array,
    precisions: Array,
    gaps: Floats,
    noises: Floats,
    ridges: Floats,
) -> Floats:
    """Return targets x trials: a response's log marginal likelihood, given the columns in its ``slots``.

    ``noises`` is targets x trials x constants. The coefficients, with prior variances of noise / ridge,
    and the noise are integrated out.
    """
    result = np.empty(noises.shape[:2])
    for target, trial in np.ndindex(result.shape):
        precision, ridge = precisions[target], ridges[target]
        table, log_determinant = whiten_chosen(
            columns, sampled, slots[target], responses[target], precision, gaps, noises[target, trial]
        )
        precise = table.astype(np.float64)
        gram = precise.T @ precise
        for k in range(len(gram) - 1):  # Gaussian elimination, which leaves the residual sum of squares last
            pivot = gram[k, k] + ridge[k]
            log_determinant += np.log(pivot / ridge[k])
            for i in range(k + 1, len(gram)):
                for j in range(i, len(gram)):
                    gram[i, j] -= gram[k, i] * gram[k, j] / pivot
        freedom = np.count_nonzero(precision) - 1
        result[target, trial] = -(log_determinant + freedom * np.log(max(gram[-1, -1], _TINY))) / 2
    return result
