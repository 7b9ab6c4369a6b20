import shlex
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from grnkit.cli.data_options import with_data_options
from grnkit.cli.options import Seed, Settings, Workers

if TYPE_CHECKING:
    from grnkit.core import Network

_TOP = 10
_SIGNS = {"+": "activates", "-": "represses", "": ""}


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
    _print_edges(network)
    print_notes(note for note in network.notes if note not in job.data.notes)
    if scores:
        print("\nScores")
        print_scores(scores, scores.notes)
    print()
    say(f"Ran {job.recipe.name} with seed {job.recipe.seed} in {time.perf_counter() - started:.1f} s.")
    say(f"Wrote {out / 'edges.tsv'}, with run.json and recipe.toml.")
    say(f"Next: grnkit report {shlex.quote(str(out))}")


def _print_edges(network: Network) -> None:

    from grnkit.cli.text import print_table, say

    def label(gene: str) -> str:
        return network.symbols.get(gene) or gene

    candidates = network.candidate_counts
    selected = None if network.selected is None else network.selected.sum(axis=1)

    def count(rows: Any) -> str:
        chosen = "" if selected is None else f", {selected @ rows:,} selected"
        return f"{candidates @ rows:,}{chosen}"

    # A stimulus is easy to find, and its edges would crowd out those between genes.
    genes = ~network.is_stimulus
    say(f"Top edges of {count(genes)} (score: {network.meaning})")
    print_table(
        (label(edge.regulator), "->", label(edge.target), f"{edge.score:.4g}", _SIGNS[edge.sign])
        for edge in network.edge_table(*network.ranking(_TOP, genes[:, None])).itertuples()
    )
    if network.stimuli:
        say(f"Also edges from stimuli: {count(~genes)}.", "  ")
