"""Settle whether a table has its genes in rows or in columns. Nothing here is a guess."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Literal

import attrs

from grnkit.io import headings
from grnkit.io.design.roles import is_pseudotime_heading
from grnkit.io.design.sample_names import design_in
from grnkit.io.design.sheet import Sheet, locate_samples
from grnkit.io.design.times import is_time_heading
from grnkit.io.gene_names import GeneList
from grnkit.io.headings import plain

type Side = Literal["rows", "columns"]

_GENE_IDS = re.compile(
    r"ENS[A-Z]*[GT]\d{6,}.*|FBgn\d{7}|WBGene\d{8}|AT[1-5CM]G\d{5}.*|Y[A-P][LR]\d{3}[WC].*|[NX][MR]_\d{6,}.*"
    r"|ILMN_\d+|.+_at|A_\d+_P\d+|SP[ABC][CP]\w+\.\d+c?"
)
_SAMPLE_IDS = re.compile(
    r"GSM\d+.*|[SED]R[RXS]\d{6,}.*|SAM[NED]A?\d+|TCGA-.+|GTEX-.+|(.*[\W_])?[ACGT]{12,}([\W_].*)?"
    r"|(?i:.+\.(bam|sam|cram|cel)(\.gz)?|(sample|cell)[ _.-]?\d+)"
)


@attrs.frozen(kw_only=True)
class Clues:
    """The other files that the user gave."""

    sheet: Sheet | None = None
    lists: Sequence[GeneList] = ()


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

    if sheet := clues.sheet:
        named = [sheet.text(heading) for heading in sheet.find(headings.NAMING) or list(sheet.columns)[:3]]
        yield samples_by(lambda names: max(_shared(cells, names) for cells in named)), "the sample sheet"
    for listed in clues.lists:
        yield genes_by(listed.overlap), listed.name
    yield genes_by(mostly(_GENE_IDS)), "their identifiers"
    yield samples_by(mostly(_SAMPLE_IDS)), "the samples' identifiers"
    yield genes_by(lambda names: timed([*names[:3], *names[-2:]])), "the times"
    yield (
        samples_by(lambda names: bool(names and (found := design_in(names)) and found.certain)),
        "the samples' names",
    )
    said = {plain(heading) for heading in text_headings}
    about_genes = said & (headings.GENE_ID | headings.SYMBOL - {"identifier"})
    about_samples = said & (headings.SAMPLE_ID | headings.CONDITION | headings.SERIES | headings.REPLICATE)
    if bool(about_genes) != bool(about_samples or timed(text_headings)):
        yield "rows" if about_genes else "columns", "the heading of the names"
    if said & {"description", "chr", "strand", "chromosome"}:
        yield "rows", "the annotation columns"
    if design_in(columns):
        yield "rows", "the times in the header"


def _shared(cells: Sequence[str], names: Sequence[str]) -> int:
    """Count the cells that are among the names, on a part of a long sheet."""
    if exact := len(set(cells).intersection(names)):
        return exact
    return int((locate_samples(cells[:1000], names) >= 0).sum())
