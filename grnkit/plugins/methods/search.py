"""Search for each target's regulators and the rule that joins them."""

from collections.abc import Iterator, Mapping
from typing import Any, ClassVar

import attrs
import numpy as np

from grnkit.core import (
    MAX_RULE_INPUTS,
    Array,
    Bools,
    Dataset,
    DiscreteProblem,
    Floats,
    Method,
    Network,
    Problem,
    ProblemTask,
    Rule,
    RuleSet,
    Run,
    Searcher,
    Selector,
    UpdateRule,
    counted,
    some,
)
from grnkit.plugins.models.lagged import DiscreteProblems, Lagged
from grnkit.plugins.models.rules.patterns import without_idle_inputs
from grnkit.plugins.models.rules.table import Table

_NO_INPUTS = np.zeros(0, np.intp)
_FEW_TRANSITIONS = 100
_SLOW_GENES = 0.7  # the share of transitions in which they keep their level


@attrs.frozen(kw_only=True)
class Search(Method):
    """Let `searcher` choose each target's regulators, and fit a `rule` that can be simulated and exported.

    A `selector` gives the search its start. An edge's sign is that of the correlation between the
    regulator's level and the target's next level, and is unknown where that is 0. An edge is `in_rule` if
    the level that the target's rule gives depends on it.
    """

    name = "search"

    model: Lagged = attrs.Factory(Lagged)
    selector: Selector | None = None
    searcher: Searcher
    rule: UpdateRule = attrs.Factory(Table)

    def infer(self, data: Dataset, run: Run) -> Network:
        problems = self.model.problems(data, run)
        task = _FindInputs(model=self.model, selector=self.selector, searcher=self.searcher, rule=self.rule)
        result = dict(run.per_target(task, data))
        scores, signs, selected, inputs = (result.pop(key) for key in ("score", "sign", "selected", "inputs"))
        rules, consistency, in_rule = self._rules(problems, inputs, data)
        facts = {
            "levels": rules.levels.counts[[rules.levels.index[name] for name in data.targets]],
            "consistency": consistency,
            **result,
        }
        return Network(
            regulators=problems.inputs.names,
            targets=data.targets,
            scores=scores.T,
            meaning=self.searcher.meaning,
            signs=signs.T,
            selected=selected.T,
            edge_facts={"in_rule": in_rule.T},
            target_facts=facts,
            model=rules.to_model(),
            notes=tuple(_notes(problems, facts, inputs[:, 0] < 0, bool(selected.any()))),
        )

    def _rules(
        self, problems: DiscreteProblems, inputs: Array, data: Dataset
    ) -> tuple[RuleSet, Floats, Bools]:
        """Return the rules, each target's consistency, and the inputs that its rule reads.

        A gene that is neither regulator nor target is in the model as a constant.
        """
        levels, used = problems.levels, {*data.regulators, *data.targets}
        constants = [gene for gene in data.genes if gene in levels.index and gene not in used]
        values = levels.of(data.take(np.zeros(1, np.intp)), constants)[0].tolist()
        rules: dict[str, tuple[list[str], Rule]] = {
            gene: ([], Rule.constant(level)) for gene, level in zip(constants, values, strict=True)
        }
        consistency = np.full(len(problems), np.nan)
        in_rule = np.zeros((len(problems), len(problems.inputs.names)), bool)
        level_counts = levels.counts[[levels.index[name] for name in problems.inputs.names]]
        for index, padded in enumerate(inputs):
            problem, chosen = problems[index], padded[padded >= 0]
            if len(problem.rows):
                rule, read = without_idle_inputs(self.rule.checked_fit(problem, chosen), level_counts[chosen])
                rules[problem.target] = [problems.inputs.names[at] for at in chosen[read]], rule
                in_rule[index, chosen[read]] = True
                consistency[index] = self.rule.consistency(problem, chosen)
        return RuleSet.build(levels, rules), consistency, in_rule


def _notes(
    problems: DiscreteProblems, facts: Mapping[str, Array], no_inputs: Bools, any_selected: bool
) -> Iterator[str]:
    targets, following = np.array(problems.targets, object), problems.responses
    no_rule = targets[np.isnan(facts["consistency"])]
    if len(no_rule):
        yield f"These targets are perturbed or missing in every transition, so have no rule: {some(no_rule)}."
    flat = targets[no_inputs & (facts["consistency"] == 1)]
    if len(flat):
        yield f"These targets end every transition at one level, so have no regulators: {some(flat)}."
    if np.any(facts.get("screened", False)):
        yield (
            "There are too many sets of regulators to score them all. They were screened for"
            f" {counted(facts['screened'].sum(), 'target')}: all but one member of a larger set came from"
            " the best smaller ones."
        )
    timed = problems.pasts[:, 0] >= 0
    same = (problems.pasts == following)[timed].mean() if timed.any() else 0
    if timed.sum() < _FEW_TRANSITIONS and same > _SLOW_GENES:
        yield (
            f"Genes keep their level in {same:.0%} of only {counted(int(timed.sum()), 'transition')}."
            " Genes that change so seldom can predict each other by chance, so expect false edges; more"
            " series help."
        )
    if not any_selected:
        yield (
            f"No edge is selected: {counted(len(following), 'transition')} single out no regulator. That is"
            " a lack of evidence, not evidence that the genes are unconnected."
        )


def level_signs(values: Floats, response: Floats) -> Array:
    """Return the sign of Pearson's r for each column of levels. Whole numbers make a 0 exact."""
    return np.sign((len(response) * response - response.sum()) @ values).astype(np.int8)


@attrs.frozen(kw_only=True)
class _FindInputs(ProblemTask):
    label: ClassVar[str] = "Searching"

    selector: Selector | None
    searcher: Searcher
    rule: UpdateRule

    def solve_one(self, problem: Problem, random: np.random.Generator) -> dict[str, Any]:
        assert isinstance(problem, DiscreteProblem)
        if not len(problem.rows):  # searched as a constant, so that its result has the usual form
            flat = np.zeros(len(problem.weights))
            problem = attrs.evolve(problem, response=flat, weights=flat + 1, states=None)
        start = self.selector.checked_select(problem, random).kept if self.selector else _NO_INPUTS
        found = self.searcher.checked_search(problem, self.rule, start, random)
        inputs = np.full(MAX_RULE_INPUTS, -1)
        inputs[: len(found.inputs)] = found.inputs
        selected = np.zeros(len(problem.candidates), bool)
        selected[found.inputs] = True
        signs = level_signs(problem.inputs.values[problem.rows], problem.response[problem.rows])
        return {
            **found.facts,
            "score": np.where(problem.candidates, found.scores, np.nan),
            "sign": signs * problem.candidates,
            "selected": selected if found.selected is None else found.selected,
            "inputs": inputs,
        }
