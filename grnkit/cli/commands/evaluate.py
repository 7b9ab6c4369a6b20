from pathlib import Path
from typing import Annotated, Literal

import typer


def evaluate(
    edges: Annotated[Path, typer.Argument(metavar="EDGES_OR_OUT", help="A result folder, or any edge list.")],
    gold: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Known edges, unless OUT has them.")
    ] = None,
    evaluator: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="An Evaluator's name, or its table as in a recipe. Repeatable."),
    ] = None,
    among: Annotated[
        Literal["auto", "all", "gold-genes", "gold-regulators", "gold-targets"] | None,
        typer.Option(case_sensitive=False, help="The pairs to score; `grnkit show ranking` explains each."),
    ] = None,
    score_column: Annotated[
        str | None,
        typer.Option(metavar="HEADING", help="The edge list's column to rank by, if it has several."),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the figures as JSON.")] = False,
) -> None:
    """Score a network against a gold standard."""
    import grnkit
    from grnkit.cli.text import print_scores
    from grnkit.core.recipes.document import parse_value
    from grnkit.io.results.result import to_json

    evaluators = [parse_value(text) for text in evaluator or ()]
    scores = grnkit.evaluate(edges, gold, evaluators=evaluators, among=among, score_column=score_column)
    if as_json:
        print(to_json({**scores, "notes": scores.notes}))
    else:
        print_scores(scores, scores.notes)
