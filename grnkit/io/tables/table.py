"""Find a table in a text: its separator, its header, and what stands above it."""

import csv
import re
import unicodedata
import warnings
from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any, Self

import attrs
import numpy as np
import pandas as pd

from grnkit.core import InputError
from grnkit.io.limits import MAX_SAMPLES
from grnkit.io.tables.numbers import is_number
from grnkit.io.tables.opening import Opener, is_workbook, lines_of, name_of, open_bytes, opener

_COMMENT = ("#", "```", "!", "^", '"#', '"!')
_NUMBERED_NAME = re.compile(r"#\d+")  # of a gene or a sample, and so no comment
_HEAD_LINES, _HEAD_CHARACTERS, _FEWEST_HEAD_LINES = 100, 100_000, 12
_ESCAPED_FORMULA = re.compile(r"'(?='*[=+\-@])")


def clean(cell: str) -> str:
    """Strip spaces, and the apostrophe that keeps a spreadsheet from running a name as a formula."""
    cell = cell.strip() if cell.isascii() else unicodedata.normalize("NFC", cell).strip()
    return cell[1:] if cell[:1] == "'" and _ESCAPED_FORMULA.match(cell) else cell


@attrs.frozen(kw_only=True)
class TextTable:
    """The start of a table. ``header`` is its first row, which in a list with no header is already data."""

    name: str
    open: Opener
    separator: str
    header: list[str]  # padded to the table's width
    head: list[list[str]]  # the next few rows
    above: list[str]  # the row right above the header, if there is one
    first_line: int  # of the header, counting from 1
    body_line: int
    comments: list[str]
    notes: tuple[str, ...]

    @classmethod
    def find(
        cls,
        source: Any,
        role: str,
        *,
        worksheet: str | None = None,
        is_header: Callable[[list[str]], bool] | None = None,
    ) -> Self:
        """``is_header`` knows a header by its words. Otherwise the header is the first row of full width."""
        name, (open_source, notes) = name_of(source, role), opener(source, role, worksheet)
        with open_source() as handle:
            comments, numbered = _first_lines(lines_of(handle, name))
        if not numbered:
            raise InputError(f"{name} is empty.")
        remarks = [line for number, line in comments if number > numbered[0][0]]
        comments = comments[: len(comments) - len(remarks)]
        separator = _separator([line for _, line in numbered], name)
        records = _records(numbered, separator, name)
        if not (records := [record for record in records if any(record[2])]):
            raise InputError(f"{name} is empty.")
        rows = [row for *_, row in records]
        start = _count_titles(rows)
        if is_header and not is_header(rows[start]):
            known = (at for at, row in enumerate(rows[: start + 4]) if _filled(row) > 1 and is_header(row))
            start = next(known, start)
        if not start and comments and (header := _commented_header(comments[-1][1], rows, separator)):
            records.insert(0, (comments[-1][0], comments[-1][0], header))
        (first, last, header), head = records[start], [row for *_, row in records[start + 1 :]]
        header = [" ".join(clean(cell).splitlines()) for cell in header]
        if _lacks_corner(header, head):
            header = ["", *header]
        width = max(map(len, [header, *head]))
        width = max([width, *(line.count(separator) + 1 for line in remarks)])  # pandas must get past them
        if width > MAX_SAMPLES + 100:
            raise InputError(f"{name} has {width:,} columns; the limit is {MAX_SAMPLES:,}.")
        return cls(
            name=name,
            open=open_source,
            separator=separator,
            header=header + [""] * (width - len(header)),
            head=head,
            above=rows[start - 1] if start and records[start - 1][1] == first - 1 else [],
            first_line=first,
            body_line=last + 1,
            comments=[line for _, line in comments],
            notes=notes,
        )

    def with_header(self, header: list[str]) -> Self:
        """Give headings to a table that has none, so that its first row is data."""
        return attrs.evolve(self, header=header, head=[self.header, *self.head], body_line=self.first_line)

    def body(self, **reading: Any) -> pd.DataFrame:
        """Return the rows below the header by ``pandas.read_csv``, indexed by line, with numbered columns."""
        with self.open() as handle, warnings.catch_warnings():
            warnings.simplefilter("ignore", pd.errors.DtypeWarning)
            warnings.simplefilter("error", pd.errors.ParserWarning)
            for _ in range(self.body_line - 1):
                handle.readline()
            try:
                frame = pd.read_csv(
                    handle,
                    sep=r"\s+" if self.separator == " " else self.separator,
                    header=None,
                    names=range(len(self.header)),
                    index_col=False,
                    skipinitialspace=True,
                    skip_blank_lines=False,
                    keep_default_na=False,
                    **reading,
                )
            except (pd.errors.ParserError, pd.errors.ParserWarning) as error:
                raise InputError(self._explain(str(error))) from error
        frame.index = pd.RangeIndex(self.body_line, self.body_line + len(frame))
        return frame

    def cells(
        self, *, with_first_row: bool = False, is_name: Callable[[str], object] = lambda _: False
    ) -> pd.DataFrame:
        """Return every row that is not empty or a comment, as clean text, indexed by line.

        A row that begins with # is a comment, unless ``is_name`` knows its first cell.
        """
        frame = self.body(dtype=object, na_filter=False)
        if with_first_row:
            frame = pd.concat([pd.DataFrame([self.header], [self.first_line]), frame])
        filled = pd.Series(False, frame.index)
        for position in frame:
            codes, distinct = pd.factorize(frame[position].fillna(""))
            self.require_closed_quotes(distinct)
            cleaned = pd.Index([clean(cell) for cell in distinct], object)
            frame[position] = cleaned[codes]
            filled |= (cleaned != "")[codes]
            if position == 0:
                comment = np.array([_is_comment(cell, is_name) for cell in cleaned], bool)[codes]
        return frame[filled & ~comment] if len(frame) else frame

    def rows(self, wanted: Container[int] | None = None) -> Iterator[tuple[int, list[str]]]:
        """Yield these lines with their numbers, and with as many cells as each really has."""
        with self.open() as handle:
            try:
                for number, line in enumerate(lines := lines_of(handle, self.name), start=1):
                    runs_on = number >= self.body_line and line.count('"') % 2  # a cell holds a line break
                    if runs_on or wanted is None or number in wanted:
                        row: list[str] = next(
                            _split(chain([line], lines if runs_on else ()), self.separator), []
                        )
                        if wanted is None or number in wanted:
                            yield number, [clean(cell) for cell in row]
            except csv.Error as error:
                raise InputError(self._explain(str(error))) from error

    def require_closed_quotes(self, cells: Iterable[str]) -> None:
        for cell in cells:
            if "\n" in cell and cell.count(self.separator) >= len(self.header) - 1:
                raise InputError(f"{self.name}: a quotation mark is not closed, before {cell[:30]!r}.")

    def _explain(self, failure: str) -> str:
        if found := re.search(r"Expected (\d+) fields in line (\d+), saw (\d+)", failure):
            line = int(found[2]) + self.body_line - 1
            return (
                f"{self.name}, line {line}: there are {found[3]} cells, but the table has {found[1]} columns."
            )
        if "EOF inside string" in failure:
            return f"{self.name}: a quotation mark is opened and never closed."
        return f"{self.name} cannot be read as a table: {failure.strip()}"


def _is_comment(cell: str, is_name: Callable[[str], object]) -> bool:
    return cell.startswith(("#", "```")) and not (_NUMBERED_NAME.fullmatch(cell) or is_name(cell))


def first_bytes(path: Path) -> bytes:
    """Return how a text begins, in lower case and whatever its encoding, to tell its format by."""
    if not path.is_file() or is_workbook(path):
        return b""
    with open_bytes(path) as file:
        return file.read(4096).replace(b"\0", b"").lstrip(b'\xef\xbb\xbf\xff\xfe" \r\n').lower()


def _first_lines(lines: Iterator[str]) -> tuple[list[tuple[int, str]], list[tuple[int, str]]]:
    """Return the first lines that are comments and those that are not, with their numbers."""
    comments: list[tuple[int, str]] = []
    head: list[tuple[int, str]] = []
    size = 0
    for number, line in enumerate(lines, start=1):
        if line.lstrip(" ").startswith(_COMMENT) and not re.match(r'"?#\d+"?[\t,;]+[^\s,;]', line):
            comments.append((number, line))
        elif line.strip():
            head.append((number, line))
            size += len(line)
            if len(head) >= (_FEWEST_HEAD_LINES if size > _HEAD_CHARACTERS else _HEAD_LINES):
                break
    return comments, head


def _split(lines: Iterable[str], separator: str) -> Any:
    stripped = (line.strip() for line in lines) if separator == " " else lines
    return csv.reader(stripped, delimiter=separator, skipinitialspace=True)


def _records(numbered: list[tuple[int, str]], separator: str, name: str) -> list[tuple[int, int, list[str]]]:
    """Return each row with its first and last line, which differ if a quoted cell holds a line break."""
    reader, records, used = _split((line for _, line in numbered), separator), [], 0
    try:
        for row in reader:
            cells = list(map(str.strip, row))
            records.append((numbered[used][0], numbered[reader.line_num - 1][0], cells))
            used = reader.line_num
    except csv.Error as error:
        raise InputError(f"{name} cannot be read as a table: {error}.") from error
    return records


def _separator(lines: Sequence[str], name: str) -> str:
    """Return the separator that gives most lines the same number of cells; tab for a single column."""
    unquoted = [re.sub(r'"[^"]*"', "_", line) for line in lines]

    def agreement(separator: str) -> int:
        counts = [len(line.split()) - 1 if separator == " " else line.count(separator) for line in unquoted]
        splitting = Counter(count for count in counts if count)
        if splitting.total() < len(lines) / 2 and not all(counts[-2:]):
            return 0
        usual = max(splitting, key=lambda count: (splitting[count], count))
        return splitting[usual] + min(1, splitting[usual - 1])  # R leaves the header one short

    if agreement("\t"):
        return "\t"
    best = max(";,|", key=agreement)
    return best if agreement(best) else " " if agreement(" ") > len(lines) / 2 else "\t"


def _filled(row: Sequence[str]) -> int:
    return len(row) - row.count("")


def _extent(row: Sequence[str]) -> int:
    return next((len(row) - back for back, cell in enumerate(reversed(row)) if cell), 0)


def _count_titles(rows: list[list[str]]) -> int:
    """Count the rows above the header: a title, export details, names of groups of columns."""
    full = sorted(map(_filled, rows))[-min(2, len(rows))]  # one overlong row does not set the width
    for start, row in enumerate(rows[:-1]):
        filled = _filled(row)
        if next(cell for cell in row if cell).endswith(":") or row[0].lower() == "sep=":
            continue
        if filled >= full:
            return start
        # A header may lack its corner. It is then told from a title by the values right below it.
        values_below = any(is_number(cell) or cell == "NA" for cell in rows[start + 1][1:])
        if filled == full - 1 and (filled > 2 or values_below or not row[0]):
            return start
        if filled > max(2, full / 2) and values_below:
            return start
        if filled >= 2 and all(_filled(other) == filled for other in rows[start : start + 5]):
            return start
    return len(rows) - 1


def _commented_header(comment: str, rows: list[list[str]], separator: str) -> list[str] | None:
    """DREAM5, STRING and numpy begin the header with #."""
    text = comment.strip("\r\n").replace("#", "", 1)
    if not comment.lstrip('"').startswith("#") or text.count(separator) != len(rows[0]) - 1:
        return None
    header = [cell.strip() for cell in next(_split([text], separator), [])]
    sentence = separator == " " or any(cell.endswith(":") or ": " in cell for cell in header)
    below_is_data = any(map(is_number, rows[0][1:])) or not text.startswith(" ")
    return header if len(header) > 1 and all(header[1:]) and below_is_data and not sentence else None


def _lacks_corner(header: list[str], head: list[list[str]]) -> bool:
    """R writes no heading above the row names."""
    longer = [row for row in head if len(row) == len(header) + 1]
    beyond = any(_extent(row) > _extent(header) for row in longer)
    return bool(header[0]) and beyond and len(longer) > len(head) / 2
