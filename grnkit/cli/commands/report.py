from pathlib import Path
from typing import Annotated

import typer


def report(
    out: Annotated[Path, typer.Argument(metavar="OUT", help="A result folder.")],
    page: Annotated[
        Path | None,
        typer.Option("-o", "--out", metavar="FILE", help="The page; OUT/report.html if not given."),
    ] = None,
    title: Annotated[
        str, typer.Option(metavar="TEXT", help="The heading of the page.")
    ] = "Gene regulatory network",
) -> None:
    """Write a result as one HTML page that opens offline."""
    from grnkit.cli.text import say
    from grnkit.report import write_report

    path = write_report(out, page, title=title)
    say(f"Wrote {path} ({path.stat().st_size / 1e6:.1f} MB). Open it in a browser.")
