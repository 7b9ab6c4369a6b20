"""From files to a Dataset."""

from pathlib import Path

import attrs
import numpy as np

from grnkit.core import Dataset, InputError, Ints, Samples, is_sparse, natural_key, positions
from grnkit.core.matrices import blank, has_infinity, stored
from grnkit.io.design.building import build_design
from grnkit.io.design.joining import join
from grnkit.io.design.layouts import in_usual_layout
from grnkit.io.design.orientation import Clues
from grnkit.io.design.scale import recognise_scale
from grnkit.io.design.sheet import Sheet
from grnkit.io.edges.reading import read_prior
from grnkit.io.gene_names import GeneList, GeneNames, read_symbols
from grnkit.io.limits import require_memory, require_size
from grnkit.io.measured import Measured
from grnkit.io.options import ReadOptions
from grnkit.io.readers.folders import with_folder_files
from grnkit.io.readers.repeats import merge_repeated_genes
from grnkit.io.readers.sources import read_expression

_NO_REGULATORS = (
    "With no --regulators, any gene may regulate, and an edge may be mere co-expression. Lists of"
    " transcription factors: AnimalTFDB, PlantTFDB, YEASTRACT, RegulonDB, or Lambert et al. (2018) for human."
)


def read_dataset(options: ReadOptions) -> Dataset:
    if options.path is None:
        raise InputError("There is no data to read: give --data PATH.")
    options = with_folder_files(options)
    sheet = None if options.samples is None else in_usual_layout(Sheet.read(options.samples))
    sources = {"regulators": options.regulators, "targets": options.targets}
    lists = {role: GeneList.read(source, role) for role, source in sources.items() if source is not None}
    measured = read_expression(options, Clues(sheet=sheet, lists=list(lists.values())))
    if not measured.genes and measured.columns:
        raise InputError(f"{measured.name} has no genes. If it is a sample sheet, give it as --samples.")
    require_size(measured.name, len(measured.genes), measured.values.shape[0])
    if has_infinity(measured.values):
        raise InputError(
            f"{measured.name} holds infinite values. If they are logs of 0, add 1 before taking logs."
        )
    scale = options.values or measured.scale or recognise_scale(measured.values)
    if scale == "counts" and np.fmin.reduce(stored(measured.values), axis=None, initial=0) < 0:
        raise InputError(f"{measured.name} holds negative values, so they are not counts; see --values.")
    merge_repeated_genes(measured, options.repeated_genes)
    if options.gene_names is not None:
        measured.symbols |= read_symbols(options.gene_names, measured.genes)
    genes = GeneNames(sorted(measured.genes, key=natural_key), measured.symbols)

    joined = join(measured, sheet, options)
    in_table = sheet is None and not measured.annotated
    samples, rows, notes = build_design(
        joined.sheet, joined.names, joined.roles, genes, options, in_table=in_table
    )
    notes = [*measured.notes, *joined.notes, *notes]
    order = samples.canonical_order()
    order = order[np.isin(order, only_rows(samples, options.only, measured.name))]
    _arrange(measured, joined.rows[rows[order]], positions(genes.genes, measured.genes))

    chosen = dict.fromkeys(sources, tuple(genes.genes))
    for role, listed in lists.items():
        found, note = listed.among(genes, role)
        chosen[role] = tuple(sorted(found, key=natural_key))
        notes.append(note)
    if "regulators" not in lists and not measured.by_design:
        notes.append(_NO_REGULATORS)
    priors = [read_prior(source, genes, chosen["regulators"]) for source in options.prior]
    files = [
        options.path,
        *measured.sources,
        options.samples,
        *sources.values(),
        options.gene_names,
        *options.prior,
    ]
    return Dataset(
        values=measured.values,
        genes=tuple(genes.genes),
        samples=samples.take(order),
        regulators=chosen["regulators"],
        targets=chosen["targets"],
        priors=tuple(attrs.evolve(prior, notes=()) for prior in priors),
        scale=scale,
        symbols={gene: measured.symbols[gene] for gene in genes.genes if gene in measured.symbols},
        notes=(*notes, *(note for prior in priors for note in prior.notes)),
        sources=tuple(str(file) for file in files if isinstance(file, str | Path) and Path(file).is_file()),
    )


def only_rows(samples: Samples, only: str | None, name: str) -> Ints:
    """Return the rows that --only keeps."""
    if only is None:
        return np.arange(len(samples))
    if not len(rows := np.flatnonzero(samples.steady == (only == "steady"))):
        lacking = "steady states" if only == "steady" else "time series"
        raise InputError(f"--only {only} leaves no samples: {name} has no {lacking}.")
    return rows


def _arrange(measured: Measured, rows: Ints, columns: Ints) -> None:
    """Put the values in canonical order and layout. Each step frees the matrix before it."""
    if is_sparse(measured.values):
        measured.values = measured.values.tocsr()
        measured.values = measured.values[rows]
        measured.values = measured.values.tocsc()
        measured.values = measured.values[:, columns]
        return
    require_memory(16 * len(rows) * len(columns), measured.name, "Store it sparse, or keep fewer genes.")
    arranged = blank((len(rows), len(columns)))
    step = max(1, 2**16 // len(columns))
    for start in range(0, len(rows), step):
        arranged[start : start + step] = measured.values[rows[start : start + step]].take(columns, axis=1)
    measured.values = arranged
