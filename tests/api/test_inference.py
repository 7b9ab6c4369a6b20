import attrs
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse, stats
from sklearn.ensemble import RandomForestRegressor

import grnkit
from grnkit.core import Dataset, EdgeList, Inputs, Method, Network, Problem
from grnkit.plugins.methods.signs import correlation_signs
from tests.toy_data import FEW_TREES, random_data

FORESTS = ["kimura2019", "genie3", "dyngenie3", "irafnet"]


@pytest.mark.parametrize("recipe", FORESTS)
@settings(max_examples=4)
@given(st.permutations(range(6)), st.integers(0, 99))
def test_workers_gene_order_storage_and_other_targets_change_nothing(recipe, order, seed):
    data = random_data(seed)

    def edges(data, workers=1):
        return grnkit.infer(data, recipe, seed=seed, settings=FEW_TREES, workers=workers).edges()

    expected = edges(data)
    shuffled = Dataset.build(data.values[:, order], [data.genes[column] for column in order], data.samples)
    assert edges(shuffled, workers=2).equals(expected)
    assert edges(attrs.evolve(data, values=sparse.csr_array(data.values))).equals(expected)
    assert edges(attrs.evolve(data, targets=("G4",))).equals(
        expected.query("target == 'G4'").reset_index(drop=True)
    )


def test_genie3_agrees_with_a_scikit_learn_loop():
    data = grnkit.simulate(genes=6, series=2, points=15).data
    network = grnkit.infer(data, "genie3", settings={"method.regressor.trees": 2000})
    others, response = data.values[:, 1:], data.values[:, 0] / data.values[:, 0].std()
    forest = RandomForestRegressor(300, max_features="sqrt", random_state=0).fit(others, response)
    expected = np.mean([tree.tree_.compute_feature_importances(normalize=False) for tree in forest], axis=0)

    np.testing.assert_allclose(network.scores[1:, 0], expected, atol=0.04)


@pytest.mark.parametrize("recipe", ["kimura2019", "dyngenie3", "irafnet"])
def test_a_simulated_network_is_found_with_its_signs(recipe):
    simulation = grnkit.simulate(genes=15, seed=1)
    network = grnkit.infer(simulation.data, recipe, settings={"method.regressor.trees": 30})
    scores = grnkit.evaluate(network, simulation.gold, evaluators=[{"use": "ranking", "among": "all"}])
    rows, columns, found = simulation.gold.locate(network.regulators, network.targets)
    agreement = network.signs[rows, columns] * simulation.gold.signs[found]

    assert scores["aupr"] > 2 * scores["aupr_chance"]
    assert (agreement > 0).sum() > 4 * (agreement < 0).sum()


def test_dyngenie3s_scores_sum_to_one_without_the_target_itself():
    network = grnkit.infer(random_data(), "dyngenie3", settings=FEW_TREES)
    assert np.isnan(np.diag(network.scores)).all()
    assert np.nansum(network.scores, axis=0) == pytest.approx(1)


@given(st.integers(0, 10_000))
def test_a_sign_is_given_where_the_slope_is_two_standard_errors_from_zero(seed):
    random = np.random.default_rng(seed)
    values = random.normal(size=(12, 8))
    response = values[:, 0] - values[:, 1] + random.normal(size=12)
    fits = [stats.linregress(column, response) for column in values.T]

    signs = correlation_signs(Problem(inputs=Inputs(values), response=response), np.ones(8, bool))

    assert signs.tolist() == [np.sign(fit.slope) * (abs(fit.slope) > 2 * fit.stderr) for fit in fits]


@given(st.integers(0, 10_000), st.floats(0, 1))
def test_signs_of_some_sparse_columns_are_those_of_the_dense_table(seed, share):
    random = np.random.default_rng(seed)
    values, wanted = random.poisson(0.4, (60, 8)), random.random(8) < share
    response = values[:, :4].sum(axis=1) - values[:, 4:].sum(axis=1) + random.normal(size=60)
    every = correlation_signs(Problem(inputs=Inputs(values), response=response), np.ones(8, bool))

    signs = correlation_signs(Problem(inputs=Inputs(sparse.csc_array(values)), response=response), wanted)

    assert signs.tolist() == (every * wanted).tolist()


def test_a_method_learns_nothing_of_where_the_data_came_from():
    @attrs.frozen
    class Curious(Method):
        def infer(self, data, run):
            assert (data.sources, data.notes) == ((), ())
            return Network(regulators=data.regulators, targets=data.targets, scores=np.ones((6, 6)))

    data = random_data(sources=("size100_1.tsv",), notes=("Read size100_1.tsv.",))
    assert "Read size100_1.tsv." in grnkit.infer(data, Curious()).notes


def test_a_prior_that_the_recipe_ignores_is_reported():
    data = random_data(priors=(EdgeList.build(["G1"], ["G2"]),))
    assert any("does not use the prior" in note for note in grnkit.infer(data, "mcz").notes)
