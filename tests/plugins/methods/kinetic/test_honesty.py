"""`default` selects nothing where only ordinary structure links genes, and says what its edges rest on."""

from functools import cache

import attrs
import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.ndimage import gaussian_filter1d

import grnkit
from grnkit.core import Dataset, Run, Samples
from grnkit.evaluation.builtin import Confounded
from grnkit.plugins.methods.kinetic.sparse_effects import SparseEffects


def infer(data, rounds=8):
    return grnkit.infer(data, settings={"kinetic.rounds": rounds}, workers=1)


def names(count, prefix="G"):
    return [f"{prefix}{number}" for number in range(count)]


@cache
def simulated():
    return grnkit.simulate("kinetic", genes=15, seed=3)


def test_no_confounded_design_gives_an_edge():
    for case in Confounded(genes=60, regulators=15, seed=5).cases():
        network = infer(case.data)
        assert not network.selected.any(), case.name
        assert network.facts["verdict"].startswith("No edge between genes is selected")
        assert "would help" in network.facts["verdict"]


def test_a_regulator_is_its_own_rival():
    """Among few genes, the best stand-in for a batch adds something to the others."""
    random = np.random.default_rng(0)
    batch = np.arange(200)[:, None] % 2 * random.normal(0, 0.8, 12)
    data = Dataset.build(8 + batch + random.normal(0, 0.3, batch.shape), names(12), scale="log")
    alone = Run().network(SparseEffects(rounds=8), data)
    assert (alone.scores > 0.5).sum() > 3
    assert alone.target_facts["trust"].max() < 0.5


def test_modules_beside_a_real_network_lose_their_trust_and_spare_its_constants():
    data, random = simulated().data, np.random.default_rng(0)
    data = data.take(np.flatnonzero(~data.samples.steady))
    causes = gaussian_filter1d(random.normal(size=(len(data.samples), 2)), 1, axis=0)
    modules = np.tile(causes / causes.std(), 15) + random.normal(0, 0.5, (len(causes), 30))
    genes = [*data.genes, *names(30, "M")]
    wider = Dataset.build(
        np.c_[data.values, 0.5 + 0.08 * modules], genes, data.samples, regulators=genes[:21]
    )
    network = infer(wider)
    in_module = np.char.startswith(network.targets, "M")
    assert not network.selected[~network.is_stimulus][:, in_module].any()
    assert network.selected[~network.is_stimulus][:, ~in_module].sum() > 10
    assert np.median(network.target_facts["decay"]) < 0.1  # the modules show no lag at all


def test_each_edge_says_what_it_rests_on():
    data = simulated().data
    edges = infer(data).edges(selected_only=True)
    between_genes = edges[~edges.regulator.str.startswith("input:")]
    assert set(between_genes.evidence) == {"perturbation", "time lag"}
    assert between_genes.directed.all()
    assert between_genes.score.min() >= 0.5

    edges = infer(data.take(np.flatnonzero(~data.samples.steady))).edges(selected_only=True)
    assert set(edges[~edges.regulator.str.startswith("input:")].evidence) == {"time lag"}


def test_steady_states_alone_give_no_direction():
    random = np.random.default_rng(0)
    values = random.normal(size=(100, 12))
    values[:, 6:] += 1.5 * values[:, :6]
    edges = infer(Dataset.build(8 + 0.3 * values, names(12), regulators=names(6), scale="log")).edges(top=6)
    assert {(a, int(b[1:]) - 6) for a, b in zip(edges.regulator, edges.target, strict=True)} == {
        (f"G{number}", number) for number in range(6)
    }
    assert set(edges.evidence) == {"co-expression"}
    assert set(edges.correlation) == {"+"}
    assert not edges.directed.any()


def test_an_untrusted_pilot_saves_the_rounds():
    class Counting(grnkit.core.Progress):
        sampled = 0

        def start(self, label, total, restored):
            self.sampled += total * (label == "Sampling regulators")

    random, progress = np.random.default_rng(0), Counting()
    values = 8 + random.normal(0, 0.3, (30, 400)) + random.normal(0, 0.5, (30, 1))
    data = Dataset.build(values, names(400), regulators=names(30), scale="log")
    network = grnkit.infer(data, workers=1, progress=progress)
    assert progress.sampled == 400
    assert network.facts["trust"] == 0
    assert network.model is not None


@settings(max_examples=12)
@given(
    seed=st.integers(0, 1000),
    timed=st.booleans(),
    rows=st.sampled_from([4, 12, 60]),
    flaws=st.sets(st.sampled_from(["duplicate", "constant", "linear", "binary", "one sample"]), min_size=1),
)
def test_degenerate_data_gives_probabilities(seed, timed, rows, flaws):
    random = np.random.default_rng(seed)
    cause = random.random((rows, 1))
    columns = {
        "duplicate": np.tile(cause, 3),
        "constant": np.ones((rows, 2)),
        "linear": np.c_[2 * cause + 1, 1 - cause, cause + cause**2],
        "binary": np.tile(cause > np.median(cause), 2),
        "one sample": np.eye(rows)[:, [0, 0]],
    }
    values = np.hstack([cause, cause**2, *(columns[flaw] for flaw in sorted(flaws))])
    samples = Samples.build(names(rows, "s"), time=np.arange(rows) if timed else np.nan)
    network = infer(Dataset.build(values, names(values.shape[1]), samples), rounds=4)
    scores = network.scores[~np.eye(len(network.scores), dtype=bool)]
    assert ((scores >= 0) & (scores <= 1)).all()


def test_noise_free_data_gives_no_confident_edges(shared):
    data = grnkit.read(shared / "simulators" / "syntren")
    fewer = attrs.evolve(data.take(np.arange(200)), targets=data.targets[::3])
    assert infer(fewer).selected.sum() < 10


def test_short_courses_are_ranked_by_their_lags_but_not_selected():
    short = grnkit.simulate(genes=60, series=3, points=10, knockouts=0, knockdowns=0, controls=0)
    network = infer(short.data, rounds=24)
    assert grnkit.evaluate(network, short.gold)["average_precision"] > 0.15  # co-expression gives under .09
    assert not network.selected.any()
