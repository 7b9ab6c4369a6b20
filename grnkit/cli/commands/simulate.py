import shlex
from pathlib import Path
from typing import Annotated

import typer

from grnkit.cli.options import Seed


def simulate(
    model: Annotated[
        str, typer.Argument(metavar="MODEL", help="A Simulator from `grnkit list`.")
    ] = "kinetic",
    *,
    out: Annotated[Path, typer.Option("-o", "--out", metavar="FOLDER", help="Where to write the files.")],
    genes: Annotated[int | None, typer.Option(metavar="N", help="Short for --set genes=N.")] = None,
    seed: Seed = None,
    settings: Annotated[
        list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="A key from `grnkit show MODEL`.")
    ] = None,
) -> None:
    """Simulate a table, its sample sheet and the true network."""
    import grnkit
    from grnkit.api.checking import describe
    from grnkit.cli.text import say
    from grnkit.core.recipes.document import parse_settings

    table = {"use": model, **parse_settings(settings or ())}
    simulation = grnkit.simulate(table, genes=genes, seed=seed or 0, out=out)
    for line in describe(simulation.data):
        say(line)
    data, gold = (shlex.quote(str(path)) for path in (out, out / "gold.tsv"))
    say(f"Wrote expression.tsv, samples.tsv, regulators.txt and gold.tsv to {out}.")
    say(f"Next: grnkit run --data {data} --gold {gold} -o result")
