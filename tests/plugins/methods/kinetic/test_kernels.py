from itertools import product

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.integrate import solve_ivp
from scipy.linalg import block_diag
from scipy.special import softmax

from grnkit.plugins.methods.kinetic.filters import follow, whiten
from grnkit.plugins.methods.kinetic.sampler import BARRED, sample

steps = st.lists(st.floats(0.1, 4), min_size=1, max_size=8)
seeds = st.integers(0, 1000)


@given(steps=steps, rate=st.floats(0.05, 5), seed=seeds)
def test_following_solves_the_differential_equation(steps, rate, seed):
    gaps = np.r_[0, steps]
    times, inputs = gaps.cumsum(), np.random.default_rng(seed).random((len(gaps), 2), np.float32)

    def slope(time, levels):
        held = inputs[min(times.searchsorted(time), len(times) - 1), 1]
        return rate * ([np.interp(time, times, inputs[:, 0]), held] - levels)

    solved = solve_ivp(slope, times[[0, -1]], inputs[0], t_eval=times, rtol=1e-8, atol=1e-8, max_step=0.1).y.T
    np.testing.assert_allclose(follow(inputs, gaps, rate, 1), solved, atol=2e-3)


@given(steps=steps, noise=st.tuples(*[st.floats(0.1, 3)] * 7), seed=seeds)
def test_the_filter_agrees_with_the_covariance_written_out(steps, noise, seed):
    random, gaps = np.random.default_rng(seed), np.r_[0, steps, 0, steps, -1, -1]
    inputs, response = random.random((len(gaps), 3), np.float32), random.random(len(gaps), np.float32)
    precision = random.uniform(0.5, 2, len(gaps))
    precision[1] = 0
    decay, drift_rate, drift, start, trend_rate, trend, steady = noise
    times = np.r_[0, steps].cumsum()
    apart, fade = abs(times[:, None] - times), np.exp(-decay * times)
    course = drift * np.exp(-drift_rate * apart) + start * np.outer(fade, fade)
    course += trend * (1 + trend_rate * apart) * np.exp(-trend_rate * apart)
    used = precision > 0
    covariance = block_diag(course, course, drift, drift)[np.ix_(used, used)] + np.diag(1 / precision[used])
    covariance[-2:, -2:] *= steady

    chosen = np.array([[0, 1, 2]])
    (table,), (log_determinant,) = whiten(
        inputs, 2, chosen, response[None], precision[None], gaps, np.array([noise])
    )

    x, y = follow(inputs, gaps, decay, 2)[used, :3].astype(float), response[used].astype(float)
    np.testing.assert_allclose(
        table[used], np.linalg.solve(np.linalg.cholesky(covariance), np.c_[x, y]), atol=1e-4
    )
    np.testing.assert_allclose(log_determinant, np.linalg.slogdet(covariance)[1], atol=1e-6)


@given(seed=seeds)
def test_the_sampler_agrees_with_listing_every_model(seed):
    random, rows, power = np.random.default_rng(seed), 25, 9.0
    x = np.c_[np.ones(rows), random.normal(size=(rows, 5)) + random.normal(size=(rows, 1))]
    y = 0.6 * x[:, 1] - 0.5 * x[:, 4] + random.normal(size=rows)
    source, log_odds = np.array([3, 0, 0, 1, 2, 2]), np.r_[BARRED, random.normal(-1, 0.5, 5)]
    choices, heights = list(product([None, 1, 2], [None, 3], [None, 4, 5])), []
    for choice in choices:
        columns = [column for column in choice if column]
        marginal = np.eye(rows) + x[:, [0, *columns]] @ x[:, [0, *columns]].T
        fit = np.linalg.slogdet(marginal)[1] / 2 + power * np.log(y @ np.linalg.solve(marginal, y))
        heights.append(log_odds[columns].sum() - fit)
    exact = softmax(heights) @ np.array([[column is not None for column in choice] for choice in choices])

    table, slots, visits, found = np.c_[x, y].astype(np.float32), np.r_[0, np.full(5, -1)], [], []
    for uniforms in random.random((2000, 2, 6)):
        (probability,), _, (slots,), (coefficients,), _ = sample(
            table[None],
            source,
            log_odds[None],
            np.ones((1, 2)),
            slots[None],
            np.array([power]),
            uniforms[None],
        )
        visits.append(np.bincount(source[slots[slots >= 0]])[:3])
        found.append(probability[:3])

    np.testing.assert_allclose(np.mean(visits, axis=0), exact, atol=0.05)
    assert (np.mean(found, axis=0) < exact + 0.03).all()
    assert (np.mean(found, axis=0) > 1 - np.exp(-exact) - 0.03).all()
    chosen = x[:, slots[slots >= 0]]
    ridge = np.linalg.solve(chosen.T @ chosen + np.eye(chosen.shape[1]), chosen.T @ y)
    np.testing.assert_allclose(coefficients[slots >= 0], ridge, atol=1e-4)
