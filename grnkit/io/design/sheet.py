"""A table with a row for each sample: reading one, matching it to the data, and choosing rows."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from fnmatch import fnmatchcase
from typing import Any, Self

import attrs
import numpy as np
import pandas as pd

from grnkit.core import Bools, Floats, InputError, Ints, did_you_mean, positions, some
from grnkit.io.design.sample_names import short_name
from grnkit.io.design.times import parse_time
from grnkit.io.headings import ACCESSION, NAMING, SAMPLE_ID, describes_samples, heading_named, plain
from grnkit.io.options import as_options
from grnkit.io.tables.numbers import MISSING, as_cell, decimal_mark, parse_numbers
from grnkit.io.tables.table import TextTable


@attrs.frozen(kw_only=True, eq=False)
class Sheet:
    """Columns by heading. Those that come from a DataFrame become text only when they are asked for."""

    name: str
    columns: dict[str, Any]
    size: int
    separator: str = "\t"
    notes: tuple[str, ...] = ()
    above: Sequence[str] = ()  # a full row above the header, which matters if the sheet is transposed

    @classmethod
    def read(cls, source: Any) -> Self:
        table = TextTable.find(
            source, "sample sheet", is_header=lambda row: any(plain(c) in SAMPLE_ID for c in row)
        )
        # Whether #3 is a sample or a row that was commented out shows when the sheet meets the table.
        names_first = plain(table.header[0]) in NAMING
        cells = table.cells(is_name=lambda cell: names_first and re.match(r"#\w", cell))
        used = [at for at, heading in enumerate(table.header) if heading or cells[at].any()]
        if cells.empty:
            raise InputError(f"{table.name} has no rows below its header.")
        columns = [(table.header[at], cells[at].to_numpy()) for at in used]
        above = table.above if len(table.above) == len(used) and all(table.above) else []
        sheet = cls(
            name=table.name, columns={}, size=len(cells), separator=table.separator, notes=table.notes
        )
        return attrs.evolve(sheet._with_columns(columns), above=above)

    def _with_columns(self, columns: Sequence[tuple[str, Any]]) -> Self:
        """Number the headings that repeat, as SDRF's do, unless they have a role."""
        held: dict[str, Any] = {}
        for at, (heading, cells) in enumerate(columns):
            if heading in held and (not heading or describes_samples(heading)) and "[" not in heading:
                what = f"the heading {heading!r} twice" if heading else "columns with values but no heading"
                raise InputError(f"{self.name} has {what}.")
            held[f"{heading} (column {at + 1})" if heading in held else heading] = cells
        return attrs.evolve(self, columns=held, size=len(columns[0][1]))

    def transposed(self) -> Self:
        """Turn a sheet that has its samples in columns."""
        header = [re.sub(r" \(column \d+\)$", "", heading) for heading in self.columns]
        rows = [header, *zip(*map(self.text, self.columns), strict=True), *filter(None, [self.above])]
        return self._with_columns([(row[0], np.array(row[1:], object)) for row in rows])

    def text(self, heading: str) -> list[str]:
        return [
            cell if type(cell) is str else as_cell(cell)
            for cell in np.asarray(self.columns[heading]).tolist()
        ]

    def labels(self, heading: str) -> list[str]:
        """Return a column's text, with "" for NA, and one spelling for each label."""
        return [
            "" if cell in ("NA", "NaN", "nan", "N/A") else cell for cell in spelled_alike(self.text(heading))
        ]

    def numbers(self, heading: str, samples: Sequence[str], blank: float = np.nan) -> Floats:
        cells, place = self.text(heading), f"{self.name}, column {heading!r}"
        cells = [{"true": "1", "yes": "1", "false": "0", "no": "0"}.get(cell.lower(), cell) for cell in cells]
        values, bad = parse_numbers(cells, decimal_mark(cells, place, self.separator))
        if bad.any():
            row = int(np.argmax(bad))
            raise InputError(f"{place}, sample {samples[row]!r}: {cells[row][:40]!r} is not a number.")
        return np.where(np.isnan(values), blank, values)

    def groups(self, headings: Sequence[str]) -> list[tuple[str, ...]]:
        """Return each row's labels in these columns."""
        return list(zip(*map(self.labels, headings), strict=True)) if headings else [()] * self.size

    def splits(self, heading: str, others: Sequence[str]) -> bool:
        """Whether a column tells apart rows that agree in the others."""
        return len(set(self.groups([heading, *others]))) > len(set(self.groups(others)))

    def find(self, spellings: frozenset[str]) -> list[str]:
        return [heading for heading in self.columns if plain(heading) in spellings]

    def column(self, wanted: str, option: str) -> str:
        return heading_named(wanted, self.columns, f"{option}: {self.name} has no column")

    def take(self, rows: Ints) -> Self:
        columns = {heading: np.asarray(cells)[rows] for heading, cells in self.columns.items()}
        return attrs.evolve(self, columns=columns, size=len(rows))

    def adding(self, columns: dict[str, Any]) -> Self:
        """Add the columns that this sheet does not have yet."""
        held = {plain(heading) for heading in self.columns}
        new = {heading: cells for heading, cells in columns.items() if plain(heading) not in held}
        return self.setting(new)

    def setting(self, columns: dict[str, Any], *notes: str) -> Self:
        """Add or replace these columns."""
        return attrs.evolve(self, columns=self.columns | columns, notes=(*self.notes, *notes))

    def without(self, *headings: str) -> Self:
        return attrs.evolve(
            self, columns={h: cells for h, cells in self.columns.items() if h not in headings}
        )

    def where(self, conditions: Sequence[str]) -> Bools:
        """Mark the rows that match COLUMN=VALUE in each column named; one column may have several values."""
        matches: dict[str, Bools] = {}
        for condition in conditions:
            wanted, equals, value = (part.strip() for part in condition.partition("="))
            if not equals:
                raise InputError(f"--where needs COLUMN=VALUE, such as strain=wt, but got {condition!r}.")
            heading = self.column(wanted, "--where")
            cells = self.text(heading)
            equal = [cell for cell in set(cells) if _same(cell, value)]
            if not equal:
                raise InputError(
                    f"--where: no sample has {heading} {value!r}.{did_you_mean(value, set(cells))}"
                )
            matches[heading] = matches.get(heading, False) | pd.Index(cells).isin(equal)
        return np.logical_and.reduce([np.ones(self.size, bool), *matches.values()])


def spelled_alike(cells: Sequence[str]) -> list[str]:
    """Give one spelling to labels that differ only in letter case, width or a closing full stop."""
    counts = Counter(cells)
    key = {cell: unicodedata.normalize("NFKC", cell).lower().removesuffix(".") for cell in counts}
    spelling = {
        key[cell]: cell for cell in sorted(counts, key=lambda cell: (counts[cell], cell))
    }  # the commonest
    return [spelling[key[cell]] for cell in cells]


def _same(cell: str, value: str) -> bool:
    if cell.lower() == value.lower():
        return True
    ours, theirs = parse_time(cell), parse_time(value)
    return bool(
        ours and theirs and cell not in MISSING and ours[0] == theirs[0] and theirs[1] in ("", ours[1])
    )


def locate_samples(wanted: Sequence[str], names: Sequence[str]) -> Ints:
    """Return where each sample stands among ``names``, or -1.

    A name that is not there as it stands may match in another case, as a file's path, or as R rewrites it.
    """
    found = positions(wanted, names)
    if (found < 0).any():
        keys = [_loosely(name) for name in names]
        uses, taken = Counter(keys), set(found.tolist())
        free = {key: at for at, key in enumerate(keys) if uses[key] == 1 and at not in taken}
        for row in np.flatnonzero(found < 0).tolist():
            found[row] = free.get(_loosely(wanted[row]), -1)
    if (found < 0).all():  # GEO puts each sample's accession before its file's name
        starts = [start[0] if (start := ACCESSION.match(name)) else "\0" for name in names]
        return found if len(set(starts)) < len(starts) else positions(wanted, starts)
    return found


def _loosely(name: str) -> str:
    return re.sub(r"^x(?=\d)", "", re.sub(r"[\W_]+", ".", short_name(name).lower()))


def excluded(names: Sequence[str], patterns: Sequence[str]) -> dict[str, Bools]:
    """Mark the samples that each pattern names. It may hold * and ?."""
    marks = {}
    for pattern in patterns:
        marks[pattern] = np.array([pattern in (name, short_name(name)) for name in names], bool)
        if not marks[pattern].any():
            marks[pattern] = np.array([fnmatchcase(name.lower(), pattern.lower()) for name in names], bool)
    return marks


def mismatch(
    sheet: Sheet, table: str, only_in_sheet: Sequence[str], only_in_table: Sequence[str]
) -> InputError:
    sides = [(only_in_sheet, "Only in the sheet"), (only_in_table, "Only in the table")]
    listed = " ".join(f"{side}: {some(map(repr, names), 8)}." for names, side in sides if names)
    odd = [*only_in_sheet, *only_in_table]
    option = as_options("--exclude", odd) if len(odd) <= 8 else "--exclude"
    return InputError(
        f"{sheet.name} does not match the samples of {table}. {listed}"
        f" Correct the names, or leave samples out with {option}."
    )
