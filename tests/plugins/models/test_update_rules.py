from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from grnkit.core import UpdateRule
from grnkit.plugins.models.rules.gate import Gate
from grnkit.plugins.models.rules.table import Table
from tests.plugins.discrete_cases import appendix, problem_of, problems


@pytest.mark.parametrize(("inputs", "strict", "majority"), [([0, 1], 4, 5), ([0], 0, 3), ([1], 0, 4)])
def test_the_appendix_of_the_thesis(inputs, strict, majority):
    assert Table().consistency(appendix(), np.array(inputs)) == strict / 6
    assert Table(conflicts="majority").consistency(appendix(), np.array(inputs)) == majority / 6


def test_an_unseen_pattern_and_a_tie_give_the_commonest_level():
    rule = Table().fit(appendix(), np.arange(2))
    assert rule.apply(np.array([[1, 1], [0, 1], [1, 2], [0, 2], [0, 0]])).tolist() == [2, 1, 0, 2, 2]


@pytest.mark.parametrize("rule", [Table(), Table(conflicts="majority"), Gate()])
@given(problems(), st.integers(0, 3))
def test_all_columns_at_once_agree_with_one_at_a_time(rule, problem, size):
    inputs = np.arange(len(problem.candidates))[:size]
    assert (
        rule.consistencies(problem, inputs).tolist()
        == UpdateRule.consistencies(rule, problem, inputs).tolist()
    )


@given(problems(levels=(2,), columns=(1, 2, 4)))
def test_the_gate_is_the_best_and_then_the_plainest(problem):
    inputs = np.arange(len(problem.candidates))
    shown, outcomes = problem.patterns(inputs), problem.outcomes
    best = min(
        (-np.mean(gate(shown != np.array(negated), axis=1) == outcomes), gate is np.any, sum(negated))
        for gate in (np.all, np.any)
        for negated in product((0, 1), repeat=len(inputs))
    )
    rule = Gate().fit(problem, inputs)
    if np.ptp(outcomes):
        negations = (rule.patterns == rule.default).sum()
        assert (-Gate().consistency(problem, inputs), rule.default == 1, negations) == best


def test_a_gate_cannot_fit_exclusive_or():
    problem = problem_of([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0])
    assert Gate().consistency(problem, np.arange(2)) == 0.75
    assert Table().consistency(problem, np.arange(2)) == 1
