"""Choose the reader for a path or an object."""

from pathlib import Path

import attrs
import pandas as pd

from grnkit.core import InputError
from grnkit.io.design.orientation import Clues
from grnkit.io.grid import Grid
from grnkit.io.headings import GENE_ID, SAMPLE_ID, SYMBOL, plain
from grnkit.io.measured import Measured, repeated
from grnkit.io.options import ReadOptions
from grnkit.io.readers import geo
from grnkit.io.readers.annotated import from_anndata, is_anndata, read_h5ad
from grnkit.io.readers.dream import dream_files, is_dream_file, read_dream
from grnkit.io.readers.gct import read_gct
from grnkit.io.readers.table import from_grid
from grnkit.io.tables.opening import is_text_file, is_workbook
from grnkit.io.tables.table import TextTable

_CORNERS = GENE_ID | SYMBOL | SAMPLE_ID


def read_expression(options: ReadOptions, clues: Clues) -> Measured:
    source = options.path
    is_h5ad = isinstance(source, Path) and source.suffix.lower() == ".h5ad" and source.is_file()
    if is_h5ad or is_anndata(source):
        if options.genes == "rows":
            raise InputError("AnnData always has its genes in columns; leave --genes out.")
        return (
            read_h5ad(source, options.layer)
            if isinstance(source, Path)
            else from_anndata(source, options.layer)
        )
    if options.layer and not (isinstance(source, Path) and is_workbook(source)):
        raise InputError(
            "--layer names a matrix of AnnData or a worksheet of Excel, and the data is neither."
        )
    if isinstance(source, pd.DataFrame):
        unnamed = isinstance(source.columns, pd.RangeIndex)
        return from_grid(
            Grid.of_frame(source), options.genes or ("columns" if unnamed else None), clues, usual="columns"
        )
    if not isinstance(source, Path):
        raise InputError(f"The data must be a path, a DataFrame or an AnnData, not {type(source).__name__}.")
    if source.is_dir():
        return read_dream(dream_files(source), str(source), options.decimal)
    if is_text_file(source) and geo.is_family(source):
        return geo.read_family(source)
    return _read_table(source, options, clues)


def _begins_with_names(row: list[str]) -> bool:
    return plain(row[0]) in _CORNERS


def _with_groups(table: TextTable) -> TextTable:
    """Where headings repeat, the row above tells them apart: wt over 0, 1, 2, then mutant over 0, 1, 2."""
    if not repeated(list(filter(None, table.header))) or not any(table.above[1:]):
        return table
    above = pd.Series(table.above[1:], dtype=object).reindex(range(-1, len(table.header) - 1))
    groups = above.where(above != "").ffill().fillna("")
    header = [
        f"{group}_{heading}" if group and heading else heading
        for group, heading in zip(groups, table.header, strict=False)
    ]
    return attrs.evolve(table, header=header)


def _read_table(path: Path, options: ReadOptions, clues: Clues) -> Measured:
    table = _with_groups(TextTable.find(path, "data", worksheet=options.layer, is_header=_begins_with_names))
    if is_dream_file(table) and clues.sheet is None and options.genes != "rows":
        return read_dream([path], str(path), options.decimal)
    top = "".join(table.comments[:200]).lower()
    is_geo = any(mark in top for mark in ("!series_", "!sample_", "!dataset_"))
    if is_geo and not table.head:
        raise InputError(f"{path}: {geo.NO_VALUES}")
    is_featurecounts = "program:featurecounts" in top
    if top.lstrip('"').startswith(("#1.2", "#1.3")):
        return read_gct(table, options.decimal)
    in_rows = is_geo or is_featurecounts or path.name.lower().startswith("expressiondata.")
    grid = Grid.read(table, options.decimal)
    measured = from_grid(
        grid, options.genes or ("rows" if is_geo else None), clues, "rows" if in_rows else None
    )
    if is_geo:
        geo.add_geo_facts(measured, table.comments, table.separator)
    if is_featurecounts:
        measured.scale = "counts"
    return measured
