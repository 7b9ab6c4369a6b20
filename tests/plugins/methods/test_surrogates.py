import attrs
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from grnkit.core import Dataset, Samples
from grnkit.plugins.methods.surrogates import surrogate
from tests.toy_data import random_data


def courses(values, replicates=1):
    """Make a Dataset of series x times x genes."""
    row, times = np.arange(values.shape[0] * values.shape[1]), values.shape[1]
    samples = Samples.build(
        map(str, row), time=row % times, series=row // times, condition=row // times // replicates
    )
    return Dataset.build(values.reshape(len(row), -1), [f"G{n}" for n in range(values.shape[2])], samples)


def shuffled(values, **design):
    return surrogate(courses(values, **design), np.random.default_rng(1)).values.reshape(values.shape)


def lag_one(values):
    return np.corrcoef(values[:, 1:].ravel(), values[:, :-1].ravel())[0, 1]


@given(seed=st.integers(0, 99), series=st.integers(0, 9), points=st.integers(1, 6), steady=st.integers(3, 8))
def test_each_gene_keeps_its_values_and_its_own_knockout(seed, series, points, steady):
    data = random_data(seed, series=series, points=points, steady=steady)

    values = surrogate(data, np.random.default_rng(seed)).values

    for rows in (data.samples.steady, ~data.samples.steady):
        np.testing.assert_array_equal(np.sort(values[rows], axis=0), np.sort(data.values[rows], axis=0))
    for gene, rows in data.samples.perturbed().items():
        assert values[rows, data.genes.index(gene)] == data.values[rows, data.genes.index(gene)]


@pytest.mark.parametrize("series", [1, 4, 12])
def test_autocorrelation_stays_and_the_relation_between_genes_goes(series):
    noise = np.random.default_rng(0).normal(size=(series, 210, 1))
    smooth = np.lib.stride_tricks.sliding_window_view(noise, 8, axis=1).mean(axis=-1)
    twins = np.repeat(smooth, 30, axis=2)

    values = shuffled(twins)

    assert lag_one(values) == pytest.approx(lag_one(twins), abs=0.03)
    between = np.corrcoef(values.reshape(-1, 30).T)[np.triu_indices(30, 1)]
    assert between.mean() < (0.1 if series == 1 else 1.6 / series)  # only the mean profile is left in common


@pytest.mark.parametrize("series", [2, 10])
def test_a_response_that_all_courses_share_stays(series):
    values = np.linspace(0, 10, 8)[:, None] + np.random.default_rng(0).normal(0, 0.2, (series, 8, 5))

    np.testing.assert_allclose(shuffled(values).mean(axis=0), values.mean(axis=0), atol=0.3)


def test_replicates_stay_alike():
    random = np.random.default_rng(0)
    values = np.repeat(random.normal(size=(3, 9, 20)), 2, axis=0) + random.normal(0, 0.05, (6, 9, 20))

    result = shuffled(values, replicates=2)

    assert np.corrcoef(result[::2].ravel(), result[1::2].ravel())[0, 1] > 0.9
    assert abs(np.corrcoef(result.ravel(), values.ravel())[0, 1]) < 0.6


def test_sparse_data_stays_sparse_and_gives_what_dense_data_does():
    data = random_data(steady=20)
    data = attrs.evolve(data, values=data.values * (data.values > 0.6))

    thin = surrogate(attrs.evolve(data, values=sparse.csc_array(data.values)), np.random.default_rng(0))

    np.testing.assert_array_equal(thin.values.toarray(), surrogate(data, np.random.default_rng(0)).values)
