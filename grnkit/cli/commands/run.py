import shlex
import time
from pathlib import Path
from typing import Annotated, Any

import typer

from grnkit.cli.data_options import with_data_options
from grnkit.cli.options import Seed, Settings, Workers


@with_data_options
def run(
    recipe: Annotated[
        str, typer.Argument(metavar="RECIPE", help="A name from `grnkit list`, or a file.")
    ] = "default",
    *,
    out: Annotated[Path | None, typer.Option("-o", "--out", metavar="OUT", help="The result folder.")] = None,
    gold: Annotated[Path | None, typer.Option(metavar="FILE", help="Known edges to score against.")] = None,
    seed: Seed = None,
    workers: Workers = None,
    settings: Settings = None,
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS", help="A Dask scheduler to use.")] = None,
    data_options: dict[str, Any],
) -> None:
    """Infer a network. Without -o, a recipe NAME writes to NAME-result."""
    from grnkit.api.checking import describe
    from grnkit.api.job import Job
    from grnkit.cli.progress import shown_progress
    from grnkit.cli.summary import print_network
    from grnkit.cli.text import print_notes, print_scores, say
    from grnkit.core.recipes.document import parse_settings

    started = time.perf_counter()
    with shown_progress() as progress:
        changes = parse_settings(settings or ())
        job = Job.plan(None, recipe, seed=seed, settings=changes, gold=gold, data_options=data_options)
        out = out or Path(f"{job.recipe.name}-result")
        print("Data")
        for line in describe(job.data):
            say(line, "  ", "    ")
        print_notes(job.data.notes)
        print(flush=True)
        network, scores = job.run(out=out, workers=workers, scheduler=scheduler, progress=progress)
    print_network(network, already_said=job.data.notes)
    if scores:
        print("\nScores")
        print_scores(scores, scores.notes)
    print()
    say(f"Ran {job.recipe.name} with seed {job.recipe.seed} in {time.perf_counter() - started:.1f} s.")
    say(f"Wrote {out / 'edges.tsv'}, with run.json and recipe.toml.")
    folder = shlex.quote(str(out))
    say(f"Next: grnkit report {folder}")
    if job.data.priors:
        say(f"To see which regulators drive the response: grnkit drivers {folder}")
