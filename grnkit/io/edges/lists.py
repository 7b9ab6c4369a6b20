"""Files with a line for each edge: DREAM, BEELINE, arboreto, SIF, TRRUST, STRING and grnkit's own."""

import re
from collections.abc import Sequence
from pathlib import Path

import attrs
import numpy as np
import pandas as pd

from grnkit.core import Array, Floats, InputError, some
from grnkit.io.edges.listed import Listed
from grnkit.io.headings import plain, words
from grnkit.io.tables.numbers import MISSING, decimal_mark, is_number, parse_numbers
from grnkit.io.tables.table import Table

# In each, an earlier heading wins over a later one.
_UNDIRECTED = [
    ("protein1", "protein2"),
    ("node1", "node2"),
    ("preferrednamea", "preferrednameb"),
    ("officialsymbolinteractora", "officialsymbolinteractorb"),
]
_REGULATOR = (
    "regulator regulators regulatorygene regulatorgenename regulatorname tf tfs tfname transcriptionfactor"
    " sourcegenesymbol source gene1 genea from parent"
)
_TARGET = (
    "target targets targetgene targetname regulatedgene regulatedname tg targetgenesymbol gene2 geneb to"
    " child gene"
)
_NUMBER = (
    "combinedscore combinedconfidences score edgeweight importance weight confidence probability value"
    " edge label gold"
)
_SIGN = "sign type mor regulation effect function mode interaction direction"
_SIGNS = {
    **dict.fromkeys(["+", *words("activates activation activator up positive induces stimulation")], 1),
    **dict.fromkeys(
        ["-", "\u2212", *words("inhibits inhibition represses repression repressor down negative")], -1
    ),
    **dict.fromkeys(["", "?", "+-", "+/-", *words("na unknown dual regulates pd pp true yes")], 0),
}
_ABSENT = words("false no")
# Grades of confidence as weights: DoRothEA's levels, and RegulonDB's.
_GRADES = (
    {"a": 1.0, "b": 0.8, "c": 0.6, "d": 0.4, "e": 0.2},
    {"confirmed": 1.0, "strong": 0.75, "weak": 0.4},
)


def has_edge_headings(header: Sequence[str]) -> bool:
    return _ends(header) is not None


def _find(header: Sequence[str], spellings: str) -> int | None:
    said = [plain(re.sub(r"^\d+\)", "", heading)) for heading in header]
    return next((said.index(word) for word in spellings.split() if word in said), None)


def _ends(header: Sequence[str]) -> tuple[int, int, bool] | None:
    """Return the columns of regulator and target, and whether that order means anything."""
    for first, second, directed in [*((a, b, False) for a, b in _UNDIRECTED), (_REGULATOR, _TARGET, True)]:
        start, end = _find(header, first), _find(header, second)
        if start is not None and end is not None:
            return start, end, directed
    return None


def read_list(table: Table) -> Listed:
    header, ends = table.header, _ends(table.header)
    if ends is None and _is_sif(table):
        return _read_sif(table)
    cells = table.cells(with_first_row=ends is None)
    used = [at for at in cells if cells[at].any()]
    if ends is None:
        # pandas writes its row numbers first, under no heading or with no header at all.
        numbered = len(used) > 3 and header[0].isdecimal() and not is_number(header[1])
        used = used[1:] if used[:1] == [0] and (numbered or not header[0]) else used
        if len(used) < 2:
            raise InputError(
                f"{table.name} needs a regulator and a target on each line, but has {some(header)}."
            )
        start, end, directed = used[0], used[1], True
        number = sign = next((at for at in used[2:3] if any(map(_is_kind, cells[at].iloc[:100]))), None)
        headed = not header[0] or (number is not None and _is_heading_row(cells, start, end, number))
        cells = cells.iloc[1:] if headed else cells
    else:
        (start, end, directed), headed = ends, True
        number, sign = _find(header, _NUMBER), _find(header, _SIGN)
        rest = [at for at in used if at not in (start, end) and header[at]]
        if number is None and sign is None and len(rest) == 1 and all(map(_is_kind, cells[rest[0]].unique())):
            number = sign = rest[0]
        number, sign = sign if number is None else number, number if sign is None else sign
    cells, notes = _complete_rows(cells, start, end, table.name)
    for end_column in (start, end):
        first = cells[end_column].iloc[:100]
        if first.map(is_number).all() and first.str.contains(r"^0$|^-|[.,]\d{1,3}$").any() and directed:
            raise InputError(
                f"{table.name}: column {end_column + 1} should name genes, but holds {some(first, 3)}."
            )
    numbers, signs = None, np.zeros(len(cells), np.int8)
    if number is not None and sign is not None:
        numbers = _numbers(cells[number], table, required=headed and _find(header, _NUMBER) is not None)
        signs = _signs(
            cells[sign], numbers if sign == number else _numbers(cells[sign], table, required=False)
        )
    if numbers is not None and plain(header[number or 0]) == "combinedscore" and numbers.max() > 1:
        numbers = numbers / 1000  # STRING's downloads count to 1000, and its web exports to 1
    if numbers is None or (np.abs(numbers) == 1).all():
        graded = (_grades(cells[at]) for at in used if at not in (start, end))
        numbers = next((weights for weights in graded if weights is not None), numbers)
    listed = Listed(
        name=table.name,
        regulators=cells[start].to_numpy(),
        targets=cells[end].to_numpy(),
        numbers=numbers,
        signs=signs,
        directed=directed,
        headed=headed,
        notes=(*table.notes, *notes),
    )
    return _with_own_columns(listed, cells, header) if ends else listed


def _is_heading_row(cells: pd.DataFrame, start: int, end: int, number: int) -> bool:
    """Unknown headings have a word above the numbers, and do not come again as genes."""
    first, rest = cells.iloc[0], cells.iloc[1:]
    again = rest[[start, end]].isin([first[start], first[end]]).any(axis=None)
    return len(rest) > 0 and not again and not _is_kind(first[number]) and first[number] not in MISSING


def _is_kind(cell: str) -> bool:
    return is_number(cell) or cell.lower() in _SIGNS or cell.lower() in _ABSENT


def _complete_rows(cells: pd.DataFrame, start: int, end: int, name: str) -> tuple[pd.DataFrame, list[str]]:
    lacking = ((cells[start] == "") | (cells[end] == "")).to_numpy()
    remarks = cells[lacking].map(bool).sum(axis=1) == 1
    if not remarks.all():
        raise InputError(f"{name}, line {remarks.idxmin()}: an edge needs both a regulator and a target.")
    if lacking.all():
        raise InputError(f"{name} lists no edges.")
    notes = [f"{name}: lines that are no edge were skipped: {some(remarks.index)}."] if lacking.any() else []
    return cells[~lacking] if lacking.any() else cells, notes


def _numbers(column: pd.Series, table: Table, *, required: bool) -> Floats | None:
    """Return a column's numbers, with 1 for a sign or a word such as "true", or None if it has no number."""
    codes, distinct = pd.factorize(column)
    try:
        numbers = np.array(distinct, float)
        if np.isfinite(numbers).all() and table.separator != ";":
            return numbers[codes]
    except ValueError:
        pass
    cells = list(distinct)
    numbers, bad = parse_numbers(cells, decimal_mark(cells, table.name, table.separator))
    numbers[[cell.lower() in _ABSENT for cell in cells]] = 0
    if np.isnan(numbers).all() and (bad.all() or not required):  # grades of confidence, say
        return None
    # Beside 0s and 1s an empty cell may be either, and beside scores it is none.
    bad = np.isnan(numbers) & [cell in MISSING or not _is_kind(cell) for cell in cells]
    if bad.any():
        row = np.argmax(bad[codes])
        raise InputError(
            f"{table.name}, line {column.index[row]}: {column.iloc[row][:40]!r} is not a number."
        )
    return np.nan_to_num(numbers, nan=1)[codes]


def _grades(column: pd.Series) -> Floats | None:
    codes, distinct = pd.factorize(column)
    for scale in _GRADES:
        if all(cell.lower() in scale for cell in distinct):
            return np.array([scale[cell.lower()] for cell in distinct])[codes]
    return None


def _signs(column: pd.Series, numbers: Floats | None) -> Array:
    """Numbers carry a sign only where some are negative."""
    codes, distinct = pd.factorize(column)
    said = np.array([_SIGNS.get(cell.lower(), 0) for cell in distinct], np.int8)[codes]
    if numbers is None or said.any() or not (numbers < 0).any():
        return said
    return np.sign(numbers).astype(np.int8)


def _with_own_columns(listed: Listed, cells: pd.DataFrame, header: Sequence[str]) -> Listed:
    """Add what edges.tsv says beyond the scores."""
    selected = None
    symbols: dict[str, str] = {}
    if (at := _find(header, "selected")) is not None and cells[at].any():
        selected = cells[at].str.lower().eq("true").to_numpy()
    for names, word in [(listed.regulators, "regulatorsymbol"), (listed.targets, "targetsymbol")]:
        if (at := _find(header, word)) is not None:
            symbols |= {name: symbol for name, symbol in zip(names, cells[at], strict=True) if symbol}
    return attrs.evolve(listed, selected=selected, symbols=symbols)


def _is_sif(table: Table) -> bool:
    kinds = [row[1].lower() for row in [table.header, *table.head] if len(row) > 2 and row[2]]
    by_content = bool(kinds) and all(kind in _SIGNS and kind not in ("", "na") for kind in kinds)
    return by_content or ".sif" in Path(table.name.lower()).suffixes


def _read_sif(table: Table) -> Listed:
    """A line is a source, a kind, and any number of targets."""
    rows = [row for _, row in table.rows() if len(row) > 2 and not row[0].startswith("#")]
    edges = [(row[0], target, _SIGNS.get(row[1].lower(), 0)) for row in rows for target in row[2:] if target]
    if not edges:
        raise InputError(f"{table.name} lists no edges.")
    regulators, targets, signs = (np.array(part, object) for part in zip(*edges, strict=True))
    directed = not all(row[1] == "pp" for row in rows)
    return Listed(
        name=table.name,
        regulators=regulators,
        targets=targets,
        numbers=None,
        signs=signs.astype(np.int8),
        directed=directed,
        headed=False,
    )


def protein_names(listed: Listed) -> dict[str, str]:
    """Return the gene of each STRING id, by the protein.info file beside the links."""
    ids = {*pd.unique(listed.regulators), *pd.unique(listed.targets)}
    if listed.directed or not all(re.match(r"\d+\.", name) for name in ids):
        return {}
    path = Path(listed.name)
    for info in sorted(path.parent.glob(f"{next(iter(ids)).partition('.')[0]}.protein.info*")):
        cells = Table.find(info, "protein names").cells()
        return dict(zip(cells[0], cells[1], strict=True))
    return {}
