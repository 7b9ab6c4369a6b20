"""Write a network as other tools want it. Each writer gets the rows and columns of the edges, best first."""

import re
from collections.abc import Iterator
from pathlib import Path

import attrs
import numpy as np
import pandas as pd

from grnkit.core import InputError, Ints, Network, some
from grnkit.io.limits import require_memory
from grnkit.io.tables.opening import import_openpyxl
from grnkit.io.writing import atomic_write, write_tables

_EDGES_AT_ONCE = 200_000
_WORKSHEET_ROWS = 1_048_575
_BYTES_PER_GRAPH_EDGE = 2500
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_KINDS = {"+": "activates", "-": "inhibits", "": "regulates"}


def _parts(network: Network, rows: Ints, columns: Ints) -> Iterator[pd.DataFrame]:
    for start in range(0, max(len(rows), 1), _EDGES_AT_ONCE):
        yield network.edge_table(
            rows[start : start + _EDGES_AT_ONCE], columns[start : start + _EDGES_AT_ONCE]
        )


def _scored(network: Network, rows: Ints, columns: Ints, *headings: str) -> Iterator[pd.DataFrame]:
    return (part.iloc[:, :3].set_axis(headings, axis=1) for part in _parts(network, rows, columns))


def write_dream(network: Network, rows: Ints, columns: Ints, path: Path) -> None:
    write_tables(
        (part.iloc[:, :3] for part in _parts(network, rows, columns)), path, header=False, separator="\t"
    )


def write_beeline(network: Network, rows: Ints, columns: Ints, path: Path) -> None:
    write_tables(_scored(network, rows, columns, "Gene1", "Gene2", "EdgeWeight"), path, separator="\t")


def write_arboreto(network: Network, rows: Ints, columns: Ints, path: Path) -> None:
    write_tables(_scored(network, rows, columns, "TF", "target", "importance"), path)


def write_sif(network: Network, rows: Ints, columns: Ints, path: Path) -> None:
    """SIF has no quoting, so the lines are written as they are."""
    _refuse_names(network, re.compile("[\t\r\n]"), "SIF")
    with atomic_write(path) as temporary, temporary.open("w", encoding="utf-8", newline="") as file:
        for part in _parts(network, rows, columns):
            file.writelines(
                part["regulator"] + "\t" + part["sign"].map(_KINDS) + "\t" + part["target"] + "\n"
            )


def write_matrix(network: Network, rows: Ints, columns: Ints, path: Path) -> None:
    """Write targets x regulators, as the Inferelator reads them. A pair that is left out has 0."""
    scores = np.zeros(network.scores.shape[::-1])
    scores[columns, rows] = network.scores[rows, columns]
    step = max(1, _EDGES_AT_ONCE // len(network.regulators))

    def part(start: int) -> pd.DataFrame:
        block = pd.DataFrame(scores[start : start + step], columns=list(network.regulators))
        block.insert(0, "target", network.targets[start : start + step], allow_duplicates=True)
        return block

    write_tables(map(part, range(0, len(scores), step)), path)


def write_graphml(network: Network, rows: Ints, columns: Ints, path: Path) -> None:
    import networkx

    _refuse_names(network, _NOT_IN_XML, "GraphML")
    require_memory(_BYTES_PER_GRAPH_EDGE * len(rows), f"GraphML of {len(rows):,} edges", "Give --top N.")
    chosen = np.full(network.scores.shape, np.nan)
    chosen[rows, columns] = network.scores[rows, columns]
    with atomic_write(path) as temporary:
        networkx.write_graphml(
            attrs.evolve(network, scores=chosen).to_networkx(), temporary, named_key_ids=True
        )


def write_xlsx(network: Network, rows: Ints, columns: Ints, path: Path) -> None:
    openpyxl = import_openpyxl(path)
    if len(rows) > _WORKSHEET_ROWS:
        raise InputError(
            f"A worksheet holds {_WORKSHEET_ROWS:,} edges, and there are {len(rows):,}. Give --top N."
        )
    _refuse_names(network, _NOT_IN_XML, "Excel")
    book = openpyxl.Workbook(write_only=True)

    def cell(value: object) -> object:
        if not isinstance(value, str) or not value:
            return None if pd.isna(value) or value == "" else value
        text = openpyxl.cell.WriteOnlyCell(sheet, value)
        text.data_type, text.number_format = "s", "@"  # never a formula, an error or, once edited, a date
        return text

    with atomic_write(path) as temporary:
        sheet = book.create_sheet("edges")
        sheet.freeze_panes = "A2"
        for number, part in enumerate(_parts(network, rows, columns)):
            for row in [*([] if number else [part.columns]), *part.astype(object).to_numpy()]:
                sheet.append([cell(value) for value in row])
        book.save(temporary)


def _refuse_names(network: Network, forbidden: re.Pattern[str], kind: str) -> None:
    names = dict.fromkeys((*network.regulators, *network.targets, *network.symbols.values()))
    if bad := [repr(name) for name in names if forbidden.search(name)]:
        raise InputError(f"{kind} cannot hold the control characters in these names: {some(bad)}.")
