"""From values in any unit, logged or not, to amounts between 0 (absent) and 1 (the gene's greatest)."""

from typing import Self

import attrs
import numpy as np

from grnkit.core import Array, Bools, Floats, Ints

# The base of a logarithm is unknown and must not matter. It is taken to be the one at which the median gene
# varies by this much in natural logs. That is on the low side of real data, where a mistake costs least.
_TYPICAL_SPREAD = 0.3


@attrs.frozen(kw_only=True, eq=False)
class LevelScale:
    """Kinetics act on amounts, so logged values are turned back."""

    least: Floats  # this and the next are per gene, as measured
    most: Floats
    log_unit: float  # the step in measured values that multiplies an amount by e; 0 if they are amounts

    @classmethod
    def of(cls, values: Floats, absent: Bools, said_logged: bool) -> Self:
        present = ~absent | absent.all(axis=0)
        most = values.max(axis=0, where=present, initial=-np.inf)
        logged = values.min() < -0.05 * most.max() or (said_logged and not _behave_like_amounts(values))
        spreads = values.std(axis=0, where=present)[np.ptp(values, axis=0) > 0]
        unit = float(np.median(spreads)) / _TYPICAL_SPREAD if logged and len(spreads) else 0.0
        return cls(least=values.min(axis=0), most=most, log_unit=unit)

    def levels(self, values: Floats) -> Array:
        if self.log_unit:
            return np.exp(np.minimum(values - self.most, 0) / self.log_unit).astype(np.float32)
        return (np.maximum(values, 0) / np.where(self.most > 0, self.most, 1)).astype(np.float32)

    def measured(self, levels: Floats, genes: Ints | slice = slice(None)) -> Floats:
        """Undo ``levels``. Zero has no logarithm, so it becomes a little less than the least value seen."""
        if not self.log_unit:
            return levels * self.most[genes]
        logs = self.most[genes] + self.log_unit * np.log(np.maximum(levels, 1e-30))
        return np.maximum(logs, self.least[genes] - self.log_unit * _TYPICAL_SPREAD)


def _behave_like_amounts(values: Floats) -> bool:
    """Amounts come near zero, and their steps from row to row are no smaller at high levels than at low.

    A reader can only guess the scale from the size of the numbers, which a change of units would upset.
    """
    from scipy.stats import rankdata

    sample = values[:, :: values.size // 100_000 + 1]
    steps, heights = abs(np.diff(sample, axis=0)), sample[1:] + sample[:-1]
    if values.min() > 0.2 * values.max() or not steps.any():
        return False
    return bool(np.cov(rankdata(steps), rankdata(heights))[0, 1] > -0.1 * steps.size**2 / 12)
