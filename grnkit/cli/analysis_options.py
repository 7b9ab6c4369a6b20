"""What the commands that analyse a result have in common."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    import pandas as pd

ResultFolder = Annotated[Path, typer.Argument(metavar="OUT", help="A result folder.")]
OutputTable = Annotated[
    Path | None, typer.Option("-o", "--out", metavar="TABLE", help="Write the whole table here.")
]
Between = Annotated[
    tuple[str, str] | None,
    typer.Option(
        metavar="CONDITION CONDITION",
        help="Test the second against the first, across their shared times. CONDITION@TIME is one time.",
    ),
]
SHOWN_CONTRASTS = 20
_SHOWN_GENES = 8


def named(genes: str, symbols: Mapping[str, str], most: int | None = None, separator: str = ", ") -> str:
    """Spell a comma-separated list of genes by their symbols."""
    return separator.join(symbols.get(gene) or gene for gene in genes.split(",")[:most])


def finish(table: pd.DataFrame, out: Path | None, what: str) -> None:
    """Print the table's notes, and write it if asked."""
    from grnkit.cli.text import print_notes, say
    from grnkit.io.writing import write_table

    print_notes(table.attrs.get("notes", ()))
    if out:
        write_table(table, out)
    say(f"Wrote {what} to {out}." if out else f"To save {what}, add -o TABLE.")


def print_responses(table: pd.DataFrame, symbols: Mapping[str, str]) -> None:
    from grnkit.cli.text import say
    from grnkit.core import counted

    counts = list(table.attrs["counts"].items())
    for contrast, count in counts[:SHOWN_CONTRASTS]:
        genes = table[table["contrast"] == contrast].head(count)
        say(f"{contrast}: {counted(count, 'gene')} respond{'s' * (count == 1)}.")
        strongest = genes.loc[genes["change"].abs().nlargest(count).index]
        lists = {"Largest changes": strongest}
        if not genes["is_regulator"].all():
            lists["Among regulators"] = strongest[strongest["is_regulator"]]
        for title, listed in lists.items():
            changes = [
                f"{named(gene['gene'], symbols)} {gene['change']:+.1f}{at_time(gene['when'])}"
                for gene in listed.head(_SHOWN_GENES).to_dict("records")
            ]
            if changes:
                say(f"{title}: {', '.join(changes)}", "  ", "    ")
    if len(counts) > SHOWN_CONTRASTS:
        say(f"The table has {counted(len(counts) - SHOWN_CONTRASTS, 'more contrast')}.")


def at_time(time: float) -> str:
    return "" if time != time else f" at {time:g}"  # NaN is a steady state
