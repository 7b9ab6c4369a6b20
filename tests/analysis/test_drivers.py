import attrs
import numpy as np
import pytest
from scipy.special import ndtr

import grnkit
from grnkit.analysis.enrichment import UP, RandomRegulons, Response
from grnkit.analysis.regulons import regulons_of
from grnkit.core import EdgeList
from tests.analysis.experiments import GENES, TREATED, TWO_GROUPS, design, experiment, prior, regulon


def calls(table):
    called = table[table.fdr <= 0.1]
    return dict(zip(called.regulator, called.direction, strict=True))


def test_drivers_are_called_with_their_direction_and_targets():
    data = experiment({"R2": 1.5 * TREATED, "R5": -TREATED}, TWO_GROUPS)

    table = grnkit.drivers(data)

    assert table.columns[:5].tolist() == ["contrast", "regulator", "score", "direction", "fdr"]
    assert (table.contrast[0], table.regulator[0]) == ("drug vs control", "R2")
    assert calls(table) == {"R2": "up", "R5": "down"}
    assert set(table.targets[0].split(",")) < set(regulon(2))
    assert calls(grnkit.drivers(data, ("drug", "control"))) == {"R2": "down", "R5": "up"}


@pytest.mark.parametrize("replicates", [1, 3])
def test_each_driver_has_its_time(replicates):
    times = np.repeat([0, 10, 20, 40, 80], replicates)
    data = experiment({"R0": 2 * (times == 10), "R1": times / 60}, design(["heat"] * len(times), time=times))

    table = grnkit.drivers(data)

    assert table[table.fdr <= 0.1].set_index("regulator").when.to_dict() == {"R0": 10, "R1": 80}
    assert any("no replicates" in note for note in table.attrs["notes"]) == (replicates == 1)


def test_a_regulon_without_signs_is_found_though_its_targets_move_both_ways():
    data = experiment({}, TWO_GROUPS, edges=prior(signs=[0]))
    values = data.values.copy()
    values[:, :20] += np.outer(TREATED, np.resize([1, -1], 20))

    assert list(calls(grnkit.drivers(attrs.evolve(data, values=values)))) == ["R0"]


def test_overlapping_regulons_compete_and_twins_form_a_group():
    extra = {"twin": [*regulon(0)[:16], *GENES[300:304]], "bystander": [*regulon(0)[:8], *GENES[320:340]]}

    table = grnkit.drivers(experiment({"R0": TREATED}, TWO_GROUPS, edges=prior(extra=extra)))

    assert calls(table) == {"R0": "up"}
    assert table.set_index("regulator").group[["R0", "twin", "bystander"]].tolist() == ["twin", "R0", ""]


def test_a_driver_whose_rna_another_explains_comes_after_it():
    edges = EdgeList.build(
        ["R0"] * 20 + ["g0"] * 40, regulon(0) + GENES[40:80], signs=np.resize([1, 1, 1, -1], 60)
    )

    table = grnkit.drivers(
        experiment(dict.fromkeys(["R0", "R2", "R3"], 2 * TREATED), TWO_GROUPS, edges=edges)
    )

    assert table[["regulator", "downstream_of"]].to_numpy().tolist() == [["R0", ""], ["g0", "R0"]]


def test_regulons_that_vary_between_replicates_are_not_drivers():
    """Each regulon's genes rise and fall together, so every one looks enriched across genes."""

    def any_call(seed):
        activities = np.random.default_rng([seed, 1]).normal(0, 0.5, (10, 6))
        return bool(
            calls(
                grnkit.drivers(experiment({f"R{n}": a for n, a in enumerate(activities)}, TWO_GROUPS, seed))
            )
        )

    assert np.mean([any_call(seed) for seed in range(40)]) <= 0.15


def test_pairing_by_donor_reveals_a_driver():
    by_donor = np.tile([-3.0, 0, 3], 2)
    data = experiment({f"R{n}": np.roll(by_donor, n) + (n == 0) * TREATED for n in range(10)}, TWO_GROUPS)
    paired = attrs.evolve(data, samples=attrs.evolve(data.samples, donor=tuple("abcabc")))

    assert (calls(grnkit.drivers(data)), calls(grnkit.drivers(paired))) == ({}, {"R0": "up"})


def test_the_tail_of_random_regulons_is_that_of_actual_draws():
    random, count = np.random.default_rng(0), 4000
    targets = np.concatenate([random.choice(GENES, 8, replace=False) for _ in range(count)])
    edges = EdgeList.build(np.repeat(np.arange(count), 8).astype(str).tolist(), targets.tolist(), signs=1)
    data = experiment({}, TWO_GROUPS, edges=edges)
    response = Response.of(random.normal(size=(1, len(GENES))))

    z = RandomRegulons(regulons_of(data, data)).z_scores(response, np.ones(len(GENES), bool))[UP]

    assert np.mean(ndtr(-z) < 0.05) == pytest.approx(0.05, abs=0.015)
    assert np.mean(ndtr(-z) < 0.005) < 0.008


@pytest.mark.parametrize(
    ("name", "between", "driver"), [("airway", None, "NR3C1"), ("estrogen", ("0", "3"), "ESR1")]
)
def test_the_textbook_driver_is_first_among_few(shared, name, between, driver):
    data = grnkit.read(shared / "real" / name, prior=shared / "priors" / "collectri_human.tsv.gz")

    called = calls(grnkit.drivers(data, between))

    assert next(iter(called.items())) == (driver, "up")
    assert len(called) <= 25


def test_in_a_compendium_what_is_particular_to_a_condition_comes_first():
    conditions = np.repeat(["control", *(f"stress{number}" for number in range(1, 9))], 2)
    activities = {"R0": 2.0 * (conditions != "control"), "R1": 1.6 * (conditions == "stress1")}
    data = experiment(activities, design(conditions))

    alone, among_all = (
        grnkit.drivers(one, ("control", "stress1")) for one in (data.take(np.arange(4)), data)
    )

    assert (alone.regulator[0], among_all.regulator[0]) == ("R0", "R1")
