"""Interfaces that work on the data before it becomes problems."""

from abc import abstractmethod
from collections.abc import Sequence

import attrs

from grnkit.core.arrays import Bools, Floats
from grnkit.core.component import Component, require_finite, require_type
from grnkit.core.dataset import Dataset


class Transform(Component):
    """Normalise, rescale or filter a data set before the method sees it."""

    @abstractmethod
    def apply(self, data: Dataset) -> Dataset:
        """Return the changed data, with a note that says what was done. Missing values are still NaN."""

    def checked_apply(self, data: Dataset) -> Dataset:
        with self.attributing_errors():
            require_type(changed := self.apply(data), Dataset)
        return changed


@attrs.frozen(kw_only=True, eq=False)
class Smoothed:
    """A time course's values and slopes, both times x genes."""

    values: Floats
    slopes: Floats
    usable: Bools | None = None  # per time; false where the slope is not to be learned from


class Smoother(Component):
    """Turn one time course into values and slopes."""

    @abstractmethod
    def smooth(self, times: Floats, values: Floats) -> Smoothed:
        """``times`` rise strictly and number two or more; ``values`` is times x genes."""

    def checked_smooth(self, times: Floats, values: Floats, genes: Sequence[str] = ()) -> Smoothed:
        with self.attributing_errors():
            smoothed = self.smooth(times, values)
            require_type(smoothed, Smoothed)
            require_finite("values", smoothed.values, values.shape, genes)
            require_finite("slopes", smoothed.slopes, values.shape, genes)
        return smoothed
