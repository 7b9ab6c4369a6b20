import attrs
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import grnkit
from grnkit.core import Network, Recipe, Registry
from grnkit.evaluation.evaluators.dynamics import Dynamics
from grnkit.plugins.models.rules.table import Table
from tests.plugins.discrete_cases import A, B, V, series_data


@pytest.mark.parametrize(("conflicts", "right"), [("strict", 4), ("majority", 5)])
def test_the_appendix_of_the_thesis_beside_a_constant_gene(conflicts, right):
    data = series_data(np.column_stack([A, B, V, [1] * 7]), genes=["a", "b", "v", "flat"])
    network = Network(regulators="ab", targets="v", scores=np.ones((2, 1)), selected=np.ones((2, 1), bool))
    evaluation = Dynamics(rule=Table(conflicts=conflicts)).evaluate(network, None, data)
    assert evaluation.figures["dynamics_accuracy"] == pytest.approx((right / 6 + 1) / 2)
    assert conflicts in evaluation.notes[0]


def test_on_noise_only_the_honest_figure_falls_to_chance():
    data = series_data(np.random.default_rng(0).integers(0, 3, (30, 40)))
    method, network = Recipe.load("midni", Registry.load()).method, grnkit.infer(data, "midni")
    flattering, honest = (Dynamics(method=m).evaluate(network, None, data).figures for m in (None, method))
    assert honest["dynamics_accuracy"] == 1
    assert honest["held_out_accuracy"] == pytest.approx(1 / 3, abs=0.05)
    assert flattering["held_out_accuracy_same_regulators"] > 0.42


@settings(max_examples=10)
@given(st.integers(0, 1000))
def test_true_regulators_predict_a_series_of_weight_zero(seed):
    made = grnkit.simulate("ternary", genes=5, max_in_degree=1, series=40, points=2, seed=seed)
    data, genes = made.data, made.data.genes
    data = attrs.evolve(data, samples=attrs.evolve(data.samples, weight=(np.arange(80) < 70) * 1.0))
    ranked = Network(regulators=genes, targets=genes, scores=made.gold.matrix(genes, genes).toarray())
    evaluation = Dynamics().evaluate(ranked, made.gold, data)
    assert evaluation.figures["held_out_accuracy"] == evaluation.figures["dynamics_accuracy_in_degree_1"] == 1
    assert "5 transitions into samples of weight 0" in evaluation.notes[0]
    assert np.isnan(Dynamics().evaluate(ranked, None, data).figures["dynamics_accuracy"])
