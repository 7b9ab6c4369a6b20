"""Write edges.tsv. One core does this while the others wait, so it avoids pandas's slower `to_csv`."""

import re
from pathlib import Path

import attrs
import numpy as np
import orjson
import pandas as pd

from grnkit.core import Ints, Network

_ROWS_AT_ONCE = 50_000
_NEEDS_QUOTES = re.compile('[\t\r\n"]')


def write_edges(network: Network, rows: Ints, columns: Ints, path: Path) -> None:
    quoted = attrs.evolve(
        network,
        regulators=map(_quoted, network.regulators),
        targets=map(_quoted, network.targets),
        symbols={_quoted(gene): _quoted(symbol) for gene, symbol in network.symbols.items()},
    )
    with path.open("w", encoding="utf-8", newline="") as file:
        for start in range(0, max(len(rows), 1), _ROWS_AT_ONCE):
            table = quoted.edge_table(*(at[start : start + _ROWS_AT_ONCE] for at in (rows, columns)))
            cells = [_as_text(table[name], name in network.edge_facts) for name in table]
            heading = [] if start else ["\t".join(map(_quoted, table))]
            file.write("\n".join([*heading, *map("\t".join, zip(*cells, strict=True)), ""]))


def _as_text(column: pd.Series, is_fact: bool) -> list[str]:
    if column.dtype.kind == "b":
        truth = column.astype("boolean").to_numpy(np.int8, na_value=2)
        return np.array(["false", "true", ""], object)[truth].tolist()
    if column.dtype in (np.float32, np.float64) and len(column) and not np.isinf(column).any():
        listed = orjson.dumps(np.ascontiguousarray(column), option=orjson.OPT_SERIALIZE_NUMPY).decode()
        return listed[1:-1].replace("null", "").split(",")
    if is_fact or column.dtype.kind != "O":
        return ["" if pd.isna(cell) else _quoted(str(cell)) for cell in column]
    return column.tolist()


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text
