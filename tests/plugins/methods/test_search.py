import re

import attrs
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import grnkit
from grnkit.core import InputError, Rule
from grnkit.plugins.methods.search import level_signs
from grnkit.plugins.models.rule_predictor import Rules
from grnkit.plugins.models.rules.patterns import without_idle_inputs
from tests.plugins.discrete_cases import A, B, V, chosen, series_data

RECIPES = ["midni", "mibni", "exhaustive", "dbn", "micrat"]


def test_the_appendix_of_the_thesis():
    network = grnkit.infer(series_data(np.column_stack([A, B, V]), genes=["a", "b", "v"]), "midni")
    assert network.selected[:2, 2].all()
    assert network.signs[:2, 2].tolist() == [1, -1]
    assert network.target_facts["consistency"][2] == 4 / 6


@given(st.integers(0, 9999), st.lists(st.integers(1, 3), max_size=4))
def test_a_rule_keeps_exactly_the_inputs_that_can_change_its_output(seed, counts):
    random = np.random.default_rng(seed)
    table = random.integers(2, size=[random.choice([1, count]) for count in counts])
    table = np.broadcast_to(table, counts)
    patterns = np.array(list(np.ndindex(*counts)), np.int8).reshape(table.size, len(counts))
    listed = (table.ravel() == 1) | (random.random(table.size) < 0.5)
    rule = Rule(patterns=patterns[listed], outputs=table.ravel()[listed], default=0)

    shorter, read = without_idle_inputs(rule, np.array(counts, int))

    assert read.tolist() == [np.diff(table, axis=place).any() for place in range(len(counts))]
    np.testing.assert_array_equal(shorter.apply(patterns[:, read]), table.ravel())


@pytest.mark.parametrize("recipe", ["exhaustive", "midni", "mibni"])
def test_an_edge_is_in_the_rule_only_if_its_formula_names_the_regulator(recipe, shared):
    network = grnkit.infer(shared / "dream4/size10_1", recipe)

    for target, in_rule in zip(network.targets, network.edge_facts["in_rule"].T, strict=True):
        named = {
            name
            for name in network.regulators
            if name in re.split(r"[ !()]", Rules().rule_text(network, target))
        }
        assert named == set(np.array(network.regulators)[in_rule])


def test_no_correlation_means_no_sign():
    levels = np.array([[0, 1], [1, 1], [2, 1]])
    assert level_signs(levels, np.array([1.0, 0, 1])).tolist() == [0, 0]


@pytest.mark.parametrize("recipe", RECIPES)
def test_workers_and_units_change_nothing_and_chosen_edges_rank_first(recipe):
    data = grnkit.simulate("hill", genes=15, seed=1).data
    network = grnkit.infer(data, recipe, workers=1)
    other = grnkit.infer(attrs.evolve(data, values=data.values * 1000), recipe, workers=2)
    np.testing.assert_allclose(other.scores, network.scores, atol=1e-6)
    assert chosen(other) == chosen(network) != set()
    assert network.edges(int(network.selected.sum())).selected.all()


@pytest.mark.parametrize("recipe", RECIPES)
def test_single_points_are_refused_and_uneven_steps_named(recipe):
    values = np.random.default_rng(0).random((6, 4))
    with pytest.raises(InputError, match="one time point"):
        grnkit.infer(series_data(*values[:, None]), recipe)
    assert any(
        "uneven" in note for note in grnkit.infer(series_data(values, time=2 ** np.arange(6)), recipe).notes
    )


@pytest.mark.parametrize("recipe", RECIPES)
def test_an_empty_network_says_why(recipe):
    data = series_data([[10.1, 10.2], [10, 10], [10, 10], [10, 10], [10, 10]])
    network = grnkit.infer(data, recipe, settings={"method.threshold": 1} if recipe == "micrat" else None)
    assert not network.selected.any()
    assert any("No edge is selected" in note for note in network.notes)


@pytest.mark.parametrize("recipe", ["midni", "exhaustive"])
def test_a_genes_own_knockout_does_not_touch_its_rule(recipe):
    courses = np.random.default_rng(0).integers(0, 2, (2, 30, 6))
    courses[0, 1:, 0], courses[1, :, 0] = courses[0, :-1, 1], 0
    network = grnkit.infer(series_data(*courses, knockout=[""] * 30 + ["G1"] * 30), recipe)
    assert network.selected[:, 0].nonzero()[0].tolist() == [1]
    assert network.target_facts["consistency"][0] == 1
    always = grnkit.infer(series_data(courses[0], knockout=["G1"] * 30), recipe)
    assert not always.selected[:, 0].any()
    assert any("have no rule: G1" in note for note in always.notes)


def test_exhaustive_is_far_more_precise_than_midni():
    made = grnkit.simulate("ternary", seed=5)
    midni, exhaustive = (
        grnkit.evaluate(grnkit.infer(made.data, recipe), made.gold, evaluators=["structure"])
        for recipe in ("midni", "exhaustive")
    )
    assert exhaustive["precision"] > 0.85 > 0.4 > midni["precision"]
    assert exhaustive["recall_in_degree_2"] > 0.83
