import math
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from grnkit.cli.options import Settings, Workers

if TYPE_CHECKING:
    from grnkit.api.benchmarking import Benchmark


def benchmark(
    sets: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="SUITE_OR_FOLDERS",
            help="A Suite from `grnkit list`, such as dream4, or your own folders, each with a gold.tsv.",
        ),
    ] = None,
    out: Annotated[
        Path | None, typer.Option("-o", "--out", help="The folder to write; SUITE-benchmark if not given.")
    ] = None,
    data: Annotated[
        list[Path] | None, typer.Option(metavar="FOLDER", help="Where the suite's data sets are.")
    ] = None,
    gold: Annotated[
        str | None, typer.Option(metavar="NAME", help="The gold standard in each folder, if not gold.tsv.")
    ] = None,
    recipe: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="A recipe's or a Method's name, or a recipe file. Repeatable."),
    ] = None,
    seeds: Annotated[int, typer.Option(metavar="N", min=1, help="Run seeds 0 to N - 1.")] = 1,
    sweep: Annotated[
        list[str] | None, typer.Option(metavar="KEY=A,B,C", help="Try each of these values. Repeatable.")
    ] = None,
    settings: Settings = None,
    option: Annotated[
        list[str] | None, typer.Option(metavar="KEY=VALUE", help="A key from `grnkit show SUITE`.")
    ] = None,
    only: Annotated[Literal["series", "steady"] | None, typer.Option(help="Use only these samples.")] = None,
    workers: Workers = None,
) -> None:
    """Compare recipes on data sets with known networks."""
    import grnkit
    from grnkit.cli.progress import shown_progress
    from grnkit.core.recipes.document import parse_settings
    from grnkit.evaluation.benchmark.folder import RUNS, SUMMARY, BenchmarkFolder

    table = _suite(sets or [], data or [], {"gold": gold, **parse_settings(option or ())})
    out = out or Path(f"{table['use']}-benchmark")
    with shown_progress() as progress:
        result = grnkit.benchmark(
            table,
            recipe or (),
            seeds=seeds,
            sweep=dict(map(_swept, sweep or ())),
            settings=parse_settings(settings or ()),
            only=only,
            out=out,
            workers=workers,
            progress=progress,
            announce=lambda title: print(title, file=sys.stderr, flush=True),
        )
    _print_summary(result)
    with BenchmarkFolder(out.expanduser()).drawing(result) as (alike, scratch):
        plots = grnkit.report.draw_benchmark(alike, scratch)
    print(f"Wrote {', '.join([RUNS, SUMMARY, *(plot.name for plot in plots)])} to {out}.")


def _suite(sets: list[str], data: list[Path], keys: dict[str, Any]) -> dict[str, Any]:
    from grnkit.api.benchmarking import suite_table
    from grnkit.core import InputError, Registry

    if not sets and not data:
        raise InputError("Name a Suite from `grnkit list`, such as confounded, or your own data folders.")
    if not sets:
        return suite_table(data, Registry.load(), keys)
    if data:
        keys = {**keys, "data": data[0] if len(data) == 1 else data}
    return suite_table(sets[0] if len(sets) == 1 else sets, Registry.load(), keys)


def _swept(text: str) -> tuple[str, list[Any]]:
    from grnkit.core import InputError
    from grnkit.core.recipes.document import parse_value

    key, _, values = (part.strip() for part in text.partition("="))
    if not key or not values:
        raise InputError(f"--sweep needs KEY=A,B,C, such as method.combiner.mix=0,0.5,1, but got {text!r}.")
    listed = parse_value(values if values.startswith("[") else f"[{values}]")
    return key, listed if isinstance(listed, list) else [parse_value(v.strip()) for v in values.split(",")]


def _print_summary(result: Benchmark) -> None:
    from grnkit.cli.text import print_notes, print_table
    from grnkit.core import some

    summary = result.summary
    labels = [*result.group_columns, *result.variant_columns, "runs"]
    first, others = result.headline[:1], result.headline[1:]
    wanted = [*first, *(f"{name}_chance" for name in first), "times_chance", *others, "cpu_seconds"]
    figures = [name for name in wanted if name in summary]
    rows = [
        [*(str(row[name]) for name in labels), *(_cell(row, name) for name in figures)]
        for row in summary.to_dict("records")
    ]
    headings = [
        "chance" if name.removesuffix("_chance") in first and name not in first else name for name in figures
    ]
    print_table([[*labels, *headings], *rows], indent="")
    print("\nMean +- standard deviation over the runs. A dash marks a figure that is undefined.")
    unsuited = result.runs[result.runs["status"] == "unsuited"]
    notes = [
        f"{recipe} does not suit {some(cases.unique())}: {reason}"
        for (recipe, reason), cases in unsuited.groupby(["recipe", "reason"], sort=False)["case"]
    ]
    if notes:
        notes.append("The rows for `all` leave those out, so compare the recipes one data set at a time.")
    if "selected_edges" in result.runs and result.scored["selected_edges"].isna().any():
        notes.append("A recipe that only ranks edges has no figures for selected ones.")
    print_notes(notes)


def _cell(row: dict[str, Any], figure: str) -> str:
    mean, spread = row[figure], row.get(f"{figure}_sd", math.nan)
    if math.isnan(mean):
        return "-"
    return (
        f"{mean:.3f}" if math.isnan(spread) or figure.endswith("_chance") else f"{mean:.3f} +- {spread:.3f}"
    )
