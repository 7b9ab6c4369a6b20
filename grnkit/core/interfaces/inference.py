"""Interfaces that lead from a data set to a network."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from grnkit.core.component import Component, require_type
from grnkit.core.dataset import Dataset
from grnkit.core.errors import InputError, some
from grnkit.core.names import STIMULUS_PREFIX
from grnkit.core.network import Network
from grnkit.core.problem import Problems

if TYPE_CHECKING:
    from grnkit.core.execution.run import Run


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


def require_network(
    network: Network, regulators: Sequence[str], targets: Sequence[str], unmeasured: Sequence[str] = ()
) -> None:
    """Check a network that a component returned. It may have stimuli besides.

    ``unmeasured`` are further regulators that it may have: those that only a prior names.
    """
    require_type(network, Network)
    optional = {*network.stimuli, *unmeasured}
    expected = [name for name in regulators if not name.startswith(STIMULUS_PREFIX)]
    found = [name for name in network.regulators if name not in optional]
    if found != expected or network.targets != tuple(targets):
        raise ValueError(
            "its network is not over the regulators and targets that it was given, in their order"
        )
    if (infinite := np.isinf(network.scores).any(axis=0)).any():
        raise ValueError(f"its scores are infinite for {some(np.array(targets)[infinite])}")
    if not network.candidates.any():
        raise ValueError("its scores are all NaN")
