import attrs
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from sklearn.metrics import adjusted_rand_score, average_precision_score

from grnkit.core import Dataset, Run, Samples
from grnkit.plugins.builtin import Coexpression, FindCellTypes
from grnkit.plugins.methods import coexpression, profiles

GENES = [f"G{number}" for number in range(330)]
TRUTH = np.arange(30)[:, None] == np.arange(300) % 30


def modules(seed=0, shown=1.0, global_factors=0.0, samples=80):
    """Each regulator's activity drives 10 targets, and is `shown` this much in its own RNA."""
    random = np.random.default_rng(seed)
    activity, values = random.normal(size=(samples, 30)), random.normal(size=(samples, 330))
    values += np.c_[shown * activity, activity @ TRUTH]
    values += global_factors * random.normal(size=(samples, 2)) @ random.normal(size=(2, 330))
    return Dataset.build(values, GENES, regulators=GENES[:30], targets=GENES[30:])


def infer(data, **settings):
    return Run().network(Coexpression(**settings), data)


def precision(network):
    return average_precision_score(TRUTH.ravel(), network.scores.ravel())


@settings(max_examples=5)
@given(seed=st.integers(0, 100))
def test_flattening_sees_through_global_factors(seed):
    data = modules(seed, global_factors=2)
    assert precision(infer(data)) > 1.15 * precision(infer(data, flatten=0))


def test_a_noisy_regulator_is_read_with_its_closest_genes(monkeypatch):
    data = modules(shown=0.6, samples=150)
    together = precision(infer(data, flatten=0.3))
    monkeypatch.setattr(coexpression, "_NEIGHBOURS", 1)
    assert together > precision(infer(data, flatten=0.3))


def test_a_target_is_no_evidence_for_its_own_edge():
    values = np.random.default_rng(0).normal(size=(1500, 60))
    assert np.nanmax(infer(Dataset.build(values, GENES[:60]), flatten=0).scores) < 0.6


@settings(max_examples=10)
@given(seed=st.integers(0, 100), many=st.booleans(), stored=st.sampled_from([np.asarray, sparse.csc_array]))
def test_profiles_give_pearsons_correlation_over_all_samples(seed, many, stored):
    values = np.random.default_rng(seed).poisson(0.5, (2500 if many else 40, 8)).astype(float)
    plain = profiles.Profiles.of(Dataset.build(stored(values), GENES[:8])).plain
    np.testing.assert_allclose(plain @ plain.T, np.corrcoef(values.T), atol=1e-4)


def test_only_a_likely_negative_correlation_gives_a_sign():
    data = modules(shown=3, samples=300)
    data = attrs.evolve(data, values=data.values * np.where(np.arange(330) < 15, -1, 1))
    network, pearson = infer(data, flatten=0.3), np.corrcoef(data.values.T)[:30, 30:]
    np.testing.assert_array_equal(np.array([0, 1, -1])[network.edge_facts["correlation"]], np.sign(pearson))
    np.testing.assert_array_equal(network.signs, -1 * ((network.scores >= 0.5) & (pearson < 0)))
    assert network.signs[:15].any()
    assert network.scores[15:][TRUTH[15:]].mean() > network.scores[:15][TRUTH[:15]].mean()


def test_markers_of_one_hidden_group_stay_under_even_odds():
    random = np.random.default_rng(0)
    values = random.normal(size=(200, 100))
    values[:, [0, *range(90, 100)]] += 5 * (np.arange(200)[:, None] % 2)
    scores = infer(Dataset.build(values, GENES[:100], regulators=GENES[:50]), flatten=0.3).scores
    assert 0.3 < scores[0, 90:].max() < 0.5


@pytest.mark.parametrize("change", [lambda twin: twin + 5, lambda twin: 3 * twin], ids=["level", "spread"])
def test_of_two_alike_the_abundant_or_variable_regulator_leads(change):
    data = modules()
    values = data.values - data.values.mean(axis=0)
    values[:, 1] = change(values[:, 0])
    values[:, 2:30] += np.linspace(-1, 1, 28)
    values[:, 30:] += np.linspace(-9, 9, 300)
    scores = infer(attrs.evolve(data, values=values)).scores
    assert (scores[1] > scores[0]).all()


def test_a_member_of_a_large_module_starts_with_worse_odds():
    equal = profiles.Profiles(np.zeros((2, 1)), np.ones(2), np.ones(2), np.ones(1, bool))
    alone, member = coexpression._regulator_log_odds(equal, np.arange(2), np.array([0, 50]))
    assert member < alone - 1


def cells(seed, types):
    """Return log counts, and each cell's type. Eight genes mark each type."""
    random = np.random.default_rng(seed)
    kind = random.integers(types, size=600)
    rates = 0.5 * np.where(np.arange(100) // 8 == kind[:, None], 10, 1) * random.gamma(8, 1 / 8, (600, 1))
    samples = Samples.build(f"cell{number}" for number in range(600))
    return Dataset.build(np.log1p(random.poisson(rates)), GENES[:100], samples, scale="log"), kind


@settings(max_examples=3)
@given(seed=st.integers(0, 100), types=st.integers(2, 5))
def test_cell_types_are_found_and_their_markers_are_no_edges(seed, types):
    data, kind = cells(seed, types)
    labelled = FindCellTypes().apply(data)
    assert adjusted_rand_score(kind, labelled.samples.cell_type) > 0.95
    before, after = (profiles.Profiles.of(each).plain for each in (data, labelled))
    assert (after[1:8] @ after[0]).mean() < 0.6 * (before[1:8] @ before[0]).mean()


def test_cells_of_one_type_and_labelled_cells_are_left_alone():
    data, _ = cells(0, 1)
    assert FindCellTypes().apply(data) is data
    data, _ = cells(0, 3)
    data = attrs.evolve(data, samples=attrs.evolve(data.samples, cell_type=("T",) * 600))
    assert FindCellTypes().apply(data) is data


def test_two_outliers_in_one_sample_are_no_likely_edge_unless_a_gene_was_knocked_out():
    values = np.random.default_rng(0).normal(size=(80, 330))
    values[0, [0, 30]] = -25
    data = Dataset.build(values, GENES, regulators=GENES[:30], targets=GENES[30:])
    knockout = attrs.evolve(data.samples, knockout=[("G0",)] + [()] * 79)

    assert infer(data).scores[0, 0] < 0.5
    assert infer(attrs.evolve(data, samples=knockout)).scores[0, 0] > 0.5
