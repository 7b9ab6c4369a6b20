"""Lists of regulators or targets: a name a line, a column of a table, one end of a network, or a GAF file."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import Any, Self

import attrs

from grnkit.core import InputError, some
from grnkit.io import headings
from grnkit.io.edges.columns import Ends, holds_values
from grnkit.io.edges.headings import NO, YES, name_column
from grnkit.io.edges.sets import layout_of_sets, read_sets
from grnkit.io.gene_names import GeneNames, unversioned
from grnkit.io.headings import plain, words
from grnkit.io.tables.opening import lines_of
from grnkit.io.tables.table import TextTable

_IS_FACTOR = re.compile("(is)?(tf|transcriptionfactor|regulator)")
_KINDS = words("tf target tg gene non-tf nontf other")  # in a table of a network's nodes
# GO:0003700, DNA-binding transcription factor activity, and the terms below it, those of older releases
# included: activators, repressors, nuclear receptors and sigma factors. A GAF file has only the narrowest.
_FACTOR_TERMS = words(
    "0003700 0000981 0001216 0001217 0001227 0001228 0098531 0141096 0141097 0004879 0003707 0030284 0004883"
    " 0016987 0106250 0000130 0000982 0000996 0001053 0001071 0001077 0001078 0001130 0001131 0001133 0001140"
    " 0001141 0001151 0001199 0001200 0001201 0001202 0001203 0001204 0001205 0001206 0001209 0001210 0001211"
    " 0001212 0001213 0001214 0001215 0001218 0001219 0001220 0003705 0003708 0004880 0004882 0004884 0004886"
    " 0004887 0008434 0038050 0038051 0038052"
)


@attrs.frozen
class GeneList:
    """The columns of a file in which one, not yet known, lists genes. A header is not yet removed."""

    name: str
    columns: list[list[str]]
    other_names: dict[str, list[str]] = attrs.Factory(dict)
    kind: str = "listed"

    @classmethod
    def read(cls, source: Any, role: str) -> Self:
        """``role`` is "regulators" or "targets"."""
        if not isinstance(source, str) and isinstance(source, Iterable) and not hasattr(source, "columns"):
            return cls(f"the {role}", [[str(gene).strip() for gene in source]])
        table = TextTable.find(source, role)
        if _is_gaf(table):
            factors = _annotated_genes(table, only_factors=role == "regulators")
            return cls(table.name, [list(factors)], factors, "annotated")
        if re.search(r"\.(gmt|sif)\b", table.name.lower()):
            edges = read_sets(table, layout_of_sets(table, lambda _: False) or "targets")
            return cls(table.name, [list(getattr(edges, role))], edges.aliases)
        cells = table.cells(with_first_row=True, is_name=lambda _: len(table.header) == 1)
        for at, heading in enumerate(table.header):
            flags = cells[at].str.lower()
            is_flag = flags.iloc[1:].isin([*YES, *NO, "y", "n", "0", "1"]).mean() > 0.5
            # The list of Lambert et al. also holds the genes that it rules out.
            if is_flag and len(table.header) > 1 and _IS_FACTOR.fullmatch(plain(heading)):
                cells = cells[~flags.isin([*NO, "n", "0"])].drop(columns=at)
            elif at and role == "regulators" and flags.iloc[1:].isin(_KINDS).all() and (flags == "tf").any():
                cells = cells[~flags.isin(_KINDS - {"tf"})].drop(columns=at)
        rows = cells.to_numpy()
        return cls(table.name, (rows if len(rows) == 1 else rows.T).tolist())

    @property
    def names(self) -> set[str]:
        """Every cell that could name a listed gene."""
        return {cell for column in [*self.columns, *self.other_names.values()] for cell in column if cell}

    def overlap(self, names: Iterable[str]) -> int:
        among = {unversioned(name).lower() for name in names}
        columns = [*self.columns, [name for names in self.other_names.values() for name in names]]
        return max(len(among & {unversioned(cell).lower() for cell in column}) for column in columns)

    def among(self, genes: GeneNames, role: str) -> tuple[list[str], str]:
        """Return the listed genes that the data has, and a note on the match."""
        listed = self._column(genes, role)
        if listed and _is_heading(listed[0]) and not genes.find(listed[0]):
            listed = listed[1:]
        listed = [name for name in dict.fromkeys(listed) if name and (name[0] != "#" or genes.find(name))]
        if not listed:
            raise InputError(f"{self.name} lists no genes.")
        found, near = genes.match(listed, self.other_names)
        if not found:
            raise genes.none_match(self.name, listed)
        missing = [name for name in listed if name not in found]
        share = f"{len(found):,} of the" if missing else "All"
        note = f"{share} {len(listed):,} {self.kind} {role} are in the data"
        note += f"; not {some(missing)}.{genes.hint(missing)}" if missing else "."
        chosen = dict.fromkeys(gene for name in listed for gene in found.get(name, ()))
        return list(chosen), note + genes.on_near_matches(near)

    def _column(self, genes: GeneNames, role: str) -> list[str]:
        """Return the column that has most of the data's genes or, of a network, the end that is asked for."""
        if len(self.columns) < 2:
            return next(iter(self.columns), [])
        header, end = [column[0] for column in self.columns], role.removesuffix("s")
        named_ends = [column.end if column else "" for column in map(name_column, header)]
        is_matrix = genes.count(header[1:]) > len(header[1:]) / 2 and holds_values(self.columns[1][1:1000])
        if is_matrix:
            in_rows = "regulator" if named_ends[0] == "regulator" else "target"
            return self.columns[0] if end == in_rows else header[1:]
        ends = Ends.named(header)
        wanted = ends.regulator if end == "regulator" else ends.target
        other_end = "target" if end == "regulator" else "regulator"
        excluded = [at for at, named in enumerate(named_ends) if wanted and named == other_end]
        counts = {at: genes.count(column) for at, column in enumerate(self.columns) if at not in excluded}
        best = max(counts, key=counts.__getitem__)
        linked = [at for at in counts if at == best or (counts[at] and self._links_genes(at, best, genes))]
        by_place = linked[0] if end == "regulator" else linked[:2][-1]
        return self.columns[next((at for at in wanted if at in linked), by_place)]

    def _links_genes(self, first: int, second: int, genes: GeneNames) -> bool:
        """Tell the two ends of edges from two names for one gene, such as its id and its symbol."""
        rows = list(zip(self.columns[first], self.columns[second], strict=True))[:1000]
        found = genes.match({name for row in rows for name in row})[0]
        pairs = [(found.get(one), found[other]) for one, other in rows if other in found]
        return sum(one is not None and one != other for one, other in pairs) > len(pairs) / 4


def _is_heading(cell: str) -> bool:
    column = name_column(cell)
    return plain(cell) in headings.NAMING | {"x"} or (column is not None and not cell[-1].isdigit())


def _is_gaf(table: TextTable) -> bool:
    rows = [table.header, *table.head]
    return any(len(row) >= 15 and re.fullmatch(r"GO:\d{7}", row[4]) for row in rows)


def _annotated_genes(table: TextTable, *, only_factors: bool) -> dict[str, list[str]]:
    """Return the symbols in a GO annotation file (GAF), each with the ids and synonyms that no other has."""
    owners = defaultdict(set)
    chosen: dict[str, list[str]] = {}
    with table.open() as handle:
        for line in lines_of(handle, table.name):
            cells = [cell.strip('" ') for cell in line.split(table.separator)]  # GAF has no quoting
            if line.startswith("!") or len(cells) < 11:
                continue
            _, identifier, symbol, qualifiers, term, *_ = cells
            for name in (symbol, identifier, cells[9], *cells[10].split("|")):
                owners[name].add(symbol)
            is_factor = term[3:] in _FACTOR_TERMS and "NOT" not in qualifiers.upper().split("|")
            if is_factor or not only_factors:
                chosen[symbol] = []
    if not chosen:
        raise InputError(
            f"{table.name} marks no gene as a transcription factor (GO:0003700 or a term below it)."
        )
    for name, symbols in owners.items():
        if name and len(symbols) == 1 and min(symbols) in chosen:
            chosen[min(symbols)].append(name)
    return chosen
