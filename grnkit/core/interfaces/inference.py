"""Interfaces that lead from a data set to a network."""

from abc import abstractmethod
from collections.abc import Sequence

from grnkit.core.component import Component
from grnkit.core.dataset import Dataset
from grnkit.core.errors import InputError, some
from grnkit.core.execution.run import Run
from grnkit.core.network import Network, require_network
from grnkit.core.problem import Problems


class Model(Component):
    """Turn a data set into one problem per target."""

    def input_names(self, data: Dataset) -> tuple[str, ...]:
        """Name the columns that ``problems`` will have, without the work of making them."""
        return data.regulators

    @abstractmethod
    def problems(self, data: Dataset, run: Run) -> Problems:
        """Return a problem for each of ``data.targets``, in order."""


class Method(Component):
    """Turn a data set into a network."""

    @abstractmethod
    def infer(self, data: Dataset, run: Run) -> Network:
        """Leave child methods to ``run.network``, and work on each target to ``run.per_target``."""


class Combiner(Component):
    """Merge several networks into one."""

    def check_count(self, count: int) -> None:
        """Raise InputError if this many networks cannot be combined. It is called before any work."""

    @abstractmethod
    def combine(self, networks: Sequence[Network]) -> Network:
        """The networks have the same regulators and targets, in the same order."""

    def checked_combine(self, networks: Sequence[Network]) -> Network:
        """Align the networks first. A stimulus that only some of them have is dropped."""
        self.check_count(len(networks))
        first, stimuli = networks[0], {name for network in networks for name in network.stimuli}
        for other in networks[1:]:
            odd = ({*first.regulators} ^ {*other.regulators}) - stimuli | {*first.targets} ^ {*other.targets}
            if odd:
                raise InputError(f"{self.name!r} got networks over different genes: {some(sorted(odd))}.")
        shared = set(first.regulators).intersection(*(network.regulators for network in networks))
        regulators = [name for name in first.regulators if name in shared]
        with self.attributing_errors():
            combined = self.combine([network.take(regulators, first.targets) for network in networks])
            require_network(combined, regulators, first.targets)
        return combined
