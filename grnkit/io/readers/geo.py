"""GEO's series matrix and SOFT files."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from grnkit.core import InputError, some
from grnkit.io.headings import describes_genes
from grnkit.io.options import ReadOptions
from grnkit.io.readers.reader import Measurements, other_names, require_no_layer
from grnkit.io.readers.table import find_table
from grnkit.io.tables.grid import Grid
from grnkit.io.tables.numbers import MISSING
from grnkit.io.tables.opening import lines_of, open_text
from grnkit.io.tables.table import first_bytes

type Facts = dict[tuple[str, int], str]  # of one sample: (key, which time it is given) -> value

_GEO = re.compile(rb'(?m)^"?(!(series|sample|dataset)_|\^(database|series|platform|sample))')
_FAMILY = re.compile(rb"(\^database.*\s+(!database.*\s+)*)?\^(series|platform|sample)")
_NO_VALUES = (
    "GEO holds no expression values in this file, as is usual for RNA-seq."
    " Read the series' supplementary table of counts instead."
)


def recognises(path: Path) -> bool:
    return bool(_GEO.search(first_bytes(path)))


def read(path: Path, options: ReadOptions) -> Measurements:
    if _FAMILY.match(first_bytes(path)):
        return _read_family(path, options.layer)
    require_no_layer(options, path)
    table = find_table(path)
    if not table.head:
        raise InputError(f"{path}: {_NO_VALUES}")
    grid = Grid.read(table, options.decimal)
    if not grid.text:
        raise InputError(f"{path}: the table has no column ID_REF.")
    is_sample = np.array([not describes_genes(heading) for heading in grid.headings])
    samples = np.array(grid.headings, object)[is_sample].tolist()
    genes, symbols = other_names(grid.text[0][1], dict(grid.text[1:]))
    measured = Measurements(values=grid.numbers[is_sample], genes=genes, samples=samples, symbols=symbols)
    return _described(measured, _facts_above(table.comments, table.separator, samples))


def _facts_above(comments: Sequence[str], separator: str, samples: list[str]) -> dict[str, Facts]:
    """Describe the samples by the lines above a series matrix's or a GDS file's table."""
    facts: dict[str, Facts] = defaultdict(dict)
    about_samples = (line for line in comments if line.lstrip('"').lower().startswith("!sample_"))
    rows = list(csv.reader(about_samples, delimiter=separator))
    accessions = next((row[1:] for row in rows if row[0].lower() == "!sample_geo_accession"), samples)
    for key, *cells in rows:
        for sample, cell in zip(accessions, cells, strict=False):
            _add_line(facts[sample.strip()], key, cell)
    subset: dict[str, str] = {}
    for line in [*comments, "^"]:
        key, value = _key_value(line)
        if key.startswith("^"):
            for sample in filter(None, subset.get("!subset_sample_id", "").split(",")):
                kind = subset.get("!subset_type", "group")
                _add_fact(facts[sample.strip()], kind, subset.get("!subset_description", ""))
            subset = {}
        subset[key] = value
    return facts


def _key_value(line: str) -> tuple[str, str]:
    key, _, value = line.partition("=")
    return key.strip().lower(), value.strip()


def _add_line(facts: Facts, key: str, cell: str) -> None:
    """Each cell of a characteristics line has its own key, which may differ along the line."""
    if key.lower() == "!sample_title":
        _add_fact(facts, "title", cell)
    elif key.lower().startswith("!sample_characteristics"):
        for part in re.split(r";\s*(?=[^:;]+:)", cell):
            name, colon, value = part.partition(":")
            if part.strip():
                _add_fact(facts, name if colon else "characteristics", value if colon else part)


def _add_fact(facts: Facts, key: str, value: str) -> None:
    key = key.strip().lower()
    facts[key, sum(known == key for known, _ in facts)] = value.strip()


def _described(measured: Measurements, facts: Mapping[str, Facts]) -> Measurements:
    """A key may come twice, or in both channels. Its column then joins the values that differ by sample."""
    of_samples = [facts.get(sample, {}) for sample in measured.samples or ()]
    lines = defaultdict(list)
    for key in dict.fromkeys(key for known in of_samples for key in known):
        lines[key[0]].append([known.get(key, "") for known in of_samples])
    for heading, given in lines.items():
        telling = [cells for cells in given if len(set(cells)) > 1] or given
        measured.columns[heading] = [
            "; ".join(sorted(set(values) - {""})) for values in zip(*telling, strict=True)
        ]
    measured.titles = measured.columns.get("title")
    measured.annotated = measured.free_text = True
    return measured


def _read_family(path: Path, wanted: str | None) -> Measurements:
    """Read a SOFT file that has a table of ID_REF and VALUE for each sample."""
    facts: dict[str, Facts] = defaultdict(dict)
    platforms: dict[str, pd.DataFrame] = {}
    values: dict[str, dict[str, pd.Series]] = defaultdict(dict)  # by platform and sample
    entity = platform = ""
    with open_text(path) as handle:
        lines = lines_of(handle, str(path))
        for line in lines:
            key, value = _key_value(line)
            entity = value if key.startswith("^") else entity
            place = f"{path}, {entity}"
            if key in ("^platform", "!sample_platform_id"):
                platform = value
            elif key == "!platform_table_begin":
                platforms[platform] = _table(lines, place)
            elif key == "!sample_table_begin":
                values[platform][entity] = _sample_values(_table(lines, place), place)
            else:
                _add_line(facts[entity], key, value)
    held = [name for name, samples in values.items() if any(map(len, samples.values()))]
    if not held:
        raise InputError(f"{path}: {_NO_VALUES}")
    chosen = (wanted or "").upper() or (held[0] if len(held) == 1 else None)
    if chosen not in held:
        raise InputError(
            f"{path}: each platform has probes of its own. Choose one:"
            f" {some(f'--layer {name}' for name in held)}."
        )
    table = pd.DataFrame(values[chosen])
    genes, symbols = list(table.index), {}
    probes = platforms.get(chosen, pd.DataFrame())
    if not probes.empty:
        beside = probes.drop_duplicates(probes.columns[0]).set_index(probes.columns[0]).reindex(genes)
        symbols = other_names(genes, {h: list(cells.fillna("")) for h, cells in beside.items()})[1]
    measured = Measurements(values=table.to_numpy(float).T, genes=genes, samples=list(table), symbols=symbols)
    return _described(measured, facts)


def _table(lines: Iterator[str], place: str) -> pd.DataFrame:
    rows = []
    for line in lines:
        if line.startswith("!") and line.strip().lower().endswith("_table_end"):
            break
        rows.append(line)
    else:
        raise InputError(f"{place}: the table has no end. Is the file cut short?")
    header, *cells = [[cell.strip() for cell in row.split("\t")] for row in rows] or [[]]
    if any(len(row) > len(header) for row in cells) or len(set(header)) < len(header):
        raise InputError(f"{place}: the table needs a heading of its own for each column.")
    return pd.DataFrame(
        [row + [""] * (len(header) - len(row)) for row in cells if any(row)], columns=header, dtype=object
    )


def _sample_values(table: pd.DataFrame, place: str) -> pd.Series:
    if not {"ID_REF", "VALUE"} <= set(table) or table["ID_REF"].duplicated().any():
        raise InputError(f"{place}: a sample's table needs the columns ID_REF, without repeats, and VALUE.")
    cells = table["VALUE"].where(~table["VALUE"].isin(MISSING), np.nan)
    try:
        return pd.Series(cells.to_numpy().astype(float), table["ID_REF"].to_numpy())
    except ValueError as error:
        raise InputError(f"{place}: {error}.") from error
