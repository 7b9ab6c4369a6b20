"""The interface through which a network is written for another tool."""

from abc import abstractmethod
from pathlib import Path
from typing import ClassVar

from grnkit.core.arrays import Bools, Ints
from grnkit.core.component import Component
from grnkit.core.network import Network


class Exporter(Component):
    """Write a network in one file format. Its name is what `grnkit export --format` takes."""

    ranks_edges: ClassVar[bool] = True  # False for a whole model, to which --top cannot apply
    # True for sets of targets, which get only the selected edges unless --top is given
    prefers_selected: ClassVar[bool] = False

    def eligible(self, network: Network) -> Bools:
        """Mark the edges that belong in this format, as regulators x targets."""
        return network.candidates

    @abstractmethod
    def write(self, network: Network, rows: Ints, columns: Ints, path: Path) -> None:
        """Write the edges at these rows and columns of ``network.scores``, which come best first.

        ``network.edge_table(rows, columns)`` gives them as a table. ``path`` has the name that the user
        asked for, in an empty temporary folder. grnkit moves every file there into place once all is written.
        """
