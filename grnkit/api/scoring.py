"""Score a network."""

from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import attrs
import numpy as np
import pandas as pd

from grnkit.api.reading import read
from grnkit.core import Dataset, EdgeList, Evaluator, InputError, Network, Registry, from_table
from grnkit.core.recipes.recipe import stored_evaluators
from grnkit.evaluation.candidates import Among
from grnkit.evaluation.evaluators.ranking import Ranking
from grnkit.evaluation.evaluators.reference import Reference
from grnkit.evaluation.simulators.simulator import Simulation
from grnkit.io.edges.reading import read_gold, read_network
from grnkit.io.results.result import Result

if TYPE_CHECKING:
    import networkx

type EdgesLike = str | Path | pd.DataFrame | EdgeList | networkx.Graph | Iterable[tuple[Any, ...]]
type EvaluatorLike = str | Mapping[str, Any] | Evaluator


class Scores(dict[str, float]):
    """Figures by name. ``notes`` say which edges were scored."""

    notes: tuple[str, ...] = ()


def evaluate(
    network: Network | Result | EdgesLike,
    gold: EdgesLike | Simulation | None = None,
    *,
    evaluators: EvaluatorLike | Iterable[EvaluatorLike] = (),
    among: Among | None = None,
    data: Dataset | str | Path | None = None,
    score_column: str | None = None,
) -> Scores:
    """Score a network against a gold standard.

    Parameters
    ----------
    network
        A Network, a result folder, or any tool's scored edges as a file, a DataFrame or a networkx graph.
        A result folder supplies its own gold standard, data and evaluators, unless others are given.
    gold
        The known edges, as a file, a DataFrame, a list of pairs, a networkx graph or an EdgeList.
    evaluators
        One or more Evaluators, as names, tables or objects. By default "ranking", or "reference" if the
        gold standard is undirected.
    among
        The pairs that are scored: "all" pairs of genes, pairs of "gold-genes", "gold-regulators" to any
        gene of the gold standard, or those regulators to "gold-targets". By default, the listed pairs if the
        gold standard lists non-edges too, and otherwise "gold-regulators".
    data
        The data that the network was inferred from, which the Evaluator "dynamics" needs.
    score_column
        The heading of the column by which to rank an edge list, if it has several that could be meant.

    Returns
    -------
    Scores
        A dict of figures, in which `NAME_chance` is what a random answer gets for `NAME`. Its ``notes``
        say which pairs were scored.

    Examples
    --------
    >>> import pandas as pd
    >>> edges = pd.DataFrame({"regulator": ["A", "A", "B"], "target": ["B", "C", "C"], "score": [9, 5, 2]})
    >>> scores = grnkit.evaluate(edges, [("A", "B"), ("B", "C")], among="all")
    >>> round(scores["average_precision"], 2), round(scores["average_precision_chance"], 2)
    (0.83, 0.33)
    """
    chosen = _evaluators(evaluators, among)
    if data is not None and not isinstance(data, Dataset):
        data = read(data)
    if isinstance(network, str | PathLike) and Path(network).expanduser().is_dir():
        network = Result(Path(network).expanduser())
    if score_column is not None and isinstance(network, Network | Result):
        raise InputError("--score-column is for an edge list. A result is scored by its own scores.")
    if isinstance(network, Result):
        chosen = chosen or list(stored_evaluators(network.recipe_path))
        gold = network.gold if gold is None else gold
        data = data or network.data
        network = network.network
    elif not isinstance(network, Network):
        network = read_network(_readable(network, "network"), score_column)
    edges = None
    if gold is not None:
        # A prior may have brought regulators that the data lacks.
        genes = (*network.regulators, *network.targets, *(data.genes if data else ()))
        edges = read_gold(_readable(gold, "gold standard"), genes, network.symbols)
    return score(network, edges, data, require_inputs(chosen or [default_evaluator(edges)], edges, data))


def _evaluators(given: Any, among: Among | None) -> list[Evaluator]:
    """With ``among`` there is always a `ranking`, and all that have this key score the same pairs."""
    tables = [given] if isinstance(given, str | Evaluator | Mapping) else list(given or ())
    if not tables and among is None:
        return []
    registry = Registry.load()
    chosen = [from_table(Evaluator, table, registry) for table in tables]
    if among is None:
        return chosen
    ranking = from_table(Evaluator, {"use": "ranking", "among": among}, registry)
    return [ranking, *(_with_among(evaluator, among) for evaluator in chosen if evaluator != Ranking())]


def _with_among(evaluator: Any, among: str) -> Evaluator:
    among = among.strip().lower()
    return attrs.evolve(evaluator, among=among) if getattr(evaluator, "among", "") == "auto" else evaluator


def _readable(edges: Any, role: str) -> Any:
    """Return edges in a form that the readers take."""
    if isinstance(edges, Simulation):
        return edges.gold
    if isinstance(edges, Network):
        raise InputError("The network comes first, and then the gold standard, which is a list of edges.")
    if isinstance(edges, str | PathLike):
        return Path(edges).expanduser()
    if hasattr(edges, "is_directed"):
        import networkx

        ends = ("regulator", "target") if edges.is_directed() else ("node1", "node2")
        table = networkx.to_pandas_edgelist(edges, *ends)
        # In the order of ``Network.edges``, so that the table is known for grnkit's own.
        first = [name for name in (*ends, "score", "sign", "selected") if name in table]
        return table[[*first, *table.columns.difference(first)]]
    if isinstance(edges, EdgeList | pd.DataFrame):
        return edges
    if isinstance(edges, Iterable) and not isinstance(edges, np.ndarray):
        return list(edges)
    raise InputError(
        f"The {role} is a {type(edges).__name__}, which names no edges. Give a file, a list of pairs, or a"
        " DataFrame with the columns regulator and target."
    )


def default_evaluator(gold: EdgeList | None) -> Evaluator:
    return Ranking() if gold is None or gold.directed else Reference()


def require_inputs(
    evaluators: list[Evaluator], gold: EdgeList | None, data: Dataset | None
) -> list[Evaluator]:
    for evaluator in evaluators:
        if evaluator.needs_gold and gold is None:
            raise InputError(f"The evaluator {evaluator.name!r} needs a gold standard: give --gold FILE.")
        if evaluator.needs_data and data is None:
            raise InputError(f"The evaluator {evaluator.name!r} needs the data: give it a result folder.")
        if data is not None:
            evaluator.check(data)
    return evaluators


def score(
    network: Network, gold: EdgeList | None, data: Dataset | None, evaluators: Iterable[Evaluator]
) -> Scores:
    scores, notes = Scores(), list(gold.notes if gold else ())
    for evaluator in evaluators:
        with evaluator.attributing_errors():
            evaluation = evaluator.evaluate(network, gold, data)
            for name, figure in evaluation.figures.items():
                value = figure if type(figure) is int else float(figure)
                # Two evaluators may use one name for different figures.
                clash = name in scores and repr(scores[name]) != repr(value)
                scores[f"{evaluator.name}.{name}" if clash else name] = value
            notes += evaluation.notes
    scores.notes = tuple(dict.fromkeys(notes))
    return scores
