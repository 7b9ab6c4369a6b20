import numpy as np
import pytest
from hypothesis import given

import grnkit
from benchmarks.discrete import plain_midni
from grnkit.plugins.models.rules.table import Table
from grnkit.plugins.searchers.swap import Swap
from tests.plugins.discrete_cases import problem_of, problems

RANDOM = np.random.default_rng(0)


def test_midni_chooses_what_a_plain_version_does():
    data = grnkit.simulate("ternary", genes=12, seed=4).data
    network = grnkit.infer(data, "midni", workers=1)
    for target, column in enumerate(network.selected.T):
        assert set(np.flatnonzero(column)) == plain_midni(data.values.astype(int), target)


@given(problems(columns=(3, 6)))
def test_the_result_is_no_worse_than_the_start_and_ranks_first(problem):
    start = np.array([2, 0])
    found = Swap(max_inputs=2).search(problem, Table(), start, RANDOM)
    assert Table().consistency(problem, found.inputs) >= Table().consistency(problem, start)
    assert set(np.argsort(-found.scores)[: len(found.inputs)]) == set(found.inputs)


@pytest.mark.parametrize(
    ("options", "last", "expected"),
    [({}, 0, 1), ({"accept": "perfect"}, 0, 0), ({"accept": "perfect"}, 1, 1), ({"swap_from": 2}, 1, 0)],
)
def test_the_authors_variants_exchange_less(options, last, expected):
    problem = problem_of([[0, 0], [1, 0], [0, 1], [1, 1], [0, 1]], [0, 0, 1, 1, last])
    found = Swap(max_inputs=1, **options).search(problem, Table(), np.array([0]), RANDOM)
    assert found.inputs.tolist() == [expected]
