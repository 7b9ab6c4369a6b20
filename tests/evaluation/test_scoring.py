"""What `evaluate` takes, and networks with empty signs or regulators that have no RNA."""

import attrs
import networkx
import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

import grnkit
from grnkit.core import EdgeList, InputError, Network


@pytest.fixture(scope="module")
def simulation():
    return grnkit.simulate(genes=8, series=2, points=8)


@pytest.fixture(scope="module")
def network(simulation):
    return grnkit.infer(simulation.data, "dbn", workers=1)


def pairs(gold):
    return [(gold.genes[i], gold.genes[j]) for i, j in zip(gold.regulators, gold.targets, strict=True)]


NETWORK_FORMS = {
    "edges": lambda network: network.edges(),
    "shuffled": lambda network: network.edges().sample(frac=1, random_state=0),
    "graph": lambda network: network.to_networkx(),
    "matrix": lambda network: pd.DataFrame(
        network.scores, pd.Index(network.regulators, name="regulator"), network.targets
    ),
}


@pytest.mark.parametrize("form", NETWORK_FORMS)
def test_a_network_gets_the_same_scores_in_any_form(simulation, network, form):
    evaluators = ["ranking"] if form == "matrix" else ["ranking", "structure", "sign"]

    expected, found = (
        grnkit.evaluate(each, simulation.gold, evaluators=evaluators)
        for each in (network, NETWORK_FORMS[form](network))
    )

    assert found == pytest.approx(expected, nan_ok=True)


@pytest.mark.parametrize("form", [list, set, iter, networkx.DiGraph, pd.DataFrame])
def test_a_gold_standard_gives_the_same_scores_in_any_form(simulation, network, form):
    assert grnkit.evaluate(network, form(pairs(simulation.gold))) == grnkit.evaluate(network, simulation)


def test_what_names_no_edges_is_refused_with_the_reason(simulation, network):
    with pytest.raises(InputError, match="names no edges"):
        grnkit.evaluate(network.scores, simulation.gold)
    with pytest.raises(InputError, match="network comes first"):
        grnkit.evaluate(simulation.gold, network)


def test_among_applies_to_every_evaluator(simulation, network):
    scores = grnkit.evaluate(network, simulation.gold, evaluators="structure", among="all")

    assert scores["precision_chance"] == scores["aupr_chance"] == len(simulation.gold) / (8 * 7)


SIGNED = [
    ("A", "B", 0.9),
    ("B", "A", 0.2),
    ("B", "C", 0.2),
    ("C", "A", 0.1),
    ("C", "B", -0.3),
    ("A", "C", -0.8),
]


@pytest.mark.parametrize("form", ["falling", "rising", "headed", "network"])
def test_beelines_figures_rank_signed_weights_by_size(tmp_path, form):
    given = tmp_path / "edges.tsv"
    table = pd.DataFrame(SIGNED[:: -1 if form == "rising" else 1], columns=["Gene1", "Gene2", "EdgeWeight"])
    table.to_csv(given, sep="\t", index=False, header=form == "headed")
    if form == "network":
        matrix = table.pivot(index="Gene1", columns="Gene2", values="EdgeWeight")
        given = Network(regulators=matrix.index, targets=matrix.columns, scores=matrix.to_numpy())
    gold = [("A", "B"), ("A", "C"), ("B", "A")]
    curve = metrics.precision_recall_curve(
        [row[:2] in gold for row in SIGNED], [abs(row[2]) for row in SIGNED]
    )

    scores = grnkit.evaluate(given, gold, among="all")

    assert scores["early_precision"] == pytest.approx(2 / 3)
    assert scores["trapezoid_aupr"] == pytest.approx(metrics.auc(curve[1], curve[0]))


def test_empty_signs_lower_the_coverage_and_not_the_accuracy():
    scores, gold = np.ones((1, 4)), EdgeList.build("AAAA", "WXYZ", signs=[1, 1, -1, -1])
    network = Network(regulators="A", targets="WXYZ", scores=scores, selected=scores > 0)

    some, none = (
        grnkit.evaluate(attrs.evolve(network, signs=np.array([signs])), gold, evaluators="sign")
        for signs in ([1, 0, 1, -1], [0, 0, 0, 0])
    )

    assert (some["sign_accuracy"], some["sign_coverage"]) == (2 / 3, 3 / 4)
    assert np.isnan(none["sign_accuracy"])
    assert none["sign_coverage"] == 0


def test_a_regulator_without_rna_is_scored_as_a_regulator_and_never_as_a_target():
    scores = np.array([[np.nan, 0.1, 0.2], [0.9, 0.8, 0.3]])
    network = Network(regulators=["A", "complex"], targets="ABC", scores=scores, selected=scores > 0.5)
    data = grnkit.Dataset.build(np.eye(3), "ABC", regulators="A")
    gold = [("complex", "A"), ("complex", "B"), ("A", "complex")]

    found = grnkit.evaluate(network, gold, evaluators="selected", among="all", data=data)

    assert (found["candidates"], found["true_edges"], found["selected_true"]) == (5, 2, 2)
    assert found["average_precision"] == 1


@pytest.mark.parametrize("name", ["expression.tsv", "Expression.csv", "gold.tsv", "samples.xlsx"])
def test_a_simulation_leaves_a_folder_with_other_data_as_it_is(tmp_path, name):
    (tmp_path / name).write_text("mine")

    with pytest.raises(InputError, match=name):
        grnkit.simulate(genes=3, series=0, out=tmp_path)

    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [(name, "mine")]


def test_a_list_without_scores_is_ranked_by_its_order():
    scores = grnkit.evaluate([row[:2] for row in SIGNED], [("A", "B"), ("B", "A")], among="all")

    assert scores["aupr"] == scores["average_precision"] == scores["early_precision"] == 1
