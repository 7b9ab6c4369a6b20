"""GCT 1.2 and 1.3, whose second line says how many rows and columns are annotation."""

from pathlib import Path

import attrs

from grnkit.core import InputError
from grnkit.io.options import ReadOptions
from grnkit.io.readers.reader import Measurements, other_names
from grnkit.io.tables.grid import Grid
from grnkit.io.tables.table import TextTable, first_bytes


def recognises(path: Path) -> bool:
    return first_bytes(path).startswith((b"#1.2", b"#1.3"))


def read(path: Path, options: ReadOptions) -> Measurements:
    table = TextTable.find(path, "data")
    lines = table.rows(range(2, 200))
    rows = [(line, row) for line, row in lines if any(row)]
    sizes = [cell for cell in rows[0][1] if cell]
    if len(sizes) not in (2, 4) or not all(map(str.isdecimal, sizes)):
        raise InputError(
            f"{table.name}, line {rows[0][0]}: a GCT file gives its numbers of rows and columns here."
        )
    genes, samples, about_genes, about_samples = [*map(int, sizes), 1, 0][:4]
    if len(rows) < 3 + about_samples or len(rows[1][1]) < 1 + about_genes + samples:
        raise InputError(f"{table.name} is smaller than its second line says. Is the file cut short?")
    header, first = rows[1][1], 1 + about_genes
    # Any heading may stand over annotation, so those columns are read as names.
    body = attrs.evolve(
        table,
        header=["id"] * first + header[first:],
        head=[row for _, row in rows[2 + about_samples :][:10]],
        body_line=rows[1 + about_samples][0] + 1,
    )
    grid = Grid.read(body, options.decimal)
    if grid.numbers.shape != (samples, genes):
        raise InputError(
            f"{table.name} promises {genes:,} genes and {samples:,} samples, but holds"
            f" {grid.numbers.shape[1]:,} and {grid.numbers.shape[0]:,}. Is the file cut short?"
        )
    beside = {heading: cells for heading, (_, cells) in zip(header[1:first], grid.text[1:], strict=False)}
    if len(sizes) == 2:  # the Description is often the symbol
        beside["symbol"] = ["" if " " in cell or cell == "na" else cell for cell in grid.text[1][1]]
    names, symbols = other_names(grid.text[0][1], beside)
    facts = {
        row[0]: (row + [""] * len(header))[first : first + samples] for _, row in rows[2 : 2 + about_samples]
    }
    return Measurements(
        name=table.name,
        values=grid.numbers,
        genes=names,
        samples=grid.headings,
        symbols=symbols,
        columns={
            key: ["" if cell in ("na", "-666") else cell for cell in cells] for key, cells in facts.items()
        },
        annotated=bool(facts),
    )
