"""Files with a line for each regulator and any number of targets on it: GMT, SIF and adjacency lists."""

import re
from itertools import chain, zip_longest
from pathlib import Path

import attrs
import numpy as np
import pandas as pd

from grnkit.core import InputError
from grnkit.io.edges.columns import IsGene, has_edge_headings, is_value
from grnkit.io.edges.headings import name_column, sign_of
from grnkit.io.edges.listed import Listed
from grnkit.io.tables.numbers import MISSING
from grnkit.io.tables.table import TextTable

# What SCENIC and MSigDB add to a regulator's name: SOX2(+), SOX2_extended (25g), SOX2_TARGET_GENES
_SET_NAME = re.compile(
    r"(.+?)(?:[ _](?:extended|regulon|targets|target_genes))?(?:[ _]?\(([+-])\))?(?:[ _]?\(\d+g\))?",
    re.IGNORECASE | re.DOTALL,
)
_WEIGHTED = re.compile(r"(.+),-?\d+(\.\d+)?(e-?\d+)?")  # as Enrichr writes a gene


def layout_of_sets(table: TextTable, is_gene: IsGene) -> str | None:
    """Say what follows the regulator on a line: "type", "description" or the targets. None for a table."""
    suffixes = Path(table.name.lower()).suffixes
    if ".gmt" in suffixes or ".gmx" in suffixes:
        return "description"
    if ".adj" in suffixes:
        return "weighted targets"
    rows = [_trimmed(row) for row in [table.header, *table.head]]
    long = [row for row in rows if len(row) > 2]
    if ".sif" in suffixes or (long and all(sign_of(row[1]) is not None for row in long)):
        return "type"
    later = [cell for row in long for cell in row[2:] if cell]
    if not later or any(map(is_value, later)) or not rows[0][0] or is_value(rows[-1][0]):
        return None
    seconds = {row[1] for row in long}
    genes_follow = sum(map(is_gene, later)) > len(later) / 2
    ragged = len(set(map(len, long))) > 1
    if all(cell in MISSING or re.search(r"\s|://", cell) for cell in seconds - {row[0] for row in long}):
        return "description" if ragged or genes_follow or not any(seconds) else None
    if genes_follow and not any(map(is_gene, seconds)):
        return "description"
    if len(seconds) == 1 < len(set(later)) and len(long) > 2 and not is_gene(long[0][1]):
        return "type"
    # With no data to say what is a gene, lines of unequal length must do.
    may_be_genes = not any(map(is_gene, seconds)) and not any(" " in cell for cell in later)
    headed = any(map(name_column, rows[0]))
    return "targets" if genes_follow or (ragged and may_be_genes and not headed) else None


def _trimmed(row: list[str]) -> list[str]:
    return row[: max((at + 1 for at, cell in enumerate(row) if cell), default=0)]


def read_sets(table: TextTable, layout: str) -> Listed:
    rows = [row for _, row in table.rows()]
    if ".gmx" in table.name.lower():  # GMT with a column for each set
        rows = [list(column) for column in zip_longest(*rows, fillvalue="")]
    rows = [_trimmed(row) for row in rows if row and row[0] and not row[0].startswith(("#", ">"))]
    if all(len(row) == 1 for row in rows):  # spaces delimit where a SIF file has no tab
        rows = [row[0].split() for row in rows]
    skipped = 1 if layout.endswith("targets") else 2
    rows = [row for row in rows if len(row) > skipped]
    if rows and has_edge_headings(rows[0][: skipped + 1]) and not rows[0][0][-1].isdigit():
        rows = rows[1:]  # a header
    if not rows:
        raise InputError(f"{table.name} lists no edges.")
    regulators = [row[0] for row in rows]
    signs = [sign_of(row[1]) or 0 if layout == "type" else 0 for row in rows]
    members = [[cell for cell in row[skipped:] if cell] for row in rows]
    if layout == "weighted targets":  # ARACNe follows each target with its mutual information
        members = [list(map(",".join, zip(cells[::2], cells[1::2], strict=False))) for cells in members]
    targets, sizes, numbers = list(chain(*members)), list(map(len, members)), None
    if all(map(_WEIGHTED.fullmatch, targets)):
        numbers = np.array([cell.rpartition(",")[2] for cell in targets], float)
        targets = [cell.rpartition(",")[0] for cell in targets]
    listed = Listed(
        name=table.name,
        regulators=np.repeat(np.array(regulators, object), sizes),
        targets=np.array(targets, object),
        numbers=numbers,
        signs=np.repeat(np.array(signs, np.int8), sizes),
        directed=not all(row[1] == "pp" for row in rows),
        headed=False,
        notes=table.notes,
    )
    return listed if layout == "type" else named_after_regulons(listed)


def named_after_regulons(listed: Listed) -> Listed:
    """Take each regulator's name, and perhaps a sign, out of the name of its set of targets."""
    codes, distinct = pd.factorize(listed.regulators)
    parts = [match.groups("") for match in map(_SET_NAME.fullmatch, distinct) if match]
    names = np.array([name for name, _ in parts], object)
    signs = np.array([sign_of(sign) or 0 for _, sign in parts], np.int8)[codes]
    return attrs.evolve(
        listed,
        regulators=names[codes],
        signs=np.where(signs, signs, listed.signs),
        # ChEA and Enrichr follow a regulator's name with that of the experiment.
        aliases={name: re.split("[ _]", name)[:1] for name in names} | listed.aliases,
    )
