"""Write data sets and gold standards in the form that reads back."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from grnkit.core import STIMULUS_PREFIX, Dataset, EdgeList, Samples, dense
from grnkit.core.matrices import gene_blocks
from grnkit.core.samples import PERTURBATIONS
from grnkit.io.design.scale import LOG_BASES, recognise_scale
from grnkit.io.readers.folders import PRIOR_FILE, VALUES_FILE
from grnkit.io.writing import write_table, write_tables


def sample_sheet(samples: Samples) -> pd.DataFrame:
    """Return the sheet that describes these samples, without optional columns that say nothing."""
    sheet = {
        "sample": samples.names,
        "series": samples.series,
        "time": samples.time,
        "condition": samples.condition,
    }
    for label in ("batch", "cell_type", "donor"):
        if any(getattr(samples, label)):
            sheet[label] = getattr(samples, label)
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
    write_tables(_expression_parts(data), folder / "expression.tsv", missing="NA")
    write_table(sample_sheet(data.samples), folder / "samples.tsv")
    write_table(pd.DataFrame(data.regulators), folder / "regulators.txt", header=False)
    if data.targets != data.genes:
        write_table(pd.DataFrame(data.targets), folder / "targets.txt", header=False)
    if data.symbols:
        write_table(pd.DataFrame(data.symbols.items(), columns=["gene", "symbol"]), folder / "gene_names.tsv")
    scale = next((name for name, base in LOG_BASES.items() if base == data.log_base), data.scale)
    if scale not in (None, recognise_scale(data.values)):
        write_table(pd.DataFrame([scale]), folder / VALUES_FILE, header=False)
    for number, prior in enumerate(data.priors, start=1):
        table = _pairs(prior).assign(weight=prior.weights, sign=np.array(["", "+", "-"])[prior.signs])
        write_table(table, folder / PRIOR_FILE.format(number))


def _expression_parts(data: Dataset) -> Iterator[pd.DataFrame]:
    once = ~pd.Index(data.samples.names).duplicated()  # a shared time 0 is in several series
    for block in gene_blocks(data.values):
        part = pd.DataFrame(dense(data.values[:, block])[once].T, columns=np.array(data.samples.names)[once])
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
