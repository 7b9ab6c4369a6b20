"""The interface through which every format of expression data arrives, and what it returns."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import compress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import attrs

from grnkit.core import Bools, Component, InputError, Matrix, Scale, some
from grnkit.io.options import ReadOptions

if TYPE_CHECKING:
    import pandas as pd


@attrs.define(kw_only=True, eq=False)
class Measurements:
    """What a file holds, in the file's order. Only ``values``, ``genes`` and ``samples`` are needed.

    grnkit changes it in place as it works out the design, so that no old matrix stays alive.
    """

    values: Matrix  # samples x genes, a NumPy or SciPy sparse array; NaN where a value is missing
    genes: list[str]
    samples: list[str] | None  # None if the file does not name them
    symbols: dict[str, str] = attrs.Factory(dict)  # gene -> its other name
    columns: dict[str, Any] = attrs.Factory(dict)  # heading -> a value for each sample, as in a sample sheet
    scale: Scale | None = None  # None leaves it to be recognised
    log_base: float | None = None
    notes: list[str] = attrs.Factory(list)
    sources: list[str] = attrs.Factory(list)  # the files that were read besides the path itself
    name: str = ""  # what messages call it; the path, unless it is set
    quantity: str = ""  # what the file calls the values, such as FPKM
    titles: list[str] | None = None  # other names of the samples, to read a design from
    numbered: bool = False  # the samples' names are row numbers, and so no times
    annotated: bool = False  # the columns are stored annotations, most of them not about the design
    free_text: bool = False  # people typed the columns as they liked, so a time may be none
    benchmark: bool = False  # any gene may regulate, and the columns need no explaining
    uses: dict[str, str] = attrs.Factory(dict)  # heading in the file -> what it was taken for

    def leave_out(self, marked: Bools, what: str = "") -> None:
        """Drop the marked genes, with a note if ``what`` says what they are."""
        if marked.any():
            if what:
                self.notes.append(f"{what}, not genes: {some(compress(self.genes, marked))}.")
            self.values, self.genes = self.values[:, ~marked], list(compress(self.genes, ~marked))


class Reader(Component):
    """Parse one format of expression data. What its names and columns mean is worked out afterwards."""

    @abstractmethod
    def recognises(self, path: Path) -> bool:
        """Say quickly whether this file or folder is in the format. Plugins are asked before built-ins."""

    @abstractmethod
    def read(self, path: Path, options: ReadOptions) -> Measurements | pd.DataFrame:
        """Return what the file holds, and raise InputError if it is faulty.

        Return Measurements if the format says which are the genes. Otherwise return the table as a
        DataFrame, and it is understood as any table is.
        ``options.layer`` is the user's choice among several matrices of one file.
        """


def require_no_layer(options: ReadOptions, name: object) -> None:
    if options.layer:
        raise InputError(f"--layer names one of several matrices or worksheets, but {name} holds one table.")


def other_names(
    genes: Sequence[str], columns: Mapping[str, Sequence[str]]
) -> tuple[list[str], dict[str, str]]:
    """Return the genes' ids and symbols, given their names and the columns of text beside them.

    Where the names repeat and a column of ids does not, the ids name the genes.
    """
    from grnkit.io.headings import GENE_ID, SYMBOL, plain

    by_word = {plain(heading): cells for heading, cells in sorted(columns.items())}
    symbols, ids = (
        next((cells for word, cells in by_word.items() if word in kind), None) for kind in (SYMBOL, GENE_ID)
    )
    other = symbols if symbols is not None and list(symbols) != list(genes) else ids or ()
    if ids is not None and len(set(genes)) < len(genes) == len(set(ids) - {""}):
        genes, other = ids, genes
    pairs = zip(genes, other, strict=False)
    return list(genes), {gene: name for gene, name in pairs if name not in (*NO_SYMBOL, gene)}


NO_SYMBOL = ("", "NA", "N/A", "---", "--", "-", ".", "?", "nan")


def repeated(names: Sequence[str]) -> list[str]:
    return [name for name, count in Counter(names).items() if count > 1]
