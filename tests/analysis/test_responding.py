import attrs
import numpy as np
import pytest
from scipy import sparse, stats

import grnkit
from grnkit.analysis.linear_models import moderated
from tests.analysis.experiments import GENES, TREATED, TWO_GROUPS, design, experiment, regulon


def p_values(data, between=None):
    return grnkit.responses(data, between, fdr=1).set_index("gene").p_value[GENES].to_numpy()


def test_a_paired_course_gives_limmas_p_values():
    """The expected values are from pylimma 0.2.0: lm_fit, contrasts_fit on the two later times, e_bayes."""
    times, random = np.repeat([0, 1, 2], 3), np.random.default_rng(1)
    data = experiment({"R0": times / 2}, design(["c"] * 9, time=times, donor=list("abc") * 3))
    values = data.values + random.normal(size=data.values.shape) * random.lognormal(-1.5, 0.7, 400)

    found = p_values(attrs.evolve(data, values=values))[[0, 1, 2, 100, 200]]

    np.testing.assert_allclose(found, [0.0004847, 0.00079666, 0.00407884, 0.48306341, 0.36377736], rtol=1e-4)


def test_with_many_replicates_and_unlike_variances_the_test_is_scipys():
    data = experiment({}, design(["a"] * 100 + ["b"] * 100))
    values = data.values * np.random.default_rng(0).lognormal(0, 3, 400)

    expected = stats.ttest_ind(values[:100], values[100:]).pvalue

    np.testing.assert_allclose(
        np.median(p_values(attrs.evolve(data, values=values)) / expected), 1, rtol=0.01
    )


def test_the_prior_of_the_variances_is_recovered():
    random = np.random.default_rng(0)
    variances = 6 / random.chisquare(6, 20_000) * random.chisquare(4, 20_000) / 4

    assert moderated(variances, 4, random.random(20_000))[1] == pytest.approx(6 + 4, abs=0.5)


def test_responding_genes_are_listed_with_their_change_and_time():
    times = np.repeat([0, 5, 10], 3)

    table = grnkit.responses(experiment({"R1": 2 * (times == 5)}, design(["c"] * 9, time=times)))

    true = table[table.gene.isin(regulon(1))]
    assert (len(true), set(true.when)) == (20, {5})
    assert true.change.abs().mean() == pytest.approx(2, abs=0.1)
    assert table.attrs["counts"] == {"c over time": len(table)}
    assert len(table) < 28


@pytest.mark.parametrize("replicates", [1, 3])
def test_p_values_are_uniform_where_nothing_changes(replicates):
    times = np.repeat(np.arange(10), replicates)

    assert (
        stats.kstest(p_values(experiment({}, design(["c"] * len(times), time=times))), "uniform").pvalue
        > 0.01
    )


def test_cultures_measured_repeatedly_are_not_taken_for_independent_replicates():
    cultures = np.repeat(np.arange(6), 5)
    samples = design(
        np.where(cultures < 3, "a", "b"), series=cultures.astype(str), time=np.tile(np.arange(5), 6)
    )
    data = experiment({}, samples)
    values = data.values + np.random.default_rng(1).normal(0, 0.3, (6, 400))[cultures]

    assert np.mean(p_values(attrs.evolve(data, values=values), ("a", "b")) < 0.05) < 0.09


def test_the_cells_of_one_donor_count_as_one_replicate():
    donors = np.repeat(np.arange(6), 30)
    data = experiment({}, design(np.where(donors < 3, "healthy", "ill"), donor=donors.astype(str)))
    values = sparse.csc_array(data.values + np.random.default_rng(1).normal(0, 0.3, (6, 400))[donors])

    assert np.mean(p_values(attrs.evolve(data, values=values)) < 0.05) < 0.09


def test_two_single_samples_give_changes_but_no_test():
    data = experiment({"R0": TREATED}, TWO_GROUPS).take(np.array([0, 3]))

    table = grnkit.responses(data, fdr=1)

    assert table.fdr.isna().all()
    assert table.gene[0] in regulon(0)
    assert "no gene could be tested" in grnkit.responses(data).attrs["notes"][0]
