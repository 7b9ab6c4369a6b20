import numpy as np
import pytest
from scipy.stats import bernoulli

import grnkit
from grnkit.core import Dataset, Samples
from tests.toy_data import random_data, square_network

CHANCES = [[0, 0.5, 0.4, 0.6], [1, 0, 1, 1], [0.01, 0.5, 0, 0.01], [0.05, 0.02, 0.05, 0]]


def test_gain_is_the_expected_rise_of_true_edges():
    table = grnkit.suggest(square_network(CHANCES, meaning="probability"))

    assert table.regulator.tolist() == ["G1", "G3", "G4"]  # G2's edges are certain
    assert table.gain[0] == pytest.approx(0.25 + 0.24 + 0.24)
    assert "3 open edges" in table.reason[0]
    assert table.doubt[0] == pytest.approx(bernoulli.entropy([0.5, 0.4, 0.6]).sum() / np.log(2))
    assert table.doubtful_edges.tolist() == [3, 1, 0]
    assert table.targets[1][0] == "G2"


def test_a_knockout_that_was_done_comes_last():
    table = grnkit.suggest(
        square_network(CHANCES, meaning="probability"), data=random_data(genes=4, steady=2)
    )

    assert table["repeat"].tolist() == [False, False, True]
    assert table.regulator[2] == "G1"


def test_a_ranking_gives_the_same_advice_on_any_scale():
    scores = np.random.default_rng(0).random((8, 8))

    table = grnkit.suggest(square_network(scores), 3)

    assert len(table) == 3
    assert table.equals(grnkit.suggest(square_network(100 * scores**2), 3))


def test_thousands_of_hopeless_edges_count_for_nothing_but_expected_targets():
    scores = np.zeros((2, 3000))
    scores[0], scores[1, 0] = 0.005, 0.5
    scores[0, 0] = 0.1
    targets = [f"t{number}" for number in range(3000)]

    table = grnkit.suggest(
        grnkit.Network(regulators=["many", "one"], targets=targets, scores=scores, meaning="probability")
    )

    assert table.regulator.tolist() == ["one", "many"]
    assert table.expected_targets[1] == pytest.approx(scores[0].sum())


def test_a_regulator_that_is_off_at_rest_is_not_worth_deleting():
    data = Dataset.build(
        [[0.01, 1, 1, 1], [1, 1, 1, 1]], ["G1", "G2", "G3", "G4"], Samples.build("ab", time=[0, 1])
    )

    table = grnkit.suggest(square_network(CHANCES, meaning="probability"), data=data)

    assert table.regulator.tolist() == ["G3", "G4", "G1"]
    assert "low expression" in table.reason[2]


def test_nothing_is_suggested_where_nothing_is_in_doubt():
    table = grnkit.suggest(square_network(np.full((3, 3), 0.001), meaning="probability"))

    assert table.empty
    assert "No edge is in enough doubt" in table.attrs["notes"][0]
