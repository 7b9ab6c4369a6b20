import numpy as np
import pytest
from scipy.stats import bernoulli

import grnkit
from tests.toy_data import random_data, square_network

CHANCES = [[0, 0.5, 0.4, 0.6], [1, 0, 1, 1], [0.01, 0.5, 0, 0.01], [0.05, 0.02, 0.05, 0]]


def test_doubt_is_the_entropy_of_a_regulators_edges():
    table = grnkit.suggest(square_network(CHANCES, meaning="probability"))

    assert table.regulator.tolist() == ["G1", "G3", "G4"]  # G2's edges are certain
    assert table.doubt[0] == pytest.approx(bernoulli.entropy([0.5, 0.4, 0.6]).sum() / np.log(2))
    assert table.doubtful_edges.tolist() == [3, 1, 0]
    assert table.targets[1][0] == "G2"


def test_a_knockout_that_was_done_comes_last():
    table = grnkit.suggest(
        square_network(CHANCES, meaning="probability"), data=random_data(genes=4, steady=2)
    )

    assert list(zip(table.regulator, table["repeat"], strict=True)) == [
        ("G3", False),
        ("G4", False),
        ("G1", True),
    ]


def test_a_ranking_gives_the_same_advice_on_any_scale():
    scores = np.random.default_rng(0).random((8, 8))

    table = grnkit.suggest(square_network(scores), 3)

    assert len(table) == 3
    assert table.equals(grnkit.suggest(square_network(100 * scores**2), 3))
