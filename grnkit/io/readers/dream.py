"""DREAM3 and DREAM4 files, with the facts of their design that the files leave out."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from grnkit.core import STIMULUS_PREFIX, Floats, InputError, natural_key, positions, some
from grnkit.core.plateaus import STEADY_WEIGHT, plateau_weights
from grnkit.io.headings import plain
from grnkit.io.options import ReadOptions
from grnkit.io.readers import table
from grnkit.io.readers.reader import Measurements, repeated
from grnkit.io.tables.grid import Grid
from grnkit.io.tables.table import TextTable

_KINDS = {
    "timeseries": "series",
    "trajectories": "series",
    "wildtype": "wildtype",
    "knockouts": "knockout",
    "null-mutants": "knockout",
    "knockdowns": "knockdown",
    "heterozygous": "knockdown",
    "multifactorial": "multifactorial",
}
# Double knockouts are there to be predicted, and their list gives regulators away, so they are never read.
_FILE = re.compile(
    rf"(?!.*(?:nonoise|proteins|dualknockouts))(?:.*[_-])?({'|'.join(_KINDS)})\.(?:tsv|txt|csv)(?:\.gz)?"
)


def _word(path: Path) -> str | None:
    return found[1] if (found := _FILE.fullmatch(path.name.lower())) else None


def dream_files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if _word(path) and not path.name.startswith("."))


def recognises(path: Path) -> bool:
    """Anyone may call a file timeseries.tsv, so its genes must be G1, G2 and so on too."""
    if path.is_dir() or not _word(path):
        return path.is_dir() and bool(dream_files(path))
    header = TextTable.find(path, "data").header
    genes = [heading for heading in header if plain(heading) not in ("", "time", "strain")]
    return bool(header[0]) and all(re.fullmatch(r"G\d+", gene) for gene in genes)


def read(path: Path, options: ReadOptions) -> Measurements | Grid | pd.DataFrame:
    if path.is_dir():
        return _read_files(dream_files(path), str(path), options.decimal)
    if options.samples is not None or options.genes == "rows":  # the user's word outranks the challenge's
        return table.read(path, options)
    return _read_files([path], str(path), options.decimal)


def _read_files(paths: Sequence[Path], name: str, decimal: str | None) -> Measurements:
    words = {path: _word(path) or "" for path in paths}
    if twice := repeated([_KINDS[word] for word in words.values()]):
        rivals = [path.name for path, word in words.items() if _KINDS[word] == twice[0]]
        raise InputError(f"{name} holds several data sets: {some(rivals)}. Give each its own folder.")
    parts: dict[str, tuple[pd.DataFrame, Floats]] = {}
    genes: list[str] = []
    for path, word in words.items():
        kind, grid = _KINDS[word], Grid.read(TextTable.find(path, "data"), decimal)
        own = [heading for heading in grid.headings if plain(heading) != "time"]
        genes = genes or own
        if odd := sorted(set(own) ^ set(genes)) or repeated(own):
            raise InputError(f"{path} must name each gene of {paths[0].name} once; see {some(odd)}.")
        values = grid.numbers[positions(genes, grid.headings)].T
        if kind == "series":
            parts[kind] = _series_sheet(_times(grid), switched=word == "timeseries"), values
            continue
        strains = next((cells for heading, cells in grid.text if plain(heading) == "strain"), None)
        mutants = None
        if strains:
            wild = np.array([strain.lower() == "wt" for strain in strains])
            parts.setdefault("wildtype", (_steady_sheet("wildtype", int(wild.sum())), values[wild]))
            values, mutants = values[~wild], [s.partition("(")[0] for s in strains if s.lower() != "wt"]
        elif grid.text:
            raise InputError(f"{path}: a DREAM file has only numbers, but {grid.text[0][0]!r} holds text.")
        sheet = _steady_sheet(kind, len(values))
        if kind in ("knockout", "knockdown"):
            sheet[kind] = mutants or _mutants(values, genes, own, path)
        parts[kind] = sheet, values
    sheet = pd.concat([sheet for sheet, _ in parts.values()], ignore_index=True)
    return Measurements(
        name=name,
        values=np.vstack([values for _, values in parts.values()]),
        genes=genes,
        samples=list(sheet.pop("sample")),
        columns=dict(sheet.items()),
        scale="linear",
        benchmark=True,
        sources=[str(path) for path in paths],
    )


def _times(grid: Grid) -> Floats:
    at = next((at for at, heading in enumerate(grid.headings) if plain(heading) == "time"), None)
    if at is None:
        raise InputError(f"{grid.name}: a DREAM time series needs a column of numbers headed Time.")
    if np.isnan(grid.numbers[at]).any():
        raise InputError(
            f"{grid.name}, line {grid.lines[np.argmax(np.isnan(grid.numbers[at]))]}: there is no time."
        )
    return grid.numbers[at].astype(float)


def _mutants(values: Floats, genes: list[str], as_in_file: list[str], path: Path) -> list[str]:
    """Row i perturbs gene i. If the columns were reordered, the low values show which order is meant."""
    if len(values) != len(genes):
        raise InputError(f"{path} needs a row for each of its {len(genes)} genes, but has {len(values)}.")
    orders = [as_in_file, sorted(genes, key=natural_key)]
    return min(orders, key=lambda order: np.nansum(values[np.arange(len(genes)), positions(order, genes)]))


def _steady_sheet(kind: str, size: int) -> pd.DataFrame:
    return pd.DataFrame({"sample": [f"{kind}_{row + 1}" for row in range(size)], "weight": STEADY_WEIGHT})


def _series_sheet(time: Floats, switched: bool) -> pd.DataFrame:
    """A DREAM4 series has its own stimulus for the first half; a DREAM3 series only relaxes."""
    courses = np.split(np.arange(len(time)), np.flatnonzero(np.diff(time) <= 0) + 1)
    sheets = []
    for number, rows in enumerate(courses, start=1):
        name, weight = f"series_{number}", np.ones(len(rows))
        if len(rows) == 21 and switched:  # Kimura et al. 2020, section 4.2.1
            weight = plateau_weights(21, [(range(5, 10), 5), (range(16, 21), 5 * len(courses))])
        elif len(rows) == 21:  # section 4.1.1
            weight = plateau_weights(21, [(range(11, 21), 10 * len(courses))])
        sheet = pd.DataFrame({"series": name, "time": time[rows], "weight": weight})
        sheet["sample"] = [f"{name}_{point + 1}" for point in range(len(rows))]
        if switched:
            sheet[f"{STIMULUS_PREFIX}stimulus_{number}"] = (time[rows] < time[rows][[0, -1]].mean()).astype(
                float
            )
        sheets.append(sheet)
    return pd.concat(sheets)
