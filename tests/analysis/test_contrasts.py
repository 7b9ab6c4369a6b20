import attrs
import numpy as np
import pytest

import grnkit
from grnkit.analysis.contrasts import contrasts, is_control
from tests.analysis.experiments import design, experiment

COURSES = design(["mutant"] * 3 + ["wt"] * 3, time=[0, 30, 90, 0, 30, 60])


def names(samples, between=None):
    return [contrast.name for contrast in contrasts(experiment({}, samples), between)]


@pytest.mark.parametrize(
    ("samples", "expected"),
    [
        (design(["Dex", "DMSO", "TNF"]), ["Dex vs DMSO", "TNF vs DMSO"]),
        (design(["a", "a", "b", "b"]), ["b vs a"]),
        (design(["a", "b", "c"]), ["a vs the rest", "b vs the rest", "c vs the rest"]),
        (design(["x", "x", "x"], knockout=["", "g1", "g1"]), ["x (knockout g1) vs x"]),
        (
            design(["ko drug", "ko mock", "wt drug", "wt mock"]),
            ["ko drug vs ko mock", "ko mock vs wt mock", "wt drug vs wt mock"],
        ),
        (design(["ko_ac", "wt_ac", "wt_glc", "ko_glc"]), ["ko_ac vs wt_ac", "ko_glc vs wt_glc"]),
        (
            design([""] * 6, knockout=["", "", "g1", "g1", "g2", "g2"]),
            ["knockout g1 vs the rest", "knockout g2 vs the rest"],
        ),
        (COURSES, ["mutant over time", "wt over time", "mutant vs wt"]),
        (design([""] * 4, cell_type=["B", "T", "B", "T"]), ["B vs the rest", "T vs the rest"]),
    ],
)
def test_the_design_implies_its_contrasts(samples, expected):
    assert names(samples) == expected


@pytest.mark.parametrize(("name", "expected"), [("Wild-Type", True), ("ctrl2", True), ("swt1", False)])
def test_a_control_is_known_by_a_whole_word(name, expected):
    assert is_control(name) == expected


@pytest.mark.parametrize(
    ("between", "name", "times"),
    [(("WT", "mutant"), "mutant vs wt", [0, 30]), (("wt@60", "mutant@90"), "mutant@90 vs wt@60", [90])],
)
def test_two_courses_are_compared_at_the_times_that_they_share(between, name, times):
    (contrast,) = contrasts(experiment({}, COURSES), between)

    assert (contrast.name, contrast.times.tolist()) == (name, times)


def test_log_ratios_with_no_time_0_start_from_their_reference():
    levels = experiment({}, design(["heat"] * 3, time=[5, 10, 20]))
    ratios = attrs.evolve(levels, values=np.random.default_rng(0).normal(size=levels.values.shape))

    assert contrasts(levels)[0].differences.tolist() == [[1, -1, 0], [0, -1, 1]]
    assert contrasts(ratios)[0].differences.tolist() == np.eye(3).tolist()


@pytest.mark.parametrize(
    ("samples", "between", "message"),
    [
        (COURSES, ("wt", "mutnat"), "Did you mean 'mutant'.*Choose from mutant, wt"),
        (COURSES, ("wt", "WT"), "two different conditions"),
        (design(["a", "a", "b", "b"], time=[0, 1, 2, 3]), ("a", "b"), "share no time"),
        (design([""] * 4), None, "implies no contrast"),
    ],
)
def test_a_contrast_that_cannot_be_made_is_refused(samples, between, message):
    with pytest.raises(grnkit.InputError, match=message):
        names(samples, between)
