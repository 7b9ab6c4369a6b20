"""Tables with one end of the edges in a column, and the other in several: `target, TF1, TF2`."""

import re
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from grnkit.core import InputError
from grnkit.io.edges.columns import is_value
from grnkit.io.edges.headings import name_column, said
from grnkit.io.edges.listed import Listed
from grnkit.io.tables.numbers import MISSING
from grnkit.io.tables.table import TextTable

_NUMBERED = re.compile(r"(\D+)(\d+)")


class NumberedColumns(NamedTuple):
    single: int
    numbered: list[int]
    are_targets: bool  # whether the numbered ones are


def numbered_columns(table: TextTable) -> NumberedColumns | None:
    """Find columns of names that are numbered from 1, beside a column for the other end of the edge."""
    by_stem: dict[str, dict[int, int]] = defaultdict(dict)
    singles = {}
    for at, heading in enumerate(table.header):
        if found := _NUMBERED.fullmatch(said(heading)):
            by_stem[found[1]][int(found[2])] = at
        elif column := name_column(heading):
            singles[at] = column
    if {"regulator", "target"} <= {column.end for column in singles.values()}:
        return None
    for stem, places in by_stem.items():
        named = name_column("target" if stem == "t" else stem)
        cells = [row[at] for row in table.head for at in places.values() if at < len(row)]
        if not named or sorted(places) != list(range(1, len(places) + 1)) or any(map(is_value, cells)):
            continue
        others = [at for at in sorted(singles, key=singles.__getitem__) if singles[at].end != named.end]
        if others and len(places) > (2 if named.end == "either" else 1):  # Gene1 and Gene2 are a pair
            are_targets = named.end == "target" or (
                named.end == "either" and singles[others[0]].end != "target"
            )
            return NumberedColumns(others[0], list(places.values()), are_targets)
    return None


def read_numbered(table: TextTable, columns: NumberedColumns) -> Listed:
    cells = table.cells()
    many = cells[columns.numbered].to_numpy(object)
    one = np.broadcast_to(cells[[columns.single]].to_numpy(object), many.shape)
    given = ~np.isin(many, list(MISSING)) & (one != "")
    if not given.any():
        raise InputError(f"{table.name} lists no edges.")
    regulators, targets = (one, many) if columns.are_targets else (many, one)
    return Listed(
        name=table.name,
        regulators=regulators[given],
        targets=targets[given],
        numbers=None,
        signs=np.zeros(given.sum(), np.int8),
        notes=table.notes,
    )
