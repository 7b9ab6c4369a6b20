from itertools import combinations

import attrs
import numpy as np
import pytest
from hypothesis import given
from scipy.special import gammaln, logsumexp

import grnkit
from grnkit.core import EdgeList
from grnkit.plugins.models.rules.patterns import tally
from grnkit.plugins.models.rules.table import Table
from grnkit.plugins.searchers.exhaustive import Exhaustive
from grnkit.plugins.searchers.marginal_likelihood import count_sets
from tests.plugins.discrete_cases import NONE, chosen, problem_of, problems, series_data


def search(problem, **options):
    return Exhaustive(**options).checked_search(problem, Table(), NONE, np.random.default_rng(0))


def log_ratio(problem, inputs):
    """The Dirichlet-multinomial likelihood as textbooks write it, against chance."""
    counts = tally(problem, np.array(inputs))[1]
    counts = counts[:, counts.any(axis=0)]
    chance = counts.sum(axis=0) / counts.sum()
    likelihoods = [
        (gammaln(a * chance + counts) - gammaln(a * chance)).sum()
        + (gammaln(a) - gammaln(a + counts.sum(1))).sum()
        for a in Exhaustive().concentrations
    ]
    return logsumexp(likelihoods) - np.log(3) - counts.sum(axis=0) @ np.log(chance)


def assert_matches_enumeration(problem):
    width, odds = len(problem.candidates), 20.0 ** problem.priors[0]
    weights = {(): 0.0}
    for size in range(1, min(width, 3) + 1):
        priors = {inputs: odds[list(inputs)].prod() for inputs in combinations(range(width), size)}
        total = sum(priors.values())
        weights |= {inputs: log_ratio(problem, inputs) + np.log(p / total) for inputs, p in priors.items()}
    total = logsumexp(list(weights.values()))
    expected = [
        sum(np.exp(w - total) for inputs, w in weights.items() if at in inputs) for at in range(width)
    ]
    found = search(problem, max_inputs=3)
    assert found.scores == pytest.approx(expected if np.ptp(problem.outcomes) else np.zeros(width), abs=1e-3)
    assert weights[tuple(found.inputs)] == pytest.approx(max(weights.values()), abs=2e-3)


@given(problems())
def test_probabilities_are_those_of_plain_enumeration(problem):
    assert_matches_enumeration(attrs.evolve(problem, priors=np.linspace(0, 1, len(problem.candidates))[None]))


def test_columns_past_the_first_vector_count_too():
    x = np.random.default_rng(0).integers(0, 3, (20, 19))
    assert_matches_enumeration(problem_of(x, x[:, 17] > x[:, 2], priors=np.zeros((1, 19))))


def test_equal_explanations_share_the_probability_and_a_prior_settles_it():
    x = np.random.default_rng(0).integers(0, 3, (60, 30))
    x[:, 1] = x[:, 2] = x[:, 0]
    found = search(problem_of(x, x[:, 0]))
    assert found.scores[:3] == pytest.approx([1 / 3] * 3, abs=0.03)
    assert not found.selected.any()
    assert search(problem_of(x, x[:, 0], priors=np.eye(30)[[2]])).selected.nonzero()[0].tolist() == [2]


def test_five_inputs_are_found_where_noisy_data_supports_them():
    random = np.random.default_rng(0)
    x = random.integers(0, 2, (1500, 25))
    found = search(problem_of(x, (x[:, 3::5].sum(axis=1) > 2) ^ (random.random(1500) < 0.1)))
    assert found.inputs.tolist() == found.selected.nonzero()[0].tolist() == [3, 8, 13, 18, 23]
    assert not found.facts["screened"]


@pytest.mark.parametrize("pool", [2, 4, 6, 7])
def test_the_count_of_screened_sets(pool):
    assert count_sets(7, 3, pool) == sum(inputs[1] < pool for inputs in combinations(range(7), 3))


def test_screening_is_recorded_and_keeps_the_clear_edges():
    data = grnkit.simulate("ternary", genes=30, max_in_degree=3, series=4).data
    whole = grnkit.infer(data, "exhaustive", workers=1)
    screened = grnkit.infer(data, "exhaustive", settings={"method.searcher.max_sets": 3000}, workers=1)
    assert screened.target_facts["screened"].any()
    assert any("screened" in note for note in screened.notes)
    assert not any("screened" in note for note in whole.notes)
    assert len(chosen(screened) & chosen(whole)) > 0.9 * len(chosen(whole))


def test_unrelated_slow_genes_do_not_explain_each_other():
    data = series_data(*np.random.default_rng(0).normal(size=(10, 20, 30)).cumsum(axis=1))
    naive = grnkit.infer(data, "exhaustive", settings={"method.searcher.persistence": False}, workers=1)
    network = grnkit.infer(data, "exhaustive", workers=1)
    assert 5 * network.selected.sum() < naive.selected.sum()
    assert not network.edge_facts["in_rule"].diagonal().any()


def test_the_users_prior_reaches_the_search():
    data = series_data(np.random.default_rng(0).integers(0, 3, (8, 10)))
    prior = EdgeList.build(["G3"], ["G7"], 900.0)
    without, helped = (
        grnkit.infer(d, "exhaustive", workers=1) for d in (data, attrs.evolve(data, priors=(prior,)))
    )
    assert helped.scores[2, 6] > 1.5 * without.scores[2, 6]
    np.testing.assert_array_equal(helped.scores[:, 0], without.scores[:, 0])
