"""Each piece of learning from a prior, against an independent calculation."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from scipy.special import expit
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics import average_precision_score

from grnkit.core import Dataset, EdgeList, Run
from grnkit.plugins.methods.prior_knowledge import kernel_ridge
from grnkit.plugins.methods.prior_knowledge.credibility import log_likelihood_ratios
from grnkit.plugins.methods.prior_knowledge.embedding import MOST_COMPONENTS, Embedding
from grnkit.plugins.methods.prior_knowledge.evidence import HeldOut
from grnkit.plugins.methods.prior_knowledge.expression import Expression
from grnkit.plugins.methods.prior_knowledge.learning import EdgeModel, Examples
from grnkit.plugins.methods.prior_knowledge.listing import Listing
from grnkit.plugins.methods.prior_knowledge.self_check import CONVINCING, agreement, average_precision

GENES = [f"G{number}" for number in range(300)]
seeds = st.integers(0, 1000)


def listing_of(listed, weights=None):
    rows, columns = np.nonzero(listed)
    weights = np.ones(len(rows)) if weights is None else weights[listed]
    return Listing(listed.shape, rows, columns, np.zeros(len(rows), np.int8), weights)


def expression_of(random):
    return Expression.of(Dataset.build(random.normal(size=(12, 300)), GENES), GENES[:4], 0.5, Run())


@pytest.mark.parametrize("samples", [12, MOST_COMPONENTS + 50])
@pytest.mark.parametrize("storage", [np.asarray, sparse.csc_array])
def test_unflattened_vectors_give_pearson_correlations(samples, storage):
    values = np.random.default_rng(0).poisson(1.0, (samples, 40)).astype(float)
    values[:, 0] = 3
    vectors = Embedding.of(Dataset.build(storage(values), GENES[:40]), flatten=0).vectors
    np.testing.assert_allclose(vectors[1:] @ vectors[1:].T, np.corrcoef(values[:, 1:].T), atol=1e-4)
    assert not vectors[0].any()


def test_a_held_out_prediction_is_that_of_a_fit_without_the_block():
    random = np.random.default_rng(0)
    expression, labels = expression_of(random), (random.random((300, 4)) < 0.2).astype(np.float32)
    is_studied = random.random(300) < 0.7
    found = kernel_ridge.held_out_predictions(expression, sparse.csr_array(labels), is_studied)
    kernel = kernel_ridge._kernel(expression, np.arange(300), np.arange(300)).astype(float)
    for block in 0, 40, 99:
        hidden = expression.blocks == block
        rest = is_studied & ~hidden
        fit = KernelRidge(kernel_ridge._RIDGE, kernel="precomputed").fit(kernel[rest][:, rest], labels[rest])
        np.testing.assert_allclose(found[hidden], fit.predict(kernel[hidden][:, rest]), atol=1e-3)


def test_many_genes_are_solved_in_regions_of_similar_ones(monkeypatch):
    random = np.random.default_rng(0)
    members = np.arange(300)[:, None] % 4 == np.arange(4)
    values = random.normal(size=(30, 4)) @ members.T + random.normal(size=(30, 300)) / 2
    expression = Expression.of(Dataset.build(values, GENES), GENES[:4], 0.5, Run())
    monkeypatch.setattr(kernel_ridge, "_MOST_STUDIED", 80)
    found = kernel_ridge.held_out_predictions(expression, sparse.csr_array(members * 1.0), np.ones(300, bool))
    assert np.mean(found.argmax(axis=1) == members.argmax(axis=1)) > 0.95


@settings(max_examples=10)
@given(seeds)
def test_the_known_edges_of_a_block_are_no_evidence_on_it(seed):
    random = np.random.default_rng(seed)
    expression, listed = expression_of(random), random.random((4, 300)) < 0.3
    hidden = np.flatnonzero(expression.blocks == random.integers(100))
    listed[0, hidden] = True
    changed = listed.copy()
    changed[1:, hidden] ^= True
    first, second = (HeldOut(expression, listing_of(each)) for each in (listed, changed))
    pairs = np.arange(4)[:, None], hidden
    for name, values in first(*pairs).items():
        # The scale of some kinds is set over all genes, and so moves a little.
        np.testing.assert_allclose(values, second(*pairs)[name], rtol=0.1, atol=0.1, err_msg=name)


def test_a_long_run_of_genes_without_known_edges_is_not_taken_as_studied():
    listed = np.zeros((4, 300), bool)
    listed[0, :150:2] = listed[1, 200::2] = True
    studied = HeldOut(expression_of(np.random.default_rng(0)), listing_of(listed)).is_studied
    np.testing.assert_array_equal(np.flatnonzero(~studied), np.arange(149, 200))


@given(seeds)
def test_average_precision_is_that_of_scikit_learn(seed):
    random = np.random.default_rng(seed)
    scores, labels, counts = random.integers(8, size=50), np.arange(50) % 3 == 0, random.uniform(1, 9, 50)
    expected = average_precision_score(labels, scores, sample_weight=counts)
    assert average_precision(scores, labels * 1.0, counts) == pytest.approx(expected)


def test_the_model_recovers_edges_from_a_list_that_is_incomplete_and_noisy():
    random = np.random.default_rng(0)
    similar = random.normal(size=40_000)
    truth = expit(2.5 * similar - 4)
    listed = np.where(random.random(40_000) < truth, 0.6, 0.02) > random.random(40_000)
    examples = Examples(np.arange(40_000), np.arange(40_000), listed * 1.0, np.ones(40_000))
    evidence, alone = {"similar genes": similar}, np.full(40_000, 0.05)
    found = expit(EdgeModel.fit(examples, evidence, alone).log_odds(evidence, alone))
    assert abs(found - truth).max() < 0.12


@pytest.mark.parametrize(("recall", "noise"), [(0.5, 0.005), (0.5, 0.02), (0.02, 0.02)])
def test_the_likelihood_ratio_is_that_of_the_list(recall, noise):
    random = np.random.default_rng(0)
    truth = random.random((100, 2000)) < 0.01
    odds = np.exp(3 * random.normal(3 * truth) - 3**2 / 2) / 99  # exact, for a shift of 3
    support = odds / (1 + odds)
    listed = random.random(truth.shape) < np.where(truth, recall, noise)
    listing = listing_of(listed)
    found = log_likelihood_ratios(listing, support[listed], support.mean(axis=1)[listing.rows])
    assert found == pytest.approx(np.log(recall / noise), abs=0.4)


@settings(max_examples=15)
@given(seeds)
def test_large_regulons_and_much_studied_genes_do_not_bear_a_list_out(seed):
    random = np.random.default_rng(seed)
    rates = np.outer(random.uniform(0.1, 1, 30), random.random(200) ** 4)
    assert (
        agreement(listing_of(random.random(rates.shape) < rates), lambda *at: rates[at], random) < CONVINCING
    )


def test_a_listing_drops_self_regulation_and_listed_non_edges():
    prior = EdgeList.build(["B", "A", "A", "A"], ["C", "A", "B", "C"], [2, 1, 0, 1], [-1, 1, 1, 0])
    listing = Listing.of(prior, ["A", "B"], ["A", "B", "C"])
    assert (listing.pairs.tolist(), listing.signs.tolist()) == ([2, 5], [0, -1])
