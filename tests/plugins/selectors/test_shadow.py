import attrs
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from grnkit.core import Dataset, Fit, InputError, Inputs, Problem, Regressor
from grnkit.plugins.regressors.forests import ExtraTrees, RandomForest, VariableRandomTrees
from grnkit.plugins.selectors.shadow import Shadow
from grnkit.plugins.selectors.shadowed_inputs import ShadowedInputs

FORESTS = [RandomForest(trees=10, features="third"), ExtraTrees(trees=10), VariableRandomTrees(trees=10)]
each_forest = pytest.mark.parametrize("forest", FORESTS, ids=lambda forest: forest.name)


@attrs.frozen
class Correlation(Regressor):
    def fit(self, problem, random):
        return Fit(importances=np.abs(np.corrcoef(problem.response, problem.inputs.values.T)[0, 1:]))


def known_problem(seed, rows=300):
    """Input 0 is strong, 1 and 2 explain 4% of the variance each, and the rest nothing."""
    random = np.random.default_rng(seed)
    x = random.normal(size=(rows, 12))
    y = x[:, 0] + 0.22 * x[:, 1] - 0.22 * x[:, 2] + 0.3 * random.normal(size=rows)
    return Problem(inputs=Inputs(x), response=y, weights=random.uniform(0.2, 1, rows))


@pytest.mark.parametrize("regressor", [*FORESTS, Correlation()], ids=lambda regressor: regressor.name)
def test_weak_relevant_inputs_are_kept_and_ranked_high(regressor):
    selection = Shadow(regressor=regressor).checked_select(known_problem(0), np.random.default_rng(0))

    assert set(selection.kept[:3]) == {0, 1, 2}
    assert selection.confidence[3:].mean() < 0.7


@each_forest
def test_over_fresh_data_an_irrelevant_input_wins_half_the_time(forest):
    random, once = np.random.default_rng(0), Shadow(regressor=forest, repeats=1)

    wins = [once.select(known_problem(seed, rows=40), random).confidence[3:] for seed in range(300)]

    assert np.mean(wins) == pytest.approx(0.5, abs=0.03)


def test_the_papers_test_needs_39_wins_of_100():
    assert Shadow(regressor=Correlation()).wins_needed == 39


def test_a_tie_is_no_win():
    problem = attrs.evolve(known_problem(0), response=np.ones(300))

    selection = Shadow(regressor=RandomForest(trees=1)).select(problem, np.random.default_rng(0))

    assert not selection.confidence.any()
    assert not selection.kept.size


def test_split_ties_keep_inputs_that_a_small_forest_has_no_room_for():
    x = np.random.default_rng(0).normal(size=(10, 200))
    problem, tree = Problem(inputs=Inputs(x), response=x[:, 0]), ExtraTrees(trees=1)

    lost, split = (
        Shadow(regressor=tree, ties=ties).select(problem, np.random.default_rng(0))
        for ties in ("lose", "split")
    )

    assert len(lost.kept) < 5 < 195 < len(split.kept)
    assert split.kept[0] == 0
    assert split.confidence[1:].mean() == pytest.approx(0.5, abs=0.01)


def test_an_input_that_never_wins_is_not_kept_however_few_the_repeats():
    assert Shadow(regressor=Correlation(), repeats=2).wins_needed == 1


def test_rows_count_by_their_weight():
    x = np.random.default_rng(0).normal(size=(200, 30))
    first = np.arange(200) < 100
    problem = Problem(inputs=Inputs(x), response=np.where(first, x[:, 0], x[:, 1]), weights=first + 1e-9)

    confidence = Shadow(regressor=ExtraTrees(trees=2)).select(problem, np.random.default_rng(0)).confidence

    assert confidence[0] == 1
    assert confidence[1] < 0.9


def test_a_copy_has_its_inputs_prior():
    problem = attrs.evolve(known_problem(0), priors=np.array([[0.0, *[1] * 11]]))

    confidence = Shadow(regressor=RandomForest(trees=3)).select(problem, np.random.default_rng(0)).confidence

    assert confidence[0] == 0
    assert confidence[1:].all()


@each_forest
@given(st.integers(2, 120), st.sampled_from([0.1, 0.7, 1]), st.integers(0, 999))
def test_the_engines_shortcut_fits_the_very_inputs_that_others_are_shown(forest, rows, density, seed):
    random = np.random.default_rng(seed)
    x = random.normal(size=(rows, 9)) * (random.random((rows, 9)) < density)
    columns, movable = np.array([0, 1, 4, 5, 8]), np.arange(1, rows)
    shadowed, from_sparse = (
        ShadowedInputs(Inputs(values), columns, movable, np.random.default_rng(seed))
        for values in (x, sparse.csc_array(x))
    )
    y, values = random.normal(size=rows), shadowed.values

    quick, plain = (
        forest.fit(Problem(inputs=inputs, response=y), np.random.default_rng(0)).importances
        for inputs in (shadowed, Inputs(values))
    )

    np.testing.assert_allclose(quick, plain, atol=1e-9)
    np.testing.assert_array_equal(from_sparse.values.toarray(), values)
    np.testing.assert_array_equal(values[:, :5], x[:, columns])
    np.testing.assert_array_equal(np.sort(values[:, 5:], axis=0), np.sort(x[:, columns], axis=0))
    np.testing.assert_array_equal(values[0, 5:], x[0, columns])


def test_data_too_large_to_shuffle_is_refused_with_a_recipe_that_suits():
    data = Dataset.build(sparse.eye_array(4000), [f"g{i}" for i in range(4000)])

    with pytest.raises(InputError, match="grnboost2"):
        Shadow(regressor=ExtraTrees()).check(data)
