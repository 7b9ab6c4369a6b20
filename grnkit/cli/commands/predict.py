from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from grnkit.analysis.measured_knockouts import Knockout
    from grnkit.analysis.prediction import StoredModel

_SHOWN, _MOVERS = 10, 5


def predict(
    result: Annotated[Path, typer.Argument(metavar="OUT", help="A result folder that holds a model.")],
    knockouts: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A line for each knockout: its genes, tab-separated.")
    ] = None,
    knockout: Annotated[
        list[str] | None, typer.Option(metavar="GENE,GENE", help="One knockout. Repeatable.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option("-o", "--out", metavar="TABLE", help="Write a row for each knockout here.")
    ] = None,
    trajectories: Annotated[
        Path | None, typer.Option(metavar="TABLE", help="Write a discrete model's levels, step by step.")
    ] = None,
    model_only: Annotated[
        bool, typer.Option("--model-only", help="Do not correct the model with measured knockouts.")
    ] = False,
) -> None:
    """Predict the steady state after one or several genes are knocked out."""
    import pandas as pd

    from grnkit.analysis.prediction import StoredModel
    from grnkit.cli.text import print_notes, print_table, say
    from grnkit.core import InputError, counted
    from grnkit.io.writing import write_table

    model = StoredModel.of(result)
    wanted = [genes for given in (knockouts, knockout) if given for genes in model.knockouts(given)]
    if not wanted:
        raise InputError("Say what to knock out: give --knockouts FILE, or --knockout GENE.")
    runs = model.trajectories(wanted) if trajectories else None
    states = model.steady_states([(), *wanted], measured=not model_only)
    wild, states = states.iloc[0], states.iloc[1:]
    print(
        "Largest changes from the wild type" + (f", for the first {_SHOWN}" if len(wanted) > _SHOWN else "")
    )
    rows = []
    for genes, (name, state) in zip(wanted[:_SHOWN], states.iterrows(), strict=False):
        change = (state - wild).drop(list(genes))
        movers = change[change.abs() > 1e-9 * wild.abs().max()].abs().nlargest(_MOVERS).index
        moves = ", ".join(f"{model.label((gene,))} {change[gene]:+.3g}" for gene in movers)
        rows.append((str(name), *([_ending(model, genes)] if model.is_discrete else []), moves or "none"))
    print_table(rows)
    print_notes(model.caveats(wanted))
    if out:
        write_table(states, out)
        say(f"Wrote {counted(len(wanted), 'knockout')} x {counted(len(wild), 'gene')} to {out}.")
    if trajectories and runs is not None:
        steps = runs.index.to_frame(index=False)
        steps["in_attractor"] = steps["in_attractor"].map({True: "true", False: "false"})
        write_table(pd.concat([steps, runs.reset_index(drop=True)], axis=1), trajectories)
        say(f"Wrote the trajectories to {trajectories}.")
    elif model.is_discrete:
        say("For each trajectory and attractor, add --trajectories TABLE.")


def _ending(model: StoredModel, genes: Knockout) -> str:
    from grnkit.core import counted

    repeats = model.trajectories([genes]).index.get_level_values("in_attractor")
    steps, period = counted(int(len(repeats) - repeats.values.sum()), "step"), repeats.values.sum()
    if not period:
        return f"no attractor in {steps}"
    return f"{'fixed point' if period == 1 else f'cycle of {period}'} after {steps}"
