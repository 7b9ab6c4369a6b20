"""The genes of a GFF3 or GTF file."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from urllib.parse import unquote

import attrs
import numpy as np

from grnkit.core import Array, Bools, InputError, Ints, natural_key
from grnkit.io.gene_names import GeneNames
from grnkit.io.tables.opening import lines_of, open_text

# GFF3 writes key=value, and GTF writes key "value".
_ATTRIBUTE = re.compile(r'(\w+)(?:\s*=\s*|\s+)("[^"]*"|[^;]*)')
_ID_PREFIX = re.compile("^gene[:-]")  # Ensembl's and NCBI's; expression tables do not have it
_SYMBOL_KEYS = ("gene_name", "gene_symbol", "gene", "symbol", "name")
_GENE_PARTS = ("transcript", "mrna", "exon", "cds")


def chromosome_key(name: str) -> str:
    """Give the same key to chr1, Chr1 and 1, and to chrM and MT."""
    key = re.sub(r"^chr(omosome)?_?(?=.)", "", name.lower())
    return "mt" if key in ("m", "mito") else key


@attrs.frozen(kw_only=True, eq=False, slots=False)
class Annotation:
    """Arrays with an entry per gene. Positions count from 0, and an end is one past the last base."""

    name: str
    ids: Array
    symbols: Array  # "" where there is none
    chromosomes: Ints  # indexes ``chromosome_names``
    starts: Ints
    ends: Ints
    forward: Bools
    chromosome_names: tuple[str, ...]
    circular: frozenset[str]
    aliases: dict[str, set[str]]  # the ids that have each other name, in lower case

    @cached_property
    def _names(self) -> GeneNames:
        return GeneNames(list(self.ids), {i: s for i, s in zip(self.ids, self.symbols, strict=True) if s})

    @cached_property
    def _chromosome_numbers(self) -> dict[str, int]:
        exact = {name: number for number, name in enumerate(self.chromosome_names)}
        return {chromosome_key(name): number for name, number in exact.items()} | exact

    def chromosome(self, name: str) -> int:
        """Return the number of the chromosome that another file calls so, or -1."""
        return self._chromosome_numbers.get(name, self._chromosome_numbers.get(chromosome_key(name), -1))

    def find(self, name: str) -> tuple[str, ...]:
        """Return the genes with this id or symbol, perhaps in another case, or else one with this alias."""
        aliased = self.aliases.get(name.lower(), set())
        return self._names.match([name])[0].get(name) or (tuple(aliased) if len(aliased) == 1 else ())


@attrs.define
class _Gene:
    chromosome: str
    start: int
    end: int
    forward: bool
    symbol: str


def read_annotation(path: Path) -> Annotation:
    """Read the lines of genes or, in a file without any, the extent of each gene's transcripts or exons."""
    genes: dict[str, _Gene] = {}
    circular: set[str] = set()
    aliases = defaultdict(set)
    for whole_genes in (True, False):
        for cells, attributes in _features(path, circular, whole_genes=whole_genes):
            gene_id = _gene_id(attributes, whole_genes=whole_genes)
            if not gene_id:
                continue
            symbol = next((attributes[key] for key in _SYMBOL_KEYS if attributes.get(key)), "")
            part = _Gene(cells[0], int(cells[3]) - 1, int(cells[4]), cells[6] == "+", symbol)
            gene = genes.setdefault(gene_id, part)
            if not whole_genes and (gene.chromosome, gene.forward) == (part.chromosome, part.forward):
                gene.start, gene.end = min(gene.start, part.start), max(gene.end, part.end)
            for key in ("alias", "gene_synonym", "locus_tag", "old_locus_tag", "name"):
                for alias in attributes.get(key, "").split(","):
                    aliases[alias.strip().lower()].add(gene_id)
        if genes:
            break
    else:
        raise InputError(
            f"{path} has no genes. An annotation is a GFF3 or GTF file: nine columns separated by tabs,"
            " with a strand and an id for each gene."
        )
    aliases.pop("", None)
    ids = sorted(genes, key=natural_key)
    ordered = [genes[gene_id] for gene_id in ids]
    names, numbers = np.unique([gene.chromosome for gene in ordered], return_inverse=True)
    return Annotation(
        name=str(path),
        ids=np.array(ids, object),
        symbols=np.array([gene.symbol for gene in ordered], object),
        chromosomes=numbers,
        starts=np.array([gene.start for gene in ordered]),
        ends=np.array([gene.end for gene in ordered]),
        forward=np.array([gene.forward for gene in ordered]),
        chromosome_names=tuple(names.tolist()),
        circular=frozenset(circular),
        aliases=dict(aliases),
    )


def _features(
    path: Path, circular: set[str], *, whole_genes: bool
) -> Iterator[tuple[list[str], dict[str, str]]]:
    """Yield the cells and attributes of the wanted lines, and add each circular chromosome to the set."""
    with open_text(path) as handle:
        for number, line in enumerate(lines_of(handle, str(path)), start=1):
            if line.startswith(("##FASTA", ">")):
                return
            cells = line.split("\t", 8)
            if len(cells) < 9 or line.startswith("#"):
                continue
            kind = cells[2].strip().lower()
            if kind in ("region", "chromosome") and "is_circular=true" in cells[8].lower():
                circular.add(cells[0].strip())
            if not (kind.endswith("gene") if whole_genes else kind in _GENE_PARTS):
                continue
            cells = [cell.strip() for cell in cells]
            if not (cells[3].isdecimal() and cells[4].isdecimal() and int(cells[3]) <= int(cells[4]) < 2**32):
                raise InputError(f"{path}, line {number}: {cells[3]} to {cells[4]} is no range of positions.")
            if cells[6] in ("+", "-"):
                pairs = _ATTRIBUTE.findall(cells[8])
                yield cells, {key.lower(): unquote(value.strip('" ')) for key, value in pairs}


def _gene_id(attributes: dict[str, str], *, whole_genes: bool) -> str:
    keys = ("gene_id", "id", "locus_tag", "name") if whole_genes else ("gene_id", "locus_tag", "parent", "id")
    key = next((key for key in keys if attributes.get(key)), None)
    return "" if key is None else _ID_PREFIX.sub("", attributes[key])
