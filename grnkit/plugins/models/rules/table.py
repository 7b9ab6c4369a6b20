"""Any function of the inputs' levels."""

from typing import Literal

import attrs
import numpy as np

from grnkit.core import DiscreteProblem, Floats, Ints, Rule, UpdateRule
from grnkit.plugins.models.rules.patterns import explained_with_each, tally


@attrs.frozen(kw_only=True)
class Table(UpdateRule):
    """Give each pattern of the inputs' levels the level that most often followed it.

    A pattern that was never observed gives the target's commonest level. Ties go to the commoner level, then
    to the lower. Where a pattern was followed by different levels, `conflicts = "strict"` counts all its
    transitions as unexplained, as the MIDNI thesis does, and `"majority"` only the outvoted ones.
    """

    name = "table"

    conflicts: Literal["strict", "majority"] = "strict"

    def fit(self, problem: DiscreteProblem, inputs: Ints) -> Rule:
        patterns, counts = tally(problem, inputs)
        commonest = np.argsort(-counts.sum(axis=0), kind="stable").astype(np.int8)
        outputs = commonest[counts[:, commonest].argmax(axis=1)]
        return Rule(patterns=patterns, outputs=outputs, default=int(commonest[0]))

    def consistency(self, problem: DiscreteProblem, inputs: Ints) -> float:
        counts = tally(problem, inputs)[1]
        most = counts.max(axis=1)
        if self.conflicts == "strict":
            most = most[most == counts.sum(axis=1)]
        return float(most.sum() / counts.sum())

    def consistencies(self, problem: DiscreteProblem, inputs: Ints) -> Floats:
        return explained_with_each(problem, inputs, self.conflicts)[0] / len(problem.rows)
