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
from grnkit.plugins.models.rules.table import Table

_NO_INPUTS = np.zeros(0, np.intp)


@attrs.frozen(kw_only=True)
class Search(Method):
    """Let `searcher` choose each target's regulators, and fit a `rule` that can be simulated and exported.

    A `selector` gives the search its start. An edge's sign is that of the correlation between the
    regulator's level and the target's next level, and is unknown where that is 0.
    """

    name = "search"

    model: Lagged = attrs.Factory(Lagged)
    selector: Selector | None = None
    searcher: Searcher
    rule: UpdateRule = attrs.Factory(Table)

    def infer(self, data: Dataset, run: Run) -> Network:
        problems = self.model.problems(data, run)
        task = _Search(model=self.model, selector=self.selector, searcher=self.searcher, rule=self.rule)
        result = dict(run.per_target(task, data))
        scores, signs, selected, inputs = (result.pop(key) for key in ("score", "sign", "selected", "inputs"))
        rules, consistency = self._rules(problems, inputs, data)
        in_rule = np.zeros(selected.shape, bool)
        in_rule[(inputs >= 0).nonzero()[0], inputs[inputs >= 0]] = True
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

    def _rules(self, problems: DiscreteProblems, inputs: Array, data: Dataset) -> tuple[RuleSet, Floats]:
        """Fit the rules. A gene that is neither regulator nor target is in the model as a constant."""
        levels, used = problems.levels, {*data.regulators, *data.targets}
        constants = [gene for gene in data.genes if gene in levels.index and gene not in used]
        values = levels.of(data.take(np.zeros(1, np.intp)), constants)[0].tolist()
        rules: dict[str, tuple[list[str], Rule]] = {
            gene: ([], Rule.constant(level)) for gene, level in zip(constants, values, strict=True)
        }
        consistency = np.full(len(problems), np.nan)
        for index, padded in enumerate(inputs):
            problem, chosen = problems[index], padded[padded >= 0]
            if len(problem.rows):
                names = [problems.inputs.names[at] for at in chosen]
                rules[problem.target] = names, self.rule.checked_fit(problem, chosen)
                consistency[index] = self.rule.consistency(problem, chosen)
        return RuleSet.build(levels, rules), consistency


def _notes(
    problems: DiscreteProblems, facts: Mapping[str, Array], no_inputs: Bools, any_selected: bool
) -> Iterator[str]:
    targets, following = np.array(problems.targets, object), problems.responses
    if len(silent := targets[np.isnan(facts["consistency"])]):
        yield f"These targets are perturbed or missing in every transition, so have no rule: {some(silent)}."
    if len(flat := targets[no_inputs & (facts["consistency"] == 1)]):
        yield f"These targets end every transition at one level, so have no regulators: {some(flat)}."
    if np.any(facts.get("screened", False)):
        yield (
            "There are too many sets of regulators to score them all. They were screened for"
            f" {counted(facts['screened'].sum(), 'target')}: all but one member of a larger set came from"
            " the best smaller ones."
        )
    timed = problems.pasts[:, 0] >= 0
    if 0 < timed.sum() < 100 and (same := (problems.pasts == following)[timed].mean()) > 0.7:
        yield (
            f"Genes keep their level in {same:.0%} of only {counted(timed.sum(), 'transition')}. Genes that"
            " change so seldom can predict each other by chance, so expect false edges; more series help."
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
class _Search(ProblemTask):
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
        inputs, selected = np.full(MAX_RULE_INPUTS, -1), np.zeros(len(problem.candidates), bool)
        inputs[: len(found.inputs)], selected[found.inputs] = found.inputs, True
        signs = level_signs(problem.inputs.values[problem.rows], problem.response[problem.rows])
        return {
            **found.facts,
            "score": np.where(problem.candidates, found.scores, np.nan),
            "sign": signs * problem.candidates,
            "selected": selected if found.selected is None else found.selected,
            "inputs": inputs,
        }
