"""Kernels that run along time: first-order kinetics, and the removal of what no regulator explains.

``gaps`` are as in Observations. A row of ``constants`` begins with the first seven fields of Kinetics.
"""

import numpy as np

from grnkit.core import Array, Floats, Ints
from grnkit.kernels.compiling import fastmath_kernel, inlined, outlined

_SAFE_PRODUCT = 1e-100  # a running product goes into its logarithm before it can underflow


@inlined
def _step_weights(rate: float, gap: float) -> tuple[float, float, float]:
    """Solve dy/dt = rate (u - y) over a gap in which u is linear: return the weights of y0, u0 and u1."""
    elapsed = rate * gap
    kept = np.exp(-elapsed)
    mean_kept = -np.expm1(-elapsed) / elapsed
    return kept, mean_kept - kept, 1 - mean_kept


@fastmath_kernel
def follow(inputs: Array, gaps: Floats, rate: float, interpolated: int) -> Array:
    """Solve dy/dt = rate (u - y) exactly for each column u, from y = u at the start of a course.

    The first ``interpolated`` columns are linear between rows. The others hold, in each row, their value
    throughout the gap before it.
    """
    rows, columns = inputs.shape
    out = np.empty((rows, columns), np.float32)
    for row in range(rows):
        if gaps[row] <= 0:
            for c in range(columns):
                out[row, c] = inputs[row, c]
            continue
        kept, older, newer = _step_weights(rate, gaps[row])
        for c in range(columns):
            before = inputs[row - 1, c] if c < interpolated else inputs[row, c]
            out[row, c] = kept * out[row - 1, c] + older * before + newer * inputs[row, c]
    return out


@outlined
def _kalman_gains(precision: Floats, gaps: Floats, constants: Floats, gains: Array) -> float:
    """Fill ``gains`` with what each row does to a column, and return the errors' log determinant.

    The states are the drift d, the departure at the start s, the trend t and its slope v; ``dt`` is the
    covariance of d and t, and so on. A measurement is d + s + t plus noise of variance 1 / precision.
    """
    decay, drift_rate, drift, start = constants[0], constants[1], constants[2], constants[3]
    trend_rate, trend, steady = constants[4], constants[5], constants[6]
    dd = ds = dt = dv = ss = st = sv = tt = tv = vv = 0.0
    a = b = p = q = r = older = newer = last_gap = log_determinant = 0.0
    product = 1.0
    for row in range(len(gaps)):
        gap = gaps[row]
        if gap < 0:
            weight = precision[row] / (1 + drift * precision[row]) / steady
        else:
            if gap == 0:
                dd, ss, tt, vv = drift, start, trend, trend
                ds = dt = dv = st = sv = tv = 0.0
            else:
                if gap != last_gap:  # d' = a d;  s' = b s;  t' = p t + q v;  v' = r v - q t
                    b, older, newer = _step_weights(decay, gap)
                    a, fade = np.exp(-drift_rate * gap), np.exp(-trend_rate * gap)
                    q = fade * trend_rate * gap
                    p, r, last_gap = fade + q, fade - q, gap
                dd, ds, ss = a * a * (dd - drift) + drift, a * b * ds, b * b * ss
                dt, dv = a * (p * dt + q * dv), a * (r * dv - q * dt)
                st, sv = b * (p * st + q * sv), b * (r * sv - q * st)
                tt, vv = tt - trend, vv - trend
                tt, tv, vv = (
                    p * p * tt + 2 * p * q * tv + q * q * vv + trend,
                    (p * r - q * q) * tv + q * (r * vv - p * tt),
                    q * q * tt - 2 * q * r * tv + r * r * vv + trend,
                )
            d, s, t, v = dd + ds + dt, ds + ss + st, dt + st + tt, dv + sv + tv  # with the measurement
            weight = precision[row] / (1 + (d + s + t) * precision[row])
            kd, ks, kt, kv = d * weight, s * weight, t * weight, v * weight
            dd, ds, dt, dv = dd - kd * d, ds - kd * s, dt - kd * t, dv - kd * v
            ss, st, sv = ss - ks * s, st - ks * t, sv - ks * v
            tt, tv, vv = tt - kt * t, tv - kt * v, vv - kv * v
            for at, value in enumerate((a, b, p, q, r, older, newer, kd, ks, kt, kv)):
                gains[row, at] = value
        gains[row, 11] = np.sqrt(weight)
        product *= weight if weight > 0 else 1.0
        if not _SAFE_PRODUCT < product < 1 / _SAFE_PRODUCT:
            log_determinant, product = log_determinant - np.log(product), 1.0
    return log_determinant - np.log(product)


@fastmath_kernel
def whiten(
    columns: Array,
    interpolated: int,
    chosen: Ints,
    responses: Array,
    precisions: Floats,
    gaps: Floats,
    constants: Floats,
) -> tuple[Array, Floats]:
    """Return, per response, rows x [its chosen columns, itself] with white errors, and a log determinant.

    The columns are first followed at the decay rate, as in ``follow``. Within a course the error is
    measurement noise, a rough drift (Ornstein-Uhlenbeck), a start away from steady state, which fades at
    the decay rate, and a smooth trend (Matern 3/2). A Kalman filter turns each column into its innovations.
    A row of precision 0 becomes zeros, and so does a column chosen as -1.
    """
    count, width = chosen.shape
    tables, log_determinants = np.empty((count, len(gaps), width + 1), np.float32), np.empty(count)
    gains, means = np.empty((len(gaps), 12), np.float32), np.empty((4, width + 1), np.float32)
    before, level = np.empty(width + 1, np.float32), np.empty(width + 1, np.float32)
    linear, present = np.zeros(width + 1, np.float32), np.empty(width, np.float32)
    place = np.empty(width, np.uint32)
    for k in range(count):
        log_determinants[k] = _kalman_gains(precisions[k], gaps, constants[k], gains)
        for c in range(width):
            place[c], present[c] = max(chosen[k, c], 0), chosen[k, c] >= 0
            linear[c] = chosen[k, c] < interpolated
        # Rows are indexed in place: a view of each would cost more than a narrow table's arithmetic.
        table = tables[k]
        for row in range(len(gaps)):
            for c in range(width):
                table[row, c] = columns[row, place[c]] * present[c]
            table[row, width] = responses[k, row]
            scale = gains[row, 11]
            if gaps[row] < 0:
                for c in range(width + 1):
                    table[row, c] *= scale
                continue
            a, b, p, q, r = gains[row, 0], gains[row, 1], gains[row, 2], gains[row, 3], gains[row, 4]
            if gaps[row] == 0:
                for c in range(width + 1):
                    before[c] = level[c] = table[row, c]
                    means[0, c] = means[1, c] = means[2, c] = means[3, c] = 0
            else:  # production rates become the levels that they lead to
                older, newer = gains[row, 5], gains[row, 6]
                for c in range(width):
                    now = table[row, c]
                    level[c] = b * level[c] + older * (now + linear[c] * (before[c] - now)) + newer * now
                    before[c] = now
                    table[row, c] = level[c]
            # Each value becomes its scaled surprise, which updates that column's four states.
            kd, ks, kt, kv = gains[row, 7], gains[row, 8], gains[row, 9], gains[row, 10]
            for c in range(width + 1):
                drift, start = a * means[0, c], b * means[1, c]
                trend, slope = p * means[2, c] + q * means[3, c], r * means[3, c] - q * means[2, c]
                surprise = table[row, c] - drift - start - trend
                means[0, c], means[1, c] = drift + kd * surprise, start + ks * surprise
                means[2, c], means[3, c] = trend + kt * surprise, slope + kv * surprise
                table[row, c] = scale * surprise
    return tables, log_determinants
