import math

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from sklearn import metrics

import grnkit
from grnkit.core import EdgeList, InputError, Network
from grnkit.evaluation.curves import RankedList
from grnkit.evaluation.evaluators.ranking import Ranking
from tests.toy_data import square_network

PAIRS = ~np.eye(5, dtype=bool)


def gold_of(truth, *, with_zeros=True):
    names = np.array([f"G{gene + 1}" for gene in range(len(truth))])
    rows, columns = np.nonzero(~np.eye(len(truth), dtype=bool) & (truth | with_zeros))
    return EdgeList.build(names[rows].tolist(), names[columns].tolist(), truth[rows, columns])


@pytest.mark.parametrize(
    ("hits", "expected"),
    [
        ([1, 0, 1, 0, 0, 1], [0.682523, 0.555556, 0.722222, 0.677778]),
        ([0, 1, 1, 0, 1, 0], [0.485034, 0.555556, 0.588889, 0.461111]),
        ([1, 0, 1], [0.719639, 0.666667]),
        ([0, 1], [0.435618, 0.444444]),
        ([], [0.5, 0.5]),
    ],
)
def test_the_official_scorers_examples(hits, expected):
    ranked = RankedList(hits=np.array(hits, bool), scores=9.0 - np.arange(len(hits)), total=6, positives=3)
    figures = [
        ranked.official_aupr(),
        ranked.official_auroc(),
        ranked.average_precision(),
        ranked.trapezoid_aupr(),
    ]
    assert figures[: len(expected)] == pytest.approx(expected, abs=1e-6)


@given(arrays(float, (5, 5), elements=st.integers(0, 4), fill=st.nothing()), arrays(bool, (5, 5)))
def test_tied_scores_are_scored_as_scikit_learn_does(scores, truth):
    assume(0 < truth[PAIRS].sum() < 20)
    figures = grnkit.evaluate(square_network(scores), gold_of(truth))
    precision, recall, _ = metrics.precision_recall_curve(truth[PAIRS], scores[PAIRS])

    assert figures["average_precision"] == pytest.approx(
        metrics.average_precision_score(truth[PAIRS], scores[PAIRS])
    )
    assert figures["trapezoid_aupr"] == pytest.approx(metrics.auc(recall, precision))
    assert figures["aupr_chance"] == pytest.approx(truth[PAIRS].mean())


@given(st.permutations(range(1, 26)), arrays(bool, (5, 5)))
def test_auroc_is_scikit_learns_and_aupr_never_exceeds_average_precision(order, truth):
    assume(0 < truth[PAIRS].sum() < 20)
    scores = np.reshape(order, (5, 5))
    figures = grnkit.evaluate(square_network(scores), gold_of(truth))

    assert figures["auroc"] == pytest.approx(metrics.roc_auc_score(truth[PAIRS], scores[PAIRS]))
    assert figures["aupr"] <= figures["average_precision"] + 1e-12


@given(
    arrays(float, (5, 5), elements=st.sampled_from([np.nan, 1, 2, 3]), fill=st.nothing()),
    arrays(bool, (5, 5)),
)
def test_pairs_that_a_list_leaves_out_come_last(scores, truth):
    assume(0 < truth[PAIRS].sum() < 20)
    network = square_network(scores)
    in_order = RankedList(
        hits=truth[network.ranking()],
        scores=network.edges().score.to_numpy(),
        total=20,
        positives=truth[PAIRS].sum(),
    )

    figures = grnkit.evaluate(network, gold_of(truth))

    assert figures["average_precision"] == pytest.approx(
        metrics.average_precision_score(truth[PAIRS], np.nan_to_num(scores[PAIRS]))
    )
    assert figures["aupr"] == pytest.approx(in_order.official_aupr())
    assert figures["auroc"] == pytest.approx(in_order.official_auroc())


def test_another_tools_list_of_some_edges_is_scored(tmp_path):
    (tmp_path / "edges.tsv").write_text("G1\tG2\t0.9\nG2\tG3\t0.5\nG3\tG1\t0.1\n")
    truth = np.array([[0, 1, 1], [0, 0, 0], [0, 0, 0]], bool)

    figures = grnkit.evaluate(tmp_path / "edges.tsv", gold_of(truth))

    assert figures["average_precision"] == pytest.approx((1 + 2 / 6) / 2)


def test_early_precision_takes_in_ties_but_no_zero_scores():
    truth = np.array([[0, 1, 1], [0, 0, 0], [0, 0, 0]], bool)
    tied, sparse = [[0, 2, 1], [1, 0, 1], [0, 0, 0]], [[0, 2, 0], [0, 0, 0], [0, 0, 0]]
    assert [
        grnkit.evaluate(square_network(s), gold_of(truth))["early_precision"] for s in (tied, sparse)
    ] == [0.5, 1]


@pytest.mark.parametrize(
    ("among", "count"),
    [("auto", 6), ("gold-regulators", 6), ("gold-targets", 5), ("gold-genes", 12), ("all", 20)],
)
def test_which_pairs_are_candidates(among, count):
    gold = EdgeList.build(["G1", "G1", "G2", "G3", "G1"], ["G2", "G3", "G4", "G3", "absent"])
    figures = grnkit.evaluate(square_network(np.ones((5, 5))), gold, evaluators=[Ranking(among=among)])
    assert (figures["candidates"], figures["true_edges"]) == (count, 3)


def test_a_cut_list_answers_for_the_edges_that_it_leaves_out():
    one_edge = Network(regulators=["G1"], targets=["G2"], scores=np.ones((1, 1)))
    figures = grnkit.evaluate(one_edge, gold_of(np.eye(5, k=1, dtype=bool)))
    assert (figures["candidates"], figures["true_edges"]) == (20, 4)
    assert figures["aupr"] < 0.6


def test_a_gold_standard_with_no_false_pair_is_undefined_and_one_of_other_genes_is_refused():
    network = square_network(np.ones((3, 3)))
    assert math.isnan(grnkit.evaluate(network, gold_of(np.ones((3, 3), bool)))["aupr"])
    with pytest.raises(InputError, match=r"no genes"):
        grnkit.evaluate(network, EdgeList.build("a", "b"))


def test_an_undirected_reference_confirms_top_and_rejected_edges_either_way_round():
    scores = np.array([[0, 5, 4], [0, 0, 1], [3, 2, 0]])
    reference = EdgeList.build(["G2", "G3"], ["G1", "G2"], directed=False)
    network = square_network(scores, selected=scores > 0)
    figures = grnkit.evaluate(network, reference, evaluators=[{"use": "reference", "top": 2}])

    assert [figures[name] for name in ("top_confirmed", "top_edges", "rejected_confirmed")] == [1, 2, 1]
    assert "G2 -> G1" in figures.notes[0]
    assert "top_precision" in grnkit.evaluate(network, reference)
