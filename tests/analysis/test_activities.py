import attrs
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

import grnkit
from grnkit.core import Dataset, EdgeList
from tests.analysis.experiments import GENES, TREATED, TWO_GROUPS, design, experiment, prior, regulon

MANY = design([f"c{number:02}" for number in range(60)])


def test_activity_follows_the_truth_with_the_priors_sign():
    truth = np.random.default_rng(1).normal(size=(2, 60))

    table = grnkit.activity(experiment({"R0": truth[0], "R1": truth[1]}, MANY))

    assert table.shape == (10, 60)
    assert np.corrcoef(table.loc["R0"], truth[0])[0, 1] > 0.95
    assert np.corrcoef(table.loc["R1"], truth[1])[0, 1] > 0.95
    assert set(table.attrs["sign_from"].values()) == {"prior"}


def test_noise_has_unit_spread_whatever_the_regulons_size():
    table = grnkit.activity(experiment({}, TWO_GROUPS, edges=prior(extra={"big": GENES[200:]})))

    assert table.to_numpy().std() == pytest.approx(1, abs=0.3)
    assert table.loc["big"].abs().max() < 4


def test_a_perturbation_settles_the_sign_that_the_prior_leaves_open():
    """Most of R0's targets rise when it is deleted, so it represses."""
    samples = design([f"c{number:02}" for number in range(20)], knockout=["R0"] + [""] * 19)
    data = experiment({"R0": [2] + [0] * 19}, samples, edges=prior(signs=[0]))

    known, unknown = (
        grnkit.activity(data),
        grnkit.activity(attrs.evolve(data, samples=design(data.samples.condition))),
    )

    assert known.at["R0", "s0"] < -3 < 3 < unknown.at["R0", "s0"]
    assert (known.attrs["sign_from"]["R0"], unknown.attrs["sign_from"]["R0"]) == (
        "perturbation",
        "regulon level",
    )
    assert "regulon's level" in unknown.attrs["notes"][0]


def test_a_regulators_own_rna_is_no_target():
    edges = EdgeList.build(["g399"] * 21, [*regulon(0), "g399"], signs=1)
    data = experiment({}, TWO_GROUPS, edges=edges)
    values = data.values.copy()
    values[:, -1] += 3 * TREATED

    assert grnkit.activity(attrs.evolve(data, values=values)).abs().max(axis=None) < 3


@settings(max_examples=5)
@given(st.integers(0, 99))
def test_sparse_cells_give_what_dense_ones_do(seed):
    data = experiment({"R0": np.arange(60) / 30}, MANY, seed)
    values = data.values * (np.random.default_rng(seed).random(data.values.shape) < 0.3)

    tables = [
        grnkit.activity(attrs.evolve(data, values=kind(values))) for kind in (np.asarray, sparse.csc_array)
    ]

    np.testing.assert_allclose(*tables, atol=1e-3)


def test_with_no_prior_the_regulons_are_the_selected_edges():
    data = attrs.evolve(experiment({"R0": TREATED}, TWO_GROUPS), priors=())
    selected = np.array([np.isin(GENES, regulon(0))])
    signs = (selected * np.resize([1, 1, 1, -1], 400)).astype(np.int8)
    network = grnkit.Network(
        regulators=["g399"], targets=GENES, scores=selected * 1.0, selected=selected, signs=signs
    )

    table = grnkit.activity(network, data=data)

    assert (np.sign(table.loc["g399"]) == 2 * TREATED - 1).all()
    assert table.attrs["sign_from"] == {"g399": "network"}


def test_four_targets_are_too_few():
    data = experiment({}, TWO_GROUPS, edges=EdgeList.build(["R"] * 5, [*GENES[:4], "unmeasured"]))

    with pytest.raises(grnkit.InputError, match=r"5 measured targets \(the most is 4\)"):
        grnkit.activity(data)


def test_the_deleted_regulator_stands_out_in_yeast(shared):
    folder = shared / "real" / "yeast_deletions"
    data = grnkit.read(folder, prior=folder / "gold.tsv")
    genes = sorted(set(data.genes) - set(data.regulators))
    blind = Dataset.build(
        data.columns(genes), genes, design(data.samples.names), priors=data.priors, scale="log"
    )

    ranks = grnkit.activity(blind).abs().rank(ascending=False) - 1

    deleted = [(gene, rows[0]) for gene, rows in data.samples.perturbed().items() if gene in ranks.index]
    assert np.mean([ranks.at[gene, f"s{row}"] for gene, row in deleted]) / (len(ranks) - 1) < 0.14
