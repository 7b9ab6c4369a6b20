"""Contracts of Discretizers, UpdateRules and Searchers."""

from types import MappingProxyType
from typing import Any

import numpy as np
from hypothesis import strategies as st

from grnkit.core import (
    DiscreteProblem,
    Discretizer,
    Floats,
    Found,
    Inputs,
    Ints,
    Problem,
    Searcher,
    UpdateRule,
)
from grnkit.plugins.models.rules.table import Table
from grnkit.testing import strategies
from grnkit.testing.contracts.base import Contract, holds, require, require_same
from grnkit.testing.contracts.solvers import SolverContract, disturbed, require_scores, with_zero_weights

_GENES = st.integers(2, 24).flatmap(lambda rows: strategies.tables(rows, 1)).map(np.ravel)
_PICKS = st.sampled_from([[], [0], [1], [0, 1], [2, 0], [0, 1, 2], [3, 1, 4]])


def _candidates(problem: Problem, picks: list[int]) -> Ints:
    """Return the candidates at these positions, counting round if there are fewer."""
    columns = np.flatnonzero(problem.candidates)
    return np.array(list(dict.fromkeys(columns[at % len(columns)] for at in picks)), np.intp)


def _copying(cause: int, seed: int) -> DiscreteProblem:
    levels = np.random.default_rng(seed).integers(0, 2, (60, 4)).astype(float)
    return DiscreteProblem(inputs=Inputs(levels), response=levels[:, cause].copy())


class DiscretizerContract(Contract[Discretizer]):
    interface = Discretizer
    arguments = MappingProxyType({"values": _GENES})

    def call(self, values: Floats) -> dict[str, Any]:
        return {"cuts": self.component.checked_cuts(values), "levels": self.component.apply(values)}

    @holds(usual=True)
    def keeps_order(self, values: Floats) -> None:
        """A higher value never gets a lower level, and equal values get the same."""
        levels = self.component.apply(values)
        require(
            ((values[:, None] <= values) <= (levels[:, None] <= levels)).all(), f"the levels are {levels}"
        )

    @holds(effort=0.1, may_refuse=True, seed=strategies.seeds())
    def separates_off_from_on(self, seed: int) -> None:
        """A gene that is 0 in ten samples, and from 900 to 1,000 in ten more, gets more than one level."""
        values = np.r_[np.zeros(10), np.random.default_rng(seed).uniform(900, 1000, 10)]
        require(np.ptp(self.component.apply(values)) > 0, f"its cuts are {self.component.cuts(values)}")

    @holds(usual=True)
    def ignores_sample_order(self, values: Floats) -> None:
        """Samples in reverse order get the same levels."""
        require_same(self.component.apply(values), self.component.apply(values[::-1].copy())[::-1], "levels")


class UpdateRuleContract(SolverContract[UpdateRule]):
    interface = UpdateRule
    arguments = MappingProxyType({"problem": strategies.discrete_problems(), "inputs": _PICKS})

    def call(self, problem: DiscreteProblem, inputs: list[int]) -> dict[str, Any]:
        columns = _candidates(problem, inputs)
        return {
            "predicted": self.component.checked_fit(problem, columns).apply(problem.patterns(columns)),
            "consistency": self.component.consistency(problem, columns),
        }

    def validate(self, result: dict[str, Any], problem: DiscreteProblem, inputs: list[int]) -> None:
        right, claimed = np.mean(result["predicted"] == problem.outcomes), result["consistency"]
        require(
            0 <= claimed <= right + 1e-9, f"its consistency is {claimed}, but it predicts {right} of the rows"
        )

    @holds(usual=True, effort=2, problem=with_zero_weights(strategies.discrete_problems()))
    def ignores_rows_of_weight_zero(self, problem: DiscreteProblem, inputs: list[int]) -> None:
        """Other levels in the rows of weight 0 change nothing."""
        self.unmoved(problem, disturbed(problem, rows=problem.weights == 0), inputs=inputs)

    @holds(usual=True)
    def consistencies_agree(self, problem: DiscreteProblem, inputs: list[int]) -> None:
        """For each new column, `consistencies` gives what `consistency` gives with that column added."""
        columns = _candidates(problem, inputs)
        new = np.setdiff1d(np.flatnonzero(problem.candidates), columns)
        slow = UpdateRule.consistencies(self.component, problem, columns)
        require_same(slow[new], self.component.consistencies(problem, columns)[new], "consistency")

    @holds(effort=0.2, cause=st.integers(0, 3), seed=strategies.seeds())
    def finds_a_plain_signal(self, cause: int, seed: int) -> None:
        """A target that copies the on-off input `cause` is fully explained by it."""
        require_same(1.0, float(self.call(_copying(cause, seed), [cause])["consistency"]), "consistency")


class SearcherContract(SolverContract[Searcher]):
    interface = Searcher
    arguments = MappingProxyType(
        {"problem": strategies.discrete_problems(), "start": _PICKS, "seed": strategies.seeds()}
    )

    def call(self, problem: DiscreteProblem, start: list[int], seed: int) -> Found:
        random = np.random.default_rng(seed)
        return self.component.checked_search(problem, Table(), _candidates(problem, start), random)

    def validate(self, found: Found, problem: DiscreteProblem, start: list[int], seed: int) -> None:
        require_scores("scores", found.scores, problem)
        if self.component.meaning == "probability":
            require((found.scores <= 1).all(), f"some probabilities exceed 1: {found.scores}")

    @holds(usual=True, effort=2, problem=with_zero_weights(strategies.discrete_problems()))
    def ignores_rows_of_weight_zero(self, problem: DiscreteProblem, start: list[int], seed: int) -> None:
        """Other levels in the rows of weight 0 change nothing."""
        self.unmoved(problem, disturbed(problem, rows=problem.weights == 0), start=start, seed=seed)

    @holds(usual=True, effort=2)
    def never_worse_than_its_start(self, problem: DiscreteProblem, start: list[int], seed: int) -> None:
        """The set found has at least the `merit` of the candidates at the positions `start`."""
        found = self.call(problem, start, seed).inputs
        before, after = (
            self.component.merit(problem, Table(), s) for s in (_candidates(problem, start), found)
        )
        require(after >= before - 1e-9, f"it found {found}, of merit {after:g}; the start had {before:g}")

    @holds(effort=0.2, cause=st.integers(0, 3), seed=strategies.seeds())
    def finds_a_plain_signal(self, cause: int, seed: int) -> None:
        """Started from another input, it finds that the target copies input `cause` of 4."""
        found = self.call(_copying(cause, seed), [(cause + 1) % 4], seed)
        require(cause in found.inputs, f"it found {found.inputs}")
        require(found.scores[cause] == found.scores.max() > 0, f"the scores are {found.scores}")
