import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

import grnkit
from grnkit import Dataset, InputError
from grnkit.api.preparation import prepare
from grnkit.core import Samples, dense, is_sparse
from grnkit.io import limits

streams = st.integers(0, 2**32).map(np.random.default_rng)


@pytest.fixture(scope="module")
def plain():
    return grnkit.recipe("genie3", {"transforms": []})


def dataset(values, scale="log", **design):
    samples = Samples.build([f"s{row}" for row in range(values.shape[0])], **design)
    return Dataset.build(values, [f"g{gene}" for gene in range(values.shape[1])], samples, scale=scale)


def said(data, words):
    return any(words in note for note in data.notes)


def test_gaps_are_filled_from_replicates_then_times_then_the_mean(plain):
    gap = np.nan
    values = np.array([[1, 0, 1], [gap, 0, 2], [5, gap, 3], [7, 8, 4], [gap, gap, gap], [2, 2, gap]])

    for stored in (values, sparse.csr_array(values)):
        data = prepare(dataset(stored, time=[0, 0, 1, 4, 5, gap]), plain)

        assert dense(data.values).tolist() == [[1, 0, 1], [1, 0, 2], [5, 2, 3], [7, 8, 4], [2, 2, 2.5]]
        assert np.argwhere(data.filled).tolist() == [[1, 0], [2, 1], [4, 2]]
        assert said(data, "3 missing values")
        assert said(data, "no values were left out: s4")


def test_constant_genes_are_named_and_left_out_even_after_size_factors():
    counts = np.random.default_rng(0).poisson(np.outer([50, 100, 200, 90], np.ones(40))).astype(float)
    counts[:, 7] = 25

    data = prepare(
        dataset(counts, "counts"), grnkit.recipe("genie3", {"transforms": ["size-factors", "log"]})
    )

    assert "g7" in data.genes
    assert "g7" not in {*data.regulators, *data.targets}
    assert said(data, "constant: g7")


@given(streams)
def test_a_batch_shift_is_removed_and_an_unbalanced_design_is_not(plain, rng):
    time, batch = np.array([0, 1, 2, 1, 2, 3, 3]), np.array([0, 0, 0, 1, 1, 1, 1])
    truth, shift = rng.normal(size=(4, 3))[time], rng.normal(size=3)

    data = prepare(dataset(truth + np.outer(batch, shift), time=time, batch=list(batch)), plain)

    expected = truth[np.argsort(time, kind="stable")] + shift * batch.mean()
    np.testing.assert_allclose(data.values, expected, atol=1e-9)


@pytest.mark.parametrize(
    ("design", "cause"),
    [
        ({"time": [0, 0, 1, 1], "batch": list("aabb")}, "confounded with time"),
        (
            {"time": [0, 1, 0, 1], "condition": list("xxyy"), "batch": list("aabb")},
            "confounded with condition",
        ),
    ],
)
def test_a_confounded_batch_is_reported_and_left(plain, design, cause):
    data = dataset(np.random.default_rng(0).random((4, 3)), **design)

    assert prepare(data, plain).values.tolist() == data.values.tolist()
    assert said(prepare(data, plain), cause)


def test_batches_of_sparse_cells_are_rescaled_and_keep_their_zeros(plain):
    counts = np.random.default_rng(0).poisson(0.3, (200, 5)) * np.repeat([1.0, 3.0], 100)[:, None]
    full, thin = (
        prepare(dataset(v, batch=["a"] * 100 + ["b"] * 100), plain)
        for v in (counts, sparse.csr_array(counts))
    )

    assert is_sparse(thin.values)
    np.testing.assert_allclose(dense(thin.values), full.values)
    np.testing.assert_allclose(full.values[:100].mean(axis=0), full.values[100:].mean(axis=0))
    assert np.array_equal(full.values == 0, counts == 0)


@given(streams)
def test_a_gene_that_one_batch_rarely_detects_is_not_inflated(plain, rng):
    detected = rng.random((300, 8)) < np.repeat([rng.uniform(0.3, 0.6, 8), np.full(8, 0.01)], 150, axis=0)
    logs = detected * rng.uniform(1, 3, detected.shape)

    adjusted = prepare(dataset(sparse.csr_array(logs), batch=["a"] * 150 + ["b"] * 150), plain).values

    assert (dense(adjusted).max(axis=0) <= logs.max(axis=0) + 1e-9).all()


def test_adjusted_amounts_are_never_negative(plain):
    amounts = np.random.default_rng(0).lognormal(0, 1, (40, 5)) * np.repeat([1, 10], 20)[:, None]

    assert prepare(dataset(amounts, "linear", batch=["a"] * 20 + ["b"] * 20), plain).values.min() == 0


def test_raw_counts_are_normalised_or_pointed_out(plain):
    counts = np.random.default_rng(0).poisson(np.outer([100, 200, 400, 150], np.ones(40))).astype(float)

    assert said(prepare(dataset(counts, "counts"), plain), "depth differs 4-fold")
    assert said(
        prepare(dataset(counts, "counts"), grnkit.recipe("coexpression")), "normalised by size factors"
    )


def test_what_is_too_thin_or_too_large_is_refused(plain, monkeypatch):
    rng = np.random.default_rng(0)
    with pytest.raises(InputError, match="3 samples at least"):
        prepare(dataset(rng.random((2, 5))), plain)
    with pytest.raises(InputError, match="constant: g1"):
        prepare(dataset(np.c_[rng.random(5), np.ones(5)]), plain)
    monkeypatch.setattr(limits, "memory_bytes", lambda: 10**9)
    with pytest.raises(InputError, match=r"10,000 regulators x 10,000 targets would need .* --regulators"):
        prepare(dataset(rng.random((3, 10_000))), plain)


def test_copied_samples_and_mislabelled_knockouts_are_pointed_out(plain):
    values = np.random.default_rng(0).random((5, 100))
    values[4], values[0, 3] = values[2], 9

    data = prepare(dataset(values, knockout=["g3", "", "", "", ""]), plain)

    assert said(data, "s2 = s4")
    assert said(data, "mislabelled? See g3")
