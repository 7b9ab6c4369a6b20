"""A folder with a file for each sample: HTSeq, STAR, featureCounts, salmon, kallisto or RSEM."""

import re
from pathlib import Path

import attrs
import numpy as np
import pandas as pd

from grnkit.core import InputError, natural_key, some
from grnkit.io import headings
from grnkit.io.limits import require_memory
from grnkit.io.options import ReadOptions
from grnkit.io.readers.reader import Measurements, other_names, repeated
from grnkit.io.readers.table import find_table
from grnkit.io.tables.grid import Grid
from grnkit.io.tables.numbers import is_number

# How the tools end their files' names. Where a folder holds several kinds, the first is read.
_ENDINGS = [
    re.compile(rf"[._-]?(?:{ending})(?:\.gz|\.bz2|\.xz)?$", re.IGNORECASE)
    for ending in (
        r"ReadsPerGene\.out\.tab",
        r"(?:rsem\.)?genes\.results|quant\.genes\.sf",
        r"(?:rsem\.)?isoforms\.results|quant\.sf|abundance\.tsv",
        r"(?:(?:htseq|featurecounts|gene|raw|read|counts?)[._-]?)*\.(?:txt|tsv|csv|tab|counts?|htseq|out)",
    )
]
_NO_COUNTS = re.compile(
    r"\..*|(readme|md5sums?|manifest|file_?list|samples|sample_?(sheet|info)|meta_?data|coldata|design"
    r"|regulators|targets|gene_names|values|prior_\d+)(\..*)?|.*\b(log|summary)\b.*",
    re.IGNORECASE,
)
_STRANDED = 0.8  # the share of reads on one strand above which a library is taken to be stranded


def recognises(path: Path) -> bool:
    return path.is_dir() and len(_files(path)) > 1


def _files(folder: Path, others: tuple[object, ...] = ()) -> list[tuple[str, Path]]:
    """Return each sample's name and file. salmon and kallisto give each sample a folder of its own."""
    given = {other.resolve() for other in others if isinstance(other, Path)}
    levels = [
        [
            file
            for file in sorted(folder.glob(pattern), key=lambda file: natural_key(str(file)))
            if file.is_file() and not _NO_COUNTS.fullmatch(file.name) and file.resolve() not in given
        ]
        for pattern in ("*", "*/*")
    ]
    for ending in _ENDINGS:
        for files in levels:
            found = [file for file in files if ending.search(file.name)]
            names = [ending.sub("", file.name) for file in found]
            if repeated(names) or not all(names):
                names = [file.parent.name if file.parent != folder else file.name for file in found]
            if len(found) > 1:
                return list(zip(names, found, strict=True))
    return []


def read(path: Path, options: ReadOptions) -> Measurements:
    files = _files(
        path, (options.samples, options.regulators, options.targets, options.gene_names, *options.prior)
    )
    if not files:
        raise InputError(f"{path} does not hold a count file for each sample. Give --data the table itself.")
    first = _parsed(files[0][1], options)
    genes = first.text[0][1]
    require_memory(32 * len(genes) * len(files), str(path), "Give a folder with fewer samples.")
    columns = []
    for _, file in files:
        grid = first if file == files[0][1] else _parsed(file, options)
        chosen = _value_columns(grid, options.value_column)
        columns.append(grid.numbers[chosen][:, _rows_of(genes, grid, first.name)])
    values = np.stack(columns)  # samples x columns of values x genes
    quantity = first.headings[_value_columns(first, options.value_column)[0]]
    strand = _strand(np.nansum(values, axis=(0, 2))) if values.shape[1] == 3 else 0
    names, symbols = other_names(genes, dict(first.text[1:]))
    used = first.headings[strand] if strand else quantity
    which = "" if used == "value" else f", with its values in the column {used!r}"
    return Measurements(
        values=values[:, strand],
        genes=names,
        samples=[name for name, _ in files],
        symbols=symbols,
        quantity=quantity.removeprefix("value"),
        scale="counts" if headings.preference(quantity) == 0 else None,
        notes=[f"Each of {len(files):,} files is a sample{which}."],
        sources=[str(file) for _, file in files],
    )


def _parsed(file: Path, options: ReadOptions) -> Grid:
    """Read a file, and give headings to those that HTSeq and STAR leave without."""
    table = find_table(file)
    filled = list(filter(None, table.header))
    if len(filled) == 1 and len(table.header) == 2:  # a title, or R's header
        table = attrs.evolve(table, header=["gene", "value"])
    elif table.header[0] == "N_unmapped":
        table = table.with_header(["gene", "unstranded", "forward", "reverse"])
    elif len(filled) > 1 and any(map(is_number, filled)):
        table = table.with_header(_headings_for(table.header))
    grid = Grid.read(table, options.decimal)
    grid = grid.with_first_as_names() if grid.maybe_names and not grid.text else grid
    if not grid.text:
        raise InputError(f"{file} does not name its genes.")
    return grid.keeping(~headings.sums_up(grid.text[0][1]))


def _headings_for(row: list[str]) -> list[str]:
    """Head a file that has no header. A first column of numbers before others holds the genes' ids."""
    numeric = [at for at, cell in enumerate(row) if is_number(cell)]
    numeric = numeric[1:] if numeric[0] == 0 and len(numeric) > 1 else numeric
    values = {at: f"column {at + 1}" if len(numeric) > 1 else "value" for at in numeric}
    names = iter(["gene", "symbol", "description"])
    return [values.get(at) or next(names, "") for at in range(len(row))]


def _value_columns(grid: Grid, wanted: str | None) -> list[int]:
    """Return the column of values or, of STAR's, all three."""
    if wanted:
        return [grid.column(wanted)]
    if headings.plain(grid.headings[0]) == "unstranded" and len(grid.headings) >= 3:
        return [0, 1, 2]
    columns = [at for at, heading in enumerate(grid.headings) if not headings.describes_genes(heading)]
    best = min((headings.preference(grid.headings[at]) for at in columns), default=None)
    columns = [at for at in columns if headings.preference(grid.headings[at]) == best]
    columns = [at for at in columns if headings.plain(grid.headings[at]) == "tpm"] or columns  # before FPKM
    if len(columns) != 1:
        raise InputError(
            f"{grid.name} is not the counts of one sample: it has {some(grid.headings)}. If it is the whole"
            " table, give it as --data. Otherwise move it away, or name the column with --value-column."
        )
    return columns


def _rows_of(genes: list[str], grid: Grid, first: str) -> np.ndarray:
    own = grid.text[0][1]
    if own == genes:
        return np.arange(len(genes))
    if odd := sorted(set(own) ^ set(genes)) or repeated(own) or repeated(genes):
        raise InputError(f"{grid.name} and {first} must list the same genes, once each; see {some(odd)}.")
    return pd.Index(own).get_indexer(genes)


def _strand(totals: np.ndarray) -> int:
    """Choose among STAR's counts: unstranded (0), unless nearly all reads are forward (1) or reverse (2)."""
    best = 1 + int(totals[2] > totals[1])
    return best if totals[best] > _STRANDED * totals[1:].sum() else 0
