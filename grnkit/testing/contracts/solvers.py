"""Contracts of Regressors and Selectors, and what all who solve a problem have in common."""

from abc import ABC, abstractmethod
from types import MappingProxyType
from typing import Any

import attrs
import numpy as np
from hypothesis import strategies as st

from grnkit.core import Array, Bools, Component, Fit, Floats, Inputs, Problem, Regressor, Selection, Selector
from grnkit.testing import strategies
from grnkit.testing.contracts.base import Contract, MatrixContract, holds, require, require_same


def disturbed[AnyProblem: Problem](
    problem: AnyProblem, rows: Bools | None = None, columns: Bools | None = None
) -> AnyProblem:
    """Put other values in these rows or columns. Levels stay levels, and no higher than they were."""
    table = np.column_stack([problem.inputs.values, problem.response])
    others = np.where(table == table.max(axis=0), table.min(axis=0), table.max(axis=0))
    if rows is not None:
        table[rows] = others[rows]
    if columns is not None:
        table[:, :-1][:, columns] = others[:, :-1][:, columns]
    return attrs.evolve(problem, inputs=Inputs(table[:, :-1]), response=table[:, -1].copy())


def with_zero_weights[AnyProblem: Problem](
    problems: st.SearchStrategy[AnyProblem],
) -> st.SearchStrategy[AnyProblem]:
    """Make sure of a row of weight 0: the last one, unless no other counts."""

    def change(problem: AnyProblem) -> AnyProblem:
        weights = problem.weights.copy()
        weights[-1] *= not weights[:-1].any()
        return attrs.evolve(problem, weights=weights)

    return problems.map(change)


def require_scores(what: str, scores: Array, problem: Problem) -> None:
    require((scores >= 0).all(), f"some {what} are negative: {scores}")
    require(not scores[~problem.candidates].any(), f"{what} outside the candidates are not 0: {scores}")


class SolverContract[Kind: Component](Contract[Kind]):
    """For an interface that is called with a ``problem``."""

    def outcome(self, result: Any, problem: Problem) -> Any:
        """Return the part of a result that the rows of weight 0 must not affect."""
        return result

    def unmoved(self, problem: Problem, other: Problem, **arguments: Any) -> None:
        first, second = (self.call(problem=each, **arguments) for each in (problem, other))
        require_same(self.outcome(first, problem), self.outcome(second, problem))


class WeightedContract[Kind: Component](SolverContract[Kind], MatrixContract[Kind], ABC):
    arguments = MappingProxyType({"problem": strategies.problems(), "seed": strategies.seeds()})

    @abstractmethod
    def scores(self, result: Any) -> Floats:
        """Return the score of each input."""

    @holds(usual=True, effort=2, problem=with_zero_weights(strategies.problems()))
    def ignores_rows_of_weight_zero(self, problem: Problem, seed: int) -> None:
        """Other values in the rows of weight 0 change nothing."""
        self.unmoved(problem, disturbed(problem, rows=problem.weights == 0), seed=seed)

    @holds(usual=True, effort=2)
    def ignores_other_columns(self, problem: Problem, seed: int) -> None:
        """Other values in the columns that are no candidates change nothing. One is the target itself."""
        self.unmoved(problem, disturbed(problem, columns=~problem.candidates), seed=seed)

    @holds(effort=0.2, cause=st.integers(0, 3), slope=st.sampled_from([1, -1]), seed=strategies.seeds())
    def finds_a_plain_signal(self, cause: int, slope: int, seed: int) -> None:
        """Where the response is `slope` times input `cause` of 4, in 60 rows, that input scores highest."""
        values = np.random.default_rng(seed).uniform(0, 10, (60, 4))
        problem = Problem(inputs=Inputs(values), response=slope * values[:, cause])
        scores = self.scores(self.call(problem=problem, seed=seed))
        require(scores[cause] == scores.max() > scores.min(), f"the scores are {scores}")


class RegressorContract(WeightedContract[Regressor]):
    interface = Regressor

    def call(self, problem: Problem, seed: int) -> Fit:
        return self.component.checked_fit(problem, np.random.default_rng(seed))

    def validate(self, fit: Fit, problem: Problem, seed: int) -> None:
        require_scores("importances", fit.importances, problem)
        if fit.held_out is not None:
            require(fit.held_out.shape == problem.response.shape, "`held_out` has no entry per row")

    def scores(self, result: Fit) -> Floats:
        return result.importances

    def outcome(self, result: Fit, problem: Problem) -> Fit:
        given = result.predictions if problem.needs_predictions else None
        return Fit(
            importances=result.importances, predictions=None if given is None else given[problem.weights > 0]
        )

    @holds(effort=0.2, seed=strategies.seeds())
    def predicts_the_response(self, seed: int) -> None:
        """Where the response is 100 + 20 times one of 4 inputs, predictions beat the response's mean."""
        values = np.random.default_rng(seed).uniform(0, 10, (60, 4))
        response = 100 + 20 * values[:, 0]
        fit = self.call(Problem(inputs=Inputs(values), response=response, needs_predictions=True), seed)
        error = np.mean((response - np.asarray(fit.predictions)) ** 2) / response.var()
        require(error < 1, f"their squared error is {error:.3g} times the mean's")


class SelectorContract(WeightedContract[Selector]):
    interface = Selector
    arguments = MappingProxyType(
        {"problem": strategies.problems() | strategies.discrete_problems(), "seed": strategies.seeds()}
    )

    def call(self, problem: Problem, seed: int) -> Selection:
        return self.component.checked_select(problem, np.random.default_rng(seed))

    def validate(self, selection: Selection, problem: Problem, seed: int) -> None:
        kept = np.asarray(selection.kept)
        require(
            kept.dtype.kind in "iu" and len(set(kept)) == len(kept), f"`kept` is not distinct columns: {kept}"
        )

    def scores(self, result: Selection) -> Floats:
        return result.confidence

    @holds(effort=0.2, cause=st.integers(0, 3), seed=strategies.seeds())
    def keeps_a_plain_signal(self, cause: int, seed: int) -> None:
        """Where the response equals input `cause` of 4, in 60 rows, that input is kept."""
        values = np.random.default_rng(seed).uniform(0, 10, (60, 4))
        kept = self.call(Problem(inputs=Inputs(values), response=values[:, cause].copy()), seed).kept
        require(cause in kept, f"it kept {kept}")

    @holds(usual=True)
    def keeps_the_best_first(self, problem: Problem, seed: int) -> None:
        """Confidence never rises along `kept`."""
        selection = self.call(problem, seed)
        along = selection.confidence[selection.kept]
        require((np.diff(along) <= 0).all(), f"it runs {along}")
