import attrs
import numpy as np
from attrs.validators import gt

from grnkit.core import Dataset, Floats, dense
from grnkit.core.plateaus import STEADY_WEIGHT
from grnkit.plugins.models.weights.weighting import Weighting


@attrs.frozen(kw_only=True)
class Automatic(Weighting):
    """Let near-identical time points share one sample's weight.

    Each gene's noise is estimated from how far its values lie off the line through their neighbours in
    time. Two time points are alike if their mean squared distance is under `tolerance` times what that
    noise alone would give; the likeness falls to 0 at 1.5 times this. A time point's weight is 1 over
    the sum of its likenesses. Steady states get 1.1.
    """

    name = "automatic"

    tolerance: float = attrs.field(default=1.0, validator=gt(0))

    def weights(self, data: Dataset) -> Floats:
        states = data.averaged()
        timed = np.flatnonzero(~states.samples.steady)
        weights = np.full(len(states.samples), STEADY_WEIGHT)
        weights[timed] = 1
        noise = _noise_variance(states)
        noisy = noise > 0
        if noisy.any():
            values = dense(states.values[timed])[:, noisy]
            scaled = (values - values.mean(axis=0)) / np.sqrt(2 * noise[noisy] * noisy.sum())
            length = (scaled**2).sum(axis=1)
            for rows in np.array_split(np.arange(len(timed)), len(timed) // 500 + 1):
                distance = length[rows, None] + length - 2 * scaled[rows] @ scaled.T
                weights[timed[rows]] = 1 / np.clip(3 - 2 * distance / self.tolerance, 0, 1).sum(axis=1)
        return weights[data.samples.replicate_group]


def _noise_variance(states: Dataset) -> Floats:
    """The estimator of Gasser, Sroka and Jennen-Steinmetz (1986), Biometrika 73, 625-633."""
    total, count = np.zeros(len(states.genes)), 0
    for rows in states.samples.courses.values():
        time, values = states.samples.time[rows], dense(states.values[rows])
        share = ((time[2:] - time[1:-1]) / (time[2:] - time[:-2]))[:, None]
        off_line = share * (values[:-2] - values[1:-1]) + (1 - share) * (values[2:] - values[1:-1])
        total += (off_line**2 / (1 + share**2 + (1 - share) ** 2)).sum(axis=0)
        count += len(share)
    return total / max(count, 1)
