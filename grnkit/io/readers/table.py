"""A table as text, a workbook or Parquet."""

from pathlib import Path

import attrs
import pandas as pd

from grnkit.io.headings import GENE_ID, SAMPLE_ID, SYMBOL, plain
from grnkit.io.options import ReadOptions
from grnkit.io.readers.reader import repeated, require_no_layer
from grnkit.io.tables.grid import Grid
from grnkit.io.tables.opening import is_parquet, is_workbook, read_parquet
from grnkit.io.tables.table import TextTable

_CORNERS = GENE_ID | SYMBOL | SAMPLE_ID


def recognises(path: Path) -> bool:
    return not path.is_dir()


def read(path: Path, options: ReadOptions) -> Grid | pd.DataFrame:
    if options.layer and not is_workbook(path):
        require_no_layer(options, path)
    if path.is_file() and is_parquet(path):
        return read_parquet(path)
    table = find_table(path, options.layer)
    grid = Grid.read(_with_groups(table), options.decimal)
    if "program:featurecounts" in "".join(table.comments[:200]).lower():
        return attrs.evolve(grid, usual_side="rows", scale="counts")
    return attrs.evolve(grid, usual_side="rows" if path.name.lower().startswith("expressiondata.") else None)


def find_table(path: Path, worksheet: str | None = None) -> TextTable:
    return TextTable.find(path, "data", worksheet=worksheet, is_header=lambda row: plain(row[0]) in _CORNERS)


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
