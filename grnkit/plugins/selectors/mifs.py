"""Feature selection by mutual information."""

import attrs
import numpy as np
from attrs.validators import ge

from grnkit.core import (
    Array,
    DiscreteProblem,
    Discretizer,
    Floats,
    Ints,
    Matrix,
    Problem,
    Selection,
    Selector,
    column,
)
from grnkit.plugins.discretizers.clusters import Clusters


@attrs.frozen(kw_only=True)
class MutualInformation(Selector):
    """Pick `keep` inputs one by one: each says most about the target and least about the earlier picks.

    The next pick w maximises I(v(t+1); w(t)) - sum over picks s of I(w(t); s(t)), where v is the target
    and I the plug-in mutual information. The sum has no lag and uses all time points. Ties go to the first
    input. Pick number i has confidence 1 / i, and the other inputs 0.

    `discretizer` serves only under a Model that gives real values; `lagged` has made its own levels.
    """

    name = "mifs"
    citation = "Battiti (1994), IEEE Trans Neural Netw 5, 537-550"

    keep: int = attrs.field(default=8, validator=ge(1))
    discretizer: Discretizer = attrs.Factory(Clusters)

    def select(self, problem: Problem, random: np.random.Generator) -> Selection:
        kept: list[int] = []
        confidence = np.zeros(len(problem.candidates))
        if problem.weights.any():
            levels, rows, outcomes, states = self._levels(problem)
            merit = np.where(problem.candidates, information(levels, rows, outcomes), -np.inf)
            for pick in range(min(self.keep, int(problem.candidates.sum()))):
                if kept:
                    merit -= information(states, np.arange(len(states)), states[:, kept[-1]].copy())
                best = int((merit > merit.max() - 1e-9).argmax())
                kept.append(best)
                merit[best] = -np.inf
                confidence[best] = 1 / (pick + 1)
        return Selection(kept=np.array(kept, np.intp), confidence=confidence)

    def _levels(self, problem: Problem) -> tuple[Array, Ints, Array, Array]:
        """Return the inputs' levels, the rows that count, their outcomes, and the states for redundancy."""
        if isinstance(problem, DiscreteProblem):
            states = problem.levels[problem.rows] if problem.states is None else problem.states
            return problem.levels, problem.rows, problem.outcomes, states
        rows, inputs = problem.weights.nonzero()[0], problem.inputs
        whole = len(rows) == len(problem.weights)
        levels = inputs.encoded(self._discretized) if whole else self._discretized(inputs.values, rows)
        outcomes = self.discretizer.apply(problem.response[rows]).astype(np.int8)
        return levels, np.arange(len(rows)), outcomes, levels

    def _discretized(self, values: Matrix, rows: Ints | slice = slice(None)) -> Array:
        columns = range(values.shape[1])
        return np.column_stack(
            [self.discretizer.apply(column(values, at)[rows]).astype(np.int8) for at in columns]
        )


def information(levels: Array, rows: Ints, outcomes: Array) -> Floats:
    """Return each column's mutual information with ``outcomes``, rounded so that equal values tie."""
    from grnkit.kernels.counting import mutual_information

    return np.abs(mutual_information(levels, rows, outcomes).round(11))
