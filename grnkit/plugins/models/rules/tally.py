"""What the built-in rules share: the patterns that a set of inputs shows, and what followed each."""

import numpy as np

from grnkit.core import Array, DiscreteProblem, Ints, Rule


def tally(problem: DiscreteProblem, inputs: Ints) -> tuple[Array, Ints]:
    """Return the distinct patterns in rising order, and counts of patterns x next levels."""
    shown, outcomes = problem.patterns(inputs), problem.outcomes
    _, first, pattern = np.unique(Rule.encode(shown), return_index=True, return_inverse=True)
    classes = int(outcomes.max()) + 1
    counts = np.bincount(pattern * classes + outcomes, minlength=len(first) * classes)
    return shown[first], counts.reshape(-1, classes)


def explained_with_each(problem: DiscreteProblem, inputs: Ints, family: str) -> tuple[Array, Array]:
    """Add each column to ``inputs``; count the rows that this family of rules explains, and the patterns."""
    from grnkit.kernels import counting

    cells = Rule.encode(problem.patterns(inputs))
    order = cells.argsort()
    kind = {"strict": counting.STRICT, "majority": counting.MAJORITY, "gate": counting.GATE}[family]
    return counting.explained_rows(
        problem.levels, problem.rows[order], problem.outcomes[order], cells[order], kind
    )
