"""`regulons` and `known-edges`, on genes that follow the hidden activities of 12 regulators."""

import attrs
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from sklearn.metrics import average_precision_score

import grnkit
from grnkit.core import Dataset, EdgeList, Run
from grnkit.plugins.methods.coexpression import Coexpression
from grnkit.plugins.methods.false_discovery import FalseDiscovery
from grnkit.plugins.methods.prior_knowledge.known_edges import KnownEdges
from grnkit.plugins.methods.prior_knowledge.regulons import Regulons

REGULATORS = [f"R{number}" for number in range(12)]
TARGETS = [f"T{number}" for number in range(480)]
TRUTH = np.arange(12)[:, None] == np.arange(480) % 16  # a quarter of the genes have no regulator
SIGNS = TRUTH * np.where(np.arange(480) % 5, 1, -1)
HIDDEN = np.arange(480) >= 240
METHOD = FalseDiscovery(method=KnownEdges(method=Regulons(method=Coexpression())))
seeds = st.integers(0, 1000)


def prior(listed, weights=1.0, signs=0, regulators=REGULATORS):
    rows, columns = np.nonzero(listed)
    weights, signs = (np.broadcast_to(values, listed.shape)[listed] for values in (weights, signs))
    return EdgeList.build([regulators[r] for r in rows], [TARGETS[c] for c in columns], weights, signs)


def data_with(*priors, seed=0, samples=30, shown=0.0, noise=1.0):
    """A regulator's own RNA shows its activity only as much as ``shown``."""
    random = np.random.default_rng(seed)
    activity = random.normal(size=(samples, 12))
    values = np.c_[shown * activity, activity @ SIGNS] + noise * random.normal(size=(samples, 492))
    return Dataset.build(values, REGULATORS + TARGETS, regulators=REGULATORS, targets=TARGETS, priors=priors)


def infer(*priors, **options):
    return Run().network(METHOD, data_with(*priors, **options))


def precision(scores, among=slice(None)):
    return average_precision_score(TRUTH[:, among].ravel(), scores[:12, among].ravel())


def shuffled(seed):
    return np.random.default_rng(seed).permuted(TRUTH, axis=1)


def test_without_a_prior_nothing_changes():
    network = infer()
    np.testing.assert_array_equal(network.scores, Run().network(Coexpression(), data_with()).scores)
    assert "known" not in network.edge_facts
    assert "self_check" not in network.facts


@settings(max_examples=5)
@given(seeds)
def test_known_targets_reveal_the_hidden_ones_of_a_regulator_whose_rna_says_nothing(seed):
    listed = TRUTH & ~HIDDEN
    network = infer(prior(listed), seed=seed)
    found, check = precision(network.scores, HIDDEN), network.facts["self_check"]
    assert found > 0.8
    assert check["borne_out"]
    assert check["average_precision"] == pytest.approx(found, rel=0.25)
    assert check["chance"] == pytest.approx(TRUTH.mean(), rel=0.25)
    np.testing.assert_array_equal(network.edge_facts["known"], listed)
    new = network.selected & ~listed
    assert new.sum() > 20
    assert TRUTH[new].mean() > 0.75


@settings(max_examples=5)
@given(seeds)
def test_a_shuffled_prior_is_not_borne_out_and_does_no_harm(seed):
    alone, misled = infer(seed=seed, shown=1), infer(prior(shuffled(seed)), seed=seed, shown=1)
    assert precision(misled.scores) > precision(alone.scores) - 0.01
    assert not misled.facts["self_check"]["borne_out"]
    assert any("does not bear out the prior" in note for note in misled.notes)
    np.testing.assert_array_equal(misled.edge_facts["data_support"], alone.scores)


def test_data_that_says_nothing_leaves_the_priors_ranking_and_selects_no_edge():
    listed = TRUTH & ~HIDDEN
    network = infer(prior(listed), noise=1000, samples=8)
    assert precision(network.scores) >= precision(listed) - 0.02
    assert not network.selected.any()
    assert not network.edge_facts["supported"].any()


def test_a_listed_edge_that_the_data_does_not_show_is_marked_and_not_selected():
    wrong = shuffled(0) & ~TRUTH & (np.arange(480) % 7 == 0)
    network = infer(prior(TRUTH | wrong))
    assert network.edge_facts["supported"][TRUTH].mean() > 0.9
    assert network.edge_facts["supported"][wrong].mean() < 0.1
    assert not network.selected[wrong & ~network.edge_facts["supported"]].any()


def test_each_of_two_priors_is_judged_for_itself_in_either_order():
    right, wrong = prior(TRUTH & ~HIDDEN), prior(shuffled(0))
    both, reverse = infer(right, wrong), infer(wrong, right)
    assert precision(both.scores, HIDDEN) > precision(infer(right).scores, HIDDEN) - 0.05
    assert any("bears out prior 1" in note for note in both.notes)
    assert any("does not bear out prior 2" in note for note in both.notes)
    np.testing.assert_allclose(both.scores, reverse.scores, atol=1e-4)


def test_only_the_order_of_weights_matters_and_it_helps():
    listed = TRUTH | shuffled(0) | shuffled(1)
    weights = np.random.default_rng(0).normal(5 + 2 * TRUTH)
    plain, graded, stretched = (infer(prior(listed, w), noise=3) for w in (1.0, weights, np.exp(weights)))
    assert precision(graded.scores) > precision(plain.scores) + 0.1
    np.testing.assert_array_equal(graded.scores, stretched.scores)


def test_a_match_in_a_dense_prior_is_no_grounds_for_selection():
    listed = TRUTH | (np.random.default_rng(0).random(TRUTH.shape) < 0.7)
    network = infer(prior(listed))
    assert not network.selected[~TRUTH].any()


def test_signs_come_from_the_prior_even_where_the_regulators_rna_moves_the_other_way():
    network = infer(prior(TRUTH & ~HIDDEN, signs=SIGNS), shown=-0.3)
    np.testing.assert_array_equal(network.signs[TRUTH & ~HIDDEN], SIGNS[TRUTH & ~HIDDEN])
    assert np.mean(network.signs[TRUTH & HIDDEN] == SIGNS[TRUTH & HIDDEN]) > 0.95


def test_a_regulator_without_rna_regulates_through_its_known_targets():
    network = infer(prior(TRUTH & ~HIDDEN, regulators=["AP1", *REGULATORS[1:]]))
    assert network.regulators == (*REGULATORS, "AP1")
    assert average_precision_score(TRUTH[0, HIDDEN], network.scores[-1, HIDDEN]) > 0.8


def test_known_genes_teach_even_if_they_are_not_among_the_targets():
    data = data_with(prior(TRUTH & ~HIDDEN))
    network = Run().network(METHOD, attrs.evolve(data, targets=tuple(TARGETS[200:])))
    assert average_precision_score(TRUTH[:, HIDDEN].ravel(), network.scores[:, 40:].ravel()) > 0.7


@pytest.mark.parametrize("edges", [1, 2, 5])
def test_a_tiny_prior_does_no_harm(edges):
    listed = TRUTH & (np.arange(480) < edges)
    network = infer(prior(listed), shown=1)
    assert precision(network.scores) > precision(infer(shown=1).scores) - 0.01
    assert any("too few targets" in note for note in network.notes)


def test_a_prior_without_a_candidate_says_so():
    network = infer(EdgeList.build(["R1"], ["R1"]))
    assert not network.edge_facts["known"].any()
    assert any("No edge of the prior" in note for note in network.notes)


def test_sparse_cells_are_learned_from():
    data = data_with(prior(TRUTH & ~HIDDEN), samples=1000, noise=0.3)
    counts = sparse.csc_array(np.random.default_rng(0).poisson(0.1 * np.exp(data.values)).astype(float))
    assert precision(Run().network(METHOD, attrs.evolve(data, values=counts)).scores, HIDDEN) > 0.9


def test_default_writes_the_columns_and_the_check(tmp_path):
    rows, columns = np.nonzero(TRUTH & ~HIDDEN)
    known = pd.DataFrame({"regulator": np.array(REGULATORS)[rows], "target": np.array(TARGETS)[columns]})
    data = attrs.evolve(data_with(), priors=(EdgeList.build(known.regulator, known.target),))
    grnkit.infer(data, out=tmp_path / "out", workers=1)
    edges = pd.read_csv(tmp_path / "out" / "edges.tsv", sep="\t")
    assert edges.known.sum() == len(known)
    assert set(edges.evidence[edges.selected & ~edges.known]) == {"known targets"}
    assert grnkit.load(tmp_path / "out").facts["self_check"]["borne_out"]
