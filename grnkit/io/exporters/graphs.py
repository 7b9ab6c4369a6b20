"""A network as a graph, for Cytoscape, Gephi and igraph."""

from collections.abc import Iterable, Iterator
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING

import attrs
import numpy as np

from grnkit.core import Array, Bools, Exporter, Ints, Network
from grnkit.io.exporters.checks import NOT_IN_A_CELL, NOT_IN_XML, refuse_names
from grnkit.io.writing import write_text

if TYPE_CHECKING:
    import pandas as pd

_GRAPHML_TYPES = {"b": "boolean", "f": "double", "i": "long", "u": "long"}
_WHITE_SPACE = {ord(space): f"&#{ord(space)};" for space in "\t\r\n"}  # XML would read them as blanks


@attrs.frozen
class Sif(Exporter):
    """Regulator, kind of edge and target. Scores of 0 are left out, since they would pass for real edges."""

    name = "sif"

    def eligible(self, network: Network) -> Bools:
        return network.candidates & (network.scores != 0)

    def write(self, network: Network, rows: Ints, columns: Ints, path: Path) -> None:
        from grnkit.io.table_text import inert

        refuse_names(network, NOT_IN_A_CELL, "SIF")
        regulators = np.array([inert(name) for name in network.regulators], object)
        targets = np.array([inert(name) + "\n" for name in network.targets], object)
        signs = np.zeros(len(rows), np.int8) if network.signs is None else network.signs[rows, columns]
        kinds = np.array(["\tregulates\t", "\tactivates\t", "\tinhibits\t"], object)
        write_text(map("".join, zip(regulators[rows], kinds[signs], targets[columns], strict=True)), path)


@attrs.frozen
class GraphML(Exporter):
    """Every gene as a node with its symbol, and the edges with all that edges.tsv says of them."""

    name = "graphml"

    def write(self, network: Network, rows: Ints, columns: Ints, path: Path) -> None:
        refuse_names(network, NOT_IN_XML, "GraphML")
        write_text(_graphml(network, rows, columns), path)


def _graphml(network: Network, rows: Ints, columns: Ints) -> Iterator[str]:
    """The text is joined directly, since an XML tree of a million edges takes gigabytes."""
    edges = attrs.evolve(network, symbols={})
    types = edges.edge_table(rows[:0], columns[:0]).dtypes.iloc[2:]
    types = types.drop("selected") if network.selected is None else types
    yield '<?xml version="1.0" encoding="utf-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    keys = [("node", "symbol", "string")] if network.symbols else []
    keys += [
        ("edge", _escaped(name), _GRAPHML_TYPES.get(kind.kind, "string")) for name, kind in types.items()
    ]
    for owner, name, kind in keys:
        yield f'<key id="{name}" for="{owner}" attr.name="{name}" attr.type="{kind}"/>\n'
    yield '<graph edgedefault="directed">\n'
    for gene in dict.fromkeys((*network.regulators, *network.targets)):
        symbol = network.symbols.get(gene)
        data = f'<data key="symbol">{_escaped(symbol)}</data>' if symbol else ""
        yield f'<node id="{_escaped(gene)}">{data}</node>\n'
    for part in edges.edge_tables(rows, columns):
        pieces = [
            _marked_up(part["regulator"], '<edge source="', '"'),
            _marked_up(part["target"], ' target="', '">'),
        ]
        pieces += [
            _marked_up(part[name], f'<data key="{_escaped(name)}">', "</data>") for name in types.index
        ]
        yield "</edge>\n".join([*map("".join, zip(*pieces, strict=True)), ""])
    yield "</graph>\n</graphml>\n"


def _marked_up(column: pd.Series, before: str, after: str) -> Iterable[str] | Array:
    """Spell each value between two pieces of markup. A missing value is left out altogether."""
    from grnkit.io.table_text import cells_of

    if column.dtype.kind != "O" and column.dtype.kind != "b":
        return [f"{before}{cell}{after}" if cell else "" for cell in cells_of(column, "\t")]
    codes, distinct = column.factorize()
    spelled = cells_of(distinct.to_series(), "\t") if column.dtype.kind == "b" else map(_escaped, distinct)
    return np.array([*(before + cell + after if cell else "" for cell in spelled), ""], object)[codes]


def _escaped(text: object) -> str:
    return escape(str(text)).translate(_WHITE_SPACE)
