from functools import cache

import attrs
import numpy as np
import pytest
from scipy import sparse
from scipy.ndimage import gaussian_filter1d

import grnkit
from grnkit.core import Dataset, InputError, Method, Registry, Samples, from_table
from grnkit.plugins.methods.kinetic.fitted import Effects
from grnkit.plugins.methods.kinetic.observations import Observations


def infer(data, workers=1, **settings):
    return grnkit.infer(data, settings={"kinetic.rounds": 8, **settings}, workers=workers)


@cache
def simulated():
    simulation = grnkit.simulate("kinetic", genes=15, seed=3)
    return simulation.data, simulation.gold, infer(simulation.data)


def precision(network):
    return grnkit.evaluate(network, simulated()[1])["average_precision"]


def with_samples(data, **columns):
    return attrs.evolve(data, samples=attrs.evolve(data.samples, **columns))


def test_it_finds_edges_signs_and_decay_rates():
    _, gold, network = simulated()
    rows, columns, listed = gold.locate(network.regulators, network.targets)
    found = network.selected[rows, columns]
    assert precision(network) > 0.85
    assert found.mean() > 0.7
    assert found.sum() > 0.65 * network.selected[:15].sum()
    assert (network.signs[rows, columns] == gold.signs[listed])[found].all()
    assert 0.015 < np.median(network.target_facts["decay"]) < 0.058  # the simulator's range
    assert np.median(network.target_facts["explained"]) > 0.8


def test_units_and_workers_change_nothing():
    data, _, network = simulated()
    rescaled = attrs.evolve(data, values=data.values * 13.7, scale="log")  # as a reader would guess
    other = infer(with_samples(rescaled, time=data.samples.time / 60 + 5), workers=2)
    np.testing.assert_allclose(other.scores, network.scores, atol=1e-6)
    np.testing.assert_allclose(other.target_facts["decay"], 60 * network.target_facts["decay"])


def test_logged_values_do_as_well_in_any_base():
    data, _, network = simulated()
    natural, shifted = (
        infer(attrs.evolve(data, values=factor * np.log(data.values + 0.02) + shift, scale="log"))
        for factor, shift in [(1, 0), (1.4427, -3)]
    )
    np.testing.assert_allclose(natural.scores, shifted.scores, atol=1e-6)
    assert precision(natural) > precision(network) - 0.15


def test_a_known_base_gives_back_the_amounts():
    data = simulated()[0]
    amounts = attrs.evolve(data, values=data.values + 0.001)
    logged = attrs.evolve(data, values=np.log10(amounts.values), scale="log", log_base=10.0)
    unreplicated = np.unique(data.samples.replicate_group, return_index=True)[1]
    levels = (Observations.of(each.take(unreplicated)).levels for each in (logged, amounts))
    np.testing.assert_allclose(*levels, atol=1e-5)


def test_a_stray_negative_value_or_a_wrong_label_leaves_the_scale_alone():
    data = simulated()[0]
    values = data.values.copy()
    values[3, 3] = -0.5
    assert not Observations.of(attrs.evolve(data, values=values)).scale.log_unit
    assert not Observations.of(attrs.evolve(data, scale="log")).scale.log_unit
    assert Observations.of(
        attrs.evolve(data, values=np.log2(1000 * data.values + 30), scale="linear")
    ).scale.log_unit


@pytest.mark.parametrize("design", ["uneven", "missing", "unknown stimuli"])
def test_other_designs_still_find_the_network(design):
    data, random = simulated()[0], np.random.default_rng(0)
    data = {
        "uneven": data.take(np.flatnonzero(random.random(len(data.samples)) < 0.7)),
        "missing": attrs.evolve(
            data, values=np.where(random.random(data.values.shape) < 0.1, np.nan, data.values)
        ),
        "unknown stimuli": with_samples(data, stimuli=(), stimulus=data.samples.stimulus[:, :0]),
    }[design]
    assert precision(infer(data)) > 0.7


def test_steady_states_alone_beat_their_z_scores():
    data = simulated()[0]
    steady = data.take(np.flatnonzero(data.samples.steady))
    assert precision(infer(steady)) > precision(grnkit.infer(steady, "mcz"))


def test_the_rna_of_a_deleted_gene_is_ignored():
    data, _, network = simulated()
    values = data.values.copy()
    for gene, rows in data.samples.perturbed("knockout").items():
        values[rows, data.genes.index(gene)] = 0.9
    np.testing.assert_allclose(infer(attrs.evolve(data, values=values)).scores, network.scores, atol=2e-5)


def test_a_gene_deleted_in_a_series_is_absent_throughout():
    samples = Samples.build(
        "abcdef", time=[0, 1, 2] * 2, series=list("wwwmmm"), knockout=[""] * 3 + ["A"] * 3
    )
    seen = Observations.of(Dataset.build(np.arange(1, 13).reshape(6, 2), "AB", samples))
    assert (seen.levels[seen.samples.courses["m"], 0] == 0).all()
    assert seen.usable.sum(axis=0).tolist() == [3, 6]


def test_cells_are_pooled_along_their_pseudotime():
    time = np.random.default_rng(0).random(3000)
    samples = Samples.build(map(str, range(3000)), time=time)
    seen = Observations.of(Dataset.build(sparse.csc_array(np.c_[time, 1 - time]), "AB", samples))
    assert len(seen.levels) == 40
    np.testing.assert_allclose(seen.scale.measured(seen.levels)[:, 0], seen.samples.time, atol=1e-6)


@pytest.mark.parametrize(
    ("conditions", "points", "replicates", "push"), [(6, 21, 1, 0), (2, 6, 3, 0), (2, 6, 3, 4)]
)
def test_unrelated_genes_give_no_edges_and_say_so(conditions, points, replicates, push):
    random, times = np.random.default_rng(1), np.arange(points)
    values = 3 * gaussian_filter1d(random.normal(size=(conditions, points, 40)), 2, axis=1)
    values[1:] += (
        push * random.choice([-1, 0, 1], 40) * np.expm1(-np.outer(times, random.lognormal(-1, 0.7, 40)))
    )
    values = np.repeat(values, replicates, axis=0).reshape(-1, 40)
    series = np.arange(len(values)) // points
    samples = Samples.build(
        map(str, range(len(series))),
        time=np.resize(times, len(series)),
        series=series,
        condition=series // replicates,
    )
    network = infer(Dataset.build(values + random.normal(0, 0.2, values.shape), map(str, range(40)), samples))
    assert not network.selected.any()
    assert any(note.startswith("No edge between genes is selected") for note in network.notes)


def test_the_stored_model_gives_the_data_and_its_knockouts():
    data, _, network = simulated()
    fitted, rows = Effects().fitted(network, data), data.samples.perturbed("knockout")
    assert np.nanmean((fitted - data.values) ** 2) < 0.2 * data.values.var(axis=0).mean()
    *deleted, wild_type = Effects().steady_states(network, data, [*([gene] for gene in rows), []])
    measured = data.values[[row for (row,) in rows.values()]]
    others = measured > 0.02
    assert ((deleted - measured)[others] ** 2).mean() < 0.4 * ((wild_type - measured)[others] ** 2).mean()


def test_a_model_of_another_release_is_refused():
    data, _, network = simulated()
    model = attrs.evolve(network.model, arrays={**network.model.arrays, "version": np.array([0])})
    with pytest.raises(InputError, match="Another release"):
        Effects().fitted(attrs.evolve(network, model=model), data)


def test_the_model_and_the_regressor_serve_other_methods():
    method = {"use": "regress", "model": {"use": "integrated-ode"}, "regressor": {"use": "single-effects"}}
    assert precision(grnkit.infer(simulated()[0], from_table(Method, method, Registry.load()))) > 0.5


def test_dream4(shared):
    network = grnkit.infer(grnkit.read(shared / "dream4" / "size100_1"), workers=1)
    assert grnkit.evaluate(network, shared / "dream4" / "gold" / "size100_1.tsv")["average_precision"] > 0.82
