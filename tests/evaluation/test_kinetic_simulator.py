import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.integrate import solve_ivp

import grnkit
from grnkit.core import InputError
from grnkit.evaluation.simulators.hill_kinetics import HillKinetics

seeds = st.integers(0, 10_000)


@settings(max_examples=5)
@given(seeds)
def test_noise_free_steps_follow_scipys_integrator(seed):
    random = np.random.default_rng(seed)
    model, start = HillKinetics.draw(6, 3, 2, random), random.random((2, 1, 6))

    def rates(_, state):
        rna, protein = state.reshape(2, 6)
        return np.r_[model.decay * (model.production(protein) - rna), model.protein_decay * (rna - protein)]

    expected = solve_ivp(rates, (0, 100), start.ravel(), rtol=1e-8).y[:, -1]
    np.testing.assert_allclose(
        model.advance(start, 100, np.ones(6), np.zeros(6), 0, random).ravel(), expected, atol=0.02
    )


@settings(max_examples=8)
@given(seeds)
def test_a_knockout_removes_its_gene_and_moves_a_sole_target_against_the_sign(seed):
    simulation = grnkit.simulate(seed=seed, genes=8, in_degree=1, series=0, noise=0)
    frame, gold = simulation.data.to_frame(), simulation.gold
    for regulator, target, sign in zip(gold.regulators, gold.targets, gold.signs, strict=True):
        knockout = frame.loc[f"knockout_{gold.genes[regulator]}"]
        assert regulator != target
        assert knockout[gold.genes[regulator]] < 1e-4
        assert sign * (knockout - frame.loc["control_1"])[gold.genes[target]] <= 1e-3


def test_the_design_is_what_was_asked_for():
    data = grnkit.simulate(
        genes=5, series=3, points=[4, 6], replicates=2, stimulus="fading", step=48, knockouts=2
    ).data

    assert [len(rows) for rows in data.samples.courses.values()] == [8, 12, 8]
    assert data.samples.stimulus[:3, 0] == pytest.approx([1, 0.9, 0.81])
    assert data.samples.steady.sum() == 1 + 2 + 5


def test_written_files_read_back_and_other_data_is_never_replaced(tmp_path):
    simulation = grnkit.simulate(genes=5, out=tmp_path)
    grnkit.simulate(genes=5, out=tmp_path)
    with pytest.raises(InputError, match="holds other data"):
        grnkit.simulate(genes=5, seed=1, out=tmp_path)

    assert grnkit.read(tmp_path).to_frame().equals(simulation.data.to_frame())
