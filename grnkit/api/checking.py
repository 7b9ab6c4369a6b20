"""Say what was read, what looks wrong, and which recipes suit it."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Unpack

import attrs
import numpy as np

from grnkit.api import recipes
from grnkit.api.keywords import DataKeywords, EdgeSource, TableSource, with_data_keywords
from grnkit.api.preparation import cleaned, vetted
from grnkit.api.reading import AnnDataLike, with_options
from grnkit.core import Dataset, EdgeList, InputError, Registry, counted, some
from grnkit.core.matrices import stored
from grnkit.core.samples import PERTURBATIONS
from grnkit.io.dataset_files import sample_sheet
from grnkit.io.edges.reading import read_gold
from grnkit.io.options import ReadOptions
from grnkit.io.reading import ColumnUses, read_explained
from grnkit.io.writing import write_table

_SCALES = {
    "counts": "counts",
    "linear": "on a linear scale",
    "log": "on a log scale",
    None: "of unknown scale",
}
_ON_COLUMNS = "Sample columns "  # a note that the section on columns says in full


@attrs.frozen(kw_only=True, eq=False, repr=False)
class Checked:
    """What ``check`` found. Print it to read it."""

    data: Dataset  # as read, before any transform
    columns: ColumnUses
    notes: tuple[str, ...]
    gold: Mapping[str, int] | None
    suitable: tuple[str, ...]
    unsuitable: Mapping[str, str]  # recipe -> why

    def facts(self) -> dict[str, Any]:
        """Return plain values, as `grnkit check --json` prints them."""
        data, samples = self.data, self.data.samples
        return {
            "genes": len(data.genes),
            "samples": len(set(samples.names)),
            "series": len(set(samples.series) - {""}),
            "times": np.unique(samples.time[~samples.steady]).tolist(),
            "conditions": len(samples.courses),
            "steady_states": int(samples.steady.sum()),
            "replicates": _replicates(data)[1],
            "regulators": len(data.regulators),
            "targets": len(data.targets),
            "values": data.scale,
            "missing_values": int(np.isnan(stored(data.values)).sum()),
            "perturbations": {kind: len(samples.perturbed(kind)) for kind in PERTURBATIONS},
            "stimuli": list(samples.stimuli),
            "batches": len(set(samples.batch) - {""}),
            "prior_edges": [len(prior) for prior in data.priors],
            "gold": self.gold,
            "columns": {file: dict(uses) for file, uses in self.columns.items()},
            "notes": list(self.notes),
            "suitable_recipes": list(self.suitable),
            "unsuitable_recipes": dict(self.unsuitable),
        }

    def sections(self) -> dict[str, list[str]]:
        gold = (
            []
            if self.gold is None
            else [
                f"Gold standard: {self.gold['candidates']:,} of its {counted(self.gold['edges'], 'edge')} are"
                f" candidates, from {counted(self.gold['regulators'], 'regulator')}."
            ]
        )
        reasons = {
            why: [name for name, its in self.unsuitable.items() if its == why]
            for why in self.unsuitable.values()
        }
        advice = [f"These suit the data: {', '.join(self.suitable)}."] if self.suitable else []
        advice += [
            f"Not {', '.join(names)}: {why.partition('. ')[0].rstrip('.')}." for why, names in reasons.items()
        ]
        return {
            "Data": [*describe(self.data), *gold],
            "Columns": [_column_uses(file, uses) for file, uses in self.columns.items() if uses],
            "Notes": [note for note in self.notes if not (self.columns and note.startswith(_ON_COLUMNS))],
            "Recipes": advice,
        }

    def __repr__(self) -> str:
        return "\n".join("\n  ".join([title, *lines]) for title, lines in self.sections().items() if lines)

    def write_sheet(self, path: str | Path) -> None:
        """Write the sample sheet as it was understood, but never over a file, which may hold corrections."""
        if Path(path).expanduser().exists():
            raise InputError(f"{path} exists already. Choose another name, or remove it first.")
        write_table(sample_sheet(self.data.samples), path)


@with_data_keywords
def check(
    source: TableSource | AnnDataLike | Dataset | None = None,
    recipe: recipes.RecipeLike | None = None,
    *,
    gold: EdgeSource | None = None,
    settings: Mapping[str, Any] | None = None,
    **options: Unpack[DataKeywords],
) -> Checked:
    """Read data as ``read`` does, and make the checks of a run without doing its work.

    Parameters
    ----------
    source : path, DataFrame, AnnData or Dataset, optional
        The expression data. It may be left out if the recipe names its own.
    recipe : str, path or Recipe, optional
        A recipe whose [data] table applies. It is an error if it cannot use the data.
    gold : path, DataFrame or list, optional
        Known edges, to count how many of them are candidates.
    settings : dict, optional
        Changes to the recipe, as with ``--set``.
    **options

    Returns
    -------
    Checked
        What was read, how each column was understood, what looks wrong, and which recipes suit the data.
        Print it, take plain values from ``facts()``, or save the design with ``write_sheet(path)``.

    Examples
    --------
    >>> import pandas as pd
    >>> table = pd.DataFrame({"time": [0, 2, 4], "GATA1": [5.1, 6.3, 8.2], "KLF1": [7.0, 7.4, 9.9]})
    >>> checked = grnkit.check(table)
    >>> checked.columns["table"]
    {'time': 'time', 'GATA1': 'gene', 'KLF1': 'gene'}
    >>> checked.facts()["times"]
    [0.0, 2.0, 4.0]
    """
    registry = Registry.load()
    chosen = recipes.recipe(recipe or "default", settings, registry)
    columns: ColumnUses = {}
    if not isinstance(source, Dataset):
        data, columns = read_explained(with_options(chosen.data or ReadOptions(), source, options), registry)
    elif options:
        raise InputError(f"A Dataset is already read, so {some(options)} cannot apply to it.")
    else:
        data = source
    known = chosen.evaluate.gold if gold is None else gold
    edges = None if known is None else read_gold(known, data.genes, data.symbols)
    ready = cleaned(data, chosen)
    notes = [*ready.notes, *(edges.notes if edges else ())]
    try:
        notes += vetted(ready, chosen.method)
    except InputError:
        if recipe is not None:
            raise
    unsuitable, suitable = {}, []
    for name in sorted(registry.recipes, key=lambda name: (name != "default", name)):
        try:
            other = recipes.recipe(name, None, registry)
            if other.data is None:  # one with data of its own is an example
                vetted(ready, other.method)
                suitable.append(name)
        except InputError as error:
            unsuitable[name] = str(error)
    matches = None if edges is None else _gold_matches(edges, ready)
    return Checked(
        data=data,
        columns=columns,
        notes=tuple(notes),
        gold=matches,
        suitable=tuple(suitable),
        unsuitable=unsuitable,
    )


def _column_uses(file: str, uses: Mapping[str, str]) -> str:
    """List every column by its use, but only the first few genes or samples."""
    by_use = defaultdict(list)
    for heading, use in uses.items():
        by_use[use].append(heading or "(no heading)")
    parts = [
        f"{use}: {some(found, 4 if use in ('gene', 'sample') else 100)}" for use, found in by_use.items()
    ]
    return f"In the {file}, {'; '.join(parts)}."


def _gold_matches(gold: EdgeList, data: Dataset) -> dict[str, int]:
    inside = gold.locate(data.regulators, data.targets)[2]
    inside = inside[(gold.weights[inside] != 0) & (gold.regulators[inside] != gold.targets[inside])]
    return {
        "edges": int(np.count_nonzero(gold.weights)),
        "candidates": len(inside),
        "regulators": len(np.unique(gold.regulators[inside])),
    }


def _replicates(data: Dataset) -> tuple[int, int]:
    sizes = np.bincount(data.samples.replicate_group)
    return int(sizes.min()), int(sizes.max())


def _span(low: int, high: int) -> str:
    return f"{low:,}" if low == high else f"{low:,} to {high:,}"


def describe(data: Dataset) -> list[str]:
    """Return a few lines on the genes and the design."""
    samples, scale = data.samples, _SCALES[data.scale]
    lines = [
        f"{counted(len(data.genes), 'gene')} x {counted(len(set(samples.names)), 'sample')}, {scale};"
        f" {counted(len(data.regulators), 'regulator')}, {counted(len(data.targets), 'target')}."
    ]
    if samples.courses:
        series, times = set(samples.series) - {""}, np.unique(samples.time[~samples.steady])
        points = [len(np.unique(samples.time[rows])) for rows in samples.courses.values()]
        shown = [f"{time:.4g}" if time % 1 else f"{time:.0f}" for time in times]
        conditions = f" in {counted(len(points), 'condition')}" if len(points) < len(series) else ""
        named = f" ({some(samples.courses, 4)})" if len(points) > 1 else ""
        lines.append(
            f"{counted(len(series), 'time series')}{conditions}{named}, with"
            f" {_span(min(points), max(points))} times{' each' if len(points) > 1 else ''}:"
            f" {', '.join(shown if len(shown) <= 13 else [*shown[:4], '...', shown[-1]])}."
        )
    if steady := int(samples.steady.sum()):
        lines.append(f"{counted(steady, 'steady state')}{'' if samples.courses else '; no times'}.")
    if (replicates := _replicates(data))[1] > 1:
        lines.append(
            f"{_span(*replicates)} replicates of each state, which do not count as independent evidence."
        )
    acted = [
        f"{kind} of {counted(len(genes), 'gene')}"
        for kind in PERTURBATIONS
        if (genes := samples.perturbed(kind))
    ]
    acted += (
        [f"{counted(len(samples.stimuli), 'input')} ({some(samples.stimuli, 3)})"] if samples.stimuli else []
    )
    return [*lines, *([f"Perturbations: {', '.join(acted)}."] if acted else [])]
