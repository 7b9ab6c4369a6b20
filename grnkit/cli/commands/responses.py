from typing import Annotated

import typer

from grnkit.cli.analysis_options import Between, OutputTable, ResultFolder, finish, print_responses


def responses(
    result: ResultFolder,
    between: Between = None,
    fdr: Annotated[
        float, typer.Option(metavar="RATE", help="List genes up to this false-discovery rate; 1 lists all.")
    ] = 0.1,
    out: OutputTable = None,
) -> None:
    """List the genes that change over time or between conditions. It needs no prior."""
    from grnkit.analysis.responding import responses
    from grnkit.core import counted
    from grnkit.io.results.result import Result

    stored = Result(result)
    table = responses(stored, between, fdr=fdr)
    print_responses(table, stored.data.symbols)
    finish(table, out, counted(len(table), "row"))
