"""A rule as a few conditions, in place of a list of patterns."""

import numpy as np

from grnkit.core.arrays import Array, Ints
from grnkit.core.interfaces.discrete import Rule

# An AND of conditions: for some places among the rule's inputs, the levels that satisfy it.
type Term = dict[int, list[int]]


def terms_by_level(rule: Rule, counts: Ints) -> dict[int, list[Term]]:
    """For each level but the default, return terms of which one holds exactly where the rule gives it.

    ``counts`` says how many levels each input has.
    """
    levels = sorted({*rule.outputs.tolist()} - {rule.default})
    return {level: _cover(rule.patterns[rule.outputs == level], counts.tolist()) for level in levels}


def _cover(patterns: Array, counts: list[int]) -> list[Term]:
    """Widen each pattern that is not yet covered, input by input, while it stays among the patterns."""
    given = [tuple(pattern) for pattern in patterns.tolist()]
    allowed, covered, terms = set(given), set(), []
    for pattern in given:
        if pattern in covered:
            continue
        term, members = {}, [pattern]
        for place, count in enumerate(counts):
            moved = {level: [(*m[:place], level, *m[place + 1 :]) for m in members] for level in range(count)}
            levels = [level for level in moved if allowed.issuperset(moved[level])]
            members = [member for level in levels for member in moved[level]]
            if len(levels) < count:
                term[place] = levels
        covered.update(members)
        terms.append(term)
    return terms


def boolean_formula(rule: Rule, names: list[str]) -> str:
    """Write a rule over levels 0 and 1 with !, & and |."""
    terms = terms_by_level(rule, np.full(len(names), 2)).get(1 - rule.default)
    if not terms or terms == [{}]:
        return str(1 - rule.default if terms else rule.default)
    # With a default of 1 the terms say where the gene is off, and De Morgan's laws turn them round.
    inner, outer = (" | ", " & ") if rule.default else (" & ", " | ")
    parts = [
        inner.join("!" * (level == rule.default) + names[place] for place, (level,) in term.items())
        for term in terms
    ]
    return outer.join(f"({part})" if len(parts) > 1 and inner in part else part for part in parts)


def level_formula(rule: Rule, names: list[str], counts: Ints) -> str:
    """Write any rule as "2 if A = 0 and B in {1, 2}; otherwise 0"."""

    def condition(place: int, levels: list[int]) -> str:
        listed = ", ".join(map(str, levels))
        return f"{names[place]} = {listed}" if len(levels) == 1 else f"{names[place]} in {{{listed}}}"

    cases = []
    for level, terms in terms_by_level(rule, counts).items():
        if terms == [{}]:
            return str(level)
        clauses = (" and ".join(condition(*item) for item in term.items()) for term in terms)
        cases.append(f"{level} if {', or '.join(clauses)}; ")
    return f"{''.join(cases)}otherwise {rule.default}" if cases else str(rule.default)
