from pathlib import Path

import attrs
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import false_discovery_control, pearsonr

import grnkit
from grnkit.core import Dataset, InputError, Method, Network, Run, Samples
from grnkit.plugins.methods.null import Null
from grnkit.plugins.methods.resample import Resample
from tests.toy_data import random_data

RECIPES = Path(__file__).parents[3] / "examples" / "recipes"
FEW_TREES = {"method.method.regressor.trees": 20}


@attrs.frozen
class Correlation(Method):
    seen: list = attrs.field(factory=list, metadata={"in_key": False})

    def infer(self, data, run):
        self.seen.append(data)
        scores = np.abs(np.corrcoef(data.columns(data.targets).T))
        np.fill_diagonal(scores, np.nan)
        return Network(regulators=data.regulators, targets=data.targets, scores=scores)


def planted(seed, pairs=10, genes=40, samples=60):
    values = np.random.default_rng(seed).normal(size=(samples, genes))
    values[:, :pairs] += values[:, pairs : 2 * pairs]
    return Dataset.build(values, [f"G{n}" for n in range(genes)])


def test_null_agrees_with_benjamini_and_hochberg_where_their_test_is_exact():
    data, upper = planted(0), np.triu_indices(40, 1)
    p_values = pearsonr(data.values[:, upper[0]], data.values[:, upper[1]]).pvalue

    network = Run(seed=0).network(Null(method=Correlation(), draws=200, per_target=False), data)

    np.testing.assert_allclose(
        network.edge_facts["q_value"][upper], false_discovery_control(p_values), atol=0.05
    )
    assert network.selected[range(10), range(10, 20)].all()


@given(seed=st.integers(0, 99), fdr=st.floats(0.01, 0.9))
def test_null_selects_a_head_of_the_unchanged_ranking(seed, fdr):
    data = planted(seed, pairs=3, genes=10)

    network = Run(seed=seed).network(Null(method=Correlation(), fdr=fdr, per_target=False), data)

    np.testing.assert_array_equal(network.scores, Correlation().infer(data, None).scores)
    edges = network.edges()
    assert edges.q_value.is_monotonic_increasing
    assert edges.selected.is_monotonic_decreasing
    assert (edges.q_value[edges.selected] <= fdr + 1e-6).all()


def test_a_target_with_high_scores_by_chance_does_not_hide_the_others():
    class Uneven(Correlation):
        def infer(self, data, run):
            network = super().infer(data, run)
            return attrs.evolve(network, scores=network.scores * np.r_[np.ones(39), 100])

    pooled, scaled = (
        Run(seed=0).network(Null(method=Uneven(), per_target=each), planted(0)).selected
        for each in (False, True)
    )

    assert not pooled.any()
    assert scaled[range(10), range(10, 20)].all()
    assert scaled.sum() <= 25


@pytest.mark.parametrize("series", [1, 3])
def test_null_around_dyngenie3_finds_nothing_among_unrelated_random_walks(series):
    walks = np.random.default_rng(series).normal(size=(series, 15, 100)).cumsum(axis=1).reshape(-1, 100)
    row = np.arange(len(walks))
    samples = Samples.build(map(str, row), time=row % 15, series=row // 15)
    data = Dataset.build(50 + walks, [f"G{n}" for n in range(100)], samples)

    assert grnkit.infer(data, RECIPES / "null.toml", settings=FEW_TREES, workers=1).selected.sum() <= 3


@given(seed=st.integers(0, 99), series=st.integers(2, 6), steady=st.integers(0, 7))
def test_resample_draws_whole_conditions_and_every_kind_of_sample(seed, series, steady):
    data, method = random_data(seed, series=2 * series, points=3, steady=steady), Correlation()
    paired = [
        f"pair{int(s[6:]) // 2}" if s else c
        for s, c in zip(data.samples.series, data.samples.condition, strict=True)
    ]
    data = attrs.evolve(data, samples=attrs.evolve(data.samples, condition=tuple(paired)))

    network = Run(seed=seed).network(Resample(method=method, draws=5, top=4), data)

    halves = [half.samples for half in method.seen[1:]]
    assert len({half.names for half in halves}) == len(halves) == network.target_facts["draws"][0]
    for half in halves:
        assert [len(rows) for rows in half.courses.values()] == [6] * ((series + 1) // 2)
        assert any(half.knockout) == any(data.samples.knockout)
    assert np.nansum(network.edge_facts["recurrence"]) == pytest.approx(4)


def test_real_edges_recur_and_one_that_rests_on_a_single_sample_does_not():
    values = planted(0, pairs=2, genes=12, samples=100).values.copy()
    values[0, 10:] = 30

    network = Run(seed=0).network(
        Resample(method=Correlation(), top=6), Dataset.build(values, [f"G{n}" for n in range(12)])
    )

    recurrence = network.edge_facts["recurrence"]
    assert network.scores[10, 11] > network.scores[0, 2]
    assert recurrence[0, 2] == recurrence[1, 3] == 1
    assert 0.25 < recurrence[10, 11] < 0.75


def test_a_gene_that_is_constant_in_a_half_is_left_out_of_it():
    values = planted(0, pairs=2, genes=6).values.copy()
    values[1:, 5] = 0

    network = Run(seed=0).network(Resample(method=Correlation()), Dataset.build(values, list("abcdef")))

    assert 0 < network.target_facts["draws"][5] < network.target_facts["draws"][0] == 30


def test_a_stimulus_is_only_in_the_halves_that_hold_its_course():
    method = Correlation()

    Run(seed=0).network(Resample(method=method), grnkit.simulate(seed=0, genes=5, series=4).data)

    assert all(half.samples.stimuli == tuple(half.samples.courses) for half in method.seen)
    assert len(method.seen[1].samples.stimuli) == 2


def test_the_resample_recipe_runs_and_refuses_a_single_course():
    network = grnkit.infer(random_data(series=4), RECIPES / "resample.toml", settings=FEW_TREES, workers=1)

    assert network.edges().recurrence.between(0, 1).all()
    with pytest.raises(InputError, match="at least two of one kind"):
        grnkit.infer(random_data(series=1, steady=0), RECIPES / "resample.toml")


def test_null_is_not_fooled_by_an_outlying_sample():
    random = np.random.default_rng(0)
    values = random.normal(0, 0.3, (60, 40))
    values[0] += random.normal(0, 2, 40)
    data = Dataset.build(values, [f"G{number}" for number in range(40)])
    assert not Run().network(Null(method=Correlation()), data).selected.any()
