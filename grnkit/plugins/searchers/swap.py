"""Greedy exchange of inputs."""

from typing import ClassVar, Literal

import attrs
import numpy as np
from attrs.validators import ge, le

from grnkit.core import (
    MAX_RULE_INPUTS,
    Dataset,
    DiscreteProblem,
    Found,
    Ints,
    Searcher,
    UpdateRule,
    require_finite,
)
from grnkit.plugins.searchers.limits import count_states, require_feasible
from grnkit.plugins.selectors.mifs import information

_SECONDS_PER_LEVEL = 4e-10


@attrs.frozen(kw_only=True)
class Swap(Searcher):
    """Grow a set of inputs, and exchange its members while that explains more transitions.

    For k = 1 to `max_inputs`, take the first k inputs that the Selector kept. Try each of them against
    each other candidate, both in falling mutual information with the target, and keep any exchange that
    raises the rule's consistency. Stop at the first set that explains everything; otherwise the best set
    wins, and the smallest on a tie.

    An edge scores the share of the target's entropy that the input explains alone, plus 1 if it is chosen.

    MIDNI's author keeps an exchange only if it explains everything (`accept = "perfect"`), goes through the
    inputs by `order = "index"`, and leaves single inputs alone (`swap_from = 2`).
    """

    name = "swap"
    citation = "Barman & Kwon (2017), PLoS ONE 12, e0171097"
    meaning: ClassVar[str] = "share of entropy explained, plus 1 if chosen"

    max_inputs: int = attrs.field(default=8, validator=[ge(1), le(MAX_RULE_INPUTS)])
    accept: Literal["gain", "perfect"] = "gain"
    order: Literal["information", "index"] = "information"
    swap_from: int = attrs.field(default=1, validator=ge(1))

    def check(self, data: Dataset) -> None:
        passes = self.max_inputs * (self.max_inputs + 3) / 2  # over all inputs, for each target
        levels_read = passes * count_states(data) * len(data.regulators) * len(data.targets)
        require_feasible(data, "The search `swap`", _SECONDS_PER_LEVEL * levels_read)

    def search(
        self, problem: DiscreteProblem, rule: UpdateRule, start: Ints, random: np.random.Generator
    ) -> Found:
        outcomes, candidates = problem.outcomes, problem.candidates.nonzero()[0]
        relevance = information(problem.levels, problem.rows, outcomes) * problem.candidates
        ranked = candidates[np.argsort(-relevance[candidates], kind="stable")]
        # The selector's inputs come first, and the most informative fill up the rest.
        picks = list(dict.fromkeys([*start.tolist(), *ranked[: self.max_inputs].tolist()]))[: self.max_inputs]
        queue = ranked if self.order == "information" else candidates
        best, best_consistency = start[:0], -1.0
        if outcomes.min() < outcomes.max():
            for size in range(1, len(picks) + 1):
                chosen, consistency = self._exchange(problem, rule, np.array(picks[:size]), queue)
                if consistency > best_consistency:
                    best, best_consistency = chosen, consistency
                if best_consistency == 1:
                    break
        entropy = information(outcomes[:, None], np.arange(len(outcomes)), outcomes)[0]
        scores = relevance / (entropy or 1)
        scores[best] += 1
        return Found(inputs=np.sort(best), scores=scores)

    def _exchange(
        self, problem: DiscreteProblem, rule: UpdateRule, picks: Ints, queue: Ints
    ) -> tuple[Ints, float]:
        """Make one pass over all pairs of a chosen and an unchosen input."""
        free = np.ones(len(problem.candidates), bool)
        free[picks] = False
        chosen, current = queue[~free[queue]], 0.0
        for place in range(len(chosen)):
            with rule.attributing_errors(problem.target):
                explained = rule.consistencies(problem, np.concatenate([chosen[:place], chosen[place + 1 :]]))
                require_finite("consistencies", explained, free.shape)
            current = explained[chosen[place]]
            others = queue[free[queue]]
            if current == 1 or len(chosen) < self.swap_from or not len(others):
                break
            # The other members stay fixed here, so a run of gains ends at the first of the best.
            rival = others[explained[others].argmax()]
            if explained[rival] > current and (self.accept == "gain" or explained[rival] == 1):
                free[chosen[place]], free[rival] = True, False
                chosen[place], current = rival, explained[rival]
        return chosen, float(current)
