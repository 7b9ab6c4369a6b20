import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from grnkit.cli.options import Settings, Workers

if TYPE_CHECKING:
    from grnkit.api.benchmarking import Benchmark


def benchmark(
    suite: Annotated[
        str, typer.Argument(metavar="SUITE", help="A Suite from `grnkit list`, such as dream4.")
    ],
    out: Annotated[
        Path | None, typer.Option("-o", "--out", help="The folder; SUITE-benchmark if not given.")
    ] = None,
    data: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Where the suite's data sets are.")
    ] = None,
    recipe: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A name or file. Repeatable.")
    ] = None,
    seeds: Annotated[int, typer.Option(metavar="N", min=1, help="Run seeds 0 to N - 1.")] = 1,
    sweep: Annotated[
        list[str] | None, typer.Option(metavar="KEY=A,B,C", help="Try each. Repeatable.")
    ] = None,
    settings: Settings = None,
    option: Annotated[list[str] | None, typer.Option(metavar="KEY=VALUE", help="A key of the suite.")] = None,
    only: Annotated[Literal["series", "steady"] | None, typer.Option(help="Use only these samples.")] = None,
    workers: Workers = None,
) -> None:
    """Compare recipes on data sets with known networks."""
    import grnkit
    from grnkit.cli.progress import shown_progress
    from grnkit.core.recipes.document import parse_settings

    out = out or Path(f"{suite}-benchmark")
    table = {"use": suite, **parse_settings(option or ()), **({"data": data} if data else {})}
    with shown_progress() as progress:
        result = grnkit.benchmark(
            table,
            recipe or (),
            seeds=range(seeds),
            sweep=dict(map(_swept, sweep or ())),
            settings=parse_settings(settings or ()),
            only=only,
            out=out,
            workers=workers,
            progress=progress,
            announce=lambda title: print(title, file=sys.stderr, flush=True),
        )
    _print_summary(result)
    plots = grnkit.report.draw_benchmark(result, out)
    print(f"Wrote {', '.join(['runs.tsv', 'summary.tsv', *(plot.name for plot in plots)])} to {out}.")


def _swept(text: str) -> tuple[str, list[Any]]:
    from grnkit.core import InputError
    from grnkit.core.recipes.document import parse_value

    key, _, values = (part.strip() for part in text.partition("="))
    if not key or not values:
        raise InputError(f"--sweep needs KEY=A,B,C, such as method.combiner.mix=0,0.5,1, but got {text!r}.")
    listed = parse_value(values if values.startswith("[") else f"[{values}]")
    return key, listed if isinstance(listed, list) else [parse_value(v.strip()) for v in values.split(",")]


def _print_summary(result: Benchmark) -> None:
    import math

    from grnkit.cli.text import print_table

    def cell(row: dict[str, Any], figure: str) -> str:
        spread = row[f"{figure}_sd"]
        return f"{row[figure]:.3f}" + ("" if math.isnan(spread) else f" +- {spread:.3f}")

    summary = result.summary
    labels = [*result.group_columns, *result.variant_columns, "runs"]
    figures = [name for name in (*result.headline, "cpu_seconds") if name in summary]
    rows = [
        [*(str(row[name]) for name in labels), *(cell(row, f) for f in figures)]
        for row in summary.to_dict("records")
    ]
    print_table([[*labels, *figures], *rows], indent="")
    print("\nMean +- standard deviation over the runs.")
