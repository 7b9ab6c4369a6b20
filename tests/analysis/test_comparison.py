import attrs
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import grnkit
from grnkit.core import Dataset
from tests.analysis.experiments import GENES, TREATED, TWO_GROUPS, experiment
from tests.toy_data import square_network


def selecting(seed, size=6, **fields):
    network = square_network(np.random.default_rng(seed).random((size, size)), **fields)
    return attrs.evolve(network, selected=network.scores > 0.6)


def pairs(edges):
    return set(zip(edges.regulator, edges.target, strict=True))


@given(st.integers(0, 99), st.integers(0, 99), st.integers(3, 6))
def test_statuses_are_set_differences_over_the_shared_genes(first, second, size):
    a, b = selecting(first), selecting(second, size)
    in_a, in_b = (pairs(n.take(b.regulators, b.targets).edges(selected_only=True)) for n in (a, b))

    comparison = grnkit.compare(a, b)

    edges = comparison.edges
    for status, expected in {"gained": in_b - in_a, "lost": in_a - in_b, "shared": in_a & in_b}.items():
        assert pairs(edges[edges.status == status]) == expected
    assert comparison.candidates == size * (size - 1)
    assert edges.changed.isna().all()
    assert "not measured" in comparison.notes[-1]


def test_a_ranking_is_cut_to_the_size_of_the_other_selection_whatever_its_scale():
    a = selecting(0)

    counts = grnkit.compare(a, square_network(1000 * a.scores)).counts

    assert (counts["gained"], counts["lost"], counts["shared"]) == (0, 0, a.selected.sum())
    assert grnkit.compare(a, a, top=3).counts["shared"] == 3


@pytest.mark.parametrize(("draws", "changed"), [(30, 1), (6, None)])
def test_only_a_large_move_in_recurrence_is_a_change(draws, changed):
    def resampled(selected, recurrence):
        facts = {
            "edge_facts": {"recurrence": np.array(recurrence)},
            "target_facts": {"draws": np.full(2, draws)},
        }
        return square_network(np.ones((2, 2)), selected=np.array(selected, bool), **facts)

    comparison = grnkit.compare(
        resampled([[0, 1], [0, 0]], [[0, 1.0], [0.4, 0]]), resampled([[0, 0], [1, 0]], [[0, 0.05], [0.9, 0]])
    )

    assert comparison.counts == {"gained": 1, "lost": 1, "shared": 0, "changed": changed, "candidates": 2}
    assert comparison.edges.status[0] == ("lost" if changed else "gained")


def test_networks_over_other_genes_are_refused():
    a = selecting(0, 2)

    with pytest.raises(grnkit.InputError, match="no candidate edge in common"):
        grnkit.compare(a, attrs.evolve(a, regulators=("x", "y"), targets=("x", "y")))


def linear_result(seed, slopes, found):
    """Steady states in which G3, G4 and G5 follow G1 and G2 by these slopes, and a network of these edges."""
    random = np.random.default_rng(seed)
    inputs = random.normal(size=(60, 2))
    values = np.c_[inputs, inputs @ slopes + random.normal(0, 0.3, (60, 3))]
    scores = np.zeros((5, 5))
    scores[:2, 2:] = found
    network = square_network(
        abs(scores), meaning="probability", selected=scores != 0, signs=np.sign(scores).astype(np.int8)
    )
    return network, Dataset.build(values, network.targets, scale="log")


def test_an_edge_is_changed_only_if_the_data_differ():
    a = linear_result(0, [[1, 1, 0], [0, 0, 1]], found=[[1, 1, 0], [0, 0, 1]])
    b = linear_result(1, [[0, -1, 0], [0, 0, 1]], found=[[0, -1, 0], [0, 0, 0]])  # it misses G2 -> G5

    comparison = grnkit.compare(a[0], b[0], data=(a[1], b[1]))

    edges = comparison.edges
    assert pairs(edges[edges.changed]) == {("G1", "G3"), ("G1", "G4")}
    assert pairs(edges[edges.status == "lost"]) == {("G1", "G3"), ("G2", "G5")}
    assert comparison.regulators.loc[0, ["regulator", "changed", "lost"]].tolist() == ["G1", 2, 1]


def test_without_data_a_probability_must_move_all_the_way():
    a, b = (linear_result(0, np.zeros((2, 3)), found)[0] for found in ([[1, 0.9, 0], [0, 0, 0]], 0))

    assert pairs(grnkit.compare(a, b).edges.query("changed")) == {("G1", "G3")}


def test_a_regulator_whose_activity_differs_is_named():
    data = experiment({"R3": 2 * TREATED}, TWO_GROUPS)
    network = grnkit.Network(regulators=["g0"], targets=GENES, scores=np.zeros((1, 400)))

    comparison = grnkit.compare(network, network, data=(data.take(np.arange(3)), data.take(np.arange(3, 6))))

    assert comparison.regulators.query("activity != ''")[["regulator", "activity"]].to_numpy().tolist() == [
        ["R3", "up"]
    ]
