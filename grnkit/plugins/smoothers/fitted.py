"""What the smoothers that fit a curve have in common."""

from abc import abstractmethod
from collections.abc import Iterator

import numpy as np

from grnkit.core import Dataset, Floats, InputError, Smoothed, Smoother, some
from grnkit.plugins.smoothers.finite_difference import FiniteDifference

MIN_TIMES = 5
MAX_TIMES = 2_000  # the smoothing matrices are times x times
_PENALTIES = np.logspace(-3, 6, 37)


class FittedSmoother(Smoother):
    """Fits in units of the mean time step, and uses finite differences on a short course."""

    @abstractmethod
    def fit(self, steps: Floats, values: Floats) -> tuple[Floats, Floats]:
        """Return values, and slopes per step."""

    def smooth(self, times: Floats, values: Floats) -> Smoothed:
        if len(times) < MIN_TIMES:
            return FiniteDifference().smooth(times, values)
        step = np.ptp(times) / (len(times) - 1)
        # Centring keeps a constant gene exactly constant.
        fitted, slopes = self.fit((times - times[0]) / step, values - values[0])
        return Smoothed(values=fitted + values[0], slopes=slopes / step)

    def check(self, data: Dataset) -> None:
        long = [name for name, count in _lengths(data) if count > MAX_TIMES]
        if long:
            raise InputError(
                f"The smoother {self.name!r} takes {MAX_TIMES:,} distinct times a series at most;"
                f" see {some(long)}. Bin the times, or use `finite-difference`."
            )

    def caveats(self, data: Dataset) -> Iterator[str]:
        short = [name for name, count in _lengths(data) if 1 < count < MIN_TIMES]
        if short:
            yield f"Series of under {MIN_TIMES} times got finite differences, not smoothing: {some(short)}."


def _lengths(data: Dataset) -> list[tuple[str, int]]:
    return [(name, len(np.unique(data.samples.time[rows]))) for name, rows in data.samples.courses.items()]


def penalised_fit(values: Floats, roughness: Floats, penalty: float | None, *, generalised: bool) -> Floats:
    """Minimise |x - z|^2 + penalty |B z|^2 for each gene x, where B is ``roughness``.

    With B = U S V', the residual x - z is V diag(p s^2 / (1 + p s^2)) V' x, so one decomposition serves
    every gene and penalty. Given no penalty, each gene takes the one with the least leave-one-out error
    (x - z) / (1 - H_kk), H being the matrix that turns x into z; ``generalised`` cross-validation puts the
    mean of H_kk in its place.
    """
    _, singular, axes = np.linalg.svd(roughness, full_matrices=False)
    projected = axes @ values
    best, least = np.zeros_like(values), np.full(values.shape[1], np.inf)
    for strength in _PENALTIES if penalty is None else [penalty]:
        removed = strength * singular**2 / (1 + strength * singular**2)
        residuals = (axes.T * removed) @ projected
        freedom = removed @ axes**2  # 1 - H_kk
        error = ((residuals / (freedom.mean() if generalised else freedom[:, None])) ** 2).sum(axis=0)
        better = error < least * (1 - 1e-9)  # rounding must not settle a tie
        best[:, better], least[better] = residuals[:, better], error[better]
    return values - best


def slope_changes(steps: Floats) -> Floats:
    """Return the matrix that gives, at each inner time, the slope after it less the slope before it."""
    return np.diff(np.diff(np.eye(len(steps)), axis=0) / np.diff(steps)[:, None], axis=0)
