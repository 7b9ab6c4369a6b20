"""From values in any unit, logged or not, to amounts between 0 (absent) and 1 (the gene's greatest)."""

from collections.abc import Callable
from typing import Self

import attrs
import numpy as np

from grnkit.core import Array, Bools, Dataset, Floats, Ints
from grnkit.plugins.methods.profiles import mid_ranks

# Where the base of a logarithm is unknown, it is taken to be the one at which the median gene varies by this
# much in natural logs. That is on the low side of real data, where a mistake costs least.
_TYPICAL_SPREAD = 0.3
_STRAY = 0.02  # up to this share of amounts may be negative, as after subtracting a background
_CLEARLY_NEGATIVE = 0.05  # as a share of the greatest value
_NEAR_ZERO = 0.2  # likewise
_FALLING_NOISE = -0.1  # the rank correlation of step and level, below which values look logged

type ScaleRule = Callable[[Floats, Bools, Dataset], LevelScale]


@attrs.frozen(kw_only=True, eq=False)
class LevelScale:
    """Kinetics act on amounts, so logged values are turned back."""

    least: Floats  # this and the next are per gene, as measured
    most: Floats
    log_unit: float  # the step in measured values that multiplies an amount by e; 0 if they are amounts

    @classmethod
    def of(cls, values: Floats, absent: Bools, data: Dataset) -> Self:
        """Use the base of the logarithm if it is known. Otherwise the values overrule the scale's label."""
        if data.scale == "log" and data.log_base:
            return attrs.evolve(cls._guessed(values, absent, False), log_unit=1 / np.log(data.log_base))
        low = np.quantile(values, _STRAY, method="lower")
        far_from_zero = values.min() > _NEAR_ZERO * values.max()
        negative = low < -_CLEARLY_NEGATIVE * values.max()
        logged = negative or far_from_zero or (data.scale == "log" and _noise_falls_with_level(values))
        return cls._guessed(values, absent, bool(logged))

    @classmethod
    def of_version_1(cls, values: Floats, absent: Bools, data: Dataset) -> Self:
        """Return the scale on which a stored model of version 1 was fitted."""
        negative = values.min() < -_CLEARLY_NEGATIVE * values.max(where=~absent, initial=-np.inf)
        looks_logged = values.min() > _NEAR_ZERO * values.max() or _noise_falls_with_level(values)
        return cls._guessed(values, absent, bool(negative or (data.scale == "log" and looks_logged)))

    @classmethod
    def _guessed(cls, values: Floats, absent: Bools, logged: bool) -> Self:
        present = ~absent | absent.all(axis=0)
        most = values.max(axis=0, where=present, initial=-np.inf)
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


def _noise_falls_with_level(values: Floats) -> bool:
    """In logs, the steps from row to row are smaller at high levels than at low. In amounts they are not."""
    sample = values[:, :: values.size // 100_000 + 1]
    steps, levels = abs(np.diff(sample, axis=0)), sample[1:] + sample[:-1]
    if not steps.any():
        return True
    return bool(np.cov(mid_ranks(steps), mid_ranks(levels))[0, 1] <= _FALLING_NOISE * steps.size**2 / 12)
