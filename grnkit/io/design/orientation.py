"""Settle whether a table has its genes in rows or in columns. Nothing here is a guess."""

import re
from collections.abc import Callable, Iterator, Sequence

import attrs

from grnkit.io import headings
from grnkit.io.design.sample_names import design_in
from grnkit.io.design.sheet import Sheet, locate_samples
from grnkit.io.gene_lists import GeneList
from grnkit.io.headings import is_pseudotime_heading, is_time_heading, plain
from grnkit.io.tables.grid import Side


@attrs.frozen(kw_only=True)
class Clues:
    """The other files that the user gave."""

    sheet: Sheet | None = None
    lists: Sequence[GeneList] = ()

    def sample_names(self) -> list[list[str]]:
        """Return the lists in the sheet that may name the samples. Its header may, too."""
        if self.sheet is None:
            return []
        naming = self.sheet.find(headings.NAMING) or list(self.sheet.columns)[:3]
        return [*map(self.sheet.text, naming), list(self.sheet.columns)[1:]]


def genes_side(
    rows: Sequence[str], columns: Sequence[str], text_headings: Sequence[str], clues: Clues
) -> tuple[Side, str] | None:
    """Return where the genes are and what shows it, from the names of the rows and of the numeric columns."""
    return next(((side, why) for side, why in _evidence(rows, columns, text_headings, clues) if side), None)


def _evidence(
    rows: Sequence[str], columns: Sequence[str], text_headings: Sequence[str], clues: Clues
) -> Iterator[tuple[Side | None, str]]:
    def genes_by(score: Callable[[Sequence[str]], float]) -> Side | None:
        down, across = score(rows), score(columns)
        return "rows" if down > 2 * across else "columns" if across > 2 * down else None

    def samples_by(score: Callable[[Sequence[str]], float]) -> Side | None:
        side = genes_by(score)
        return side and ("columns" if side == "rows" else "rows")

    def mostly(pattern: re.Pattern[str]) -> Callable[[Sequence[str]], bool]:
        return lambda names: sum(bool(pattern.fullmatch(name)) for name in names[:500]) > len(names[:500]) / 2

    def timed(names: Sequence[str]) -> bool:
        return any((is_time_heading(n) and len(plain(n)) > 3) or is_pseudotime_heading(n) for n in names[:5])

    if named := clues.sample_names():
        yield samples_by(lambda names: max(_shared(cells, names) for cells in named)), "the sample sheet"
    for listed in clues.lists:
        yield genes_by(listed.overlap), listed.name
    yield genes_by(mostly(headings.GENE_NAMES)), "their identifiers"
    yield samples_by(mostly(headings.SAMPLE_NAMES)), "the samples' identifiers"
    said = {plain(heading) for heading in text_headings}
    about_genes = said & (headings.GENE_ID | headings.SYMBOL - {"identifier"})
    about_samples = said & (headings.SAMPLE_ID | headings.CONDITION | headings.SERIES | headings.REPLICATE)
    by_design = samples_by(lambda names: bool(names and (found := design_in(names)) and found.certain))
    by_number = samples_by(mostly(headings.NUMBERED_SAMPLES))
    # Rows called Sample 1, Sample 2 are samples, unless the header holds times; then the corner must agree.
    by_design = by_design or ("rows" if by_number and about_genes and design_in(columns) else None)
    if by_number and by_design and by_number != by_design:
        yield "rows" if by_design == "rows" and not about_samples else None, "the samples' names"
        return
    yield by_number, "the samples' identifiers"
    yield genes_by(lambda names: timed([*names[:3], *names[-2:]])), "the times"
    yield by_design, "the samples' names"
    if bool(about_genes) != bool(about_samples or timed(text_headings)):
        yield "rows" if about_genes else "columns", "the heading of the names"
    if said & headings.GENE_DESCRIPTION or any(map(headings.is_statistic, columns[-20:])):
        yield "rows", "the annotation columns"
    if design_in(columns):
        yield "rows", "the times in the header"


def _shared(cells: Sequence[str], names: Sequence[str]) -> int:
    """Count the cells that are among the names, on a part of a long sheet."""
    if exact := len(set(cells).intersection(names)):
        return exact
    return int((locate_samples(cells[:1000], names) >= 0).sum())
