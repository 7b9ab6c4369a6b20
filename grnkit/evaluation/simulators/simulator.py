"""The interface behind ``grnkit simulate``."""

from abc import abstractmethod

import attrs
import numpy as np

from grnkit.core import Component, Dataset, EdgeList

MAX_VALUES = 50_000_000  # samples x genes in one simulation


@attrs.frozen(kw_only=True, eq=False)
class Simulation:
    """Simulated data, and the network that it came from."""

    data: Dataset
    gold: EdgeList  # the true edges, signed where they have a sign


class Simulator(Component):
    """Make expression data from a known network."""

    @abstractmethod
    def simulate(self, random: np.random.Generator) -> Simulation:
        """Draw all randomness from ``random``."""
