"""Match the names in lists, priors and gold standards to the genes of the data."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

import attrs

from grnkit.core import InputError, counted, some
from grnkit.io import headings
from grnkit.io.headings import plain
from grnkit.io.tables.table import TextTable

_ENSEMBL_VERSION = re.compile(r"^(ENS[A-Z]*[GTP]\d{6,})\.\d+$")
_VERSION = re.compile(r"\.\d+$")
_REFSEQ = re.compile(r"[NXY][MRP]_\d+\.\d+")
_YEAST_PROTEIN = re.compile(r"[A-Z][a-z]{2}\d+([cw](-[a-z])?)?p")  # Gcn4p
_SEPARATORS = str.maketrans("._", "--")  # R turns HLA-A into HLA.A
_NEAR_MISSES: dict[str, Callable[[str], str]] = {
    "letter case": str.lower,
    "the version after the dot": lambda name: _VERSION.sub("", name),
    "case and punctuation": plain,
}


def _loose(name: str) -> str:
    return name.lower().translate(_SEPARATORS)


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

    @cached_property
    def _loosely_known(self) -> tuple[dict[str, set[str]], dict[str, set[str]]]:
        """The known names by their loose spelling, and those that have a version by that of the rest."""
        whole, stems = defaultdict(set), defaultdict(set)
        for name in self._known:
            whole[_loose(name)].add(name)
            if _VERSION.search(name):
                stems[_loose(_VERSION.sub("", name))].add(name)
        return dict(whole), dict(stems)

    def _nearest(self, name: str) -> str | None:
        """Return the one known name that differs only in letter case, a version or a protein's p."""
        whole, stems = self._loosely_known
        stem = _loose(_VERSION.sub("", name))
        close = whole.get(_loose(name)) or whole.get(stem) or stems.get(_loose(name))
        # Elsewhere, two numbers after one stem are two genes, as in the worm's F23B2.1 and F23B2.5.
        if not close and _REFSEQ.fullmatch(name):
            close = stems.get(stem)
        if not close and _YEAST_PROTEIN.fullmatch(name):
            close = whole.get(_loose(name[:-1]))
        return min(close) if close and len({self._known[other] for other in close}) == 1 else None

    def resembles(self, name: str) -> bool:
        return bool(self.find(name) or self._nearest(name))

    def match(
        self, names: Iterable[str], other_names: Mapping[str, Sequence[str]] | None = None
    ) -> tuple[dict[str, tuple[str, ...]], dict[str, str]]:
        """Return the genes of each name in one list that has any, and the names that only nearly matched."""
        spellings = {name: [name, *(other_names or {}).get(name, ())] for name in names}
        found = {name: next(filter(None, map(self.find, spellings[name])), ()) for name in spellings}
        nearest = {
            name: next(filter(None, map(self._nearest, spellings[name])), "")
            for name in found
            if not found[name]
        }
        near = {name: known for name, known in nearest.items() if known}
        # In flies Dl and dl are two genes. So a first letter counts, if most of the list matches as it is.
        if near and len(near) <= len(found) - len(nearest) and self._case_matters:
            near = {name: known for name, known in near.items() if name[1:] != known[1:]}
        found |= {name: self._known[known] for name, known in near.items()}
        return {name: genes for name, genes in found.items() if genes}, near

    @cached_property
    def _case_matters(self) -> bool:
        return len({name.lower() for name in self._known}) < len(self._known)

    @staticmethod
    def on_near_matches(near: Mapping[str, str]) -> str:
        examples = some((f"{name} as {known}" for name, known in near.items()), 3)
        count = counted(len(near), "name")
        return (
            f" {count} matched apart from letter case, punctuation or a suffix ({examples})." if near else ""
        )

    def count(self, names: Iterable[str]) -> int:
        return sum(map(self.resembles, set(names)))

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


def read_symbols(source: Any, genes: Sequence[str]) -> dict[str, str]:
    """Return the other name of each gene, from a table in which one column names the data's genes."""
    table = TextTable.find(
        list(source.items()) if isinstance(source, Mapping) else source, "table of gene names"
    )
    cells, names = table.cells(with_first_row=True), GeneNames(genes)
    ours = max(cells, key=lambda at: names.count(cells[at]))
    if not any(map(names.find, cells[ours])):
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
