"""From files to a Dataset: parse them, work out the design, and put the values in order."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import attrs
import numpy as np

from grnkit.core import (
    Dataset,
    EdgeList,
    InputError,
    Ints,
    Registry,
    Samples,
    is_sparse,
    natural_key,
    positions,
)
from grnkit.core.arrays import take_columns
from grnkit.core.matrices import blank, has_infinity
from grnkit.io.design.building import build_design
from grnkit.io.design.genes import keep_dates_apart, merge_repeated_genes, without_spike_ins
from grnkit.io.design.joining import join
from grnkit.io.design.layouts import in_usual_layout
from grnkit.io.design.orientation import Clues
from grnkit.io.design.scale import settle_scale
from grnkit.io.design.sheet import Sheet
from grnkit.io.design.wide_form import from_grid
from grnkit.io.edges.reading import read_prior
from grnkit.io.gene_lists import GeneList
from grnkit.io.gene_names import GeneNames, read_symbols
from grnkit.io.limits import require_memory, require_size
from grnkit.io.options import ReadOptions
from grnkit.io.readers.folders import VALUES_FILE, with_folder_files
from grnkit.io.readers.reader import Measurements
from grnkit.io.readers.sources import parse
from grnkit.io.tables.grid import Grid

type ColumnUses = Mapping[str, Mapping[str, str]]  # "table" or "sheet" -> heading -> what it was taken for

_NO_REGULATORS = (
    "With no --regulators, any gene may regulate, and an edge may be mere co-expression. Lists of"
    " transcription factors: AnimalTFDB, PlantTFDB, YEASTRACT, RegulonDB, or Lambert et al. (2018) for human."
)
_PANEL = 1000  # genes; in a larger table most genes are no regulators, and a prior says which are


def read_dataset(options: ReadOptions, registry: Registry | None = None) -> Dataset:
    return read_explained(options, registry)[0]


def read_explained(given: ReadOptions, registry: Registry | None = None) -> tuple[Dataset, ColumnUses]:
    """Return the data, and what each column of its table and its sheet was taken for."""
    if given.path is None:
        raise InputError("There is no data to read: give --data PATH.")
    options = with_folder_files(given)
    sheet = None if options.samples is None else in_usual_layout(Sheet.read(options.samples))
    listed = {"regulators": options.regulators, "targets": options.targets}
    lists = {role: GeneList.read(source, role) for role, source in listed.items() if source is not None}
    measured = _measurements(options, Clues(sheet=sheet, lists=list(lists.values())), registry)
    genes = GeneNames(sorted(measured.genes, key=natural_key), measured.symbols)

    joined = join(measured, sheet, options)
    in_table = sheet is None and not measured.annotated
    samples, rows, notes = build_design(joined, genes, options, in_table=in_table)
    order = samples.canonical_order()
    order = order[np.isin(order, only_rows(samples, options.only, measured.name))]
    _arrange(measured, joined.rows[rows[order]], positions(genes.genes, measured.genes))
    if options.exclude:  # what was left out may be statistics, which must not decide the scale
        settle_scale(measured, options.values)
    notes = [*measured.notes, *joined.notes, *notes]

    chosen = dict.fromkeys(listed, tuple(genes.genes))
    for role, gene_list in lists.items():
        found, note = gene_list.among(genes, role)
        chosen[role] = tuple(sorted(found, key=natural_key))
        notes.append(note)
    named = lists["regulators"].names if "regulators" in lists else ()
    priors = [read_prior(source, genes, chosen["regulators"], named) for source in options.prior]
    if "regulators" not in lists and not measured.benchmark:
        chosen["regulators"], note = _unlisted_regulators(genes.genes, priors, samples)
        notes.append(note)
    notes += [note for prior in priors for note in prior.notes]

    files = [options.path, *measured.sources, options.samples, *listed.values(), options.gene_names]
    files += options.prior
    files += [Path(given.path, VALUES_FILE)] if options.values != given.values else []
    paths = [Path(file) for file in files if isinstance(file, str | Path)]
    data = Dataset(
        values=measured.values,
        genes=tuple(genes.genes),
        samples=samples if np.array_equal(order, np.arange(len(samples))) else samples.take(order),
        regulators=chosen["regulators"],
        targets=chosen["targets"],
        priors=tuple(attrs.evolve(prior, notes=()) for prior in priors),
        scale=measured.scale,
        log_base=measured.log_base,
        symbols={gene: measured.symbols[gene] for gene in genes.genes if gene in measured.symbols},
        notes=tuple(_without_folders(note, paths) for note in notes),
        sources=tuple(
            dict.fromkeys(str(path) for path in paths if path.is_file() and not path.is_relative_to("/dev"))
        ),
    )
    uses = {"table": measured.uses, "sheet": joined.uses} if sheet else {"table": measured.uses | joined.uses}
    return data, uses


def _measurements(options: ReadOptions, clues: Clues, registry: Registry | None) -> Measurements:
    """Parse the expression values, and settle their genes and their scale."""
    measured = parse(options, registry)
    if isinstance(measured, Grid):
        measured = from_grid(measured, options, clues)
    if not measured.genes and measured.columns:
        raise InputError(f"{measured.name} has no genes. If it is a sample sheet, give it as --samples.")
    require_size(measured.name, len(measured.genes), measured.values.shape[0])
    if has_infinity(measured.values):
        raise InputError(
            f"{measured.name} holds infinite values. If they are logs of 0, add 1 before taking logs."
        )
    if not options.exclude:
        settle_scale(measured, options.values)
    without_spike_ins(measured)
    keep_dates_apart(measured)
    merge_repeated_genes(measured, options.repeated_genes)
    if options.gene_names is not None and str(options.gene_names) not in measured.sources:
        measured.symbols |= read_symbols(options.gene_names, measured.genes)
    return measured


def _unlisted_regulators(
    genes: Sequence[str], priors: Sequence[EdgeList], samples: Samples
) -> tuple[tuple[str, ...], str]:
    """Return the genes that may regulate where the user lists none, and a note on that."""
    named = {prior.genes[at] for prior in priors if prior.directed for at in np.unique(prior.regulators)}
    if named.isdisjoint(genes):
        return tuple(genes), _NO_REGULATORS
    if len(genes) <= _PANEL:
        return tuple(genes), (
            f"With no --regulators, each of the {len(genes):,} genes may regulate, whether or not the prior"
            " names it as a regulator."
        )
    perturbed = samples.perturbed()
    regulators = tuple(gene for gene in genes if gene in named or gene in perturbed)
    return regulators, (
        f"With no --regulators, the regulators are the {len(regulators):,} genes that the prior names as"
        f" regulators{' or that a sample perturbs' if perturbed else ''}."
        " Give --regulators to consider others."
    )


def _without_folders(note: str, paths: Sequence[Path]) -> str:
    """Notes go into the report, which is sent to others, and a folder often bears its owner's name."""
    for path in sorted(paths, key=lambda path: -len(str(path))):
        note = note.replace(str(path), path.name) if path.name else note
    return note


def only_rows(samples: Samples, only: str | None, name: str) -> Ints:
    """Return the rows that --only keeps."""
    if only is None:
        return np.arange(len(samples))
    if not len(rows := np.flatnonzero(samples.steady == (only == "steady"))):
        lacking = "steady states" if only == "steady" else "time series"
        raise InputError(f"--only {only} leaves no samples: {name} has no {lacking}.")
    return rows


def _arrange(measured: Measurements, rows: Ints, columns: Ints) -> None:
    """Put the values in canonical order and layout. Each step frees the matrix before it."""
    if is_sparse(measured.values):
        if not np.array_equal(rows, np.arange(measured.values.shape[0])):
            measured.values = measured.values.tocsr()
            measured.values = measured.values[rows]
        measured.values = measured.values.tocsc()
        measured.values = take_columns(measured.values, columns)
        return
    require_memory(16 * len(rows) * len(columns), measured.name, "Store it sparse, or keep fewer genes.")
    arranged = blank((len(rows), len(columns)))
    step = max(1, 2**16 // len(columns))
    for start in range(0, len(rows), step):
        arranged[start : start + step] = measured.values[rows[start : start + step]].take(columns, axis=1)
    measured.values = arranged
