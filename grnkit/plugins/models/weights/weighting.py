"""The interface for sample weights, and its two plain implementations."""

from abc import abstractmethod

import attrs
import numpy as np

from grnkit.core import Component, Dataset, Floats


class Weighting(Component):
    """Say how much each sample counts in a fit."""

    @abstractmethod
    def weights(self, data: Dataset) -> Floats:
        """Return a weight per sample, 0 or more."""


@attrs.frozen(kw_only=True)
class Equal(Weighting):
    """Give every sample weight 1. As in every Weighting, those that the sheet gives weight 0 stay out."""

    name = "equal"

    def weights(self, data: Dataset) -> Floats:
        return np.ones(len(data.samples))


@attrs.frozen(kw_only=True)
class Given(Weighting):
    """Use the sample sheet's `weight` column, or a DREAM folder's published weights; otherwise 1."""

    name = "given"

    def weights(self, data: Dataset) -> Floats:
        return data.samples.weight
