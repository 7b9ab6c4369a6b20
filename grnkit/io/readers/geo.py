"""GEO's series matrix and SOFT files."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from grnkit.core import InputError, some
from grnkit.io import headings
from grnkit.io.design.times import is_time_heading, parse_time
from grnkit.io.headings import plain
from grnkit.io.measured import Measured, other_names
from grnkit.io.tables.numbers import MISSING
from grnkit.io.tables.opening import lines_of, open_text

type Facts = dict[str, dict[str, str]]  # sample -> column -> value

NO_VALUES = (
    "GEO holds no expression values in this file, as is usual for RNA-seq."
    " Read the series' supplementary table of counts instead."
)


def is_family(path: Path) -> bool:
    """Whether this is a SOFT file with a table for each sample."""
    with open_text(path) as handle:
        for line in lines_of(handle, str(path)):
            if line.upper().startswith(("^SERIES", "^PLATFORM", "^SAMPLE")):
                return True
            if line.strip() and not line.upper().startswith(("^DATABASE", "!DATABASE")):
                break
    return False


def add_geo_facts(measured: Measured, comments: Sequence[str], separator: str) -> None:
    """Describe the samples by the lines above a series matrix's or a GDS file's table."""
    facts: Facts = defaultdict(dict)
    rows = list(
        csv.reader(
            (line for line in comments if line.lstrip('"').startswith("!Sample_")), delimiter=separator
        )
    )
    accessions = next((row[1:] for row in rows if row[0] == "!Sample_geo_accession"), measured.samples or [])
    for key, *cells in rows:
        for sample, cell in zip(accessions, cells, strict=False):
            _add_fact(facts[sample], key, cell)
    subset: dict[str, str] = {}
    for line in [*comments, "^"]:
        key, value = _key_value(line)
        if key.startswith("^"):
            for sample in filter(None, subset.get("!subset_sample_id", "").split(",")):
                facts[sample.strip()][subset.get("!subset_type", "group")] = subset.get(
                    "!subset_description", ""
                )
            subset = {}
        subset[key] = value
    _describe(measured, facts)


def _key_value(line: str) -> tuple[str, str]:
    key, _, value = line.partition("=")
    return key.strip(), value.strip()


def _add_fact(facts: dict[str, str], key: str, cell: str) -> None:
    """Each cell of a characteristics line has its own key, which may differ along the line."""
    if key.lower() == "!sample_title":
        facts["title"] = cell.strip()
    elif key.lower() == "!sample_characteristics_ch1":
        for part in re.split(r";\s*(?=[^:;]+:)", cell):
            name, colon, value = part.partition(":")
            if colon:
                facts[name.strip().lower()] = value.strip()


def _describe(measured: Measured, facts: Mapping[str, Mapping[str, str]]) -> None:
    samples = measured.samples or []
    keys = dict.fromkeys(key for sample in samples for key in facts.get(sample, {}))
    columns = {key: [facts.get(sample, {}).get(key, "") for sample in samples] for key in keys}
    for key in [key for key in columns if is_time_heading(key)]:
        # These are free text. Times that cannot be read must not keep the file from being read.
        if odd := sorted({c for c in columns[key] if not parse_time(c) and plain(c) not in headings.CONTROL}):
            measured.notes.append(f"GEO's {key!r} is not used, as these are no times: {some(odd)}.")
            columns[f"stated {key}"] = columns.pop(key)
        else:
            columns[key] = [cell if parse_time(cell) else "0" for cell in columns[key]]
    for key in [
        key for key in columns if any(plain(key) in kind for kind in (headings.WEIGHT, headings.SERIES))
    ]:
        columns[f"stated {key}"] = columns.pop(key)  # a body weight, say
    for key in [key for key in columns if any(plain(key) in kind for kind in headings.PERTURBATION.values())]:
        columns["perturbation"] = columns.pop(key)  # GEO's rows are probes, which these do not name
    measured.columns |= columns
    measured.titles, measured.annotated = columns.get("title"), True


def read_family(path: Path) -> Measured:
    """Read a SOFT file that has a table of ID_REF and VALUE for each sample."""
    facts: Facts = {}
    values: dict[str, pd.Series] = {}
    platform, sample = pd.DataFrame(), ""
    with open_text(path) as handle:
        lines = lines_of(handle, str(path))
        for line in lines:
            key, value = _key_value(line)
            if key.upper() == "^SAMPLE":
                facts[sample := value] = {}
            elif key.lower() == "!platform_table_begin":
                platform = _table(lines, f"{path}, the platform")
            elif key.lower() == "!sample_table_begin":
                values[sample] = _sample_values(_table(lines, f"{path}, {sample}"), f"{path}, {sample}")
            elif sample:
                _add_fact(facts[sample], key, value)
    if not any(map(len, values.values())):
        raise InputError(f"{path}: {NO_VALUES}")
    table = pd.DataFrame(values)
    genes, symbols = list(table.index), {}
    if not platform.empty:
        beside = platform.drop_duplicates(platform.columns[0]).set_index(platform.columns[0]).reindex(genes)
        symbols = other_names(genes, {heading: list(cells.fillna("")) for heading, cells in beside.items()})[
            1
        ]
    measured = Measured(
        name=str(path), values=table.to_numpy(float).T, genes=genes, samples=list(table), symbols=symbols
    )
    _describe(measured, facts)
    return measured


def _table(lines: Iterator[str], place: str) -> pd.DataFrame:
    rows = []
    for line in lines:
        if line.startswith("!") and line.strip().lower().endswith("_table_end"):
            break
        rows.append(line)
    else:
        raise InputError(f"{place}: the table has no end. Is the file cut short?")
    header, *cells = [row.rstrip("\r\n").split("\t") for row in rows] or [[]]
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
