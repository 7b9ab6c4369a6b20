"""The interface that puts a fitted model to use."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence

from grnkit.core.arrays import Floats
from grnkit.core.component import Component
from grnkit.core.dataset import Dataset
from grnkit.core.errors import InputError
from grnkit.core.network import Network


class Predictor(Component):
    """Compute with ``network.model``, which names this component. ``data`` is what it was fitted to."""

    @abstractmethod
    def steady_states(self, network: Network, data: Dataset, knockouts: Sequence[Sequence[str]]) -> Floats:
        """Return knockouts x ``data.genes``: where expression settles with each set of genes deleted."""

    def perturbed_states(
        self,
        network: Network,
        data: Dataset,
        doses: Sequence[Mapping[str, float]],
        stimuli: Mapping[str, float],
    ) -> Floats:
        """Return doses x ``data.genes``, with these levels of the data's stimuli held on.

        A dose multiplies a gene's transcription: 0 is a knockout. Override this to predict more than those.
        """
        if stimuli or any(any(dose.values()) for dose in doses):
            raise InputError("This model predicts only knockouts with no stimulus; `default` predicts more.")
        return self.steady_states(network, data, [tuple(dose) for dose in doses])

    @abstractmethod
    def fitted(self, network: Network, data: Dataset) -> Floats:
        """Return samples x ``network.targets``: the model's value for each measurement, or NaN."""
