"""Each part of the kinetic model does its own job."""

import attrs
import numpy as np
import pytest
from scipy import sparse
from scipy.stats import multivariate_t
from sklearn.metrics import log_loss

import grnkit
from grnkit.core import Dataset, Run, Samples
from grnkit.evaluation.candidates import find_candidates
from grnkit.io.edges.reading import read_gold
from grnkit.plugins.builtin import Beliefs, Hubs, IntegratedOde, Perturbations, SparseEffects
from grnkit.plugins.methods.kinetic import learning, shortlist, sparse_effects
from grnkit.plugins.methods.kinetic.averaging import averaged
from grnkit.plugins.methods.kinetic.chains import Chains, log_evidence
from grnkit.plugins.methods.kinetic.directions import with_directions
from grnkit.plugins.methods.kinetic.filters import follow
from grnkit.plugins.methods.kinetic.tempering import bulk_share, discount


def design_of(values, **columns):
    values = np.asarray(values)
    samples = Samples.build((f"s{row}" for row in range(len(values))), **columns)
    genes = [f"G{number}" for number in range(values.shape[1])]
    return IntegratedOde().design(Dataset.build(values, genes, samples, scale="linear"))


def believing(probabilities):
    probabilities = np.array(probabilities, float)
    width = probabilities.shape[1]
    sources = np.indices(probabilities.shape)[1]
    return Beliefs(sources=sources, probabilities=probabilities, regulators=width, width=width)


def knockouts():
    """Deleting G0 lowers G1, and that lowers G2."""
    values = 1 + np.random.default_rng(0).normal(0, 0.03, (12, 12))
    values[0, 1:3] = 0.3
    values[1, 2] = 0.2
    return design_of(values, knockout=[f"G{number}" for number in range(12)])


def test_the_evidence_is_the_density_of_a_multivariate_t():
    """A vanishing number of degrees of freedom is the flat prior on the log of the noise."""
    design = design_of(np.random.default_rng(0).random((15, 3)))
    scaled, found, expected = design.scaled(np.array([0])), [], []
    for slots in ([[0, -1, -1]], [[0, 8, -1]], [[0, 8, 15]]):
        chains = Chains(slots=np.array(slots), noise=np.array([0.3]))
        table = design.whitened(scaled, chains.slots)[0][0].astype(float)
        x, y = table[:, :-1], table[:, -1]
        shape = np.eye(15) + (x / design.ridges(scaled, chains.noise, 3)) @ x.T
        # The intercept uses up a row, which the t density does not allow for.
        expected.append(
            multivariate_t(shape=shape, df=1e-9).logpdf(y) + np.log(y @ np.linalg.solve(shape, y)) / 2
        )
        found.append(log_evidence(design, chains, scaled)[0])
    np.testing.assert_allclose(np.diff(found), np.diff(expected), atol=1e-4)


def test_hubs_favour_a_regulator_of_other_targets_and_its_partners():
    believed = np.zeros((41, 6))
    believed[1:21, [0, 1]] = believed[21:, 2] = believed[0, 0] = 1
    plain, partnered = (Hubs(partners=n).log_factors(None, believing(believed), range(1))[0] for n in (0, 3))
    assert plain[1] == plain[2] > plain[3] + 2
    assert partnered[1] > partnered[2] + 0.5


def test_a_response_to_a_knockout_counts_unless_another_regulator_explains_it():
    design, believed = knockouts(), np.zeros((12, 12))
    unexplained = Perturbations().log_factors(design, believing(believed), range(12))
    assert unexplained[1, 0] > 2
    assert unexplained[2, 0] > 2
    assert unexplained[5, 0] < -0.5
    believed[2, 1] = 1
    assert Perturbations().log_factors(design, believing(believed), range(12))[2, 0] < 1


def test_shifts_within_the_noise_are_taken_out_of_the_regulators():
    design = knockouts()
    unmoved, levels = design.activity[2:5, 6:], design.observations.levels
    assert unmoved.std(axis=0).max() < 0.3 * levels[2:5, 6:].std(axis=0).max()
    assert design.activity[0, 1] == pytest.approx(levels[0, 1], abs=0.02)


def test_a_link_points_from_the_steadier_gene_and_from_the_hub():
    random = np.random.default_rng(0)
    link = np.zeros((5, 5))
    link[0, 1] = link[1, 0] = 0.6
    steady_first = design_of(1 + random.normal(size=(50, 5)) * [0.1, 0.3, 0.2, 0.2, 0.2]).observations
    settled = with_directions(sparse.csr_array(link), steady_first).toarray()
    assert settled[1, 0] > 1.5 * settled[0, 1]  # targets x regulators

    link[2:, 1] = 0.9
    alike = design_of(np.tile(random.random((50, 1)), 5)).observations
    settled = with_directions(sparse.csr_array(link), alike).toarray()
    assert settled[0, 1] > 10 * settled[1, 0]
    assert settled[0, 1] + settled[1, 0] == pytest.approx(0.6)


def test_rows_count_less_for_undeclared_replicates_more_candidates_and_no_times():
    random = np.random.default_rng(0)
    courses = {"time": np.tile(np.arange(40), 4), "series": np.repeat(list("abcd"), 40)}

    def share(values, **columns):
        return discount(design_of(values, **columns).observations, 0.9)

    distinct = random.random((160, 99))
    assert share(distinct, **courses) == pytest.approx(1)
    assert share(np.tile(distinct[:40], (4, 1)), **courses) == pytest.approx(0.25)
    assert share(distinct[:, :9], **courses) > 1.05
    assert share(distinct) == pytest.approx(0.75)


def test_a_gene_that_varies_in_few_samples_has_few_rows():
    values = np.random.default_rng(0).normal(1, 0.01, (500, 2))
    values[:5, 1] = 9
    design = design_of(values)
    shares = bulk_share(design.observations, design.scaled(np.arange(2)).response)
    np.testing.assert_allclose(shares, [1, 0.05], atol=0.01)


def test_a_hidden_stimulus_is_offered_for_each_course_unless_they_are_many():
    def influences(count):
        values = np.random.default_rng(0).random((3 * count, 2))
        return design_of(values, time=np.tile(np.arange(3), count), series=np.arange(3 * count) // 3).outside

    assert len(influences(5)) == 6
    assert len(influences(500)) == 1


def test_a_shortlist_finds_the_regulators_among_many(monkeypatch):
    monkeypatch.setattr(shortlist, "_AFFORDABLE", 0)
    random = np.random.default_rng(0)
    values, genes = random.random((120, 220)), [f"G{number}" for number in range(220)]
    causes = random.permutation(200)[:40].reshape(2, 20)
    values[:, 200:] = 0.3 * values[:, 200:] + values[:, causes[0]] + 0.5 * (1 - values[:, causes[1]])
    data = Dataset.build(values, genes, regulators=genes[:200], targets=genes[200:], scale="linear")
    network = Run().network(SparseEffects(rounds=6), data)
    assert (network.scores[causes, np.arange(20)] > 0.9).all()
    assert (network.signs[causes, np.arange(20)] == [[1], [-1]]).all()


def test_each_target_gets_its_own_decay_rate():
    random, gaps = np.random.default_rng(0), np.tile(np.r_[0.0, np.ones(29)], 6)
    causes = follow(random.random((180, 6), np.float32) ** 2, gaps, 0.7, 6)
    proteins = follow(causes, gaps, 1, 6)
    targets = [follow(proteins, gaps, rate, 6)[:, k] for k, rate in enumerate([0.4, 1.2] * 3)]
    values = np.column_stack([causes, *targets]) + random.normal(0, 0.005, (180, 12))
    samples = Samples.build(map(str, range(180)), time=np.arange(180) % 30, series=np.arange(180) // 30)
    genes = [f"G{number}" for number in range(12)]
    data = Dataset.build(values, genes, samples, regulators=genes[:6], targets=genes[6:], scale="linear")
    decay = Run().network(SparseEffects(rounds=12), data).target_facts["decay"]
    assert decay[1::2].min() > 1.5 * decay[::2].max()


def test_the_trend_cannot_absorb_the_means_of_cells():
    time = np.repeat(np.arange(30.0), 20)
    design = design_of(1 + np.sin(time[:, None] / [5, 7, 9]), time=time)
    one_each = attrs.evolve(design, observations=attrs.evolve(design.observations, courses_of_cells=False))
    of_cells, of_bulk = (
        learning.learned(each, Chains.empty(3, 1), np.arange(3), 3, only_noise=True).kinetics.trend
        for each in (design, one_each)
    )
    assert of_cells <= 5 < of_bulk


def test_several_starts_steady_the_result_on_cells(shared, monkeypatch):
    data = grnkit.read(shared / "simulators" / "boolode_bf")

    def difference_between_seeds():
        scores = np.array(
            [Run(seed=seed).network(SparseEffects(rounds=12), data).scores for seed in range(4)]
        )
        return np.nanmean(abs(scores[:, None] - scores))  # over every pair, since one pair may agree by luck

    several = difference_between_seeds()
    monkeypatch.setattr(sparse_effects, "_MOST_STARTS", 1)
    assert several < 0.6 * difference_between_seeds()


def test_many_stimuli_are_shortlisted_too():
    series, time = np.arange(300) // 3, np.arange(300) % 3
    stimuli = {f"drug{number}": series == number for number in range(100)}
    samples = Samples.build(map(str, range(300)), time=time, series=series, stimuli=stimuli)
    values = np.random.default_rng(0).normal(1, 0.05, (300, 3))
    values[(series == 70) & (time > 0), 1] += 1
    data = Dataset.build(values, "ABC", samples, scale="linear")
    network = Run().network(SparseEffects(rounds=6), data)
    assert network.scores[network.regulators.index("input:drug70"), 1] > 0.9
    assert shortlist.pools(IntegratedOde().design(data), 8, 17)[1].size < 30


def test_the_correction_makes_the_probabilities_truer(shared, monkeypatch):
    data = grnkit.read(shared / "gnw" / "01")
    gold = read_gold(shared / "gnw" / "gold" / "01.tsv", data.genes)
    run = Run()  # it keeps the rounds, so the second network costs little

    def loss():
        network = run.network(SparseEffects(rounds=12), data)
        found = find_candidates(network, gold, "all")
        return log_loss(found.truth[found.mask], network.scores[found.mask].clip(1e-4))

    corrected = loss()
    monkeypatch.setattr(sparse_effects, "averaged", lambda *given, correct: averaged(*given, correct=False))
    assert corrected < 0.9 * loss()
