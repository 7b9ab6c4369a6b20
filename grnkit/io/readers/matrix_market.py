"""A Matrix Market file, with the lists of genes and cells that 10x and others put beside it."""

import io
import re
from pathlib import Path

import numpy as np

from grnkit.core import InputError, some
from grnkit.io.headings import SYMBOL, plain
from grnkit.io.limits import require_sparse_size
from grnkit.io.options import ReadOptions
from grnkit.io.readers.hdf5 import from_features
from grnkit.io.readers.reader import Measurements
from grnkit.io.tables.opening import open_bytes, reporting_damage
from grnkit.io.tables.table import TextTable, first_bytes

_GENES = re.compile(r"features|genes|gene_?names|[._]?rows|rownames", re.IGNORECASE)
_CELLS = re.compile(r"barcodes|cells|cell_?names|[._]?cols|colnames|samples", re.IGNORECASE)
_MATRIX = re.compile(r"(.*?)(?:matrix)?\.mtx(?:\.gz|\.bz2|\.xz)?", re.IGNORECASE)


def recognises(path: Path) -> bool:
    return bool(_matrices(path)) if path.is_dir() else first_bytes(path).startswith(b"%%matrixmarket")


def _matrices(folder: Path) -> list[Path]:
    """Cell Ranger puts its matrix a folder down, beside a raw one that holds the empty droplets too."""
    for pattern in ("*", "filtered*/*", "*/*"):
        found = [
            file for file in folder.glob(pattern) if _MATRIX.fullmatch(file.name) and file.name[0] != "."
        ]
        if found:
            return sorted(found)
    return []


def read(path: Path, options: ReadOptions) -> Measurements:
    from scipy import io as matrix_files
    from scipy import sparse

    if path.is_dir():
        matrices = _matrices(path)
        if len(matrices) != 1:
            raise InputError(
                f"{path} holds {some(file.relative_to(path) for file in matrices)}. Give --data one of them."
            )
        path = matrices[0]
    gene_file, cell_file = _beside(path, _GENES), _beside(path, _CELLS)
    if gene_file is None:
        raise InputError(f"{path} is a Matrix Market file, and needs features.tsv or genes.tsv beside it.")
    with reporting_damage(path, "Matrix Market"):
        with open_bytes(path) as file:
            rows, columns, entries, *_ = matrix_files.mminfo(io.BytesIO(file.read(1 << 16)))
        require_sparse_size(str(path), min(rows, columns), max(rows, columns), entries)
        features = _names(gene_file, rows, columns)
        # 10x has genes in rows. Others, such as kallisto, have cells there.
        turned = len(features[0]) != rows or (rows == columns and options.genes == "columns")
        cells = _names(cell_file, rows if turned else columns)[0] if cell_file else None
        with open_bytes(path) as file:
            values = sparse.coo_array(matrix_files.mmread(file, spmatrix=False))
    if values.dtype.kind == "i" and values.data.view(np.uint64).max(initial=0) < 2**31:
        values.data = values.data.astype(np.int32)  # half the memory, while it is put in order
    measured = from_features((values if turned else values.T).tocsr(), features, cells, path)
    measured.sources = [str(file) for file in (path, gene_file, cell_file) if file]
    return measured


def _beside(matrix: Path, kind: re.Pattern[str]) -> Path | None:
    """Find the list that goes with a matrix. GEO puts the same prefix, such as GSM1_wt_, before each."""
    named = _MATRIX.fullmatch(matrix.name)
    prefix = named[1].rstrip("._-") if named else ""
    lists = [
        file
        for file in sorted(matrix.parent.iterdir())
        if kind.search(file.name.removeprefix(prefix)) and file.is_file() and not _MATRIX.fullmatch(file.name)
    ]
    own = [file for file in lists if kind.match(file.name.removeprefix(prefix).lstrip("._-"))]
    prefixed = [file for file in own if file.name.startswith(prefix)]
    found = prefixed or own or (lists if len(_matrices(matrix.parent)) == 1 else [])
    return min(found, key=lambda file: ("samples" in file.name, len(file.name)), default=None)


def _names(path: Path, *counts: int) -> list[list[str]]:
    """Return a list's columns. It has a header if it is one row longer than the matrix needs."""
    table = TextTable.find(path, "names")
    columns = [cells.tolist() for _, cells in table.cells(with_first_row=True).items()]
    if table.separator == " " and len(set(columns[0])) < len(columns[0]):  # names with spaces: cell 1, cell 2
        columns = [[" ".join(row).strip() for row in zip(*columns, strict=True)]]
    if len(columns[0]) not in counts and len(columns[0]) - 1 in counts:
        named = [column for column in columns if not all(map(str.isdecimal, column[1:]))] or columns
        return [column[1:] for column in named if column is named[0] or plain(column[0]) in SYMBOL]
    return columns
