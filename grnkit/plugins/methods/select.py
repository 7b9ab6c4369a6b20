from typing import Any

import attrs
import numpy as np

from grnkit.core import Dataset, Method, Model, Network, Problem, ProblemTask, Run, Selector
from grnkit.plugins.methods.signs import correlation_signs


@attrs.frozen(kw_only=True)
class Select(Method):
    """Let `selector` choose the inputs of each of the `model`'s problems.

    An edge's score is the selector's confidence, and it is `selected` if the selector kept it.
    Signs are found as in `regress`.
    """

    name = "select"

    model: Model
    selector: Selector

    def infer(self, data: Dataset, run: Run) -> Network:
        result = run.per_target(_Select(model=self.model, selector=self.selector), data)
        return Network(
            regulators=self.model.input_names(data),
            targets=data.targets,
            scores=result["score"].T,
            meaning="selector's confidence",
            signs=result["sign"].T,
            selected=result["kept"].T,
            target_facts=ProblemTask.facts(result),
        )


@attrs.frozen(kw_only=True)
class _Select(ProblemTask):
    label = "Selecting"

    selector: Selector

    def solve_one(self, problem: Problem, random: np.random.Generator) -> dict[str, Any]:
        selection = self.selector.checked_select(problem, random)
        edges, kept = problem.edges, np.zeros_like(problem.candidates)
        kept[selection.kept] = True
        scores = np.where(edges, selection.confidence, np.nan)
        return {"score": scores, "kept": kept & edges, "sign": correlation_signs(problem, scores > 0)}
