from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from grnkit.analysis.prediction import Perturbation, StoredModel

_SHOWN, _MOVERS = 10, 5
_VISIBLE = 0.05  # the least log2 fold change that is printed


def predict(
    result: Annotated[Path, typer.Argument(metavar="OUT", help="A result folder that holds a model.")],
    knockouts: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A line for each knockout: its genes, tab-separated.")
    ] = None,
    knockout: Annotated[
        list[str] | None, typer.Option(metavar="GENE,GENE", help="One knockout. Repeatable.")
    ] = None,
    knockdown: Annotated[
        list[str] | None, typer.Option(metavar="GENE,GENE", help="Halve their transcription. Repeatable.")
    ] = None,
    overexpression: Annotated[
        list[str] | None, typer.Option(metavar="GENE,GENE", help="Double their transcription. Repeatable.")
    ] = None,
    stimulus: Annotated[
        str | None, typer.Option(metavar="NAME", help="Predict under this stimulus, at its highest level.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option("-o", "--out", metavar="TABLE", help="Write a row of levels for each here.")
    ] = None,
    labels: Annotated[
        bool, typer.Option("--labels", help="Begin each row of that table with its perturbation.")
    ] = False,
    fold_changes: Annotated[
        Path | None,
        typer.Option(metavar="TABLE", writable=True, help="Write each gene's fold change, with a range."),
    ] = None,
    trajectories: Annotated[
        Path | None,
        typer.Option(metavar="TABLE", writable=True, help="Write a discrete model's levels, step by step."),
    ] = None,
    model_only: Annotated[
        bool, typer.Option("--model-only", help="Do not correct the model with measured knockouts.")
    ] = False,
    unchecked: Annotated[
        bool, typer.Option("--unchecked", help="Give figures without checking the model on held-out samples.")
    ] = False,
) -> None:
    """Predict the steady state after genes are knocked out, knocked down or overexpressed."""
    import pandas as pd

    from grnkit.analysis.prediction import StoredModel
    from grnkit.cli.text import print_notes, say
    from grnkit.core import counted
    from grnkit.io.writing import write_table

    model = StoredModel.of(result, stimulus=stimulus, measured=not model_only, check=not unchecked)
    wanted = model.perturbations(
        knockout=[knockouts or (), knockout or ()],
        knockdown=[knockdown or ()],
        overexpression=[overexpression or ()],
    )
    runs = model.trajectories(wanted) if trajectories else None
    _print_changes(model, wanted)
    print_notes(model.caveats(wanted))
    if out:
        states = model.steady_states(wanted).rename_axis("perturbation")
        write_table(states.reset_index(allow_duplicates=True) if labels else states, out)
        guesses = "" if all(map(model.is_believed, wanted)) else " It holds the model's guesses all the same."
        size = f"{counted(len(wanted), 'perturbation')} x {counted(states.shape[1], 'gene')}"
        say(f"Wrote {size} to {out}.{guesses}")
    if fold_changes:
        write_table(model.fold_changes(wanted), fold_changes)
        say(f"Wrote the fold changes to {fold_changes}.")
    if trajectories and runs is not None:
        write_table(
            pd.concat([runs.index.to_frame(index=False), runs.reset_index(drop=True)], axis=1), trajectories
        )
        say(f"Wrote the trajectories to {trajectories}.")
    elif model.is_discrete:
        say("For each trajectory and attractor, add --trajectories TABLE.")


def _print_changes(model: StoredModel, wanted: list[Perturbation]) -> None:
    from grnkit.cli.text import print_table, say

    shown, rows = wanted[:_SHOWN], []
    table, size = model.fold_changes(shown), len(model.data.genes)
    for number, one in enumerate(shown):
        changes = table.iloc[number * size : (number + 1) * size]
        movers = changes[~changes["gene"].isin(one.genes) & (changes["log2_fold_change"].abs() >= _VISIBLE)]
        moves = ", ".join(
            f"{gene.get('gene_symbol') or gene['gene']} {gene['log2_fold_change']:+.2f}"
            f" ({gene['low']:+.2f} to {gene['high']:+.2f})"
            for gene in movers.head(_MOVERS).to_dict("records")
        )
        if not model.is_believed(one):
            moves = 'no prediction: the model has not predicted held-out data better than "no change"'
        rows.append(
            (
                model.label(one),
                *([_ending(model, one)] if model.is_discrete else []),
                moves or "none that the model knows of",
            )
        )
    first = f", for the first {_SHOWN}" if len(wanted) > _SHOWN else ""
    say(f"Largest log2 fold changes from the wild type, with 80% ranges{first}:")
    print_table(rows)


def _ending(model: StoredModel, knockout: Perturbation) -> str:
    from grnkit.core import counted

    repeats = model.trajectories([knockout]).index.get_level_values("in_attractor")
    steps, period = counted(int(len(repeats) - repeats.values.sum()), "step"), repeats.values.sum()
    if not period:
        return f"no attractor in {steps}"
    return f"{'fixed point' if period == 1 else f'cycle of {period}'} after {steps}"
