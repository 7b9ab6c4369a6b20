import attrs
import numpy as np
from attrs.validators import ge, le, optional

from grnkit.core import NOT_IN_STREAM, Floats
from grnkit.plugins.smoothers.fitted import MIN_TIMES, FittedSmoother


@attrs.frozen(kw_only=True)
class LocalLinear(FittedSmoother):
    """Fit a line around each time.

    With x_k measured at time t_k, the value a and the slope b at time t minimise

        sum_k K((t_k - t) / h) (x_k - a - b (t_k - t))^2,   K(u) = (1 - |u|^3)^3 for |u| < 1,

    where h is the distance to the `neighbours`-th nearest time. Left unset, one number of neighbours
    is chosen for all genes of a series, by leave-one-out error. That error judges the values, and slopes
    bear more smoothing: h is then multiplied by `widen`.
    """

    name = "local-linear"
    citation = "Cleveland (1979), Robust locally weighted regression, J Am Stat Assoc 74, 829-836"

    neighbours: int | None = attrs.field(default=None, validator=optional(ge(MIN_TIMES)))
    widen: float = attrs.field(default=1.0, validator=[ge(1), le(100)], metadata=NOT_IN_STREAM)

    def fit(self, steps: Floats, values: Floats) -> tuple[Floats, Floats]:
        lag = steps[None, :] - steps[:, None]  # row: where we predict
        nearest = np.sort(np.abs(lag), axis=1)

        def matrices(neighbours: int, widen: float = 1.0) -> tuple[Floats, Floats]:
            weight = np.clip(1 - np.abs(lag / (widen * nearest[:, [neighbours - 1]])) ** 3, 0, None) ** 3
            weight /= weight.sum(axis=1, keepdims=True)
            mean_lag = (weight * lag).sum(axis=1, keepdims=True)
            centred = lag - mean_lag
            slope = weight * centred / (weight * centred**2).sum(axis=1, keepdims=True)
            return weight - mean_lag * slope, slope

        def error(neighbours: int) -> float:
            hat = matrices(neighbours)[0]
            return float((((values - hat @ values) / np.maximum(1 - np.diag(hat), 1e-9)[:, None]) ** 2).sum())

        if self.neighbours is None:
            choices = np.unique(np.geomspace(MIN_TIMES, len(steps), 30).round().astype(int))
            errors = np.array([error(choice) for choice in choices])
            neighbours = choices[np.argmax(errors <= errors.min() * (1 + 1e-9))]  # a tie takes the fewest
        else:
            neighbours = min(self.neighbours, len(steps))
        hat, slope = matrices(neighbours, self.widen)
        return hat @ values, slope @ values
