"""One AND or one OR over all inputs."""

from itertools import product

import attrs
import numpy as np

from grnkit.core import DiscreteProblem, Floats, Ints, Rule, UpdateRule
from grnkit.plugins.models.rules.tally import explained_with_each, tally


@attrs.frozen(kw_only=True)
class Gate(UpdateRule):
    """One AND or one OR over all inputs, each possibly negated: the best of the 2^(k+1) such rules.

    Ties go to AND, then to fewer negations. Either gate gives one pattern one level and all other patterns,
    seen or not, another; that is also what it does where genes have more than two levels.
    """

    name = "and-or"
    citation = "Barman & Kwon (2017), PLoS ONE 12, e0171097"

    def fit(self, problem: DiscreteProblem, inputs: Ints) -> Rule:
        patterns, counts = tally(problem, inputs)
        totals = counts.sum(axis=0)
        if not len(inputs) or np.count_nonzero(totals) == 1:
            return Rule.constant(int(totals.argmax()), len(inputs))
        tops, seen = np.maximum(patterns.max(axis=0), 1).tolist(), set(map(tuple, patterns.tolist()))
        options = []
        for default, output in product(range(len(totals)), repeat=2):
            if output != default:
                # An AND without negations singles out the highest pattern, and an OR the lowest.
                plain = np.array(tops) * (output > default)
                gains = counts[:, output] - counts[:, default]
                tied = [(int(gains.max()), tuple(p)) for p in patterns[gains == gains.max()].tolist()]
                if gains.max() <= 0:  # a gate that never fires can then be the best
                    tied += [(0, p) for p in _unseen(plain.tolist(), tops, seen)]
                options += [
                    (
                        -totals[default] - gain,
                        output < default,
                        np.count_nonzero(plain != p),
                        p,
                        output,
                        default,
                    )
                    for gain, p in tied
                ]
        *_, pattern, output, default = min(options)
        return Rule(
            patterns=np.array([pattern], np.int8), outputs=np.array([output], np.int8), default=default
        )

    def consistencies(self, problem: DiscreteProblem, inputs: Ints) -> Floats:
        explained, seen = explained_with_each(problem, inputs, "gate")
        sizes = problem.levels[problem.rows].max(axis=0, initial=1) + 1.0
        others = sizes.copy()
        others[inputs] = 1
        idle = np.bincount(problem.outcomes).max()
        can_idle = (seen < others * sizes[inputs].prod()) | (idle == len(problem.rows))
        return np.maximum(explained, idle * can_idle) / len(problem.rows)


def _unseen(plain: list[int], tops: list[int], seen: set[tuple[int, ...]]) -> set[tuple[int, ...]]:
    """Return the unseen patterns that differ from the plain one in the fewest places."""
    ring, visited = {tuple(plain)}, set()
    while ring and ring <= seen:
        visited |= ring
        changes = [(place, level) for place, top in enumerate(tops) for level in range(top + 1)]
        ring = {(*p[:place], level, *p[place + 1 :]) for p in ring for place, level in changes} - visited
    return ring - seen
