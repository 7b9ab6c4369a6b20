"""Match the names in lists, priors and gold standards to the genes of the data."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

import attrs

from grnkit.core import InputError, some
from grnkit.io import headings
from grnkit.io.headings import plain, words
from grnkit.io.tables.table import Table

_ENSEMBL_VERSION = re.compile(r"^(ENS[A-Z]*[GTP]\d{6,})\.\d+$")
_LIST_HEADINGS = headings.NAMING | words("tf tfs regulator regulators target targets transcriptionfactor x")
_NEAR_MISSES: dict[str, Callable[[str], str]] = {
    "letter case": str.lower,
    "the version after the dot": lambda name: re.sub(r"\.\d+$", "", name),
    "case and punctuation": plain,
}


def unversioned(name: str) -> str:
    return _ENSEMBL_VERSION.sub(r"\1", name) if name.startswith("ENS") else name


@attrs.frozen(slots=False)
class GeneNames:
    genes: Sequence[str]
    symbols: Mapping[str, str] = attrs.Factory(dict)

    @cached_property
    def _known(self) -> dict[str, tuple[str, ...]]:
        others = defaultdict(list)
        for gene in self.genes:
            for name in {unversioned(gene), unversioned(self.symbols.get(gene, gene))}:
                others[name].append(gene)
        return {name: tuple(genes) for name, genes in others.items()} | {gene: (gene,) for gene in self.genes}

    def find(self, name: str) -> tuple[str, ...]:
        """Return the genes that a name stands for: itself, or those with that symbol or Ensembl id."""
        return self._known.get(name) or self._known.get(unversioned(name), ())

    def count(self, names: Iterable[str]) -> int:
        return sum(1 for name in set(names) if self.find(name))

    def hint(self, unmatched: Iterable[str]) -> str:
        """Return a sentence on the names that would match if they were written a little differently."""
        names = sorted(unmatched)
        for what, loosen in _NEAR_MISSES.items() if names else ():
            near = {loosen(name): name for name in self._known}
            if close := [name for name in names if loosen(name) in near]:
                example = f"{close[0]} against {near[loosen(close[0])]}"
                return f" {len(close):,} would match if {what} were ignored ({example})."
        return ""

    def none_match(self, name: str, names: Sequence[str]) -> InputError:
        advice = self.hint(names) or " If one has ids and the other symbols, give --gene-names FILE."
        return InputError(
            f"{name} shares no genes with the data: it has {some(names)}, the data has"
            f" {some(self.genes)}.{advice}"
        )


@attrs.frozen
class GeneList:
    """The columns of a file in which one, not yet known, lists genes."""

    name: str
    columns: list[list[str]]

    @classmethod
    def read(cls, source: Any, role: str) -> GeneList:
        if not isinstance(source, str) and isinstance(source, Iterable) and not hasattr(source, "columns"):
            return cls(f"the {role}", [[str(gene).strip() for gene in source]])
        table = Table.find(source, role)
        cells = table.cells(with_first_row=True)
        for at, heading in enumerate(table.header):
            if plain(heading) == "istf":  # the list of Lambert et al. also holds the genes that it rules out
                cells = cells[cells[at].str.lower() != "no"]
        rows = cells.to_numpy()
        return cls(
            table.name, [[cell for cell in column if cell] for column in (rows if len(rows) == 1 else rows.T)]
        )

    def overlap(self, names: Iterable[str]) -> int:
        among = {unversioned(name).lower() for name in names}
        return max(
            (len(among & {unversioned(cell).lower() for cell in column}) for column in self.columns),
            default=0,
        )

    def among(self, genes: GeneNames, role: str) -> tuple[list[str], str]:
        """Return the listed genes that the data has, and a note on the match."""
        listed = max(self.columns, key=genes.count, default=[])
        if listed and plain(listed[0]) in _LIST_HEADINGS and not genes.find(listed[0]):
            listed = listed[1:]
        listed = list(dict.fromkeys(listed))
        if not listed:
            raise InputError(f"{self.name} lists no genes.")
        missing = [name for name in listed if not genes.find(name)]
        if len(missing) == len(listed):
            raise genes.none_match(self.name, listed)
        share = f"{len(listed) - len(missing):,} of the" if missing else "All"
        note = f"{share} {len(listed):,} listed {role} are in the data"
        note += f"; not {some(missing)}.{genes.hint(missing)}" if missing else "."
        return list(dict.fromkeys(gene for name in listed for gene in genes.find(name))), note


def read_symbols(source: Any, genes: Sequence[str]) -> dict[str, str]:
    """Return the other name of each gene, from a table in which one column names the data's genes."""
    table = Table.find(list(source.items()) if isinstance(source, Mapping) else source, "table of gene names")
    cells, names = table.cells(with_first_row=True), GeneNames(genes)
    ours = max(cells, key=lambda at: names.count(cells[at]))
    if not names.count(cells[ours]):
        raise names.none_match(table.name, list(cells[ours]))
    others = [
        at for at in cells if at != ours and cells[at].any() and not cells[at].iloc[1:].str.isdecimal().all()
    ]
    others = others or [at for at in cells if at != ours and cells[at].any()]
    if not others:
        raise InputError(f"{table.name} needs two columns: gene ids and their symbols.")
    kinds = (headings.SYMBOL, headings.GENE_ID | headings.EITHER_ID - {""})
    theirs = next((at for kind in kinds for at in others if plain(table.header[at]) in kind), others[0])
    pairs = sorted(zip(cells[ours], cells[theirs], strict=True), reverse=True)
    return {gene: symbol for name, symbol in pairs if symbol not in ("", "NA") for gene in names.find(name)}
