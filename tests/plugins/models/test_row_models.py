import attrs
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import grnkit
from grnkit.core import Dataset, Fit, InputError, Regressor, Run, Samples
from grnkit.plugins.models.decay.fixed import Fixed
from grnkit.plugins.models.decay.golden_section import GoldenSection, minimise
from grnkit.plugins.models.ode import Ode
from grnkit.plugins.models.static import Static
from grnkit.plugins.smoothers.finite_difference import FiniteDifference
from grnkit.plugins.transforms.fade_stimuli import FadeStimuli
from grnkit.plugins.transforms.starts_as_steady import StartsAsSteady
from tests.toy_data import random_data


def test_dyngenie3s_worked_example():
    model, samples = grnkit.recipe("dyngenie3").method.model, Samples.build("abcd", time=[0, 1, 2, 4])
    data = Dataset.build(np.array([[4, 2, 1.5, 1], [1, 3, 0.5, 2]]).T, ["g1", "g2"], samples)
    problems = model.problems(data, Run())

    assert problems.facts["decay"] == pytest.approx([0.486478, 14.731801], abs=1e-6)
    assert problems[0].response == pytest.approx([-0.054090, 0.472955, 0.479716], abs=1e-6)
    assert np.array_equal(problems.inputs.values, data.values[:3])
    assert problems[0].candidates.all()
    assert model.problems(data.with_genes(["g1"]), Run()).facts["decay"] == pytest.approx([3.728531])


def test_kimuras_problem_on_dream4_has_the_papers_size(shared):
    model = attrs.evolve(grnkit.recipe("kimura2019").method.model, decay=Fixed(rate=0.01))
    problems = model.problems(grnkit.read(shared / "dream4" / "size100_1"), Run())

    for problem in (problems[0], problems[99]):
        assert (problem.candidates.sum(), np.count_nonzero(problem.weights)) == (109, 210 + 199)
    assert problems.inputs.values[:21, 100].tolist() == [1] * 10 + [0] * 11


@given(st.floats(0, 5))
def test_a_steady_state_has_slope_zero_and_its_own_knockout_is_left_out(rate):
    data = random_data()
    problem = Ode(decay=Fixed(rate=rate)).problems(data, Run())[1]

    np.testing.assert_allclose(problem.response[14:], rate * data.values[14:, 1])
    assert [data.samples.knockout[row] for row in np.flatnonzero(problem.weights == 0)] == [("G2",)]
    assert problem.candidates.tolist() == [True, False, True, True, True, True]


def test_replicates_are_one_piece_of_evidence_unless_told_otherwise():
    data = random_data(series=3, steady=0)
    data = attrs.evolve(data, samples=attrs.evolve(data.samples, condition=("same",) * 21))

    def evidence(model):
        return model.problems(data, Run()).weights.sum()

    assert [evidence(m) for m in (Ode(), Static(), Static(replicates="average"))] == pytest.approx([7] * 3)
    assert [evidence(m) for m in (Ode(replicates="separate"), Static(replicates="separate"))] == [21, 21]


@pytest.mark.parametrize("model", [Ode(), Static()])
def test_a_sample_of_weight_zero_changes_nothing(model):
    data = random_data()
    data = attrs.evolve(data, samples=attrs.evolve(data.samples, weight=1.0 * (np.arange(19) != 3)))
    spoiled = attrs.evolve(data, values=data.values + 100 * (np.arange(19) == 3)[:, None])

    assert np.array_equal(model.problems(data, Run()).responses, model.problems(spoiled, Run()).responses)


def test_a_filled_in_value_is_not_learned_as_a_target():
    filled = np.zeros((19, 6), bool)
    filled[2, 5] = True
    problems = Static().problems(attrs.evolve(random_data(), filled=filled), Run())

    assert (problems[5].weights[2], problems[4].weights[2]) == (0, 1)


def test_the_ode_needs_a_series_of_two_times():
    with pytest.raises(InputError, match="needs time series"):
        Ode().check(random_data(points=1))


@given(st.floats(-12, 7), st.floats(0.001, 1))
def test_golden_section_finds_the_least_point_within_its_bounds(best, tolerance):
    assert minimise(lambda x: abs(x - best), -10, 5, tolerance) == pytest.approx(
        np.clip(best, -10, 5), abs=tolerance
    )


@attrs.frozen
class Linear(Regressor):
    def fit(self, problem, random):
        design = np.c_[problem.inputs.values[:, problem.candidates], np.ones(len(problem.response))]
        fitted = design @ np.linalg.lstsq(design, problem.response)[0]
        return Fit(importances=1.0 * problem.candidates, predictions=fitted)


@given(st.floats(0.2, 2))
def test_the_search_recovers_a_known_decay_rate(rate):
    times = np.linspace(0, 10, 400)
    driven = (rate * np.sin(times) - np.cos(times)) / (1 + rate**2) + np.exp(
        -rate * times
    )  # x' = sin t - rate x
    data = Dataset.build(np.c_[np.sin(times), driven], "ux", Samples.build(map(str, times), time=times))
    model = Ode(smoother=FiniteDifference(), decay=GoldenSection(regressor=Linear()))

    assert model.problems(data, Run()).facts["decay"][1] == pytest.approx(rate, rel=0.02)


def test_stimuli_fade_and_starts_serve_as_steady_states():
    samples = Samples.build("abc", time=[0, 48, 96], stimuli={"EGF": 1})
    data = StartsAsSteady().apply(FadeStimuli().apply(Dataset.build([[5.0], [6], [7]], "g", samples)))

    assert data.samples.stimulus[:, 0] == pytest.approx([1, 0.9, 0.81, 0])
    assert (data.values[3, 0], data.samples.weight[3]) == (5, 1.1)
    assert data.samples.steady.tolist() == [False, False, False, True]


def test_a_time_0_that_starts_two_series_counts_once():
    samples = Samples.build(["start", "a", "start", "b"], time=[0, 1, 0, 1], series=list("AABB"))
    data = Dataset.build(np.array([[1, 2], [2, 3], [1, 2], [5, 4]]), ["G1", "G2"], samples)

    assert Static().problems(data, Run()).weights.tolist() == [0.5, 1, 0.5, 1]
