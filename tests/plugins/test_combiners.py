import attrs
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.stats import rankdata

from grnkit.core import InputError, Network
from grnkit.plugins.combiners.average import Average
from grnkit.plugins.combiners.product import Product
from grnkit.plugins.combiners.rank_average import RankAverage
from tests.toy_data import square_network

networks = arrays(float, (4, 4), elements=st.integers(0, 5)).map(square_network)
PAIRS = ~np.eye(4, dtype=bool)


@given(networks, networks)
def test_an_average_is_numpys(first, second):
    merged = Average(weights=(1, 3)).checked_combine([first, second])

    np.testing.assert_allclose(merged.scores, np.average([first.scores, second.scores], 0, [1, 3]))


@given(networks, networks)
def test_rank_average_follows_scipys_ranks(first, second):
    ranks = [(rankdata(network.scores[PAIRS]) - 0.5) / 12 for network in (first, second)]
    merged = RankAverage(weights=(3, 1)).checked_combine([first, second])

    np.testing.assert_allclose(merged.scores[PAIRS], np.average(ranks, axis=0, weights=[3, 1]))
    assert np.array_equal(merged.candidates, PAIRS)


@given(networks, networks, st.permutations(["G1", "G2", "G3", "G4"]))
def test_a_product_matches_edges_by_name(first, second, order):
    merged = Product().checked_combine([first, second.take(order, order)])
    np.testing.assert_array_equal(merged.scores, first.scores * second.scores)


def test_signs_that_disagree_become_unknown():
    up = square_network(np.ones((2, 2)), signs=np.ones((2, 2), np.int8))
    mixed = attrs.evolve(up, signs=np.array([[0, -1], [0, 0]], np.int8))
    assert Product().checked_combine([up, mixed]).signs[[0, 1], [1, 0]].tolist() == [0, 1]


def test_an_unshared_stimulus_is_dropped_but_other_genes_are_refused():
    def network(*regulators):
        return Network(regulators=regulators, targets=["t"], scores=np.ones((len(regulators), 1)))

    assert Product().checked_combine([network("a", "input:heat"), network("a")]).regulators == ("a",)
    with pytest.raises(InputError, match="different genes: b"):
        Product().checked_combine([network("a", "b"), network("a")])
