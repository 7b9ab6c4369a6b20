import attrs
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.tree import ExtraTreeRegressor

from grnkit.core import Inputs, Problem
from grnkit.plugins.regressors.boosting import Boosting


def problem_with(signal, seed=0, rows=200):
    random = np.random.default_rng(seed)
    x = random.integers(2**12, size=(rows, 10)) / 2**12
    y = signal * (np.sin(3 * x[:, 0]) + x[:, 1] * x[:, 2]) + random.normal(size=rows) / 5
    return Problem(inputs=Inputs(x), response=y, weights=random.uniform(0.5, 1, rows), needs_predictions=True)


def trees_grown(regressor, problem, seed):
    return regressor.fit(problem, np.random.default_rng(seed)).importances.sum()


def test_without_chance_it_is_scikit_learns():
    problem = problem_with(signal=1)
    peer = GradientBoostingRegressor(n_estimators=30, learning_rate=0.1, max_depth=2, min_samples_split=30)
    peer.fit(problem.inputs.values, problem.response, problem.weights)
    ours = Boosting(trees=30, rate=0.1, max_depth=2, min_split=30, features="all", subsample=1)

    fit = ours.fit(problem, np.random.default_rng(0))

    np.testing.assert_allclose(fit.predictions, peer.predict(problem.inputs.values), atol=1e-9)
    np.testing.assert_allclose(fit.importances, 30 * peer.feature_importances_, atol=1e-6)


def test_stumps_with_random_cuts_fit_as_boosted_extra_trees_of_scikit_learn_do():
    problem, stump = problem_with(signal=1), ExtraTreeRegressor(max_depth=1)
    x, fitted = problem.inputs.values, np.average(problem.response, weights=problem.weights)
    for seed in range(1500):  # so many small steps that chance averages out
        stump.set_params(random_state=seed).fit(x, problem.response - fitted, problem.weights)
        fitted = fitted + 0.002 * stump.predict(x)
    ours = Boosting(trees=1500, rate=0.002, max_depth=1, features="all", subsample=1, patience=0)

    best, random = (
        attrs.evolve(ours, cuts=cuts).fit(problem, np.random.default_rng(0)).predictions
        for cuts in ("best", "random")
    )

    assert np.std(random - fitted) < 0.015 < 0.03 < np.std(best - fitted)


def test_it_stops_about_when_scikit_learns_monitor_would():
    problem, peer_counts = problem_with(signal=1, rows=1000), []
    for seed in range(10):
        peer = GradientBoostingRegressor(
            n_estimators=5000, learning_rate=0.01, subsample=0.9, max_features=0.1, random_state=seed
        ).fit(
            problem.inputs.values,
            problem.response,
            problem.weights,
            monitor=lambda i, model, _: i >= 24 and model.oob_improvement_[i - 24 : i + 1].mean() < 0,
        )
        peer_counts.append(len(peer.estimators_))

    counts = [trees_grown(Boosting(), problem, seed) for seed in range(200)]

    assert min(counts) == pytest.approx(25)
    assert np.mean(counts) == pytest.approx(np.mean(peer_counts), rel=0.15)


@given(st.integers(0, 999))
def test_paired_stopping_goes_on_only_while_there_is_signal(seed):
    regressor = Boosting(paired=True, features=0.5)

    noise, signal = (trees_grown(regressor, problem_with(strength, seed), seed) for strength in (0, 3))

    assert noise < 200 < signal < 5000


@given(st.integers(0, 999), st.floats(0.01, 1))
def test_on_all_rows_each_tree_lowers_the_error(seed, rate):
    problem = problem_with(1, seed, rows=40)

    fits = [
        Boosting(trees=n, rate=rate, subsample=1).fit(problem, np.random.default_rng(0)) for n in (1, 2, 9)
    ]

    errors = [problem.weights @ (fit.predictions - problem.response) ** 2 for fit in fits]
    assert errors == sorted(errors, reverse=True)


@given(st.integers(0, 999))
def test_a_tolerance_stops_it_once_little_is_left_to_gain(seed):
    problem, strict = problem_with(3, seed), Boosting(paired=True, features=0.5, patience=100)
    tolerant = attrs.evolve(strict, tolerance=0.05)

    assert 100 < trees_grown(tolerant, problem, seed) < trees_grown(strict, problem, seed)
