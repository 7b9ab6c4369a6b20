"""Write data sets and gold standards in the form that reads back, and any file all at once or not at all."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from pandas.io.common import get_handle

from grnkit.core import STIMULUS_PREFIX, Dataset, EdgeList, InputError, Samples, dense
from grnkit.core.matrices import gene_blocks
from grnkit.core.samples import PERTURBATIONS
from grnkit.io.design.scale import recognise_scale
from grnkit.io.readers.folders import PRIOR_FILE, VALUES_FILE

_FORMULA = re.compile(r"'*[=+\-@].")  # a sign alone is no formula


@contextmanager
def atomic_write(path: str | Path) -> Iterator[Path]:
    """Yield a temporary path of the same name, which replaces ``path`` only if the block succeeds."""
    final = Path(path).expanduser().resolve()
    if final.exists() and not final.is_file():
        raise InputError(f"{path} is not an ordinary file; give the name of a file to write.")
    try:
        final.parent.mkdir(parents=True, exist_ok=True)
        folder = TemporaryDirectory(dir=final.parent, prefix=".writing-")
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}.") from error
    with folder:
        temporary = Path(folder.name, final.name)
        yield temporary
        os.replace(temporary, final)


def write_table(table: pd.DataFrame, path: str | Path, *, header: bool = True) -> None:
    """Write text without the index: comma-separated if the name says .csv, and otherwise tab-separated."""
    write_tables([table], path, header=header)


def write_tables(
    parts: Iterable[pd.DataFrame], path: str | Path, *, header: bool = True, separator: str | None = None
) -> None:
    """Write one table a part at a time. A .csv file opens in a spreadsheet, so its text is made inert."""
    is_csv = ".csv" in Path(str(path).lower()).suffixes
    with (
        atomic_write(path) as temporary,
        get_handle(temporary, "w", encoding="utf-8", compression="infer") as file,
    ):
        for number, part in enumerate(parts):
            (inert(part) if is_csv else part).to_csv(
                file.handle,
                sep=separator or ("," if is_csv else "\t"),
                index=False,
                header=header and not number,
                lineterminator="\n",
            )


def inert(table: pd.DataFrame) -> pd.DataFrame:
    """Put an apostrophe before text that a spreadsheet would run as a formula. The readers take it off."""

    def escape(cell: object) -> object:
        return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell

    table = table.copy()
    for at, kind in enumerate(table.dtypes):
        if kind.kind == "O":
            table.isetitem(at, table.iloc[:, at].map(escape))
    return table.rename(columns=escape)


def sample_sheet(samples: Samples) -> pd.DataFrame:
    """Return the sheet that describes these samples, without optional columns that say nothing."""
    sheet = {
        "sample": samples.names,
        "series": samples.series,
        "time": samples.time,
        "condition": samples.condition,
    }
    if any(samples.batch):
        sheet["batch"] = samples.batch
    if (samples.weight != 1).any():
        sheet["weight"] = samples.weight
    for kind in PERTURBATIONS:
        if any(getattr(samples, kind)):
            sheet[kind] = tuple(",".join(genes) for genes in getattr(samples, kind))
    for name, levels in zip(samples.stimuli, samples.stimulus.T, strict=True):
        sheet[STIMULUS_PREFIX + name] = levels
    return pd.DataFrame(sheet)


def write_dataset(data: Dataset, folder: str | Path) -> None:
    """Write a folder that ``grnkit.read`` reads back: expression.tsv, samples.tsv and regulators.txt.

    Targets, symbols, priors and a scale that the values do not show get files of their own.
    """
    folder = Path(folder)
    write_tables(_expression_parts(data), folder / "expression.tsv")
    write_table(sample_sheet(data.samples), folder / "samples.tsv")
    write_table(pd.DataFrame(data.regulators), folder / "regulators.txt", header=False)
    if data.targets != data.genes:
        write_table(pd.DataFrame(data.targets), folder / "targets.txt", header=False)
    if data.symbols:
        write_table(pd.DataFrame(data.symbols.items(), columns=["gene", "symbol"]), folder / "gene_names.tsv")
    if data.scale not in (None, recognise_scale(data.values)):
        write_table(pd.DataFrame([data.scale]), folder / VALUES_FILE, header=False)
    for number, prior in enumerate(data.priors, start=1):
        table = _pairs(prior).assign(weight=prior.weights, sign=np.array(["", "+", "-"])[prior.signs])
        write_table(table, folder / PRIOR_FILE.format(number))


def _expression_parts(data: Dataset) -> Iterator[pd.DataFrame]:
    once = ~pd.Index(data.samples.names).duplicated()  # a shared time 0 is in several series
    for block in gene_blocks(data.values):
        part = pd.DataFrame(dense(data.values[:, block])[once].T, columns=np.array(data.samples.names)[once])
        if part.isna().any(axis=None):
            part = part.astype(object).where(part.notna(), "NA")
        part.insert(0, "gene", data.genes[block], allow_duplicates=True)
        yield part


def _pairs(edges: EdgeList) -> pd.DataFrame:
    genes = np.array(edges.genes, object)
    start, end = ("regulator", "target") if edges.directed else ("node1", "node2")
    return pd.DataFrame({start: genes[edges.regulators], end: genes[edges.targets]})


def write_gold(edges: EdgeList, path: str | Path) -> None:
    """Write regulator, target, and the sign or else 1 or 0. Only an undirected list has a header."""
    kind = np.where(edges.weights == 0, "0", np.array(["1", "+", "-"])[edges.signs])
    write_table(_pairs(edges).assign(type=kind), path, header=not edges.directed)
