"""Split a table into its numbers and its columns of text."""

from itertools import compress
from typing import Literal, Self

import attrs
import numpy as np
import pandas as pd

from grnkit.core import Array, Bools, Floats, InputError, Ints, Scale, some
from grnkit.core.matrices import blank, has_infinity
from grnkit.io import headings
from grnkit.io.headings import describes_samples, heading_named, plain
from grnkit.io.limits import BYTES_PER_VALUE, MAX_SAMPLES, memory_bytes
from grnkit.io.tables.numbers import MISSING, as_cell, decimal_mark, evident_mark, is_number, parse_numbers
from grnkit.io.tables.table import TextTable, clean

_LARGE_TABLE = 1_000_000  # values

type Side = Literal["rows", "columns"]


@attrs.frozen(kw_only=True, eq=False)
class Grid:
    """A table whose numbers are parsed, but of which nothing is understood yet."""

    name: str
    headings: list[str]  # of the columns of numbers
    numbers: Array  # a row for each of those columns
    text: list[tuple[str, list[str]]]  # the other columns: heading and cells
    lines: Ints
    maybe_names: list[str] | None = None  # the first column of numbers as written, if they could be ids
    notes: tuple[str, ...] = ()
    usual_side: Side | None = None  # where tables of this kind have their genes
    scale: Scale | None = None  # where the format fixes it

    @classmethod
    def read(cls, table: TextTable, decimal: str | None = None) -> Self:
        header = table.header
        naming = {0, *(at for at, heading in enumerate(header) if _names_things(heading))}
        sample = [cell for row in table.head for at, cell in enumerate(row[:1000]) if at not in naming]
        mark = {"point": ".", "comma": ","}.get(decimal or "") or evident_mark(sample)
        frame = _read_body(table, naming, mark)
        if mark is None and _may_part_thousands(frame):
            frame = _read_body(table, set(range(len(header))), mark)
        kept, notes = _data_rows(table, frame)
        if not kept.any():
            raise InputError(
                f"{table.name} has no rows of numbers below its header (line {table.first_line})."
            )
        frame = frame if kept.all() else frame[kept]
        written = {
            at: _as_text(frame[at], mark or ".")
            for at, kind in enumerate(frame.dtypes)
            if kind.kind not in "fiu"
        }
        if mark is None:
            rest = [cell for at, cells in written.items() if not _names_things(header[at]) for cell in cells]
            mark = decimal_mark(sample + rest, table.name, table.separator)
        for cells in written.values():
            table.require_closed_quotes(cells)
        grid = cls._split(table.name, header, frame, written, mark)
        return attrs.evolve(grid, notes=(*table.notes, *notes))

    @classmethod
    def of_frame(cls, frame: pd.DataFrame, name: str = "the DataFrame") -> Self:
        if isinstance(frame.columns, pd.MultiIndex):
            raise InputError("The DataFrame must have one level of column names.")
        header = [clean(str(heading)) for heading in frame.columns]
        if frame.index.names != [None] or not frame.index.equals(pd.RangeIndex(len(frame))):
            names = frame.index.to_frame(index=False).astype(object)
            header = [str(level or "") for level in frame.index.names] + header
            frame = pd.concat([names, frame.reset_index(drop=True)], axis=1)
        frame = frame.set_axis(range(len(header)), axis=1).set_axis(range(1, len(frame) + 1))
        written = {
            at: _as_text(frame[at])
            for at, kind in enumerate(frame.dtypes)
            if not isinstance(kind, np.dtype) or kind.kind not in "fiub" or _names_things(header[at])
        }
        return cls._split(name, header, frame, written, ".")

    @classmethod
    def _split(
        cls, name: str, header: list[str], frame: pd.DataFrame, written: dict[int, list[str]], mark: str
    ) -> Self:
        """``written`` holds the cells of the columns that are not plain numbers."""
        numeric: list[int] = []
        text, parsed, lines = [], {}, frame.index.to_numpy()
        for at, heading in enumerate(header):
            if at not in written and heading:
                numeric.append(at)
            elif at not in written:
                if (line := frame[at].first_valid_index()) is not None:
                    raise InputError(f"{name}, line {line}: column {at + 1} has a value, but no heading.")
            elif _names_things(heading) or not heading:
                text += [(heading, written[at])] if heading or any(written[at]) else []
            else:
                values, bad = parse_numbers(written[at], mark)
                if not bad.any():
                    parsed[at] = values
                    numeric.append(at)
                elif _is_text(heading, written[at], values, bad, leading=not numeric):
                    text.append((heading, written[at]))
                else:
                    row = int(np.argmax(bad))
                    raise InputError(
                        f"{name}, line {lines[row]}, column {heading!r}: {written[at][row][:40]!r} is not a"
                        " number. Leave a missing value empty, or write NA."
                    )
        if not numeric:
            raise InputError(f"{name} has no column of numbers; its columns are {some(map(repr, header))}.")
        numbers = _stacked(frame, numeric, parsed)
        if has_infinity(numbers):
            at, row = np.argwhere(np.isinf(numbers))[0]
            raise InputError(
                f"{name}, line {lines[row]}, column {header[numeric[at]]!r}: the value is infinite."
                " If it is the log of 0, add 1 before taking logs."
            )
        first = written[0] if 0 in parsed else []
        could_name = first and len(set(first)) == len(first) and all(map(str.isdecimal, first))
        return cls(
            name=name,
            headings=[header[at] for at in numeric],
            numbers=numbers,
            text=text,
            lines=lines,
            maybe_names=first if could_name else None,
        )

    def column(self, wanted: str) -> int:
        """Return where the column of numbers stands that --value-column names."""
        refusal = f"--value-column: {self.name} has no column of numbers"
        return self.headings.index(heading_named(wanted, self.headings, refusal))

    def gene_column(self, wanted: str) -> str:
        """Return the heading of the column of text that --gene-column names."""
        return heading_named(wanted, dict(self.text), f"--gene-column: {self.name} has no column")

    def with_header_as_data(self) -> Self:
        """Take the first row for values, and number the columns."""
        first = parse_numbers(self.headings, evident_mark(self.headings) or ".")[0]
        return attrs.evolve(
            self,
            headings=[f"sample{at + 1}" for at in range(len(first))],
            numbers=np.column_stack([first, self.numbers]),
            text=[(f"column {at + 1}", [heading, *cells]) for at, (heading, cells) in enumerate(self.text)],
            lines=np.r_[self.lines[0] - 1, self.lines],
        )

    def keeping(self, rows: Bools) -> Self:
        return attrs.evolve(
            self,
            numbers=self.numbers[:, rows],
            text=[(heading, list(compress(cells, rows))) for heading, cells in self.text],
            lines=self.lines[rows],
            maybe_names=self.maybe_names and list(compress(self.maybe_names, rows)),
        )

    def with_first_as_names(self) -> Self:
        text = [(self.headings[0], self.maybe_names or []), *self.text]
        return attrs.evolve(
            self, headings=self.headings[1:], numbers=self.numbers[1:], text=text, maybe_names=None
        )


def _names_things(heading: str) -> bool:
    return bool(heading) and plain(heading) in headings.NAMING


def _as_text(column: pd.Series, mark: str = ".") -> list[str]:
    """pandas may have parsed a part of the column already; that part gets the table's mark back."""
    return [
        clean(cell) if isinstance(cell, str) else as_cell(cell).replace(".", mark) for cell in column.tolist()
    ]


def _is_text(heading: str, cells: list[str], values: Floats, bad: Bools, *, leading: bool) -> bool:
    """Tell a column of words from one of numbers that holds mistakes, such as 12% or a stray remark."""
    if headings.describes_genes(heading) or describes_samples(heading):
        return True
    numbers = np.count_nonzero(~np.isnan(values))
    if leading:
        return bool(numbers <= bad.sum())
    return not numbers and not all(
        cell[:1].isdigit() for cell, wrong in zip(cells, bad, strict=True) if wrong
    )


def _stacked(frame: pd.DataFrame, numeric: list[int], parsed: dict[int, Floats]) -> Array:
    """Return a row for each numeric column. A large table of counts waits in half the memory."""
    columns = [parsed[at] if at in parsed else frame[at].to_numpy() for at in numeric]
    narrow = frame.size > _LARGE_TABLE and all(
        values.dtype == np.int64 and not np.bitwise_or.reduce(values) >> 31 for values in columns
    )
    numbers = blank((len(columns), len(frame)), np.int32 if narrow else np.float64)
    return np.stack(columns, out=numbers, casting="unsafe")


def _read_body(table: TextTable, naming: set[int], mark: str | None) -> pd.DataFrame:
    width = len(table.header)
    reading = {
        "dtype": dict.fromkeys(naming, object),
        "na_values": {at: MISSING for at in range(width) if at not in naming},  # a gene may be named NA
        "decimal": mark or ".",
    }
    most = min(MAX_SAMPLES, memory_bytes() // (BYTES_PER_VALUE * width))
    frame = table.body(nrows=most + 1, **reading)
    if len(frame) > most:
        why = "the limit" if most == MAX_SAMPLES else "all that fit in memory; save sparse data as .h5ad"
        raise InputError(f"{table.name} has over {most:,} rows of {width:,} columns, which is {why}.")
    return frame


def _may_part_thousands(frame: pd.DataFrame) -> bool:
    """Whether 2.827 stands among whole numbers under 1,000, so that how it was written must be looked at."""
    if not any(kind.kind == "f" for kind in frame.dtypes):
        return False
    numbers = frame.iloc[:5000, :100].select_dtypes("number").to_numpy(float)
    numbers = numbers[numbers > 0]
    whole = numbers[numbers == np.rint(numbers)]
    return len(numbers) > len(whole) > len(numbers) / 10 and numbers.min() >= 1 and numbers.max() < 1000


def _data_rows(table: TextTable, frame: pd.DataFrame) -> tuple[Bools, tuple[str, ...]]:
    """Mark the rows that are data, and refuse one that is cut short, as its values may have shifted."""
    last = max(at for at, heading in enumerate(table.header) if heading or not at)
    ends = frame[last]
    doubtful = ends.isna() | np.array(
        [cell.lstrip().startswith(("#", "!")) for cell in frame[0].fillna("")], bool
    )
    if ends.dtype.kind == "O":
        blanks = ("", table.header[last])
        doubtful |= np.array([isinstance(cell, str) and cell.strip() in blanks for cell in ends], bool)
    ends_of_numbers = (
        next((at for at in reversed(range(len(row))) if is_number(row[at])), 0) for row in table.head[:3]
    )
    last_number = min(last, max(ends_of_numbers, default=0))
    kept, remarks = pd.Series(True, frame.index), []
    lines = set(frame.index[doubtful])
    for line, row in table.rows(lines) if lines else ():
        filled = [cell for cell in row if cell]
        # A gene's name may begin with #, but no remark is followed by a whole row of values.
        has_values = len(row) > last_number > 0 and any(map(is_number, row[1:])) and row[0][1:2].strip()
        is_remark = filled and filled[0].startswith(("#", "!", "```")) and not has_values
        if not filled or is_remark or row in (table.header, table.header[1:]):
            kept[line] = False
        elif (
            len(filled) == 1 and not (is_number(filled[0]) and row[0] != filled[0]) and len(table.header) > 2
        ):
            kept[line] = False
            remarks.append(repr(filled[0][:30]))
        elif len(row) <= last_number:
            raise InputError(
                f"{table.name}, line {line}: there are {len(row)} cells, but the header has {last + 1}."
                " Is the file cut short? Write NA for a missing value."
            )
    return kept.to_numpy(), (f"Lines with no values were skipped: {some(remarks)}.",) if remarks else ()
