"""AnnData, in memory or as an .h5ad file."""

import warnings
from pathlib import Path
from typing import Any

import numpy as np

from grnkit.core import InputError, did_you_mean
from grnkit.io import headings
from grnkit.io.headings import plain
from grnkit.io.limits import require_memory
from grnkit.io.measured import Measured, other_names
from grnkit.io.tables.numbers import as_cell


def is_anndata(source: object) -> bool:
    return hasattr(source, "obs_names") and hasattr(source, "layers")


def read_h5ad(path: Path, layer: str | None) -> Measured:
    try:
        import anndata
    except ImportError as error:
        raise InputError(f'{path}: .h5ad files need anndata: pip install ".[anndata]".') from error
    require_memory(path.stat().st_size, str(path), "Save a part of its cells or genes.")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about older layouts, and repeated names, which are reported later
        try:
            annotated = anndata.read_h5ad(path)
        except MemoryError:
            raise
        except Exception as error:  # a damaged file can fail anywhere in h5py or anndata
            raise InputError(f"{path} cannot be read as AnnData: {error}") from error
    return from_anndata(annotated, layer, str(path))


def from_anndata(annotated: Any, layer: str | None, name: str = "the AnnData") -> Measured:
    held = [
        *(["X"] if annotated.X is not None else []),
        *(["raw"] if annotated.raw else []),
        *(layer for layer in annotated.layers if layer is not None),  # the layer None is X
    ]
    chosen = {"raw.X": "raw", "x": "X"}.get(layer or "X", layer or "X")
    if chosen not in held:
        raise InputError(
            f"{name} has no matrix {chosen!r}; name one with --layer.{did_you_mean(chosen, held)}"
        )
    part = annotated.raw if chosen == "raw" and "raw" not in annotated.layers else annotated
    values = annotated.layers.get(chosen, part.X)
    values = values.to_memory() if hasattr(values, "to_memory") else values
    naming = [h for h in part.var.columns if plain(h) in headings.SYMBOL | headings.GENE_ID]
    beside = {str(heading): [as_cell(cell) for cell in part.var[heading]] for heading in naming}
    genes, symbols = other_names([str(gene) for gene in part.var_names], beside)
    others = ", ".join(matrix for matrix in held if matrix != chosen)
    return Measured(
        name=name,
        values=values if hasattr(values, "tocsc") else np.asarray(values),
        genes=genes,
        samples=[str(cell) for cell in annotated.obs_names],
        symbols=symbols,
        columns={str(heading): cells for heading, cells in annotated.obs.items()},
        annotated=True,
        notes=[f"Used the matrix {chosen}" + (f"; --layer can choose {others}." if others else ".")],
    )
