"""Make a prior from a genome."""

import warnings
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

import pandas as pd

from grnkit.core import InputError
from grnkit.genome.annotation import read_annotation
from grnkit.genome.priors import from_binding, from_motifs
from grnkit.genome.regions import find_promoters, usual_distance
from grnkit.io.tables.opening import on_disk
from grnkit.io.writing import protecting, write_tables

type File = str | Path
_LONGEST_REACH = 1_000_000
_EDGES_AT_ONCE = 200_000


def prior(
    *,
    annotation: File,
    genome: File | None = None,
    motifs: File | None = None,
    peaks: File | Sequence[File] | Mapping[str, File | Sequence[File]] = (),
    upstream: int = 1000,
    downstream: int = 0,
    distance: int | None = None,
    out: File | None = None,
) -> pd.DataFrame:
    """Make a prior from motifs in promoters or open peaks, or from regulators' own ChIP peaks.

    Parameters
    ----------
    annotation
        The genes, as GFF3 or GTF. Any of the files may be gzipped.
    genome
        The sequence, as FASTA. It is needed with ``motifs``.
    motifs
        A JASPAR, MEME or CIS-BP file, or a folder of them. A motif that is named after no gene of the
        annotation is left out, with a warning.
    peaks
        BED or narrowPeak files. With ``motifs`` they are open chromatin, which is scanned in place of
        promoters. Without, they are where regulators bind: ``{"GCN4": "gcn4.bed"}`` or ``["GCN4=gcn4.bed"]``.
    upstream
        How many bases before a gene its promoter may reach. It stops sooner at another gene.
    downstream
        How many bases of the gene itself belong to the promoter.
    distance
        How far from the nearest start of a gene a peak may lie, if it is on no promoter. The default is a
        quarter of the mean spacing of genes, and 10,000 at most.
    out
        A file to write the table to.

    Returns
    -------
    pandas.DataFrame
        A row per edge: ``regulator`` and ``target`` as the annotation's gene ids, and ``weight``, in which
        larger is stronger. Regulators that share a motif have the same ``motif_group``, and the genes'
        symbols follow if the annotation has any. ``attrs["notes"]`` says what was done.

    Examples
    --------
    >>> from pathlib import Path
    >>> _ = Path("genes.gff3").write_text(
    ...     "chr1\\t.\\tgene\\t2001\\t3000\\t.\\t+\\t.\\tID=g1;Name=GCN4\\n"
    ...     "chr1\\t.\\tgene\\t6001\\t7000\\t.\\t+\\t.\\tID=g2;Name=HIS4\\n"
    ... )
    >>> _ = Path("gcn4.bed").write_text("chr1\\t5700\\t5900\\n")
    >>> grnkit.prior(annotation="genes.gff3", peaks={"GCN4": "gcn4.bed"})
      regulator target  weight regulator_symbol target_symbol
    0        g1     g2     1.0             GCN4          HIS4
    """
    for option, bases in {"upstream": upstream, "downstream": downstream, "distance": distance or 0}.items():
        if not 0 <= bases <= _LONGEST_REACH:
            raise InputError(f"--{option} must be from 0 to {_LONGEST_REACH:,} bases, but got {bases}.")
    bound = _peak_files(peaks)
    open_peaks = bound.pop("", [])
    if bound and (motifs or open_peaks):
        raise InputError(
            "Give either --motifs or --peaks REGULATOR=BED. To use both kinds of evidence, make two priors"
            " and give --prior twice."
        )
    if not bound and not (motifs and genome):
        raise InputError(
            "Give --genome and --motifs, or each regulator's own peaks as --peaks REGULATOR=BED."
        )

    genes = read_annotation(on_disk(annotation))
    promoters = find_promoters(genes, upstream, downstream)
    distance = usual_distance(genes) if distance is None else distance
    if motifs and genome:
        evidence = from_motifs(genes, promoters, on_disk(genome), on_disk(motifs), open_peaks, distance)
    else:
        evidence = from_binding(genes, promoters, bound, distance)
    for warning in evidence.warnings:
        warnings.warn(warning, stacklevel=2)
    table = evidence.table(genes)
    if table.empty:
        raise InputError(f"No edge was found. {' '.join(evidence.notes)}")
    table.attrs["notes"] = evidence.notes
    if out is not None:
        inputs = [
            annotation,
            genome,
            motifs,
            *open_peaks,
            *(path for paths in bound.values() for path in paths),
        ]
        with protecting(*filter(None, inputs)):
            starts = range(0, len(table), _EDGES_AT_ONCE)
            write_tables((table.iloc[start : start + _EDGES_AT_ONCE] for start in starts), out)
    return table


def _peak_files(peaks: File | Sequence[File] | Mapping[str, File | Sequence[File]]) -> dict[str, list[Path]]:
    """Return the files of each regulator, and under "" those of no regulator."""
    files = defaultdict(list)
    for name, given in peaks.items() if isinstance(peaks, Mapping) else [("", peaks)]:
        for file in [given] if isinstance(given, str | Path) else given:
            regulator, path = name, str(file)
            if not name and "=" in path and not Path(path).exists():
                regulator, path = path.split("=", 1)
            files[regulator.strip()].append(on_disk(path.strip()))
    return dict(files)
