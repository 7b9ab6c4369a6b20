"""The rules of a discrete model, for BoolNet and GINsim."""

from pathlib import Path

import attrs

from grnkit.core import Exporter, Ints, Network


@attrs.frozen
class Bnet(Exporter):
    """A Boolean formula for each gene, and FILE.names.tsv with the gene of each identifier."""

    name = "bnet"
    ranks_edges = False

    def write(self, network: Network, rows: Ints, columns: Ints, path: Path) -> None:
        from grnkit.io.exporters.logic import write_bnet

        write_bnet(network, path)


@attrs.frozen
class SbmlQual(Exporter):
    """Rules with any number of levels as SBML-qual, and FILE.names.tsv with the gene of each identifier."""

    name = "sbml-qual"
    ranks_edges = False

    def write(self, network: Network, rows: Ints, columns: Ints, path: Path) -> None:
        from grnkit.io.exporters.logic import write_sbml_qual

        write_sbml_qual(network, path)
