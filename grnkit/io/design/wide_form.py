"""Understand a table: which way round it is, and which of its rows and columns are genes and samples."""

import re
import shlex
from collections import Counter
from itertools import takewhile

import attrs
import numpy as np

from grnkit.core import InputError, some
from grnkit.io import headings
from grnkit.io.design.long_form import from_long_form
from grnkit.io.design.orientation import Clues, genes_side
from grnkit.io.design.sample_columns import on_odd_columns, sample_columns
from grnkit.io.design.sample_names import are_serial_numbers, design_in
from grnkit.io.design.sheet import excluded
from grnkit.io.headings import QUANTITIES, describes_samples, is_time_heading, plain, sums_up, words
from grnkit.io.options import ReadOptions, as_options
from grnkit.io.readers.reader import Measurements, other_names, repeated
from grnkit.io.tables.grid import Grid, Side
from grnkit.io.tables.numbers import MISSING, evident_mark, is_number, parse_numbers

_MEASURE = "|".join(word for kind in ("counts", "per million", "cycles", "log") for word in QUANTITIES[kind])
_MEASURE_BESIDE_GENE = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"(?P<measure>{_MEASURE})[ _.:(\[]+(?P<gene>[^\W\d].*?)[)\]]?",
        rf"(?P<gene>.+?)[ _.:(\[]+(?P<measure>{_MEASURE})[)\]]?",
    )
]


def from_grid(grid: Grid, options: ReadOptions, clues: Clues) -> Measurements:
    grid = _without_totals(grid)
    measured = from_long_form(grid, options, has_sheet=clues.sheet is not None)
    measured = measured or _from_wide_form(grid, options, clues)
    measured.name, measured.scale = grid.name, grid.scale
    measured.notes[:0] = grid.notes
    return measured


def _without_totals(grid: Grid) -> Grid:
    last = [cells[-1] for _, cells in grid.text if cells[-1]]
    if len(last) != 1 or len(grid.lines) < 2 or not sums_up(last)[0]:
        return grid
    notes = (*grid.notes, f"The last row, {last[0]}, sums up the table and was left out.")
    return attrs.evolve(grid.keeping(grid.lines != grid.lines[-1]), notes=notes)


def _from_wide_form(grid: Grid, options: ReadOptions, clues: Clues) -> Measurements:
    notes = []
    if grid.maybe_names and not grid.text and _first_column_names_rows(grid):
        grid = grid.with_first_as_names()
    side = options.genes or ("rows" if options.gene_column else None)
    if grid.usual_side == "columns" and grid.headings[:3] == ["0", "1", "2"][: len(grid.headings)]:
        side = side or "columns"  # pandas numbers a DataFrame's unnamed columns, and those are no times
    has_header = grid.usual_side is not None or _has_header(grid, clues)
    if not has_header:
        grid = _without_header(grid, side, clues)
        side = "rows"
        notes.append("The table has no header, so its samples have no names.")
    if side is None and (found := _settled(grid, clues)):
        side = found[0]
        if side != grid.usual_side and grid.text and clues.sheet is None:
            notes.append(f"Genes are in {side}, going by {found[1]}.")
    side = side or grid.usual_side
    if side is None:
        rows = _naming(grid, headings.NAMING)[1] if grid.text else grid.maybe_names or []
        sample_columns(grid, (), None)  # one sample's file is refused as that
        raise InputError(
            f"{grid.name}: nothing says whether the genes are the rows ({some(rows, 3)}) or the columns"
            f" ({some(grid.headings, 3)}). Give --genes rows or --genes columns."
        )
    measured = _genes_in_rows(grid, options, clues) if side == "rows" else _genes_in_columns(grid)
    _move_design_out(measured)
    if side == "columns":
        _move_measure_out(measured)
    if side == "columns" and options.genes is None:
        _require_not_long(measured, grid)
    if side == "rows" and clues.sheet is None and grid.usual_side != "columns":
        _require_alike(measured, options, grid.name)
    measured.samples = measured.samples if has_header else None
    measured.notes[:0] = notes
    return measured


def _require_not_long(measured: Measurements, grid: Grid) -> None:
    """A few "genes" beside an unknown column of more names, each as often as the next, are a long table."""
    for heading, cells in grid.text:
        counts = Counter(cells)
        is_known = describes_samples(heading) or plain(heading) in headings.SAMPLE_ID
        is_crossed = len(set(counts.values())) == 1 and len(counts) <= len(cells) / 3
        if is_crossed and len(counts) > max(5, len(measured.genes)) and not is_known:
            raise InputError(
                f"{grid.name}: if {heading!r} ({some(counts, 3)}) names the genes, give --gene-column"
                f" {shlex.quote(heading)}. If the genes are {some(measured.genes, 3)}, give --genes columns."
            )


def _require_alike(measured: Measurements, options: ReadOptions, table: str) -> None:
    names = np.array(measured.samples, object)
    kept = np.ones(len(names), bool)
    for marked in excluded(names.tolist(), options.exclude).values():
        kept &= ~marked
    doubt = on_odd_columns(measured.values if kept.all() else measured.values[kept], names[kept].tolist())
    if doubt and options.values is None:
        raise InputError(f"{table}: {doubt} If they are, say what all the values are with --values.")
    measured.notes += [doubt] if doubt else []


def _settled(grid: Grid, clues: Clues) -> tuple[Side, str] | None:
    has_statistics = any(map(headings.is_statistic, grid.headings[-20:]))  # then t is no time
    if not has_statistics and any(_is_time(grid, at) for at in {0, len(grid.headings) - 1}):
        return "columns", "the time column"
    if not grid.text and not grid.maybe_names:
        return "columns", "the rows having no names"
    if not grid.text:
        return genes_side(grid.maybe_names or [], grid.headings[1:], [], clues)
    if found := genes_side(_naming(grid, headings.NAMING)[1], grid.headings, list(dict(grid.text)), clues):
        return found
    if any(is_time_heading(heading) and describes_samples(heading) for heading in grid.headings):
        return "columns", "the time column"
    columns = [heading for heading in grid.headings if plain(heading) not in headings.GENE_ANNOTATION]
    return (
        ("rows", "the samples' names") if len(columns) < len(grid.headings) and design_in(columns) else None
    )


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


def _has_header(grid: Grid, clues: Clues) -> bool:
    """A first row of numbers is data, unless they are times or ids, or follow a known heading."""
    cells = [heading for heading in grid.headings if heading not in MISSING]
    if not cells or not all(map(is_number, cells)) or any(plain(h) in headings.NAMING for h, _ in grid.text):
        return True
    if any(set(cells) <= set(names) for names in clues.sample_names()):
        return True
    if len(cells) < len(grid.headings) or any(_is_like(h, names) for h, names in grid.text):
        return False
    above_fractions = grid.text and np.mean(np.nan_to_num(grid.numbers[:, :50]) % 1 != 0) > 0.8
    if above_fractions and all(map(str.isdecimal, cells)) and any(map(int, cells)):
        return True
    numbers = parse_numbers(cells, evident_mark(cells) or ".")[0]
    starts = np.count_nonzero(numbers == numbers.min())
    planned = len(numbers) >= 3 and np.count_nonzero(np.diff(numbers) < 0) < starts
    return bool(planned and (numbers[0] == 0 or not (numbers * 4 % 1).any()) and design_in(cells))


def _is_like(cell: str, names: list[str]) -> bool:
    """Whether a cell is built like the names below it, as Gene0 is like Gene1."""
    shapes = [re.sub(r"\d+", "0", name) for name in [cell, *names[:3]]]
    return len(set(shapes[:3])) == 1 or bool(headings.GENE_NAMES.fullmatch(cell))


def _without_header(grid: Grid, side: Side | None, clues: Clues) -> Grid:
    doubt = f"{grid.name} seems to have no header: its first row holds {some(grid.headings, 3)}."
    if not grid.text or side == "columns":
        raise InputError(
            f"{doubt} Add a row that names the columns, with `gene` or `sample` above the names."
        )
    if len(grid.headings) == 1 or grid.text[0][0] == "N_unmapped":
        raise InputError(f"{grid.name} holds one sample. Give --data the folder that has a file for each.")
    # With no header only the rows have names, so only they can be the genes.
    names = grid.text[0][1]
    found = genes_side(names, [], [], clues)
    if side is None and (found is None or found[0] != "rows"):
        raise InputError(
            f"{doubt} If its rows ({some(names, 3)}) are genes, give --genes rows. Otherwise add a row that"
            " names the columns."
        )
    return grid.with_header_as_data()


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


def _genes_in_rows(grid: Grid, options: ReadOptions, clues: Clues) -> Measurements:
    if not grid.text and grid.maybe_names:
        grid = grid.with_first_as_names()
    if not grid.text:
        raise InputError(f"{grid.name}: the rows have no names, so they cannot be the genes.")
    heading, names = _naming(
        grid, words("idref geneid yorf"), headings.EITHER_ID, headings.GENE_ID, headings.SYMBOL
    )
    if options.gene_column is not None:
        heading = grid.gene_column(options.gene_column)
        names = dict(grid.text)[heading]
    beside = {h: cells for h, cells in grid.text if cells is not names}
    if not all(names):
        line = grid.lines[names.index("")]
        complete = [h for h, cells in beside.items() if len(set(cells) - {""}) == len(cells)]
        option = as_options("--gene-column", complete[:1])
        advice = f" To name the genes by {complete[0]!r}, give {option}." if complete else ""
        raise InputError(f"{grid.name}, line {line}: the row has values, but no gene name.{advice}")
    genes, symbols = other_names(names, {} if options.gene_column and repeated(names) else beside)
    listed = {name for cells in clues.sample_names()[:-1] for name in cells}
    columns = sample_columns(grid, listed, options.value_column)
    samples = [grid.headings[at] for at in columns.chosen]
    values = grid.numbers if len(samples) == len(grid.headings) else grid.numbers[columns.chosen]
    uses = {heading: "gene"} | dict.fromkeys(beside, "annotation") | dict.fromkeys(samples, "sample")
    uses |= columns.uses
    notes = []
    if ignored := [h for h in [*beside, *grid.headings] if h and uses[h] != "sample"]:
        advice = " --value-column chooses another measure." if "another measure" in uses.values() else ""
        notes.append(f"Annotation columns, not samples: {some(ignored, 8)}.{advice}")
    measured = Measurements(
        values=values,
        genes=genes,
        samples=samples,
        symbols=symbols,
        quantity=columns.quantity or ("" if is_time_heading(heading) else heading),
        titles=columns.titles,
        notes=notes,
        uses=uses,
    )
    is_summary, is_control = sums_up(genes), np.zeros(len(genes), bool)
    for classes in (cells for h, cells in beside.items() if plain(h) in headings.PROBE_CLASS):
        marked = np.array([bool(headings.CONTROL_CLASS.match(cell)) for cell in classes])
        is_control |= marked & ~marked.all()
    measured.leave_out(is_summary, "Summary rows")
    measured.leave_out(is_control[~is_summary], "Control probes")
    return measured


def _genes_in_columns(grid: Grid) -> Measurements:
    columns: dict[str, object] = dict(grid.text)
    samples = None
    if grid.text:
        heading, names = _naming(grid, headings.SAMPLE_ID, headings.EITHER_ID)
        if plain(heading) in headings.NAMING or not (
            describes_samples(heading) or is_time_heading(heading) or repeated(names)
        ):
            samples = names
            del columns[heading]
    measured = Measurements(
        values=grid.numbers.T, genes=list(grid.headings), samples=samples, columns=columns
    )
    _as_design(measured, [at for at in {0, len(grid.headings) - 1} if _is_time(grid, at)])
    measured.uses = dict.fromkeys(grid.headings, "gene") | {
        h: "sample" for h, cells in grid.text if cells is samples
    }
    measured.numbered = bool(samples and are_serial_numbers(samples))
    if measured.samples and not all(measured.samples):
        line = grid.lines[measured.samples.index("")]
        raise InputError(f"{grid.name}, line {line}: the row has values, but no sample name.")
    return measured


def _move_design_out(measured: Measurements) -> None:
    """Numbers headed `time` or `replicate` describe the samples, whichever way round the table is."""
    genes = measured.genes
    # Only the ends of a long table are looked at: such columns stand before or after the genes.
    ends = range(len(genes)) if len(genes) <= 400 else [*range(200), *range(len(genes) - 200, len(genes))]

    def counts_replicates(at: int) -> bool:  # rep is also a gene of E. coli
        return plain(genes[at]) == "rep" and are_serial_numbers(
            [f"{n:g}" for n in set(measured.values[:, at])], 1
        )

    _as_design(measured, [at for at in ends if describes_samples(genes[at]) or counts_replicates(at)])


def _move_measure_out(measured: Measurements) -> None:
    """Under the headings `Ct Actb` and `Ct Gapdh`, the genes are Actb and Gapdh, and the values are Ct."""
    for pattern in _MEASURE_BESIDE_GENE:
        found = list(takewhile(bool, map(pattern.fullmatch, measured.genes)))
        measures = {match["measure"] for match in found if match}
        if len(found) == len(measured.genes) > 1 and len(measures) == 1:
            measured.genes, measured.quantity = [match["gene"] for match in found if match], measures.pop()


def _as_design(measured: Measurements, places: list[int]) -> None:
    measured.columns |= {measured.genes[at]: measured.values[:, at].copy() for at in places}
    measured.leave_out(np.isin(np.arange(len(measured.genes)), places))
