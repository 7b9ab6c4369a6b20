"""Interfaces for models whose genes take a few levels."""

from abc import abstractmethod
from collections.abc import Mapping
from typing import ClassVar

import attrs
import numpy as np

from grnkit.core.arrays import Array, Bools, Floats, Ints, Matrix, dense
from grnkit.core.component import Component, require_finite
from grnkit.core.problem import Problem
from grnkit.core.rules import MAX_LEVELS, MAX_RULE_INPUTS, Levels, Rule, RuleSet

__all__ = [
    "MAX_LEVELS",
    "MAX_RULE_INPUTS",
    "DiscreteProblem",
    "Discretizer",
    "Found",
    "Levels",
    "Rule",
    "RuleSet",
    "Searcher",
    "UpdateRule",
]


class Discretizer(Component):
    """Turn a gene's values into levels 0, 1, 2, ..."""

    @abstractmethod
    def cuts(self, values: Floats) -> Floats:
        """Return fewer than ``MAX_LEVELS`` rising cut points. A level is the number of cuts below a value."""

    def checked_cuts(self, values: Floats, gene: str = "") -> Floats:
        with self.attributing_errors(gene):
            cuts = self.cuts(values)
            require_finite("cuts", cuts, (np.size(cuts),))
            if len(cuts) >= MAX_LEVELS or (cuts[1:] <= cuts[:-1]).any():
                raise ValueError(f"its cuts must rise and number fewer than {MAX_LEVELS}, but are {cuts}")
        return cuts

    def apply(self, values: Floats) -> Ints:
        return np.searchsorted(self.checked_cuts(values), values)


def _as_levels(values: Matrix) -> Array:
    return np.ascontiguousarray(dense(values), np.int8)


@attrs.frozen(kw_only=True, eq=False)
class DiscreteProblem(Problem):
    """A problem whose inputs and response are levels. A row is a transition, and counts once or not at all.

    ``states`` is int8, with the columns of ``inputs`` and a row per measured state, a series' last included.
    ``past`` is the target's own level before each transition, and -1 for a steady state.
    """

    states: Array | None = None
    past: Array | None = None

    @property
    def levels(self) -> Array:
        """The inputs as int8, rows x columns, shared by all targets."""
        return self.inputs.encoded(_as_levels)

    @property
    def rows(self) -> Ints:
        """The rows that count: those of positive weight."""
        return self.weights.nonzero()[0]

    @property
    def outcomes(self) -> Array:
        """The response in ``rows``, as int8."""
        return self.response[self.rows].astype(np.int8)

    def patterns(self, inputs: Ints) -> Array:
        """Return the levels of these columns in ``rows``."""
        return self.levels[:, inputs][self.rows]


class UpdateRule(Component):
    """A family of rules: fit one to a set of inputs, and say how well it explains the transitions."""

    @abstractmethod
    def fit(self, problem: DiscreteProblem, inputs: Ints) -> Rule:
        """Return the best rule over these columns, in this order. There may be none."""

    def consistency(self, problem: DiscreteProblem, inputs: Ints) -> float:
        """Return the share of ``problem.rows`` that count as explained, from 0 to 1."""
        predicted = self.checked_fit(problem, inputs).apply(problem.patterns(inputs))
        return float(np.mean(predicted == problem.outcomes))

    def consistencies(self, problem: DiscreteProblem, inputs: Ints) -> Floats:
        """Return, per column, the consistency of ``inputs`` with that column added. Override it for speed."""
        columns = range(len(problem.candidates))
        return np.array([self.consistency(problem, np.union1d(inputs, [extra])) for extra in columns])

    def checked_fit(self, problem: DiscreteProblem, inputs: Ints) -> Rule:
        with self.attributing_errors(problem.target):
            rule = self.fit(problem, inputs)
            require_finite("outputs", rule.outputs, (np.size(rule.outputs),))
            require_finite("patterns", rule.patterns, (len(rule.outputs), len(inputs)))
            if not {rule.default, *rule.outputs.tolist()} <= set(range(int(problem.response.max()) + 1)):
                raise ValueError("its rule gives a level that the target does not have")
        return rule


@attrs.frozen(kw_only=True, eq=False)
class Found:
    inputs: Ints  # the columns of the best set, which the rule is fitted to
    scores: Floats  # per column: not negative, and 0 outside the candidates
    selected: Bools | None = None  # per column, where the chosen edges are not simply ``inputs``
    facts: Mapping[str, float] = attrs.Factory(dict)  # the same keys for every target


class Searcher(Component):
    """Search a discrete problem for the set of inputs that explains it best."""

    meaning: ClassVar[str] = "score"  # of ``Found.scores``; "probability" promises one

    @abstractmethod
    def search(
        self, problem: DiscreteProblem, rule: UpdateRule, start: Ints, random: np.random.Generator
    ) -> Found:
        """Return a set whose ``merit`` is at least that of ``start``, if the searcher allows one that large.

        ``start`` holds candidates, best first, and may be empty.
        """

    def merit(self, problem: DiscreteProblem, rule: UpdateRule, inputs: Ints) -> float:
        """Return what the search maximises."""
        return rule.consistency(problem, inputs)

    def checked_search(
        self, problem: DiscreteProblem, rule: UpdateRule, start: Ints, random: np.random.Generator
    ) -> Found:
        with self.attributing_errors(problem.target):
            found = self.search(problem, rule, start, random)
            require_finite("scores", found.scores, problem.candidates.shape)
            if found.selected is not None:
                require_finite("selected edges", found.selected, problem.candidates.shape)
            chosen = np.asarray(found.inputs).tolist()
            if len(chosen) > MAX_RULE_INPUTS or len(set(chosen)) < len(chosen):
                raise ValueError(f"its set must hold at most {MAX_RULE_INPUTS} distinct columns: {chosen}")
            if not problem.candidates[chosen].all():
                raise ValueError("it chose a column that is no candidate")
        return found
