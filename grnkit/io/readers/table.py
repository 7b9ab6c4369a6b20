"""Expression values from a table of text, a worksheet or a DataFrame."""

import re

import numpy as np
import pandas as pd

from grnkit.core import Floats, InputError, positions, some
from grnkit.io import headings
from grnkit.io.design.orientation import Clues, Side, genes_side
from grnkit.io.design.roles import describes_samples
from grnkit.io.design.sample_names import are_serial_numbers, design_in
from grnkit.io.design.times import is_time_heading
from grnkit.io.grid import Grid
from grnkit.io.headings import plain, sums_up, words
from grnkit.io.limits import require_memory
from grnkit.io.measured import Measured, other_names, repeated
from grnkit.io.tables.numbers import is_number

_VALUE_HEADINGS = words("value values expression expr count counts tpm fpkm cpm level abundance intensity")
_DATE = re.compile(r"\d{1,2}-(Mar|Sep|Oct|Dec|Feb|Apr|Nov)(-\d\d)?|\d{4}-\d\d-\d\d( 00:00:00)?")


def from_grid(grid: Grid, genes: Side | None, clues: Clues, usual: Side | None = None) -> Measured:
    """``genes`` is what the user or the format says, and ``usual`` holds where nothing else does."""
    if (long := _from_long_form(grid)) is not None:
        return long
    notes = list(grid.notes)
    if grid.maybe_names and not grid.text and _first_column_names_rows(grid):
        grid = grid.with_first_as_names()
    side = genes
    if side is None and (found := _settled(grid, clues)):
        side = found[0]
        if side != usual and grid.text and clues.sheet is None:
            notes.append(f"Genes are in {side}, going by {found[1]}.")
    if (side := side or usual) is None:
        rows = _naming(grid, headings.NAMING)[1] if grid.text else grid.maybe_names or []
        _require_header(grid)
        raise InputError(
            f"{grid.name}: nothing says whether the genes are the rows ({some(rows, 3)}) or the columns"
            f" ({some(grid.headings, 3)}). Give --genes rows or --genes columns."
        )
    if usual is None:
        _require_header(grid)
    measured = _genes_in_rows(grid) if side == "rows" else _genes_in_columns(grid)
    _move_design_out(measured)
    if dates := [gene for gene in measured.genes if gene[0].isdigit() and _DATE.fullmatch(gene)]:
        notes.append(
            f"A spreadsheet seems to have turned gene names such as SEPT2 into dates: {some(dates)}."
        )
    measured.notes[:0] = notes
    return measured


def _settled(grid: Grid, clues: Clues) -> tuple[Side, str] | None:
    if any(_is_time(grid, at) for at in {0, len(grid.headings) - 1}):
        return "columns", "the time column"
    if not grid.text and not grid.maybe_names:
        return "columns", "the rows having no names"
    if not grid.text:
        return genes_side(grid.maybe_names or [], grid.headings[1:], [], clues)
    if not (
        found := genes_side(
            _naming(grid, headings.NAMING)[1], grid.headings, [h for h, _ in grid.text], clues
        )
    ):
        columns = [heading for heading in grid.headings if plain(heading) not in headings.GENE_ANNOTATION]
        if any(is_time_heading(heading) and describes_samples(heading) for heading in grid.headings):
            return "columns", "the time column"
        if len(columns) < len(grid.headings) and columns and (design := design_in(columns)) and design.times:
            return "rows", "the samples' names"
    return found


def _first_column_names_rows(grid: Grid) -> bool:
    """Distinct whole numbers beside fractions, or counting up, are ids and not a gene's values."""
    first, rest = grid.numbers[0], grid.numbers[1:50]
    if describes_samples(grid.headings[0]) or _is_time(grid, 0) or len(first) < 4 or not len(rest):
        return False
    return bool((np.diff(first) == 1).all() or (np.nan_to_num(rest) % 1 != 0).any(axis=1).all())


def _is_time(grid: Grid, at: int) -> bool:
    """A short heading such as h or T is also a gene's name, so its values must look planned."""
    heading, values = grid.headings[at], grid.numbers[at]
    if not is_time_heading(heading) or describes_samples(heading):
        return is_time_heading(heading)
    distinct, counts = np.unique(values, return_counts=True)
    if len(distinct) < 2 or np.isnan(values).any():
        return False
    in_order = (np.diff(values) >= 0).all() or (values[1:][np.diff(values) <= 0] == distinct[0]).all()
    among_fractions = (np.nan_to_num(grid.numbers[:50]) % 1 != 0).any()
    return bool(
        (in_order and (counts.max() <= len(values) / 2 or counts.max() == counts.min()))
        or (among_fractions and counts.min() > 1 and counts.max() <= len(values) / 2)
    )


def _require_header(grid: Grid) -> None:
    """A first row of numbers that are no times, below no known heading, is data."""
    if not all(map(is_number, grid.headings)) or any(plain(h) in headings.NAMING for h, _ in grid.text):
        return
    try:
        numbers = [float(heading) for heading in grid.headings]
    except ValueError:
        numbers = []
    starts = sum(number == min(numbers) for number in numbers)
    if len(numbers) < 3 or np.count_nonzero(np.diff(numbers) < 0) >= starts or not design_in(grid.headings):
        raise InputError(
            f"{grid.name} seems to have no header: its first row holds {some(grid.headings, 3)}. Add a row"
            " that names the columns, with `gene` or `sample` above the names."
        )


def _naming(grid: Grid, *kinds: frozenset[str]) -> tuple[str, list[str]]:
    """Return the column of text that names the rows. Row numbers do so only if nothing else does."""
    real = [
        (h, cells)
        for h, cells in grid.text
        if plain(h) not in ("", "unnamed0", "index") or not all(map(str.isdecimal, cells))
    ]
    known = [column for kind in kinds for column in real if plain(column[0]) in kind]
    unique = [column for column in real if len(set(column[1])) == len(column[1])]
    return (known or unique or real or grid.text)[0]


def _genes_in_rows(grid: Grid) -> Measured:
    if not grid.text and grid.maybe_names:
        grid = grid.with_first_as_names()
    if not grid.text:
        raise InputError(f"{grid.name}: the rows have no names, so they cannot be the genes.")
    heading, names = _naming(
        grid, words("idref geneid"), headings.EITHER_ID, headings.GENE_ID, headings.SYMBOL
    )
    beside = {h: cells for h, cells in grid.text if cells is not names}
    if not grid.headings:
        raise InputError(f"{grid.name} has no samples.")
    if not all(names):
        line = grid.lines[names.index("")]
        raise InputError(f"{grid.name}, line {line}: the row has values, but no gene name.")
    genes, symbols = other_names(names, beside)
    is_sample = np.array([not _annotates_genes(h) for h in grid.headings], bool)
    is_gene = ~sums_up(genes)
    values = grid.numbers if is_sample.all() else grid.numbers[is_sample]
    notes = []
    ignored = [h for h, _ in grid.text if h and h != heading] + np.array(grid.headings)[~is_sample].tolist()
    if ignored:
        notes.append(f"Annotation columns, not samples: {some(ignored, 8)}.")
    if not is_gene.all():
        notes.append(f"Summary rows, not genes: {some(np.array(genes)[~is_gene])}.")
        values, genes = values[:, is_gene], np.array(genes, object)[is_gene].tolist()
    samples = np.array(grid.headings, object)[is_sample].tolist()
    return Measured(name=grid.name, values=values, genes=genes, samples=samples, symbols=symbols, notes=notes)


def _annotates_genes(heading: str) -> bool:
    word = plain(heading)
    return word in headings.GENE_ANNOTATION or word.endswith(headings.GENE_ANNOTATION_ENDINGS)


def _genes_in_columns(grid: Grid) -> Measured:
    columns: dict[str, object] = dict(grid.text)
    samples = None
    if grid.text:
        heading, names = _naming(grid, headings.SAMPLE_ID, headings.EITHER_ID)
        if plain(heading) in headings.NAMING or not (
            describes_samples(heading) or is_time_heading(heading) or repeated(names)
        ):
            samples = names
            del columns[heading]
    is_gene = np.ones(len(grid.headings), bool)
    for at in {0, len(grid.headings) - 1}:
        is_gene[at] = not _is_time(grid, at)
        if not is_gene[at]:
            columns[grid.headings[at]] = grid.numbers[at].copy()
    numbers = grid.numbers if is_gene.all() else grid.numbers[is_gene]
    genes = np.array(grid.headings, object)[is_gene].tolist()
    measured = Measured(name=grid.name, values=numbers.T, genes=genes, samples=samples, columns=columns)
    measured.numbered = bool(samples and are_serial_numbers(samples))
    label = samples or next((cells for _, cells in grid.text), None)
    if label and sums_up(label[-1:])[0]:
        measured.notes.append(f"A summary row, not a sample: {label[-1]}.")
        measured.values, measured.samples = measured.values[:-1], samples and samples[:-1]
        measured.columns = {heading: cells[:-1] for heading, cells in measured.columns.items()}
    if measured.samples and not all(measured.samples):
        line = grid.lines[measured.samples.index("")]
        raise InputError(f"{grid.name}, line {line}: the row has values, but no sample name.")
    return measured


def _move_design_out(measured: Measured) -> None:
    """Numbers headed `time` or `replicate` describe the samples, whichever way round the table is."""
    genes = measured.genes
    # Only the ends of a long table are looked at: such columns stand before or after the genes.
    ends = range(len(genes)) if len(genes) <= 400 else [*range(200), *range(len(genes) - 200, len(genes))]

    def counts_replicates(at: int) -> bool:  # rep is also a gene of E. coli
        return plain(genes[at]) == "rep" and are_serial_numbers(
            [f"{n:g}" for n in set(measured.values[:, at])], 1
        )

    if design := [at for at in ends if describes_samples(genes[at]) or counts_replicates(at)]:
        measured.columns |= {genes[at]: measured.values[:, at].copy() for at in design}
        measured.values = np.delete(measured.values, design, axis=1)
        measured.genes = np.delete(np.array(genes, object), design).tolist()


def _from_long_form(grid: Grid) -> Measured | None:
    """Read a tidy table, which has a row for each gene in each sample."""
    genes = next((cells for h, cells in grid.text if plain(h) in headings.GENE_ID | headings.SYMBOL), None)
    design: dict[str, object] = {
        h: cells for h, cells in grid.text if plain(h) in headings.SAMPLE_ID or describes_samples(h)
    }
    numeric: dict[str, Floats] = dict(zip(grid.headings[:50], grid.numbers, strict=False))
    design |= {h: values for h, values in numeric.items() if describes_samples(h) or is_time_heading(h)}
    if genes is None or not design or len(set(genes)) > len(genes) / 2:
        return None
    measures = [h for h in numeric if h not in design and not _annotates_genes(h)]
    if len(measures := [h for h in measures if plain(h) in _VALUE_HEADINGS] or measures) != 1:
        raise InputError(f"{grid.name} has a row for each gene and sample, so it needs one column of values.")
    keys = pd.DataFrame(design)
    sample = keys.groupby(list(design), dropna=False, sort=True).ngroup().to_numpy()
    names = sorted(set(genes))
    cell = sample * len(names) + positions(genes, names)
    if (twice := pd.Index(cell).duplicated()).any():
        row = int(np.argmax(twice))
        raise InputError(
            f"{grid.name}, line {grid.lines[row]}: {genes[row]} has a second value for the same"
            f" {some(design)}. Add a `replicate` or `sample` column."
        )
    first = np.unique(sample, return_index=True)[1]
    require_memory(8 * len(first) * len(names), grid.name, "Most of its values would be missing.")
    values = np.full((len(first), len(names)), np.nan)
    values.flat[cell] = numeric[measures[0]]
    columns = {heading: keys[heading].to_numpy()[first] for heading in design}
    naming = next((heading for heading in columns if plain(heading) in headings.SAMPLE_ID), None)
    samples = columns.pop(naming).tolist() if naming else None
    notes = [*grid.notes, f"Read in long form, with the values in {measures[0]!r}."]
    return Measured(name=grid.name, values=values, genes=names, samples=samples, columns=columns, notes=notes)
