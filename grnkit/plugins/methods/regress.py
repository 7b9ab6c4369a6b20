from typing import Any

import attrs
import numpy as np

from grnkit.core import (
    Dataset,
    Method,
    Model,
    Network,
    Problem,
    ProblemTask,
    Regressor,
    Run,
)
from grnkit.plugins.methods.signs import correlation_signs


@attrs.frozen(kw_only=True)
class Regress(Method):
    """Fit `regressor` to each of the `model`'s problems, and score an edge by its importance.

    With `normalise`, each target's scores are divided by their sum, its own importance left out.
    The sign is that of the weighted correlation between the input and the response, and is unknown
    where that correlation is within two standard errors of 0.
    """

    name = "regress"

    model: Model
    regressor: Regressor
    normalise: bool = False

    def infer(self, data: Dataset, run: Run) -> Network:
        result = run.per_target(
            _Fit(model=self.model, regressor=self.regressor, normalise=self.normalise), data
        )
        return Network(
            regulators=self.model.input_names(data),
            targets=data.targets,
            scores=result["score"].T,
            meaning="share of the target's importance" if self.normalise else "importance",
            signs=result["sign"].T,
            target_facts=ProblemTask.facts(result),
        )


@attrs.frozen(kw_only=True)
class _Fit(ProblemTask):
    regressor: Regressor
    normalise: bool

    def solve_one(self, problem: Problem, random: np.random.Generator) -> dict[str, Any]:
        importances = self.regressor.checked_fit(problem, random).importances
        edges = problem.edges
        scores = np.where(edges, importances, np.nan)
        if self.normalise:
            scores /= importances[edges].sum() or 1
        return {"score": scores, "sign": correlation_signs(problem, scores > 0)}
