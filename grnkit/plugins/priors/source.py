"""The interface for evidence that steers which inputs a Regressor tries."""

from abc import abstractmethod

import numpy as np

from grnkit.core import Array, Component, Dataset

_LEAST_P_VALUE = 1e-12


class PriorSource(Component):
    """Say how plausible each edge is before the regression."""

    @abstractmethod
    def available(self, data: Dataset) -> bool:
        """Whether the data holds this kind of evidence. A source without it is passed over."""

    @abstractmethod
    def weights(self, data: Dataset) -> Array:
        """Return regulators x targets, finite and not negative. Only ratios within a target matter."""


def odds(p_values: Array) -> Array:
    """1/p - 1, iRafNet's weight for a test."""
    return 1 / np.clip(p_values, _LEAST_P_VALUE, 1) - 1
