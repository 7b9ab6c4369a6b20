import attrs
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn.ensemble import ExtraTreesRegressor, RandomForestRegressor
from sklearn.tree import DecisionTreeRegressor

from grnkit.core import ComponentError, Inputs, Problem
from grnkit.plugins.regressors.boosting import Boosting
from grnkit.plugins.regressors.forests import ExtraTrees, RandomForest, VariableRandomTrees

FORESTS = [RandomForest, ExtraTrees, VariableRandomTrees]
KINDS = [*FORESTS, Boosting]


def fit(regressor, x, y, seed=0, **more):
    problem = Problem(inputs=Inputs(x), response=np.asarray(y, float), needs_predictions=True, **more)
    return regressor.checked_fit(problem, np.random.default_rng(seed))


def example(rows, columns, seed=0, density=1.0):
    random = np.random.default_rng(seed)
    x = random.integers(-(2**15), 2**15, (rows, columns)) / 2**14 * (random.random((rows, columns)) < density)
    y = np.tanh(x[:, 0]) + x[:, 1 % columns] * (x[:, 2 % columns] > 0) + random.normal(size=rows) / 2
    return x, y, random.uniform(0.1, 1, rows)


@st.composite
def examples(draw):
    rows, columns = draw(st.integers(1, 150)), draw(st.integers(1, 70))
    x, y, weights = example(rows, columns, draw(st.integers(0, 999)), draw(st.sampled_from([0.1, 0.5, 1])))
    weights[1::5] = 0
    return x.round(draw(st.sampled_from([0, 1, 9]))), y, weights


@pytest.mark.parametrize(
    ("rows", "columns", "density"),
    [(300, 5, 1), (411, 99, 1), (700, 500, 1), (3000, 40, 0.1), (3000, 3, 0.5), (70_000, 3, 1)],
)
def test_one_tree_is_scikit_learns(rows, columns, density):
    x, y, weights = example(rows, columns, density=density)
    shape = {"max_depth": 5, "min_samples_split": 60}  # small nodes have ties between inputs
    peer = DecisionTreeRegressor(**shape, random_state=0).fit(x, y, weights)

    tree = RandomForest(trees=1, features="all", bootstrap=False, max_depth=5, min_split=60)
    ours = fit(tree, x, y, weights=weights)

    # With 70,000 rows, neighbouring cuts tie within rounding.
    assert np.mean(~np.isclose(ours.predictions, peer.predict(x), atol=1e-9 if rows < 5000 else 0.01)) < 1e-3
    expected = peer.tree_.compute_feature_importances(normalize=False) / peer.tree_.impurity[0]
    if columns < 99:
        np.testing.assert_allclose(ours.importances, expected, atol=1e-4)
    assert ours.importances.sum() == pytest.approx(expected.sum(), abs=1e-5)


@given(examples())
def test_a_stump_gains_as_much_as_scikit_learns(data):
    x, y, weights = data
    peer = DecisionTreeRegressor(max_depth=1).fit(x, y, weights)

    ours = fit(RandomForest(trees=1, features="all", bootstrap=False, max_depth=1), x, y, weights=weights)

    assert weights @ (ours.predictions - y) ** 2 == pytest.approx(
        weights @ (peer.predict(x) - y) ** 2, 1e-4, 1e-9
    )


@given(
    st.sampled_from([3, 40, 600, 2100]), st.sampled_from([5, 17, 40, 600]), st.booleans(), st.integers(0, 999)
)
def test_a_stump_on_sparse_counts_gains_as_much_as_scikit_learns(columns, used, signed, seed):
    # The number of rows in use decides how the engine searches, and the width how it finds a row's cells.
    random = np.random.default_rng(seed)
    x = random.poisson(np.r_[9, np.full(columns - 1, 0.1)], (600, columns)) * (random.random((600, 1)) < 0.5)
    x = x * random.choice([1.0, -1.0 if signed else 1.0], x.shape)
    weights = np.where(x[:, 0] != 0, 1, 1e-3) * random.uniform(0.1, 1, 600)
    weights[np.argsort(-weights if seed % 2 else random.random(600))[used:]] = 0
    y = np.sign(x[:, -1]) + random.normal(size=600)
    peer = DecisionTreeRegressor(max_depth=1).fit(x, y, weights)

    stump = RandomForest(trees=1, features="all", bootstrap=False, max_depth=1)
    ours = fit(stump, sparse.csc_array(x), y, weights=weights)

    assert weights @ (ours.predictions - y) ** 2 == pytest.approx(weights @ (peer.predict(x) - y) ** 2, 1e-4)


def test_unseen_rows_are_cut_at_the_midpoint():
    x, weights = np.array([[0.0], [1], [9], [10], [4.9], [5.1]]), np.array([1.0, 1, 1, 1, 0, 0])

    result = fit(RandomForest(trees=1, bootstrap=False), x, [0, 0, 1, 1, 7, 7], weights=weights)

    np.testing.assert_allclose(result.predictions, [0, 0, 1, 1, 0, 1], atol=1e-12)


@pytest.mark.parametrize(
    ("ours", "peer"),
    [
        (RandomForest(trees=2000), RandomForestRegressor(200, max_features="sqrt", oob_score=True)),
        (ExtraTrees(trees=2000, features=0.5), ExtraTreesRegressor(200, max_features=0.5)),
    ],
)
def test_forests_agree_with_scikit_learns(ours, peer):
    x, y, _ = example(150, 20)
    peer.set_params(random_state=0).fit(x, y)

    result = fit(ours, x, y)

    np.testing.assert_allclose(result.importances, peer.feature_importances_, atol=0.02)
    np.testing.assert_allclose(result.predictions, peer.predict(x), atol=0.2)
    if peer.oob_score:
        assert np.std(result.held_out - peer.oob_prediction_) < 0.12


@pytest.mark.parametrize(
    "kind", [ExtraTrees, VariableRandomTrees, lambda **more: RandomForest(bootstrap=False, **more)]
)
@given(examples())
def test_a_full_tree_separates_all_distinct_rows_however_few_inputs_a_node_tries(kind, data):
    x, y, weights = data
    seen = weights > 0
    group = np.unique(x[seen], axis=0, return_inverse=True)[1]
    means = np.bincount(group, (weights * y)[seen]) / np.bincount(group, weights[seen])

    result = fit(kind(trees=2, features=0.01), x, y, weights=weights)

    np.testing.assert_allclose(result.predictions[seen], means[group], atol=1e-9)
    if seen.sum() > 1:
        explained = np.cov(means[group], aweights=weights[seen]) / np.cov(y[seen], aweights=weights[seen])
        assert result.importances.sum() == pytest.approx(explained, abs=1e-9)


@pytest.mark.parametrize("kind", KINDS)
@given(examples())
def test_storage_units_and_responses_without_weight_change_nothing(kind, data):
    x, y, weights = data
    plain = fit(kind(trees=3), x, y, weights=weights)

    other = fit(
        kind(trees=3),
        sparse.csc_array(x * 2.0**-200),
        np.where(weights > 0, y, 1e9) * 2.0**-40,
        weights=4 * weights,
    )

    np.testing.assert_array_equal(other.importances, plain.importances)
    np.testing.assert_array_equal(other.predictions * 2.0**40, plain.predictions)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("features", ["all", "third"])
def test_copies_of_an_input_share_its_importance(kind, features):
    x, y, _ = example(30, 1)
    regressor = kind(trees=4000, features=features)
    if kind is Boosting:
        regressor = attrs.evolve(regressor, patience=0, rate=1e-5)

    importances = fit(regressor, np.tile(x, 20), y).importances

    np.testing.assert_allclose(importances / importances.mean(), 1, atol=0.25)


@pytest.mark.parametrize("kind", KINDS)
@given(examples(), st.sampled_from([0, 0.3, 0.9]), st.sampled_from(["sqrt", "all"]))
def test_only_candidates_are_used(kind, data, share, features):
    x, y, weights = data
    candidates = np.random.default_rng(0).random(x.shape[1]) < share

    result = fit(kind(trees=3, features=features), x, y, weights=weights, candidates=candidates)

    assert not result.importances[~candidates].any()


@pytest.mark.parametrize("kind", KINDS)
def test_a_constant_response_has_no_importances(kind):
    x, _, weights = example(50, 5)

    result = fit(kind(trees=30), x, np.full(50, 0.1), weights=weights)

    assert not result.importances.any()
    np.testing.assert_allclose(result.predictions, 0.1)


def test_weights_twelve_orders_apart_do_not_hide_the_signal():
    x, _, _ = example(200, 10)
    weights = np.where(np.arange(200) % 2, 1e-12, 1)

    importances = fit(RandomForest(trees=20, features="all"), x, x[:, 3] > 0, weights=weights).importances

    assert importances[3] > 0.95


def test_inputs_are_drawn_in_proportion_to_a_prior_picked_at_random():
    x, y, _ = example(20, 1)
    priors = np.array([[1, 3, 0, 0, 0], [0, 0, 1e12, 1e12, 0]])
    stumps = RandomForest(trees=8000, features=0.2, max_depth=1, bootstrap=False)

    importances = fit(stumps, np.tile(x, 5), y, priors=priors).importances

    np.testing.assert_allclose(importances / importances.sum(), [1 / 8, 3 / 8, 1 / 4, 1 / 4, 0], atol=0.02)
    assert importances[4] == 0


def test_draws_by_prior_are_without_replacement_and_uniform_if_it_is_all_zero():
    x, _, _ = example(100, 4)
    stumps, y = RandomForest(trees=2000, features=0.5, max_depth=1, bootstrap=False), x[:, 1] > 0

    assert fit(stumps, x, y, priors=np.array([[1e15, 1, 0, 0]])).importances[1] == pytest.approx(1)
    assert fit(stumps, x, y, priors=np.zeros((1, 4))).importances[1] == pytest.approx(0.5, abs=0.04)


def test_an_input_is_always_tried_with_its_twin():
    x, _, _ = example(100, 6)
    stumps = RandomForest(trees=3000, features="third", max_depth=1, bootstrap=False)

    importances = fit(stumps, x, x[:, 0] > 0, twins=np.array([3, 4, 5, 0, 1, 2])).importances

    assert importances[3] == 0
    assert importances[0] == pytest.approx(1 / 3, abs=0.03)


def test_vr_trees_search_at_the_share_alpha_of_nodes():
    x, _, _ = example(100, 200)

    importances = fit(VariableRandomTrees(trees=2000, alpha=0.3, max_depth=1), x, x[:, 0] > 0).importances

    assert importances[0] == pytest.approx(0.3, abs=0.04)
    assert (importances > 0).mean() > 0.95


@pytest.mark.parametrize(
    ("features", "tried"),
    [("sqrt", 9), ("sqrt-rounded", 10), ("third", 33), ("all", 98), (0.1, 9), (1e-9, 1)],
)
def test_inputs_tried_of_98(features, tried):
    assert RandomForest(features=features).tried(98) == tried


@pytest.mark.parametrize("features", ["half", 0, 10, float("nan")])
def test_other_features_are_refused(features):
    with pytest.raises(ValueError, match="fraction"):
        RandomForest(features=features)


def test_a_split_that_gains_nothing_is_still_made():
    x = np.tile([[1.0, 1], [1, 2], [2, 1], [2, 2]], (50, 1))
    exclusive_or = x[:, 0] != x[:, 1]

    result = fit(RandomForest(trees=1, features="all", bootstrap=False), x, exclusive_or)

    np.testing.assert_allclose(result.predictions, exclusive_or, atol=1e-12)


@pytest.mark.parametrize("features", ["all", 0.9])
def test_an_input_whose_twin_is_no_candidate_is_tried_alone(features):
    x, _, _ = example(12, 200)
    candidates, twins = np.arange(200) % 3 > 0, np.arange(200) ^ 1
    stumps = RandomForest(trees=50, features=features, bootstrap=False, max_depth=1)

    importances = fit(stumps, x, x[:, 1] ** 3, candidates=candidates, twins=twins).importances

    assert not importances[~candidates].any()
    assert importances[1] > 0


@pytest.mark.parametrize(
    "wrong", [{"weights": np.ones(5)}, {"weights": -np.ones(9)}, {"candidates": np.ones(99, bool)}]
)
def test_a_malformed_problem_never_reaches_the_kernels(wrong):
    x, y, _ = example(9, 3)

    with pytest.raises(ComponentError):
        fit(RandomForest(), x, y, **wrong)


def test_a_forest_that_is_given_up_stops_between_batches(monkeypatch):
    from grnkit.kernels.trees import ensembles

    random = np.random.default_rng(0)
    problem = Problem(inputs=Inputs(random.normal(size=(50, 4))), response=random.normal(size=50))
    whole = RandomForest(trees=30).fit(problem, np.random.default_rng(0)).importances
    monkeypatch.setattr(ensembles, "_CELLS_PER_BATCH", 1)
    in_batches = RandomForest(trees=30).fit(problem, np.random.default_rng(0)).importances
    np.testing.assert_array_equal(in_batches, whole)

    checks = iter(range(3))  # the fourth check raises
    monkeypatch.setattr(ensembles, "stop_if_interrupted", lambda: next(checks))
    with pytest.raises(StopIteration):
        RandomForest(trees=30).fit(problem, random)
