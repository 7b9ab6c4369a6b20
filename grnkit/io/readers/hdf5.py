"""Single-cell formats built on HDF5: AnnData (in memory too), Cell Ranger's .h5, and loom."""

import warnings
from pathlib import Path
from typing import Any

import numpy as np

from grnkit.core import Array, InputError, Scale, did_you_mean
from grnkit.io.headings import GENE_ID, SYMBOL, plain
from grnkit.io.limits import require_memory, require_size, require_sparse_size
from grnkit.io.options import ReadOptions
from grnkit.io.readers.reader import Measurements, other_names
from grnkit.io.tables.numbers import as_cell
from grnkit.io.tables.opening import HDF5, optional, reporting_damage, signature
from grnkit.io.tables.table import clean

_BLOCK = 1 << 24  # values of a loom file that are dense at a time
_MOST_COMPRESSION = 2000  # gzip cannot do better than about 1,000 to 1
_LOGS = {2: "log2", 10: "log10", None: "ln"}  # by the base that scanpy records
_LARGE = 1 << 28  # bytes


def recognises(path: Path) -> bool:
    return path.is_file() and (signature(path) == HDF5 or path.suffix.lower() in (".h5ad", ".h5", ".loom"))


def read(path: Path, options: ReadOptions) -> Measurements:
    h5py = optional("h5py", "anndata", path)
    with reporting_damage(path, "AnnData, loom or Cell Ranger's .h5"), h5py.File(path) as file:
        file.visititems(lambda _, item: _require_stored(item, path))
        if "row_attrs" in file:
            return _read_loom(file, path, options.layer)
        if "obs" not in file:
            return _read_cell_ranger(file, path, options.layer)
    anndata = optional("anndata", "anndata", path)
    require_memory(path.stat().st_size, str(path), "Save a part of its cells or genes.")
    with warnings.catch_warnings(), reporting_damage(path, "AnnData"):
        warnings.simplefilter("ignore")  # about older layouts, and repeated names, which are reported later
        annotated = anndata.read_h5ad(path)
    return from_anndata(annotated, options, str(path))


def _require_stored(item: Any, path: Path) -> None:
    """A small file can claim a huge array, which HDF5 would then fill with zeros."""
    claimed = getattr(item, "nbytes", 0)
    if claimed > _LARGE and claimed > _MOST_COMPRESSION * item.id.get_storage_size():
        raise InputError(f"{path}: {item.name} claims the shape {item.shape}, far more than the file holds.")


def _choice(wanted: str | None, held: list[str], name: object) -> tuple[str, str]:
    """Return the matrix that --layer names, or else the first, and a note on the others."""
    chosen = wanted or held[0]
    if chosen not in held:
        raise InputError(
            f"{name} has no matrix {chosen!r}; name one with --layer.{did_you_mean(chosen, held)}"
        )
    others = ", ".join(matrix for matrix in held if matrix != chosen)
    return chosen, f"Used the matrix {chosen}" + (f"; --layer can choose {others}." if others else ".")


def is_anndata(source: object) -> bool:
    return hasattr(source, "obs_names") and hasattr(source, "layers")


def from_anndata(annotated: Any, options: ReadOptions, name: str = "the AnnData") -> Measurements:
    if options.genes == "rows":
        raise InputError("AnnData always has its genes in columns; leave --genes out.")
    layer = options.layer
    held = [
        *(["X"] if annotated.X is not None else []),
        *(["raw"] if annotated.raw else []),
        *(layer for layer in annotated.layers if layer is not None),  # the layer None is X
    ]
    chosen, note = _choice({"raw.X": "raw", "x": "X"}.get(layer or "X", layer), held, name)
    part = annotated.raw if chosen == "raw" and "raw" not in annotated.layers else annotated
    values = annotated.layers.get(chosen, part.X)
    values = values.to_memory() if hasattr(values, "to_memory") else values
    naming = [heading for heading in part.var.columns if plain(heading) in SYMBOL | GENE_ID]
    beside = {str(heading): [as_cell(cell) for cell in part.var[heading]] for heading in naming}
    genes, symbols = other_names([clean(str(gene)) for gene in part.var_names.tolist()], beside)
    # scanpy records its logarithm, whose base no longer holds once genes are scaled by their `std`.
    logged = annotated.uns.get("log1p") if chosen == "X" and "std" not in part.var else None
    return Measurements(
        name=name,
        values=values if hasattr(values, "tocsc") else np.asarray(values),
        genes=genes,
        samples=[str(cell) for cell in annotated.obs_names.tolist()],
        symbols=symbols,
        columns={str(heading): cells for heading, cells in annotated.obs.items()},
        quantity="" if logged is None else _LOGS.get(logged.get("base"), "log"),
        annotated=True,
        notes=[note],
    )


def _cells(stored: Any) -> list[str]:
    cells = stored[:].tolist()
    return [clean(cell.decode()) if isinstance(cell, bytes) else as_cell(cell) for cell in cells]


def _read_cell_ranger(file: Any, path: Path, layer: str | None) -> Measurements:
    """Version 3 has one group, `matrix`; version 2 has one for each genome."""
    from scipy import sparse

    held = [name for name in file if hasattr(file[name], "keys") and "barcodes" in file[name]]
    if not held:
        raise InputError(f"{path} is HDF5, but neither AnnData, loom nor a matrix from Cell Ranger.")
    chosen, note = _choice(layer, held, path)
    group = file[chosen]
    genes, cells = map(int, group["shape"][:2])
    require_sparse_size(str(path), genes, cells, len(group["data"]))
    index = np.int32 if len(group["data"]) < 2**31 else np.int64  # Cell Ranger stores twice what is needed
    indices, starts = (group[key].astype(index)[:] for key in ("indices", "indptr"))
    values = sparse.csr_array((group["data"][:], indices, starts), (cells, genes))
    values.check_format()
    columns = ("features/id", "features/name", "features/feature_type", "genes", "gene_names")
    features = [_cells(group[column]) for column in columns if column in group]
    measured = from_features(values, features, _cells(group["barcodes"]), path)
    measured.notes += [note] if len(held) > 1 else []
    return measured


def from_features(
    values: Any, features: list[list[str]], cells: list[str] | None, path: Path
) -> Measurements:
    """``features`` are 10x's columns: id, symbol and kind. Antibodies, guides and peaks are left out."""
    samples = values.shape[0] if cells is None else len(cells)
    if values.shape != (samples, len(features[0])):
        raise InputError(
            f"{path} has {values.shape[1]:,} genes and {values.shape[0]:,} cells, but there are names for"
            f" {len(features[0]):,} and {samples:,}."
        )
    notes = []
    is_gene: Array = np.array(features[2] if len(features) > 2 else []) == "Gene Expression"
    if is_gene.any() and not is_gene.all():
        notes.append(f"Features that are not genes were left out: {(~is_gene).sum():,}.")
        values = values[:, is_gene]
        features = [np.array(column, object)[is_gene].tolist() for column in features]
    genes, symbols = other_names(features[0], {"symbol": features[1]} if len(features) > 1 else {})
    scale: Scale | None = "counts" if values.dtype.kind in "iu" and values.data.min(initial=0) >= 0 else None
    return Measurements(values=values, genes=genes, samples=cells, symbols=symbols, scale=scale, notes=notes)


def _read_loom(file: Any, path: Path, layer: str | None) -> Measurements:
    """Loom stores genes x cells densely, so it is made sparse a block at a time."""
    from scipy import sparse

    chosen, note = _choice(layer, ["matrix", *file.get("layers", ())], path)
    matrix = file["matrix"] if chosen == "matrix" else file["layers"][chosen]
    genes_held, cells_held = matrix.shape
    require_size(str(path), genes_held, cells_held)
    step, blocks = max(1, _BLOCK // genes_held), []
    for start in range(0, cells_held, step):
        blocks.append(sparse.csr_array(matrix[:, start : start + step].T))
        require_sparse_size(str(path), genes_held, cells_held, sum(block.nnz for block in blocks))
    about_genes, about_cells = (
        {key: _cells(item) for key, item in file[group].items() if item.shape == (size,)}
        for group, size in zip(("row_attrs", "col_attrs"), matrix.shape, strict=True)
    )
    naming = [key for key in about_genes if plain(key) in {"varnames", "name"} | SYMBOL | GENE_ID]
    if not naming:
        raise InputError(f"{path} does not name its genes: it has no row attribute `Gene`.")
    names = about_genes.pop("Gene" if "Gene" in naming else naming[0])
    genes, symbols = other_names(
        names, {key.replace("Accession", "gene_id"): v for key, v in about_genes.items()}
    )
    cell_key = next((key for key in about_cells if plain(key) in ("cellid", "obsnames", "barcode")), "")
    return Measurements(
        values=sparse.vstack(blocks, format="csr"),
        genes=genes,
        samples=about_cells.pop(cell_key, None),
        symbols=symbols,
        columns=about_cells,
        annotated=True,
        notes=[note],
    )
