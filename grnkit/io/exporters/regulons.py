"""Each regulator with its targets, for tools that score gene sets or regulators' activity."""

from pathlib import Path

import attrs
import numpy as np

from grnkit.core import Bools, Exporter, Ints, Network
from grnkit.io.exporters.checks import NOT_IN_A_CELL, refuse_names
from grnkit.io.writing import write_tables, write_text


class _Regulons(Exporter):
    prefers_selected = True

    def eligible(self, network: Network) -> Bools:
        return network.between_genes & (network.scores > 0)


@attrs.frozen
class Gmt(_Regulons):
    """A line for each regulator: its name, a description, and its targets, best first."""

    name = "gmt"

    def write(self, network: Network, rows: Ints, columns: Ints, path: Path) -> None:
        from grnkit.io.table_text import inert

        refuse_names(network, NOT_IN_A_CELL, "GMT")
        order = np.argsort(rows, kind="stable")
        targets = np.array([inert(name) for name in network.targets], object)[columns[order]]
        bounds = np.searchsorted(rows[order], np.arange(len(network.regulators) + 1))
        lines = (  # the description is one word, since decoupler splits a line at any space
            "\t".join([inert(name), "regulon", *targets[start:end]]) + "\n"
            for name, start, end in zip(network.regulators, bounds, bounds[1:], strict=False)
            if end > start
        )
        write_text(lines, path)


@attrs.frozen
class Decoupler(_Regulons):
    """The columns source, target and weight. The weight is the score, made negative for a repression."""

    name = "decoupler"

    def write(self, network: Network, rows: Ints, columns: Ints, path: Path) -> None:
        # The place of a row in another tool's list ranks it, but is no weight.
        sizes = np.ones_like(network.scores) if network.meaning == "rank" else network.scores
        sizes = network.edge_facts.get("listed_weight", sizes)
        weights = sizes if network.signs is None else np.where(network.signs < 0, -sizes, sizes)
        signed = Network(regulators=network.regulators, targets=network.targets, scores=weights)
        parts = (part.iloc[:, :3] for part in signed.edge_tables(rows, columns))
        write_tables((part.set_axis(["source", "target", "weight"], axis=1) for part in parts), path)
