"""Open a text file, a pipe, a worksheet, a Parquet file or a table in memory as lines of text."""

import atexit
import csv
import importlib
import io
import lzma
import shutil
import sys
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from datetime import timedelta
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO, Any

import pandas as pd
from charset_normalizer import from_bytes
from xopen import xopen

from grnkit.core import InputError, did_you_mean
from grnkit.io.headings import WORKSHEET_TITLES, describes_genes, describes_samples
from grnkit.io.limits import BYTES_PER_VALUE, MAX_LINE, require_memory
from grnkit.io.tables.numbers import as_cell, is_number

type Opener = Callable[[], AbstractContextManager[IO[str]]]
_WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_OTHER_PROGRAMS = (".numbers", ".rds", ".rda", ".rdata", ".mat", ".loom", ".h5", ".h5ad", ".h5seurat")
_DAMAGED = (EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, tarfile.TarError)
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # what Excel saves
_ENCODING_SAMPLE = 1 << 24  # bytes
_BYTES_PER_CELL = 120  # of a worksheet, as Python objects and then as text
_NOT_ASCII = bytes(range(128, 256))
HDF5, _PARQUET, _ZIP, _OLD_EXCEL = b"\x89HDF", b"PAR1\x15", b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def is_path(source: object) -> bool:
    return isinstance(source, str | Path)


def name_of(source: object, role: str) -> str:
    """Return what messages call a file, or a table in memory."""
    return str(source) if is_path(source) else f"the {role}"


def signature(path: Path, size: int = 4) -> bytes:
    """Return a file's first bytes. They tell its format even if its name does not, as a pipe's cannot."""
    with reporting_damage(path), path.open("rb") as file:
        return file.read(size)


def is_workbook(path: Path) -> bool:
    if signature(path) != _ZIP:
        return signature(path) == _OLD_EXCEL  # many instruments write plain text, and call it .xls
    with reporting_damage(path), zipfile.ZipFile(path) as archive:
        return path.suffix.lower() in _WORKBOOKS or "xl/workbook.xml" in archive.namelist()


def is_parquet(path: Path) -> bool:
    return path.suffix.lower() == ".parquet" or signature(path, len(_PARQUET)) == _PARQUET


def optional(module: str, extra: str, path: Path) -> Any:
    """Import a library that only some formats need."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise InputError(f'{path}: this format needs {module}: pip install ".[{extra}]".') from error


@contextmanager
def reporting_damage(path: Path, format_name: str = "") -> Iterator[None]:
    """Blame the file for a failure. With a format's name, for any: its library can fail anywhere."""
    try:
        yield
    except InputError, MemoryError:
        raise
    except Exception as error:
        if not format_name and not isinstance(error, (OSError, *_DAMAGED)):
            raise
        cause = str(getattr(error, "strerror", None) or error).rstrip(".")
        raise InputError(f"{path} cannot be read{format_name and f' as {format_name}'}: {cause}.") from error


def on_disk(source: str | Path) -> Path:
    """Return a path that can be read more than once. What comes from a pipe, or ``-``, is kept till exit."""
    path, is_stdin = Path(source).expanduser(), str(source) == "-"
    if not is_stdin and not path.exists():
        raise InputError(f"{source}: there is no such file.")
    if not is_stdin and not path.is_fifo():
        return path
    folder = tempfile.mkdtemp(prefix="grnkit-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    copy = Path(folder, "standard input" if is_stdin else path.name)
    with reporting_damage(path), ExitStack() as files:
        pipe = sys.stdin.buffer if is_stdin else files.enter_context(path.open("rb"))
        file = files.enter_context(copy.open("wb"))
        while block := pipe.read(_ENCODING_SAMPLE):
            file.write(block)
            require_memory(2 * file.tell(), f"What comes from {source}", "Save a part of it as a file.")
    return copy


def opener(source: Any, role: str = "", worksheet: str | None = None) -> tuple[Opener, tuple[str, ...]]:
    """Return a way to open the source as often as needed, and notes on the choice of worksheet."""
    if not is_path(source):
        return partial(io.StringIO, _frame_text(pd.DataFrame(source)), newline=""), ()
    path = on_disk(source)
    if not path.is_file():
        raise InputError(f"{source}: this is a folder or a device, not a file.")
    if path.suffix.lower() in _OTHER_PROGRAMS:
        raise InputError(f"{path} cannot be read as a table. Save it as .csv, .tsv or .xlsx.")
    if is_parquet(path):
        return opener(read_parquet(path))
    if is_workbook(path) or path.suffix.lower() == ".xlsx":
        text, notes = _worksheet_text(path, role, worksheet)
        return partial(io.StringIO, text, newline=""), notes
    return partial(open_text, path, _encoding(path)), ()


@contextmanager
def open_bytes(path: Path) -> Iterator[IO[bytes]]:
    """Open a file that may be compressed, or be the only file of an archive."""
    with reporting_damage(path), ExitStack() as files:
        if signature(path) == _ZIP or path.suffix.lower() == ".zip":
            archive = files.enter_context(zipfile.ZipFile(path))
            names = [name for name in archive.namelist() if not name.endswith("/") and "__MACOSX" not in name]
            yield files.enter_context(archive.open(_only_member(names, path)))
        elif ".tar" in path.suffixes or path.suffix == ".tgz":
            tar = files.enter_context(tarfile.open(path))
            member = _only_member([member.name for member in tar if member.isfile()], path)
            yield tar.extractfile(member) or io.BytesIO()
        else:
            yield files.enter_context(xopen(path, "rb", threads=0))


def _only_member(names: list[str], path: Path) -> str:
    if len(names) != 1:
        raise InputError(f"{path} holds {len(names):,} files. Unpack it, and give one of them or the folder.")
    return names[0]


def _encoding(path: Path) -> str:
    with open_bytes(path) as file:
        start = file.read(_ENCODING_SAMPLE)
    if len(start) == _ENCODING_SAMPLE:
        start = start.rstrip(_NOT_ASCII)  # not to end within a character
    # A table is no prose, so the library's test of how text looks is turned off.
    found = from_bytes(
        start, steps=1, chunk_size=1, threshold=100, cp_isolation=_ENCODINGS, preemptive_behaviour=False
    ).best()
    if found is None:
        raise InputError(f'{path} is not text. Save it as a table (in Excel, "CSV UTF-8").')
    return found.encoding.replace("utf_8", "utf_8_sig")


@contextmanager
def open_text(path: Path, encoding: str | None = None) -> Iterator[IO[str]]:
    try:
        with (
            open_bytes(path) as file,
            io.TextIOWrapper(file, encoding or _encoding(path), newline="") as text,
        ):
            yield text
    except UnicodeDecodeError as error:
        raise InputError(f'{path} mixes text encodings. Save it as UTF-8 (in Excel, "CSV UTF-8").') from error


def lines_of(handle: IO[str], name: str) -> Iterator[str]:
    while line := handle.readline(MAX_LINE):
        if len(line) == MAX_LINE:
            raise InputError(f"{name}: a line may have {MAX_LINE:,} characters at most.")
        if "\0" in line:
            raise InputError(f"{name} is not text: it holds NUL bytes.")
        yield line


def _frame_text(frame: pd.DataFrame) -> str:
    named_rows = frame.index.name is not None or not pd.api.types.is_integer_dtype(frame.index)
    unnamed_columns = list(frame.columns) == list(range(frame.shape[1]))
    return frame.to_csv(sep="\t", index=named_rows, header=not unnamed_columns, quoting=csv.QUOTE_ALL)


def read_parquet(path: Path) -> pd.DataFrame:
    parquet = optional("pyarrow.parquet", "parquet", path)
    with reporting_damage(path, "Parquet"), parquet.ParquetFile(path) as file:
        size = file.metadata.num_rows * file.metadata.num_columns
        require_memory(BYTES_PER_VALUE * size, str(path), "Save sparse data as .h5ad.")
        return file.read().to_pandas()


def _worksheet_text(path: Path, role: str, worksheet: str | None) -> tuple[str, tuple[str, ...]]:
    calamine = optional("python_calamine", "excel", path)
    with reporting_damage(path, "a workbook"), path.open("rb") as file:
        book = calamine.CalamineWorkbook.from_filelike(file)
        titles = [s.name for s in book.sheets_metadata if s.visible == calamine.SheetVisibleEnum.Visible]
        if worksheet is not None and worksheet not in titles:
            raise InputError(f"{path} has no worksheet {worksheet!r}.{did_you_mean(worksheet, titles)}")
        load = partial(book.get_sheet_by_name, load_merged_cells=False)
        if len(titles) > 1 and worksheet is None:
            worksheet = min(
                titles, key=lambda title: _unfitness(title, load(title).to_python(nrows=60), role)
            )
        chosen = worksheet or titles[0]
        sheet = load(chosen)
        cells = sheet.total_height * sheet.total_width
        require_memory(_BYTES_PER_CELL * cells, f"{path}, worksheet {chosen!r},", "Save it as .csv.")
        rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    text = io.StringIO()
    csv.writer(text, delimiter="\t", quoting=csv.QUOTE_ALL).writerows(
        map(_worksheet_cell, row) for row in rows
    )
    others = ", ".join(title for title in titles if title != chosen)
    advice = " --layer chooses another." if role == "data" else ""
    notes = (f"{path.name}: read worksheet {chosen!r}, not {others}.{advice}",) if others else ()
    return text.getvalue(), notes


def _unfitness(title: str, rows: list[list[Any]], role: str) -> tuple[bool, ...]:
    """Prefer a worksheet whose title names the role, then one whose title names no other, then a wide one."""
    named = [what for what, pattern in WORKSHEET_TITLES.items() if pattern.search(title)]
    wide = sum(len(row) - row.count("") > 1 for row in rows) >= 2
    # Numbers under a heading such as time or padj are no expression values.
    columns = [[as_cell(cell) for cell in column] for column in islice(zip(*rows, strict=True), 50)]
    known = [
        any(describes_samples(cell) or describes_genes(cell) for cell in column[:4]) for column in columns
    ]
    numbers = [sum(map(is_number, column)) for column, skip in zip(columns, known, strict=True) if not skip]
    no_values = role == "data" and sum(count > 1 for count in numbers) < 2
    mostly_text = role == "data" and sum(numbers) < sum(len(c) - c.count("") for c in columns) / 4
    return no_values, role not in named, bool(named), mostly_text, not wide


def _worksheet_cell(cell: Any) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    if isinstance(cell, timedelta):
        return f"{cell.total_seconds() / 60:.10g} min"
    return str(getattr(cell, "value", cell))  # an error, such as #DIV/0!, keeps its text
