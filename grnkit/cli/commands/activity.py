from typing import Annotated

import typer

from grnkit.cli.analysis_options import OutputTable, ResultFolder, finish, named

_SHOWN = 10


def activity(
    result: ResultFolder,
    out: OutputTable = None,
    symbols: Annotated[
        bool, typer.Option("--symbols", help="Name the table's rows by gene symbol, where known.")
    ] = False,
) -> None:
    """Estimate each regulator's activity in each sample, from its targets."""
    from grnkit.analysis.activities import activity
    from grnkit.cli.text import print_table, say
    from grnkit.core import counted
    from grnkit.io.results.result import Result

    stored = Result(result)
    table = activity(stored)
    say("The regulators whose activity varies most, in standard deviations of a random set of genes:")
    varying = table.loc[table.std(axis=1).nlargest(_SHOWN).index]
    rows = [
        (
            named(str(name), stored.data.symbols),
            f"{row.min():+.1f} in {row.idxmin()}",
            f"{row.max():+.1f} in {row.idxmax()}",
        )
        for name, row in varying.iterrows()
    ]
    print_table([("", "lowest", "highest"), *rows])
    if symbols:
        table = table.rename(index=dict(stored.data.symbols))
    size = f"{counted(len(table), 'regulator')} x {counted(table.shape[1], 'sample')}"
    finish(table.reset_index(allow_duplicates=True), out, size)
