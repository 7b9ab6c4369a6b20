from typing import Annotated

import typer

from grnkit.cli.analysis_options import OutputTable, ResultFolder, finish, named


def suggest(
    result: ResultFolder,
    top: Annotated[int, typer.Option(metavar="N", min=1, help="How many regulators to list.")] = 10,
    out: OutputTable = None,
) -> None:
    """Say which regulators to knock out next, by what each experiment is expected to settle."""
    from grnkit.analysis.suggestion import drivers_to_test, suggest
    from grnkit.cli.text import print_table, say
    from grnkit.core import counted
    from grnkit.io.results.result import Result

    stored = Result(result)
    table, symbols = suggest(stored, top), stored.network.symbols
    table["targets"] = [",".join(targets) for targets in table["targets"]]
    rows = [
        (
            f"{rank}.",
            named(row["regulator"], symbols),
            f"{row['reason']} Watch {named(row['targets'], symbols)}.",
        )
        for rank, row in enumerate(table.to_dict("records"), start=1)
    ]
    if leads := drivers_to_test(stored):
        names = named(",".join(leads), symbols)
        say(f"These data settle no edge. First perturb what drives the response: {names}.")
        say("To settle the most edges, whatever they have to do with this response:")
    print_table(rows)
    finish(table, out, counted(len(table), "suggestion"))
