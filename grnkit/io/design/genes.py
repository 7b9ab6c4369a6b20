"""Settle which rows are genes: leave out spike-ins, and merge the names that repeat."""

import re
from collections import Counter

import numpy as np

from grnkit.core import InputError, counted, is_sparse, positions, some
from grnkit.io.headings import CONTROL_PROBE
from grnkit.io.readers.reader import Measurements, repeated

_MONTH = r"(jan|feb|m[aä]r|mrz|apr|sep|o[ck]t|nov|de[cz])"
_DATE = re.compile(
    rf"\d\d?[-. /]+{_MONTH}\.?([-. /]+\d+)?|{_MONTH}[- ]\d\d"
    r"|\d{4}-\d\d-\d\d( 00:00:00)?|\d\d?[/.]\d\d?[/.]\d{2,4}",
    re.IGNORECASE,
)
_DAY_NUMBER = re.compile(r"[34]\d{4}")  # how a spreadsheet stores a date


def without_spike_ins(measured: Measurements) -> None:
    is_control = np.array([bool(CONTROL_PROBE.fullmatch(gene)) for gene in measured.genes], bool)
    if not is_control.all():
        measured.leave_out(is_control, "Control probes")


def keep_dates_apart(measured: Measurements) -> None:
    """A spreadsheet turns both MARC1 and MARCH1 into 1-Mar. They are still two genes."""
    dates = set(filter(_DATE.fullmatch, measured.genes))
    if sum(map(str.isdecimal, measured.genes)) < len(measured.genes) / 10:
        dates.update(filter(_DAY_NUMBER.fullmatch, measured.genes))
    if not dates:
        return
    copies = Counter[str]()
    for at, gene in enumerate(measured.genes):
        if gene in dates:
            copies[gene] += 1
            measured.genes[at] = gene if copies[gene] == 1 else f"{gene}_{copies[gene]}"
    named = [gene if count == 1 else f"{gene} ({count} genes, kept apart)" for gene, count in copies.items()]
    measured.notes.append(
        f"A spreadsheet seems to have turned gene names such as SEPT2 into dates: {some(named)}."
    )


def merge_repeated_genes(measured: Measurements, how: str | None) -> None:
    if not (twice := repeated(measured.genes)):
        return
    if how is None:
        raise InputError(
            f"{measured.name}: {counted(len(twice), 'gene name')} stand more than once: {some(twice, 10)}."
            " Choose with --repeated-genes sum (for counts), average (for logs and probes) or first."
        )
    from scipy import sparse

    genes = list(dict.fromkeys(measured.genes))
    gene_of, values = positions(measured.genes, genes), measured.values
    merge = sparse.csr_array((np.ones(len(gene_of)), (np.arange(len(gene_of)), gene_of)))
    if how == "first":
        values = (values.tocsc() if is_sparse(values) else values)[
            :, np.unique(gene_of, return_index=True)[1]
        ]
    elif is_sparse(values):
        values = values @ (merge if how == "sum" else merge / np.bincount(gene_of))
    else:
        present = ~np.isnan(values) @ merge
        totals = np.nan_to_num(values) @ merge
        values = np.where(present > 0, totals if how == "sum" else totals / np.maximum(present, 1), np.nan)
    measured.values, measured.genes = values, genes
    measured.notes.append(f"Merged {counted(len(twice), 'repeated gene')} ({how}): {some(twice)}.")
