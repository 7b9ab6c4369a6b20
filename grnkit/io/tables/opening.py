"""Open a text file, a worksheet or a table in memory as lines of text."""

import csv
import io
import lzma
import re
import tarfile
import warnings
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from pathlib import Path
from typing import IO, Any

import pandas as pd
from pandas.io.common import get_handle

from grnkit.core import InputError, did_you_mean
from grnkit.io.limits import MAX_LINE

type Opener = Callable[[], AbstractContextManager[IO[str]]]
_OTHER_PROGRAMS = (
    ".xls",
    ".ods",
    ".numbers",
    ".rds",
    ".rda",
    ".rdata",
    ".loom",
    ".h5",
    ".mat",
    ".parquet",
    ".mtx",
)
_WORKSHEET_TITLES = {
    "sample sheet": re.compile("sample|design|meta|coldata", re.IGNORECASE),
    "regulators": re.compile("regulator|^tfs?$", re.IGNORECASE),
    "no table": re.compile("read.?me|legend|note|content|description|cover|info", re.IGNORECASE),
}
_DAMAGED = (EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, tarfile.TarError)


def is_path(source: object) -> bool:
    return isinstance(source, str | Path)


def is_workbook(path: Path) -> bool:
    return path.suffix.lower() in (".xlsx", ".xlsm")


def is_text_file(path: Path) -> bool:
    return path.is_file() and not is_workbook(path) and path.suffix.lower() not in _OTHER_PROGRAMS


def name_of(source: object, role: str) -> str:
    """Return what messages call a file, or a table in memory."""
    return str(source) if is_path(source) else f"the {role}"


def opener(source: Any, role: str = "", worksheet: str | None = None) -> tuple[Opener, tuple[str, ...]]:
    """Return a way to open the source as often as needed, and notes on the choice of worksheet."""
    if not is_path(source):
        return partial(io.StringIO, _frame_text(pd.DataFrame(source)), newline=""), ()
    path = Path(source).expanduser()
    if not path.is_file():
        cause = "this is a folder or a pipe, not a file" if path.exists() else "there is no such file"
        raise InputError(f"{source}: {cause}.")
    if path.suffix.lower() in _OTHER_PROGRAMS:
        raise InputError(
            f"{path}: {path.suffix} files cannot be read. Save it as .csv, .tsv, .xlsx or .h5ad."
        )
    if not is_workbook(path):
        return partial(open_text, path), ()
    text, notes = _worksheet_text(path, role, worksheet)
    return partial(io.StringIO, text, newline=""), notes


@contextmanager
def open_text(path: Path) -> Iterator[IO[str]]:
    try:
        try:
            handles = get_handle(path.resolve(), "r", encoding="utf-8-sig", compression="infer")
        except (ImportError, ValueError) as error:  # an archive of several files, or an unknown compression
            raise InputError(f"{path}: {error}") from error
        with handles:
            yield handles.handle
    except UnicodeDecodeError as error:
        raise InputError(f'{path} is not UTF-8 text. Save it as UTF-8 (in Excel, "CSV UTF-8").') from error
    except (OSError, *_DAMAGED) as error:
        raise InputError(f"{path} cannot be read: {getattr(error, 'strerror', None) or error}.") from error


def lines_of(handle: IO[str], name: str) -> Iterator[str]:
    while line := handle.readline(MAX_LINE):
        if len(line) == MAX_LINE:
            raise InputError(f"{name}: a line may have {MAX_LINE:,} characters at most.")
        if "\0" in line:
            raise InputError(f"{name} is not UTF-8 text: it holds NUL bytes.")
        yield line


def _frame_text(frame: pd.DataFrame) -> str:
    named_rows = frame.index.name is not None or not pd.api.types.is_integer_dtype(frame.index)
    unnamed_columns = list(frame.columns) == list(range(frame.shape[1]))
    return frame.to_csv(sep="\t", index=named_rows, header=not unnamed_columns, quoting=csv.QUOTE_ALL)


def import_openpyxl(path: Path) -> Any:
    try:
        import openpyxl
    except ImportError as error:
        raise InputError(f'{path}: Excel files need openpyxl: pip install ".[excel]".') from error
    return openpyxl


def _unfitness(sheet: Any, role: str) -> tuple[bool, bool, bool]:
    """Prefer a worksheet whose title names the role, then one whose title names no other, then a wide one."""
    named = [what for what, title in _WORKSHEET_TITLES.items() if title.search(sheet.title)]
    sheet.reset_dimensions()  # some programs state them wrongly
    rows = sheet.iter_rows(max_row=30, values_only=True)
    return role not in named, bool(named), sum(len(row) - row.count(None) > 1 for row in rows) < 2


def _worksheet_text(path: Path, role: str, worksheet: str | None) -> tuple[str, tuple[str, ...]]:
    openpyxl = import_openpyxl(path)
    text = io.StringIO()
    try:
        with path.open("rb") as file, warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and extensions, which hold no data
            book = openpyxl.load_workbook(file, read_only=True, data_only=True)
            sheets = {sheet.title: sheet for sheet in book.worksheets if sheet.sheet_state == "visible"}
            if worksheet is not None and worksheet not in sheets:
                raise InputError(f"{path} has no worksheet {worksheet!r}.{did_you_mean(worksheet, sheets)}")
            chosen = worksheet or min(sheets, key=lambda title: _unfitness(sheets[title], role))
            sheets[chosen].reset_dimensions()  # some programs state them wrongly
            rows = list(sheets[chosen].iter_rows(values_only=True))
    except InputError:
        raise
    except Exception as error:  # a damaged workbook can fail anywhere in the zip or XML reader
        raise InputError(f"{path} cannot be read as an Excel workbook: {error}") from error
    width = max(map(len, rows), default=0)
    csv.writer(text, delimiter="\t", quoting=csv.QUOTE_ALL).writerows(
        (*row, *[None] * (width - len(row))) for row in rows
    )
    others = ", ".join(title for title in sheets if title != chosen)
    return text.getvalue(), (f"{path.name}: read worksheet {chosen!r}, not {others}.",) if others else ()
