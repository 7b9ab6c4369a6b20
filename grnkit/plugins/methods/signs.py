"""Activation or repression, for scores that do not tell them apart."""

import numpy as np

from grnkit.core import Array, Bools, Matrix, Problem, is_sparse


def correlation_signs(problem: Problem, wanted: Bools) -> Array:
    """Return for each wanted column the sign of its weighted correlation r with the response.

    It is 0, unknown, where t^2 = r^2 (n - 2) / (1 - r^2) is under 4, n being the effective number of rows.
    """
    signs = np.zeros(len(wanted), np.int8)
    total = problem.weights.sum()
    if not total:
        return signs
    values, squares = problem.inputs.encoded(_with_squares)
    columns: Bools | slice = slice(None)
    if is_sparse(values) and 2 * np.count_nonzero(wanted) < len(wanted):  # as after boosting
        columns, values = wanted, values[:, wanted]
        squares = values.power(2)
    share = problem.weights / total
    response = problem.response - share @ problem.response
    mean, covariance = share @ values, (share * response) @ values
    spread = (share @ squares - mean**2) * (share @ response**2)
    rows = 1 / (share @ share)
    # t^2 > 4 is r^2 (n + 2) > 4. Two rows lie exactly on that bar, and rounding must not decide them.
    clear = (spread > 0) & (covariance**2 * (rows + 2) > 4.000001 * spread)
    signs[columns] = np.sign(covariance) * clear
    return signs * wanted


def _with_squares(values: Matrix) -> tuple[Matrix, Matrix]:
    # Centring guards the variance against cancellation, but would fill a sparse matrix.
    centred = values if is_sparse(values) else values - values.mean(axis=0)
    return centred, centred * centred
