"""Read a tidy table, which has a row for each gene in each sample."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from grnkit.core import InputError, some
from grnkit.io import headings
from grnkit.io.design.sample_names import design_in
from grnkit.io.design.sheet import spelled_alike
from grnkit.io.headings import plain, preference, quantities_in
from grnkit.io.limits import require_memory
from grnkit.io.options import ReadOptions, as_options
from grnkit.io.readers.reader import NO_SYMBOL, Measurements
from grnkit.io.tables.grid import Grid
from grnkit.io.tables.numbers import as_cell

_MOST_COLUMNS = 50  # of numbers; a table with more is wide
_FEW_MEASURES = 3


def from_long_form(grid: Grid, options: ReadOptions, *, has_sheet: bool) -> Measurements | None:
    """Return None if the table is not in long form."""
    if len(grid.headings) > _MOST_COLUMNS or not grid.text:
        return None
    text = {heading: pd.Categorical(np.array(cells, object)) for heading, cells in grid.text}
    table = pd.DataFrame(text | dict(zip(grid.headings, grid.numbers, strict=True)), copy=False)
    repeating = [heading for heading in text if table[heading].nunique() <= len(table) / 2]
    if not repeating:
        return None
    naming = sorted(filter(_names_samples, table), key=lambda h: plain(h) not in headings.SAMPLE_ID)[:1]
    design = [heading for heading in table if _is_design(heading, table) and heading not in naming]
    measures = [h for h in grid.headings if h not in naming + design and _may_hold_values(h)]
    unknown = [h for h in table if h not in naming + design and not headings.is_harmless(h)]
    # In a wide table, the many columns of numbers are genes, and each sample has one row.
    samples_repeat = not set(naming).isdisjoint(repeating)
    signs = (len(measures) <= _FEW_MEASURES) + any(map(quantities_in, measures)) + samples_repeat
    looks_long = signs >= 2 or len(measures) == 1 or options.gene_column is not None
    unknown_text = [heading for heading in unknown if heading in text]
    if options.gene_column is None:
        gene = _gene_column(grid.name, table, unknown_text, looks_long)
    else:
        gene = grid.gene_column(options.gene_column)
    if gene not in repeating:
        return None

    about_genes = [heading for heading in unknown_text if _follows(table, heading, [gene])]
    keys = naming + design
    if keys or looks_long:
        factors = [h for h in unknown if h not in about_genes and not quantities_in(h) and [h] != measures]
        keys = _with_factors(table, gene, keys, factors)
    if not keys:
        return None
    if not naming and not design and len(keys) == 1:
        naming = keys[:]
    measures = [heading for heading in measures if heading not in keys]
    measure = _value_column(grid, table, measures, gene, keys, options.value_column)
    measured = _spread(grid, table, gene, measure, keys, naming, has_sheet=has_sheet)
    symbol = next((h for h in about_genes if h != gene and plain(h) in headings.SYMBOL), None)
    if symbol is not None:
        pairs = table[[gene, symbol]].drop_duplicates().to_numpy().tolist()
        measured.symbols = {name: other for name, other in pairs if other not in (*NO_SYMBOL, name)}
    measured.uses = dict.fromkeys(table, "not used") | dict.fromkeys(about_genes, "annotation")
    measured.uses |= {gene: "gene", measure: "values"} | dict.fromkeys(naming, "sample")
    return measured


def _names_samples(heading: str) -> bool:
    return plain(heading) in headings.SAMPLE_ID or bool(headings.LONG_SAMPLE.fullmatch(plain(heading)))


def _is_design(heading: str, table: pd.DataFrame) -> bool:
    if "cycles" in quantities_in(heading):  # Ct is a cycle threshold, unless it is a planned circadian time
        levels = [as_cell(cell) for cell in table[heading].unique()[:100]]
        planned = len(levels) <= len(table) / 4 and all(map(str.isdecimal, levels))
        return headings.is_time_heading(heading) and planned
    known = plain(heading) in headings.DESIGN or headings.is_time_heading(heading)
    return (known or headings.describes_samples(heading)) and plain(heading) != "well"


def _may_hold_values(heading: str) -> bool:
    other = headings.describes_genes(heading) or headings.HARMLESS.search(plain(heading))
    return preference(heading) < len(headings.QUANTITIES) or not other


def _follows(table: pd.DataFrame, heading: str, keys: Sequence[str]) -> bool:
    """Whether rows that agree in the keys agree in this column too."""
    return heading in keys or table.duplicated([heading, *keys]).sum() == table.duplicated(list(keys)).sum()


def _gene_column(name: str, table: pd.DataFrame, candidates: list[str], looks_long: bool) -> str | None:
    levels = {heading: table[heading].nunique() for heading in candidates}
    repeating = [heading for heading in candidates if 1 < levels[heading] <= len(table) / 2]
    named = [heading for heading in candidates if plain(heading) in headings.GENE_ID | headings.SYMBOL]
    if looks_long:
        named += [heading for heading in candidates if headings.LONG_GENE.fullmatch(plain(heading))]
    rows_have_names = any(levels[h] == len(table) and not table[h].iloc[0].isdecimal() for h in candidates)
    by_heading = bool(named)
    if looks_long and not named and not rows_have_names:
        named = [heading for heading in repeating if not _are_samples(table[heading])] or repeating
    if not named:
        return None
    # Of an id and a symbol, the id has more names, since a symbol may be missing or shared.
    gene = max(named, key=lambda h: (levels[h], plain(h) in headings.GENE_ID))
    if not by_heading and not all(_follows(table, heading, [gene]) for heading in named):
        advice = as_options("--gene-column", named, " or ")
        raise InputError(f"{name} has a row for each gene and sample. Say which names the genes: {advice}.")
    has_gaps = not set(table[gene].cat.categories).isdisjoint(set(NO_SYMBOL) - {"NA", "nan"})
    ids = [h for h in repeating if levels[h] + has_gaps > levels[gene] > 1 and _follows(table, gene, [h])]
    return next((heading for heading in ids if heading != gene), gene)


def _are_samples(column: pd.Series) -> bool:
    design = design_in(column.cat.categories.tolist())
    return design is not None and design.certain


def _with_factors(table: pd.DataFrame, gene: str, keys: list[str], candidates: list[str]) -> list[str]:
    """Add each column that tells a gene's rows apart, and has no more levels than there can be samples."""
    most_levels = len(table) / max(2, table[gene].nunique() / 2)
    for heading in candidates:
        if table[heading].nunique() <= most_levels and not _follows(table, heading, [gene, *keys]):
            keys = [*keys, heading]
    return keys


def _value_column(
    grid: Grid,
    table: pd.DataFrame,
    measures: list[str],
    gene: str,
    keys: list[str],
    wanted: str | None,
) -> str:
    if wanted is not None:
        return grid.headings[grid.column(wanted)]
    varying = [
        h for h in measures if not (_follows(table, h, [gene]) or _follows(table, h, keys))
    ] or measures
    ranks = {heading: (preference(heading), len(headings.tokens(heading))) for heading in varying}
    best = [heading for heading in varying if ranks[heading] == min(ranks.values())]
    if len(best) != 1 or (len(varying) > 1 and not quantities_in(best[0])):
        advice = as_options("--value-column", varying or grid.headings, " or ")
        raise InputError(
            f"{grid.name} has a row for each gene and sample. Say which are the values: {advice}."
        )
    return best[0]


def _spread(
    grid: Grid,
    table: pd.DataFrame,
    gene: str,
    measure: str,
    keys: list[str],
    naming: list[str],
    *,
    has_sheet: bool,
) -> Measurements:
    """Return samples x genes, with the columns that describe the samples."""
    notes = [f"Read in long form, with the genes in {gene!r} and the values in {measure!r}."]
    table = table[(table[gene] != "") | table[measure].notna()]  # a plate's empty wells
    if naming and "cycles" in quantities_in(measure):
        controls = [name for name in table[naming[0]].unique() if plain(name) in headings.NO_TEMPLATE]
        notes += [f"Wells with no template were left out: {some(controls)}."] if controls else []
        table = table[~table[naming[0]].isin(controls)]
    if (table[gene] == "").any():
        line = grid.lines[table.index[table[gene] == ""][0]]
        raise InputError(f"{grid.name}, line {line}: the row has a value, but no gene name.")
    twice = table.duplicated([gene, *keys])
    if len(set(spelled_alike(table[gene].cat.categories))) < table[gene].nunique():
        respelled = table.assign(**{gene: spelled_alike(table[gene].tolist())})
        if respelled.duplicated([gene, *keys]).sum() == twice.sum():  # in flies, case tells genes apart
            table = respelled
    on_plate = "cycles" in quantities_in(measure) or any(plain(h).startswith("well") for h in table)
    if twice.any() and not on_plate:
        row = twice.idxmax()
        raise InputError(
            f"{grid.name}, line {grid.lines[row]}: {table[gene][row]} has a second value for the same"
            f" {some(keys)}. Add a `replicate` or `sample` column."
        )
    if (
        has_sheet
        and naming
        and table.duplicated([gene, *naming]).any()
        and all(plain(key) in headings.REPLICATE or _follows(table, key, naming) for key in keys)
    ):
        keys, twice = naming, table.duplicated([gene, *naming])
    sample = table.groupby(keys, dropna=False, sort=True).ngroup().to_numpy()
    column, genes = pd.factorize(table[gene], sort=True)
    first = np.unique(sample, return_index=True)[1]
    require_memory(8 * len(first) * len(genes), grid.name, "Most of its values would be missing.")
    values = np.full((len(first), len(genes)), np.nan)
    cell = sample * len(genes) + column
    if twice.any():
        notes.append("A gene's repeated measurements of one sample were averaged.")
        means = table[measure].groupby(cell).mean()
        values.flat[means.index] = means.to_numpy()
    else:
        values.flat[cell] = table[measure].to_numpy()
    constant = [h for h in table if h not in (gene, measure) and _follows(table, h, keys)]
    columns = {heading: table[heading].iloc[first].to_numpy() for heading in constant}
    samples = [as_cell(name) for name in columns.pop(naming[0])] if naming else None
    return Measurements(
        values=values, genes=genes.tolist(), samples=samples, columns=columns, quantity=measure, notes=notes
    )
