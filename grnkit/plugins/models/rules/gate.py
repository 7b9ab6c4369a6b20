"""One AND or one OR over all inputs."""

from itertools import permutations

import attrs
import numpy as np

from grnkit.core import DiscreteProblem, Floats, Ints, Rule, UpdateRule
from grnkit.plugins.models.rules.patterns import explained_with_each, tally

type Pattern = tuple[int, ...]


@attrs.frozen(kw_only=True)
class Gate(UpdateRule):
    """One AND or one OR over all inputs, each possibly negated: the best of the 2^(k+1) such rules.

    Ties go to AND, then to fewer negations. Either gate gives one pattern one level and all other patterns,
    observed or not, another; that is also what it does where genes have more than two levels.
    """

    name = "and-or"
    citation = "Barman & Kwon (2017), PLoS ONE 12, e0171097"

    def fit(self, problem: DiscreteProblem, inputs: Ints) -> Rule:
        patterns, counts = tally(problem, inputs)
        totals = counts.sum(axis=0)
        if not len(inputs) or np.count_nonzero(totals) == 1:
            return Rule.constant(int(totals.argmax()), len(inputs))
        tops = np.maximum(patterns.max(axis=0), 1).tolist()
        observed = set(map(tuple, patterns.tolist()))
        gates = []
        for default, output in permutations(range(len(totals)), 2):
            # An AND without negations singles out the highest pattern, and an OR the lowest.
            is_or = output < default
            plain = np.array(tops) * (not is_or)
            gains = counts[:, output] - counts[:, default]  # rows won by singling out each pattern
            tied = [(int(gains.max()), tuple(best)) for best in patterns[gains == gains.max()].tolist()]
            if gains.max() <= 0:  # a gate that never fires can then be the best
                tied += [(0, pattern) for pattern in _nearest_unobserved(plain.tolist(), tops, observed)]
            for gain, pattern in tied:
                explained, negations = totals[default] + gain, np.count_nonzero(plain != pattern)
                gates.append((-explained, is_or, negations, pattern, output, default))
        *_, pattern, output, default = min(gates)
        return Rule(
            patterns=np.array([pattern], np.int8), outputs=np.array([output], np.int8), default=default
        )

    def consistencies(self, problem: DiscreteProblem, inputs: Ints) -> Floats:
        explained, observed = explained_with_each(problem, inputs, "gate")
        level_counts = problem.levels[problem.rows].max(axis=0, initial=1) + 1.0
        added = level_counts.copy()
        added[inputs] = 1
        # A gate on a pattern that never occurs gives the commonest level throughout.
        commonest = np.bincount(problem.outcomes).max()
        can_be_constant = (observed < added * level_counts[inputs].prod()) | (commonest == len(problem.rows))
        return np.maximum(explained, commonest * can_be_constant) / len(problem.rows)


def _nearest_unobserved(plain: list[int], tops: list[int], observed: set[Pattern]) -> set[Pattern]:
    """Return the unobserved patterns that differ from the plain one in the fewest places."""
    changes = [(place, level) for place, top in enumerate(tops) for level in range(top + 1)]
    ring, visited = {tuple(plain)}, set()
    while ring and ring <= observed:
        visited |= ring
        ring = {(*p[:place], level, *p[place + 1 :]) for p in ring for place, level in changes} - visited
    return ring - observed
