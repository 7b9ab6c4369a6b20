"""Logical models as files: .bnet and SBML-qual."""

from grnkit.io.exporters.logic.bnet import write_bnet
from grnkit.io.exporters.logic.sbml_qual import write_sbml_qual

__all__ = ["write_bnet", "write_sbml_qual"]
