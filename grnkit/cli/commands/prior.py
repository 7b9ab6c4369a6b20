from pathlib import Path
from typing import Annotated

import typer

_PEAKS = (
    "With --motifs, open chromatin to scan in place of promoters. Without, a regulator's own ChIP peaks."
    " BED or narrowPeak; may be repeated."
)
_DISTANCE = "How far from a gene's start a peak may lie. The default depends on the spacing of genes."


def prior(
    annotation: Annotated[Path, typer.Option(metavar="GFF", help="The genes, as GFF3 or GTF.")],
    out: Annotated[Path, typer.Option("-o", "--out", metavar="PRIOR", help="The table to write.")],
    genome: Annotated[Path | None, typer.Option(metavar="FASTA", help="The genome's sequence.")] = None,
    motifs: Annotated[
        Path | None, typer.Option(metavar="FILE", help="JASPAR, MEME or CIS-BP motifs; a file or a folder.")
    ] = None,
    peaks: Annotated[list[str] | None, typer.Option(metavar="[REGULATOR=]BED", help=_PEAKS)] = None,
    more_peaks: Annotated[list[str] | None, typer.Argument(metavar="REGULATOR=BED", hidden=True)] = None,
    upstream: Annotated[
        int, typer.Option(metavar="BASES", help="The longest promoter. It stops sooner at another gene.")
    ] = 1000,
    downstream: Annotated[
        int, typer.Option(metavar="BASES", help="How far a promoter runs into its gene.")
    ] = 0,
    distance: Annotated[int | None, typer.Option(metavar="BASES", help=_DISTANCE)] = None,
) -> None:
    """Make a prior from a genome and motifs, or from ChIP peaks."""
    from grnkit.api import priors
    from grnkit.cli.text import print_notes, say
    from grnkit.core import counted

    table = priors.prior(
        annotation=annotation,
        genome=genome,
        motifs=motifs,
        peaks=[*(peaks or ()), *(more_peaks or ())],  # --peaks A=a.bed B=b.bed
        upstream=upstream,
        downstream=downstream,
        distance=distance,
        out=out,
    )
    regulators, targets = table["regulator"].nunique(), table["target"].nunique()
    say(
        f"Wrote {counted(len(table), 'edge')} from {counted(regulators, 'regulator')} to"
        f" {counted(targets, 'gene')} to {out}. Use it with: grnkit run --prior {out} ..."
    )
    print_notes(table.attrs["notes"])
