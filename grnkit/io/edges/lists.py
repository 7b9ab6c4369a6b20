"""Tables with a row for each edge, or for each regulator with its targets in one cell."""

import re
from collections.abc import Callable
from itertools import islice, pairwise, zip_longest

import attrs
import numpy as np
import pandas as pd

from grnkit.core import Array, Bools, Floats, InputError, some
from grnkit.io.edges import headings
from grnkit.io.edges.columns import Columns, IsGene, Purpose, has_edge_headings, holds_values, is_value
from grnkit.io.edges.headings import said, sign_of
from grnkit.io.edges.listed import Listed, expand
from grnkit.io.edges.sets import named_after_regulons
from grnkit.io.headings import sums_up
from grnkit.io.tables.numbers import MISSING, decimal_mark, is_number, parse_numbers
from grnkit.io.tables.table import TextTable

_OWN_HEADINGS = ["regulator", "target", "score", "sign", "selected"]
_QUOTED_MEMBER = re.compile(r"""['"]([^'"]+)['"](?:\s*[,:]\s*(?:np\.float\d+\()?(-?[\d.]+(?:e[-+]?\d+)?))?""")
_BRACKETED = re.compile(r"(?:(?:c|list|set|frozenset)\(|[\[{(])(.*)[])}]")  # as R and Python print a list
# The comma of yeast's ARG5,6 is part of its name.
NAME_SEPARATOR = re.compile(r"\s*(?:;|(?<![A-Za-z]\d),|,(?!\d\b))\s*")


def with_whole_header(table: TextTable) -> TextTable:
    """Join two rows of headings that fill each other's gaps, as pandas writes pySCENIC's table."""
    if has_edge_headings(table.header):
        return table
    first_rows = islice((row for row in table.rows() if any(row[1])), table.body_line + 2)
    for (_, upper), (line, lower) in pairwise(first_rows):
        pairs = list(zip_longest(upper, lower, fillvalue=""))
        header = [below or above for above, below in pairs]
        if len(header) == len(table.header) and not upper[0] and not all(lower) and has_edge_headings(header):
            return attrs.evolve(table, header=header, head=table.head[2:], body_line=line + 1)
    return table


def read_list(table: TextTable, purpose: Purpose, is_gene: IsGene, score_column: str | None) -> Listed:
    own = table.header[: len(_OWN_HEADINGS)] == _OWN_HEADINGS  # grnkit writes no comments
    rows = table.cells(with_first_row=True, is_name=lambda cell: own or is_gene(cell))
    columns = Columns.infer(table.name, _with_cytoscape_ends(rows), is_gene)
    columns, skipped = _complete_rows(columns)
    cells, ends = columns.cells, columns.ends
    for end in (ends.regulator[0], ends.target[0]):
        first = list(cells[end].iloc[:100])
        if holds_values(first) and ends.directed:
            raise InputError(f"{table.name}: column {end + 1} should name genes, but holds {some(first, 3)}.")
    at, kind, notes = columns.number(purpose, score_column)
    by_magnitude = kind != "force" and not (own and at == _OWN_HEADINGS.index("score"))
    numbers, signs = None, _signs(columns, table)
    if at is not None:
        # Beside 0s and 1s an empty cell may be either. Beside scores it is just an edge that has none.
        written = _numbers(cells[at], table, gaps=columns.headed and not {"0", "1"} >= {*columns.rest[at]})
        if by_magnitude and not signs.any() and (written < 0).any():
            signs = np.sign(np.nan_to_num(written)).astype(np.int8)
        numbers, more = _strengths(written, kind, columns.header[at], purpose)
        notes += [f"{table.name}: {note}" for note in more]
    if numbers is None or np.isin(numbers, (-1, 1)).all():
        grades = columns.grades()
        numbers = numbers if grades is None else grades
    listed = Listed(
        name=table.name,
        regulators=cells[ends.regulator[0]].to_numpy(),
        targets=cells[ends.target[0]].to_numpy(),
        numbers=numbers,
        signs=signs,
        by_magnitude=by_magnitude,
        directed=ends.directed,
        headed=columns.headed,
        aliases=_aliases(columns),
        notes=(*table.notes, *skipped, *notes),
    )
    if own:
        return _with_own_columns(listed, columns, table)
    undirected = _undirected(columns)
    # Nothing makes Gene1 the regulator of Gene2 if all that links them is a correlation.
    is_pair = said(columns.header[ends.regulator[0]]).endswith("1")
    if undirected.all() or (purpose == "prior" and is_pair and at in columns.under(headings.SYMMETRIC)):
        listed = attrs.evolve(listed, directed=False)
    elif undirected.any() and listed.directed:
        note = f"{table.name}: {undirected.sum():,} undirected links count both ways."
        listed = attrs.evolve(listed.both_ways(undirected), notes=(*listed.notes, note))
    if all(name.endswith(")") for name in listed.regulators[:100]):
        listed = named_after_regulons(listed)
    return _one_target_a_row(listed, columns.header[ends.target[0]], is_gene)


def _with_cytoscape_ends(rows: pd.DataFrame) -> pd.DataFrame:
    """Cytoscape's table of edges has both ends in an edge's name, as in `A (activates) B`."""
    header = [said(heading) for heading in rows.iloc[0]]
    if "name" not in header or has_edge_headings(header):
        return rows
    ends = rows[header.index("name")].str.extract(r"^(.+?) \(.*\) (.+)$").astype(object)
    ends.iloc[0] = ["regulator", "target"]
    return rows if ends.isna().any(axis=None) else pd.concat([rows, ends], axis=1, ignore_index=True)


def _each(column: pd.Series, meaning: Callable[[str], object], dtype: type) -> Array:
    codes, distinct = pd.factorize(column)
    return np.array([meaning(cell) for cell in distinct], dtype)[codes]


def _complete_rows(columns: Columns) -> tuple[Columns, list[str]]:
    """Fill a blank name from the row's other names, and drop remarks and repeats of the header."""
    cells, name = columns.cells.copy(deep=False), columns.name
    for first, *others in (columns.ends.regulator, columns.ends.target):
        for other in others:
            cells[first] = cells[first].where(~cells[first].isin(["", "-", "NA"]), cells[other])
    start, end = columns.ends.regulator[0], columns.ends.target[0]
    cells = cells[(cells[start] != columns.header[start]) | (cells[end] != columns.header[end])]
    lacking = ((cells[start] == "") | (cells[end] == "")).to_numpy()
    odd = cells[lacking]
    nameless = (odd[start] == "") & (odd[end] == "")
    remarks = (odd.map(bool).sum(axis=1) == 1) | nameless | sums_up((odd[start] + odd[end]).to_numpy())
    if not remarks.all():
        raise InputError(f"{name}, line {remarks.idxmin()}: an edge needs both a regulator and a target.")
    if lacking.all():
        raise InputError(f"{name} lists no edges.")
    notes = [f"{name}: lines that are no edge were skipped: {some(remarks.index)}."] if lacking.any() else []
    return attrs.evolve(columns, cells=cells[~lacking]), notes


def _numbers(column: pd.Series, table: TextTable, *, gaps: bool = False) -> Floats:
    """Return a column's numbers, with 1 for a sign or "true", and 0 for "false"."""
    codes, distinct = pd.factorize(column)
    try:
        numbers = np.array(distinct, float)
        if np.isfinite(numbers).all() and table.separator != ";":
            return numbers[codes]
    except ValueError:
        pass
    cells = list(distinct)
    numbers, bad = parse_numbers(cells, decimal_mark(cells, table.name, table.separator))
    for at in np.flatnonzero(bad):
        if is_value(cells[at]):
            numbers[at] = cells[at].lower() not in headings.NO
    refused = np.isnan(numbers) & (bad | (not gaps))
    if refused.any():
        row = np.argmax(refused[codes])
        raise InputError(
            f"{table.name}, line {column.index[row]}: {column.iloc[row][:40]!r} is not a number."
        )
    return numbers[codes]


def _strengths(numbers: Floats, kind: str, heading: str, purpose: Purpose) -> tuple[Floats | None, list[str]]:
    """Make larger mean stronger, and give an edge with no number the least strength. Also return notes."""
    notes, zeros = [], np.count_nonzero(numbers == 0)
    may_be_codes = purpose == "gold standard" or re.fullmatch(headings.SIGN_OR_WEIGHT, said(heading))
    if (
        kind == "unnamed"
        and may_be_codes
        and zeros
        and numbers.max() > 1
        and np.isin(numbers, range(4)).all()
    ):
        return None, [
            f"0 to {numbers.max():.0f} are taken as codes for kinds of edge, so each row is an edge."
        ]
    if kind in ("p-value", "rank"):
        is_rank = kind == "rank"
        numbers = np.nanmax(numbers) + 1 - numbers if is_rank else -np.log10(numbers.clip(1e-300, 1 - 1e-9))
        notes.append(f"a smaller `{heading}` is a stronger edge.")
    elif said(heading) == "combinedscore" and numbers.max() > 1:
        numbers = numbers / 1000  # STRING's downloads count to 1000, and its web exports to 1
    elif zeros and purpose != "edge list" and kind != "label":
        notes.append(f"{zeros:,} of {len(numbers):,} rows have the number 0, and are taken as non-edges.")
    lacking = np.isnan(numbers)
    if lacking.any():
        numbers = np.where(lacking, np.abs(numbers[~lacking & (numbers != 0)]).min(initial=1) / 2, numbers)
        notes.append(f"edges with no `{heading}` count as the weakest: {lacking.sum():,}.")
    return numbers, notes


def _is_true(cell: str) -> bool:
    return cell.lower() in (*headings.YES, "1", "1.0", "t")


def _signs(columns: Columns, table: TextTable) -> Array:
    cells, at = columns.cells, columns.sign()
    if at is not None:
        signs = _each(cells[at], lambda cell: sign_of(cell) or 0, np.int8)
        if signs.any():
            return signs
        numbers = np.nan_to_num(_numbers(cells[at], table, gaps=True))
        coded = (numbers >= 0).all() and (numbers > 1).any()  # 1 and 2 may stand for anything
        return signs if coded else np.sign(numbers).astype(np.int8)
    signs = np.zeros(len(cells), np.int8)
    for pattern, sign in [(headings.ACTIVATES, 1), (headings.REPRESSES, -1)]:
        for flag in columns.under(pattern)[:1]:
            signs += sign * _each(cells[flag], _is_true, np.int8)
    return signs


def _undirected(columns: Columns) -> Bools:
    for at in columns.under(headings.DIRECTED):
        return _each(columns.cells[at], lambda cell: cell.lower() in (*headings.NO, "0", "undirected"), bool)
    for at in columns.rest:
        if any(cell.lower() == "undirected" for cell in columns.rest[at]):
            return _each(columns.cells[at], lambda cell: cell.lower() == "undirected", bool)
    return np.zeros(len(columns.cells), bool)


def _aliases(columns: Columns) -> dict[str, list[str]]:
    aliases: dict[str, list[str]] = {}
    for first, *others in (columns.ends.regulator, columns.ends.target):
        for other in others:
            for name, alias in columns.cells[[first, other]].drop_duplicates(first).to_numpy():
                if alias not in MISSING:
                    aliases.setdefault(name, []).append(alias)
    return aliases


def _with_own_columns(listed: Listed, columns: Columns, table: TextTable) -> Listed:
    """Add what edges.tsv says beyond the scores."""
    facts = {}
    for at in columns.rest:
        heading, column, cells = columns.header[at], columns.cells[at], columns.rest[at]
        if heading in ("score", "sign"):
            continue
        if all(cell.lower() in ("true", "false") for cell in cells):
            facts[heading] = _each(column, _is_true, bool)
        elif all(map(is_number, cells)):
            facts[heading] = _numbers(column, table, gaps=True)
        else:
            facts[heading] = column.to_numpy()
    return attrs.evolve(
        listed, facts=facts, symbols={name: names[0] for name, names in listed.aliases.items()}
    )


def _one_target_a_row(listed: Listed, heading: str, is_gene: IsGene) -> Listed:
    """Split cells such as A;B;C, or [('A', 1.2), ('B', 0.7)] with their weights."""
    codes, distinct = pd.factorize(listed.targets)
    sample = distinct[:1000]
    # Spaces, slashes and bars also occur within names, so they need more evidence.
    plural = re.search("(s|list|set)$", said(heading)) and "locus" not in said(heading)
    bars = len({cell.count("|") for cell in sample}) > 1
    separator = re.compile(r"[\s;,|/]+" if plural else NAME_SEPARATOR.pattern + "|[|]" * bars)
    lists = sum(
        bool(separator.search(cell) or _BRACKETED.fullmatch(cell)) and not is_gene(cell) for cell in sample
    )
    if not lists or (not plural and lists < len(sample) / 5):
        return listed

    def members(cell: str) -> list[tuple[str, str]]:
        """Return each name with its weight, which may be blank."""
        if is_gene(cell):
            return [(cell, "")]
        if bracketed := _BRACKETED.fullmatch(cell):
            return _QUOTED_MEMBER.findall(cell) or members(bracketed[1])
        return [(name.strip(), "") for name in separator.split(cell) if name.strip()]

    cells = [members(cell) for cell in distinct]
    split = listed.renamed("targets", codes, [tuple(name for name, _ in cell) for cell in cells])
    weights = [weight for cell in cells for _, weight in cell]
    if not all(weights):
        return split
    return attrs.evolve(split, numbers=np.array(weights, float)[expand(codes, list(map(len, cells)))[1]])
