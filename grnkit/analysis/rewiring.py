"""Does a target depend on a regulator differently in two data sets?

A selection changes with the noise, and with what an experiment happened to move. So the same model is fitted
to both data sets, and its slopes are compared, as in Chow (1960), Econometrica 28, 591. A target y relaxes
at the rate k towards c + sum_r b_r x_r, where x_r are its regulators and stimuli. Over a step of length t,

    y_after - f y_before = (1 - f) (c + sum_r b_r x_r),   f = exp(-k t),

and a steady state has f = 0.
"""

from typing import Self

import attrs
import numpy as np

from grnkit.core import Bools, Dataset, Floats, Ints, dense, positions, spread_out

_RATES = (0.25, 0.5, 1.0, 2.0)  # per median time step
_NONLINEARITY = 0.2  # a real response is curved, so slopes differ by this share between ranges of the data
_MOST_STEADY = 2000
_FEWEST_RESIDUALS = 3


@attrs.frozen(kw_only=True, eq=False)
class Steps:
    """A data set as rows that each end in a state: the time points after the first, and the steady states."""

    data: Dataset  # with the replicates of each time point averaged
    after: Ints
    before: Ints  # the same row for a steady state
    length: Floats  # in median time steps; infinite for a steady state
    inputs: Floats  # rows x (1, the stimuli, and each course that had an unknown one)
    perturbed: dict[str, list[int]]

    @classmethod
    def of(cls, data: Dataset) -> Self:
        data = data.used()
        steady = np.flatnonzero(data.samples.steady)
        data = data.take(
            np.r_[np.flatnonzero(~data.samples.steady), steady[spread_out(len(steady), _MOST_STEADY)]]
        )
        apart = np.where(data.samples.steady, data.samples.names, data.samples.condition)
        data = attrs.evolve(
            data, samples=attrs.evolve(data.samples, condition=tuple(apart.tolist()))
        ).averaged()
        samples = data.samples
        courses, steady = list(samples.courses.values()), np.flatnonzero(samples.steady)
        after = np.concatenate([steady, *(rows[1:] for rows in courses)])
        before = np.concatenate([steady, *(rows[:-1] for rows in courses)])
        length = np.nan_to_num(samples.time[after] - samples.time[before], nan=np.inf)
        if len(after) > len(steady):
            length /= np.median(length[len(steady) :])
        unexplained = [np.isin(after, rows) for rows in courses if not samples.stimulus[rows].any()]
        inputs = np.column_stack([np.ones(len(after)), samples.stimulus[before], *unexplained]).astype(float)
        return cls(
            data=data, after=after, before=before, length=length, inputs=inputs, perturbed=samples.perturbed()
        )

    def slopes(self, target: str, regulators: list[str]) -> tuple[Floats, Floats, Floats]:
        """Return, for each rate, the regulators' slopes, their variances, and the residual sum of squares."""
        values = dense(self.data.values[:, positions([target, *regulators], self.data.genes)])
        usable = ~np.isin(self.after, self.perturbed.get(target, []))
        fits = []
        for rate in _RATES:
            kept = np.exp(-rate * self.length)
            scale = 1 / np.hypot(1, kept)  # the noise of two measurements enters a step
            response = (values[self.after, 0] - kept * values[self.before, 0]) * scale
            design = np.c_[values[self.before, 1:], self.inputs] * ((1 - kept) * scale)[:, None]
            fits.append(_least_squares(design[usable], response[usable], len(regulators)))
        slopes, variances, squares = map(np.array, zip(*fits, strict=True))
        return slopes, variances, squares


def slope_differences(a: Steps, b: Steps, target: str, regulators: list[str], in_a: Bools) -> Floats:
    """Return each regulator's z-score: how far its slope in one data set is lost or reversed in the other.

    The first is ``a`` where ``in_a``, and else ``b``. It is 0 where there are too few samples to tell.
    """
    (slopes_a, variances_a, squares_a), (slopes_b, variances_b, squares_b) = (
        steps.slopes(target, regulators) for steps in (a, b)
    )
    rate = np.argmin(squares_a * squares_b)
    first, second = slopes_a[rate], slopes_b[rate]
    loss = np.where(in_a, np.sign(first) * (first - second), np.sign(second) * (second - first))
    curvature = _NONLINEARITY * np.maximum(abs(first), abs(second))
    return loss / np.sqrt(variances_a[rate] + variances_b[rate] + curvature**2 + 1e-300)


def _least_squares(design: Floats, response: Floats, wanted: int) -> tuple[Floats, Floats, float]:
    """A variance is the larger of the classical one and HC2, which allows for uneven noise."""
    if len(response) < _FEWEST_RESIDUALS:
        return np.zeros(wanted), np.full(wanted, np.inf), 0.0
    inverse = np.linalg.pinv(design, 1e-10)
    coefficients = inverse @ response
    squares = (response - design @ coefficients) ** 2
    leverage = (design * inverse.T).sum(axis=1)
    df = len(response) - leverage.sum()
    classical = (inverse[:wanted] ** 2).sum(axis=1) * squares.sum() / max(df, 1)
    robust = inverse[:wanted] ** 2 @ (squares / np.maximum(1 - leverage, 0.05))
    # A regulator that never varies, or only with the others, has no slope of its own.
    known = (np.diag(inverse[:wanted] @ design[:, :wanted]) > 0.999) & (round(df) >= _FEWEST_RESIDUALS)
    return coefficients[:wanted], np.where(known, np.maximum(classical, robust), np.inf), float(squares.sum())
