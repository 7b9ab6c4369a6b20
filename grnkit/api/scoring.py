"""Score a network."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from grnkit.core import Dataset, EdgeList, Evaluator, InputError, Network, Registry, from_table
from grnkit.core.recipes.recipe import stored_evaluators
from grnkit.evaluation.evaluators.ranking import Ranking
from grnkit.evaluation.evaluators.reference import Reference
from grnkit.io.edges.reading import read_gold, read_network
from grnkit.io.results.result import Result


class Scores(dict[str, float]):
    """Figures by name. ``notes`` say which edges were scored."""

    notes: tuple[str, ...] = ()


def evaluate(
    network: Network | str | Path,
    gold: Any = None,
    *,
    evaluators: Iterable[Evaluator | str | Mapping[str, Any]] = (),
    data: Dataset | None = None,
) -> Scores:
    """Score a Network, a result folder or any tool's edge list against a gold standard.

    ``gold`` is a path, a DataFrame or an EdgeList. A result folder supplies its own gold standard, data and
    evaluators unless others are given. With none named, `ranking` is used, or `reference` if ``gold`` is
    undirected.
    """
    named: list[Any] = [evaluators] if isinstance(evaluators, str | Evaluator | Mapping) else list(evaluators)
    chosen: list[Evaluator] = [
        e if isinstance(e, Evaluator) else from_table(Evaluator, e, Registry.load()) for e in named
    ]
    if not isinstance(network, Network) and Path(network).is_dir():
        result = Result(Path(network))
        network, data, gold = result.network, data or result.data, result.gold if gold is None else gold
        chosen = chosen or list(stored_evaluators(result.recipe_path))
    elif not isinstance(network, Network):
        network = read_network(Path(network))
    if gold is not None:
        gold = read_gold(
            gold, data.genes if data else (*network.regulators, *network.targets), network.symbols
        )
    return score(network, gold, data, require_inputs(chosen or [default_evaluator(gold)], gold, data))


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
