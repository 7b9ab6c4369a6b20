import attrs
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.linear_model import Ridge
from sklearn.utils import all_estimators

from grnkit.core import Dataset, InputError, Inputs, Problem, Registry, Regressor, from_table
from grnkit.plugins.regressors.scikit_learn import ScikitLearn
from grnkit.plugins.selectors.shadow import Shadow
from grnkit.testing import strategies

UNUSABLE = {
    "IsotonicRegression",
    "MultiOutputRegressor",
    "RegressorChain",
    "StackingRegressor",
    "VotingRegressor",
    *(f"MultiTask{name}{suffix}" for name in ("ElasticNet", "Lasso") for suffix in ("", "CV")),
}


def problem_of(seed, rows=60):
    """The response follows input 1, which has the smallest unit."""
    random = np.random.default_rng(seed)
    values = random.uniform(1, 2, (rows, 3))
    return Problem(
        inputs=Inputs(values * [100, 0.01, 1]),
        response=50 * values[:, 1] + random.normal(0, 1, rows),
        weights=random.uniform(0.5, 1, rows),
        needs_predictions=True,
    )


def fit(problem, estimator, **fields):
    return ScikitLearn(estimator=estimator, **fields).checked_fit(problem, np.random.default_rng(0))


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", [name for name, _ in all_estimators(type_filter="regressor")])
def test_every_regressor_fits_or_is_refused_when_the_recipe_is_read(name):
    if name in UNUSABLE:
        with pytest.raises(InputError, match=name):
            ScikitLearn(estimator=name)
        return
    needed = {"CCA": {"n_components": 1}, "PLSCanonical": {"n_components": 1}, "DummyRegressor": None}
    needed["RadiusNeighborsRegressor"] = {"radius": 2.5}

    importances = fit(problem_of(0), name, parameters=needed.get(name) or {}, shuffles=1).importances

    assert importances.argmax() == 1 if name != "DummyRegressor" else not importances.any()


@given(strategies.seeds(), st.floats(0.01, 100))
def test_coefficients_are_those_of_ridge_on_standardised_values(seed, alpha):
    problem = problem_of(seed)
    weights, table = problem.weights / problem.weights.mean(), np.c_[problem.inputs.values, problem.response]
    spread = np.sqrt(np.diag(np.cov(table.T, aweights=weights, ddof=0)))
    x, y = problem.inputs.values / spread[:-1], problem.response
    expected = Ridge(alpha=alpha).fit(x, y, sample_weight=weights)

    found = fit(problem, "ridge", parameters={"alpha": alpha})

    np.testing.assert_allclose(found.importances, np.abs(expected.coef_) / spread[-1], atol=1e-9)
    np.testing.assert_allclose(found.predictions, expected.predict(x))


@pytest.mark.parametrize("standardise", [True, False])
def test_a_lasso_left_to_itself_shrinks_a_lone_cause_by_a_tenth(standardise):
    x = np.random.default_rng(0).uniform(size=(50, 1))
    problem = Problem(inputs=Inputs(x), response=x[:, 0] / 100)

    assert fit(problem, "Lasso", standardise=standardise).importances == pytest.approx([0.9])


def test_an_estimators_own_importances_are_used():
    problem, parameters = problem_of(1), {"n_estimators": 5, "max_depth": 1}
    expected = GradientBoostingRegressor(**parameters).fit(
        problem.inputs.values, problem.response, problem.weights
    )

    found = fit(problem, "GradientBoostingRegressor", parameters=parameters, standardise=False)

    np.testing.assert_allclose(found.importances, expected.feature_importances_)


def test_shuffling_the_only_cause_of_a_line_costs_twice_its_variance():
    found = fit(problem_of(2, rows=2000), "LinearRegression", importance="permutation")

    np.testing.assert_allclose(found.importances, [0, 2, 0], atol=0.1)


def test_an_estimator_without_weights_still_heeds_them():
    random = np.random.default_rng(0)
    values, heavy = random.normal(size=(400, 2)), np.arange(400) < 100
    problem = Problem(
        inputs=Inputs(values),
        response=np.where(heavy, values[:, 0], values[:, 1]),
        weights=np.where(heavy, 1, 0.01),
    )

    assert fit(problem, "KNeighborsRegressor").importances.argmax() == 0
    assert fit(attrs.evolve(problem, weights=np.ones(400)), "KNeighborsRegressor").importances.argmax() == 1


@pytest.mark.parametrize("estimator", ["Ridge", "SVR"])
def test_it_serves_under_the_shadow_selector(estimator):
    selector = Shadow(regressor=ScikitLearn(estimator=estimator, shuffles=1), repeats=10)

    selection = selector.checked_select(problem_of(3), np.random.default_rng(0))

    assert selection.confidence[1] == 1 > selection.confidence[[0, 2]].mean()


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({"estimator": "Rigde"}, "Did you mean 'Ridge'"),
        ({"estimator": "sklearn.linear_model.Ridge"}, "no regressor named.*Did you mean 'Ridge'"),
        ({"estimator": "collections.OrderedDict"}, "no regressor named"),
        ({"estimator": "LogisticRegression"}, "no regressor named"),
        ({"estimator": "Ridge", "parameters": {"alhpa": 1}}, "Did you mean 'alpha'"),
        ({"estimator": "Ridge", "parameters": {"alpha": -1}}, "'alpha' parameter of Ridge must be"),
        ({"estimator": "Lasso", "parameters": {"alpha": 1}}, "would keep no regulator"),
        ({"estimator": "Ridge", "parameters": {"random_state": 1}}, "seed"),
        ({"estimator": "RandomForestRegressor", "parameters": {"n_jobs": 8}}, "--workers"),
    ],
)
def test_a_bad_table_is_refused_with_its_cause(table, message):
    with pytest.raises(InputError, match=message):
        from_table(Regressor, {"use": "sklearn", **table}, Registry.load())


def test_parameters_that_do_not_suit_the_data_are_the_users_to_mend():
    with pytest.raises(InputError, match="KNeighborsRegressor cannot be fitted to the target"):
        fit(problem_of(0, rows=4), "KNeighborsRegressor")


def test_data_too_large_to_copy_is_refused_before_any_work():
    data = Dataset.build(sparse.csc_array((20_000, 1_500)), [f"G{number}" for number in range(1_500)])

    with pytest.raises(InputError, match="grnboost2"):
        ScikitLearn(estimator="Ridge").check(data)
