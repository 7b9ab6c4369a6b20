"""Networks as matrices: targets in rows, as the Inferelator has them, unless the corner cell differs."""

import re
from collections.abc import Callable, Sequence
from itertools import zip_longest

import attrs
import numpy as np
import pandas as pd

from grnkit.core import Array, Floats, InputError, some
from grnkit.io.edges.columns import is_value, mostly
from grnkit.io.edges.headings import HARMLESS, NUMBERS, name_column, said
from grnkit.io.edges.listed import Listed
from grnkit.io.headings import NAMING, plain, sums_up
from grnkit.io.tables.grid import Grid
from grnkit.io.tables.numbers import is_number
from grnkit.io.tables.table import TextTable

_MOST_NON_EDGES = 4_000_000
_BINARY = re.compile(r"[01]([.,]0*)?|true|false", re.IGNORECASE)


def is_matrix(table: TextTable) -> bool:
    """Where a list has its targets, a matrix has numbers. So has a list of numeric ids, but it is narrow."""
    if len(table.header) < 2 or not table.head or all(map(_is_scores, table.header[1:])):
        return False
    if _annotated_names(table) is not None:
        return True
    first, second = ([row[at] for row in table.head if len(row) > 1] for at in (0, 1))
    headed = not is_number(table.header[1]) or plain(table.header[0]) in NAMING | {"regulator", "target"}
    numeric_list = len(table.header) <= 3 and all(map(is_number, first)) and not set(second) <= {"0", "1"}
    return headed and not numeric_list and sum(map(is_number, second)) > len(second) / 2


def _is_scores(heading: str) -> bool:
    return bool(re.fullmatch("|".join(NUMBERS.values()), said(heading)))


def _annotated_names(table: TextTable) -> int | None:
    """Return the column of targets in a matrix that has other text beside it, such as CellOracle's peaks."""
    columns = list(zip_longest(*table.head[:20], fillvalue=""))
    text = [at for at, cells in enumerate(columns) if not mostly(is_value, cells) and any(cells)]
    roles = {at: name_column(table.header[at]) for at in text}
    naming = {at: role for at, role in roles.items() if role and role.end != "regulator"}
    unknown = [
        at
        for at, heading in enumerate(table.header[: len(columns)])
        if not re.fullmatch(HARMLESS, said(heading))
    ]
    numeric = [at for at in unknown if at not in text]
    if text == [0] or not numeric or any(map(_is_scores, table.header[:5])):
        return None
    # Other text may be the regulators of an edge list, unless the numbers are plainly a matrix's.
    binary = len(numeric) > 1 and all(mostly(_BINARY.fullmatch, columns[at]) for at in numeric)
    if not binary and any(at in unknown and at not in naming for at in text):
        return None
    return min(naming, key=naming.__getitem__, default=None)


def read_matrix(
    table: TextTable,
    frame: pd.DataFrame | None,
    count_regulators: Callable[[Sequence[str]], int] | None,
    *,
    scores: bool,
) -> Listed:
    """With ``scores`` a 0 is a score. Otherwise it is no edge, and is listed only in a full square.

    ``frame`` is the whole matrix if it is in memory, and ``table`` is then only its start.
    """
    naming = _annotated_names(table)
    corner = plain(table.header[0]) if naming is None else "target"
    header = ["id", *table.header[1:]] if naming is None else [name or "index" for name in table.header]
    grid = Grid.read(attrs.evolve(table, header=header)) if frame is None else Grid.of_frame(frame)
    if naming is None and len(grid.text) > 1 and all(map(is_number, grid.text[0][1])):
        raise InputError(
            f"{table.name}: a matrix needs the names of its rows in the first column, and only there."
        )
    rows = np.array(grid.text[0][1] if naming is None else dict(grid.text)[table.header[naming]], object)
    columns = np.array(grid.headings, object)
    values, notes = grid.numbers, []  # columns x rows
    if naming is not None:
        regulators = ~pd.Index(columns).map(said).isin(["", "unnamed0", "index", "start", "end", "chr"])
        columns, values = columns[regulators], values if regulators.all() else values[regulators]
    across, down = sums_up(columns), sums_up(rows)
    if totals := [*columns[across], *rows[down]]:
        notes.append(f"{table.name}: summaries, not genes: {some(totals)}.")
        columns, rows, values = columns[~across], rows[~down], values[np.ix_(~across, ~down)]
    if naming is None and corner.startswith(("regulator", "tf", "source", "from")):
        rows, columns, values = columns, rows, values.T
    elif not corner.startswith("target"):
        _require_targets_in_rows(table.name, rows, columns, np.nan_to_num(values), count_regulators)
    full = set(rows) == set(columns) and values.size <= _MOST_NON_EDGES
    keeps_zeros = (scores or full) and naming is None
    regulator, target = np.nonzero(~np.isnan(values) & (keeps_zeros | (values != 0)))
    numbers = values[regulator, target]
    signs = np.sign(numbers) if (numbers < 0).any() else np.zeros(len(numbers))
    return Listed(
        name=table.name,
        regulators=columns[regulator],
        targets=rows[target],
        numbers=numbers,
        signs=signs.astype(np.int8),
        notes=(f"{table.name} was read as {len(columns):,} regulators x {len(set(rows)):,} targets.", *notes),
    )


def _require_targets_in_rows(
    name: str,
    rows: Array,
    columns: Array,
    values: Floats,
    count_regulators: Callable[[Sequence[str]], int] | None,
) -> None:
    if np.array_equal(rows, columns) and np.array_equal(values, values.T):
        return
    active_rows, active_columns = list(rows[values.any(axis=0)]), list(columns[values.any(axis=1)])
    # Regulators are the side that is on the regulator list, or else the side with fewer genes.
    down, across = -float(len(active_rows)), -float(len(active_columns))
    if count_regulators and active_rows:
        shares = [count_regulators(side) / len(side) for side in (active_rows, active_columns)]
        down, across = shares if shares[0] != shares[1] else (down, across)
    if across <= down:
        cause = "seems to lie the wrong way round" if across < down else "could lie either way round"
        raise InputError(
            f"{name} {cause}: a matrix has targets in rows and regulators in columns. Say what its rows are"
            " by writing `regulator` or `target` in the corner cell."
        )
