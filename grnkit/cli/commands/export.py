from pathlib import Path
from typing import Annotated

import typer

_FORMATS = (
    "dream, beeline, arboreto, graphml, sif, xlsx, matrix, gmt, decoupler, bnet, sbml-qual or a plugin's."
)


def export(
    result: Annotated[Path, typer.Argument(metavar="OUT", help="A result folder, or any edge list.")],
    file: Annotated[Path, typer.Option("-o", "--out", metavar="FILE", help="The file to write.")],
    kind: Annotated[str | None, typer.Option("--format", metavar="NAME", help=_FORMATS)] = None,
    top: Annotated[int | None, typer.Option(metavar="N", help="Write only the best N edges.")] = None,
    selected_only: Annotated[
        bool, typer.Option("--selected-only", help="Write only the edges that the method selected.")
    ] = False,
    score_column: Annotated[
        str | None, typer.Option(metavar="HEADING", help="The column by which to rank an edge list.")
    ] = None,
) -> None:
    """Write a network for another tool."""
    from grnkit.api import exporting
    from grnkit.cli.text import print_notes, say
    from grnkit.core import counted

    network = exporting.network_of(result, score_column)
    written = exporting.export(network, file, kind, top=top, selected_only=selected_only)
    if written is None:
        say(f"Wrote {file}, and its genes' names to {file}.names.tsv.")
    else:
        say(f"Wrote {counted(written, 'edge')} to {file}.")
    if not result.is_dir():
        print_notes(network.notes)  # how the list was understood
