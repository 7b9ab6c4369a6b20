"""The built-in Exporters, offered like anyone's. Every command imports them, so they import pandas late."""

from grnkit.core import Component, hookimpl
from grnkit.io.exporters.graphs import GraphML, Sif
from grnkit.io.exporters.regulons import Decoupler, Gmt
from grnkit.io.exporters.rules import Bnet, SbmlQual
from grnkit.io.exporters.tables import Arboreto, Beeline, Dream, Excel, Matrix


@hookimpl
def grnkit_components() -> list[type[Component]]:
    return [Arboreto, Beeline, Bnet, Decoupler, Dream, Excel, Gmt, GraphML, Matrix, SbmlQual, Sif]
