from pathlib import Path
from typing import Annotated, Any

import typer

from grnkit.cli.data_options import with_data_options
from grnkit.cli.options import Settings


@with_data_options
def check(
    recipe: Annotated[
        str | None, typer.Argument(metavar="[RECIPE]", help="The recipe to check the data against.")
    ] = None,
    *,
    gold: Annotated[Path | None, typer.Option(metavar="FILE", help="Known edges to match.")] = None,
    settings: Settings = None,
    write_sheet: Annotated[
        Path | None,
        typer.Option(metavar="FILE", writable=True, help="Write the sample sheet as it was understood."),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the findings as JSON.")] = False,
    data_options: dict[str, Any],
) -> None:
    """Say what was read, what looks wrong, and which recipes suit it."""
    import grnkit
    from grnkit.cli.text import print_notes, say
    from grnkit.core.recipes.document import parse_settings
    from grnkit.io.results.result import to_json

    checked = grnkit.check(None, recipe, gold=gold, settings=parse_settings(settings or ()), **data_options)
    if write_sheet:
        checked.write_sheet(write_sheet)
    if as_json:
        print(to_json(checked.facts()))
        return
    for title, lines in checked.sections().items():
        if lines:
            print(title)
            print_notes(lines)
    if write_sheet:
        say(f"Wrote {write_sheet}. Correct it if need be, and give it as --samples.")
