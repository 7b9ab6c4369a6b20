"""What the built-in rules share: the patterns that a set of inputs shows, and what followed each."""

import numpy as np

from grnkit.core import Array, Bools, DiscreteProblem, Ints, Rule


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


def without_idle_inputs(rule: Rule, level_counts: Ints) -> tuple[Rule, Bools]:
    """Return the same function over only the inputs that can change its output, and mark those.

    An input may shift the odds of the next level, and so be chosen, without ever changing the likeliest.
    """
    patterns = map(tuple, rule.patterns.tolist())
    cases = [case for case in zip(patterns, rule.outputs.tolist(), strict=True) if case[1] != rule.default]
    read = np.ones(len(level_counts), bool)
    for place, count in enumerate(level_counts.tolist()):
        # The input is idle if every case that is not the default recurs at each of its levels.
        others = {(pattern[:place], pattern[place + 1 :], output) for pattern, output in cases}
        read[place] = len(others) * count != len(cases)
    if read.all():
        return rule, read
    shorter = rule.patterns[:, read]
    first = np.unique(Rule.encode(shorter), return_index=True)[1]
    return Rule(patterns=shorter[first], outputs=rule.outputs[first], default=rule.default), read
