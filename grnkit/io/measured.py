"""What every reader of expression values returns."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import attrs

from grnkit.core import Matrix, Scale
from grnkit.io import headings
from grnkit.io.headings import plain


@attrs.define(kw_only=True, eq=False)
class Measured:
    """Samples x genes in the order of the file. It is changed in place, so that no old matrix stays alive."""

    name: str
    values: Matrix
    genes: list[str]
    samples: list[str] | None  # None if the file does not name them
    symbols: dict[str, str] = attrs.Factory(dict)
    columns: dict[str, Any] = attrs.Factory(dict)  # what the file says about each sample
    titles: list[str] | None = None  # what to read a design from, if not the names
    numbered: bool = False  # the names are row numbers, and so no times
    annotated: bool = False  # the columns are stored annotations, most of them not about the design
    by_design: bool = False  # a benchmark: any gene may regulate, and the columns need no explaining
    scale: Scale | None = None
    notes: list[str] = attrs.Factory(list)
    sources: list[str] = attrs.Factory(list)


def other_names(
    genes: Sequence[str], columns: Mapping[str, Sequence[str]]
) -> tuple[list[str], dict[str, str]]:
    """Return the genes' ids and symbols, given their names and the columns of text beside them.

    Where the names repeat and a column of ids does not, the ids name the genes.
    """
    by_word = {plain(heading): cells for heading, cells in sorted(columns.items())}
    symbols, ids = (
        next((cells for word, cells in by_word.items() if word in kind), None)
        for kind in (headings.SYMBOL, headings.GENE_ID)
    )
    other = symbols if symbols is not None and list(symbols) != list(genes) else ids or ()
    if ids is not None and len(set(genes)) < len(genes) == len(set(ids) - {""}):
        genes, other = ids, genes
    pairs = zip(genes, other, strict=False)
    return list(genes), {gene: name for gene, name in pairs if name not in ("", "NA", "---", "-", gene)}


def repeated(names: Sequence[str]) -> list[str]:
    return [name for name, count in Counter(names).items() if count > 1]
