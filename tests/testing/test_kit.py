"""The kit catches what it claims to, and says so usefully."""

import sys

import attrs
import numpy as np
import pytest
from hypothesis import HealthCheck, Phase, find, settings

from grnkit.core import Component, Fit, InputError, Regressor
from grnkit.testing import ContractError, contract, properties, strategies, variants, verify
from grnkit.testing.contracts import CONTRACTS, contract_for
from grnkit.testing.variants import registry_with
from tests.testing.broken import (
    BROKEN,
    Covariance,
    Differences,
    LaggedCovariance,
    NextValue,
    PythonLines,
    Unweighted,
)

test_the_sound_components_pass = contract(
    Covariance, Differences, NextValue, LaggedCovariance, PythonLines, examples=10
)
test_a_known_failure_can_be_declared = contract(
    Unweighted,
    examples=4,
    expected_failures={"is_documented": "it has no docstring", "ignores_rows_of_weight_zero": "no weights"},
)


@pytest.mark.parametrize(("kind", "name"), BROKEN)
def test_a_fault_is_caught_by_its_property(kind, name):
    with pytest.raises(ContractError, match=f"(?s)'{kind.name}' fails `{name}`.*Smallest failing input"):
        verify(kind(), name)


def test_every_property_and_every_interface_has_a_broken_component():
    caught = [(contract_for(kind()), name) for kind, name in BROKEN]
    checks = [getattr(terms, name) for terms in CONTRACTS for name in dir(terms)]

    assert {check for check in checks if hasattr(check, "usual")} == {getattr(*pair) for pair in caught}
    assert {terms for terms, name in caught if name == "gives_a_valid_result"} == set(CONTRACTS)


def test_a_failure_shows_the_smallest_input_and_the_same_every_time():
    messages = []
    for _ in range(2):
        with pytest.raises(ContractError) as failure:
            verify(Unweighted, "ignores_rows_of_weight_zero")
        messages.append(str(failure.value))

    assert messages[0] == messages[1]
    assert "Other values in the rows of weight 0 change nothing." in messages[0]
    assert "weights=[1.0, 0.0]," in messages[0]
    assert "candidates=[True]," in messages[0]


def test_a_crash_shows_the_authors_own_line():
    @attrs.frozen
    class NeedsTwoInputs(Regressor):
        def fit(self, problem, random):
            return Fit(importances=problem.candidates * np.take(problem.candidates, 1))

    with pytest.raises(ContractError, match=r"(?s)IndexError.*test_kit.py.*np.take\(problem.candidates, 1\)"):
        verify(NeedsTwoInputs, "gives_a_valid_result")


def test_refusing_every_input_is_no_pass():
    @attrs.frozen
    class Fussy(Regressor):
        def fit(self, problem, random):
            raise InputError("Too few rows.")

    with pytest.raises(ContractError, match=r"none of the inputs.*Too few rows"):
        verify(Fussy, "gives_a_valid_result", examples=1)


class Scaler(Component):
    pass


@attrs.frozen
class Infinite(Scaler):
    factor = np.inf


@attrs.frozen
class Scaled(LaggedCovariance):
    scaler: Scaler = Infinite()

    def scores(self, data):
        return (1 + super().scores(data)) * self.scaler.factor


def test_a_part_with_no_contract_is_tested_inside_a_method_that_takes_it(monkeypatch):
    registry = registry_with(Scaled, Infinite)
    monkeypatch.setattr(sys.modules[registry_with.__module__], "installed", lambda: registry)

    with pytest.raises(ContractError, match=r"Scaler 'Infinite'(?s:.*)scores are infinite"):
        verify(Infinite, "gives_a_valid_result")


def test_a_part_that_no_method_takes_still_has_the_common_properties():
    @attrs.frozen
    class Loner(Component):
        pass

    assert properties(Loner) == ["is_frozen", "is_documented", "pickles", "survives_toml"]


def test_a_class_is_tried_with_each_switch_and_its_required_parts_filled_in():
    @attrs.frozen(kw_only=True)
    class Wrapper(Covariance):
        tested_with = ({"rounds": 2},)

        inner: Regressor
        rounds: int = 1000
        scaled: bool = True

    made = variants(Wrapper)

    assert [(each.rounds, each.scaled) for each in made] == [(2, True), (2, False)]
    assert isinstance(made[0].inner, Regressor)


def test_mistakes_in_using_the_kit_are_explained():
    @attrs.frozen
    class NeedsANumber(Covariance):
        penalty: float

    class Undecorated(Regressor):
        fit = Covariance.fit

    with pytest.raises(TypeError, match="required field 'penalty'"):
        contract(NeedsANumber)
    with pytest.raises(TypeError, match=r"attrs\.frozen"):
        contract(Undecorated)
    with pytest.raises(ValueError, match="Did you mean 'pickles'"):
        contract(Covariance, expected_failures={"pickle": ""})


AWKWARD = {
    "uneven times": (strategies.time_courses(), lambda course: len(set(np.diff(course[0]))) > 1),
    "two times": (strategies.time_courses(), lambda course: len(course[0]) == 2),
    "ties": (strategies.problems(), lambda p: 1 < len(set(p.response)) < len(p.response) / 2),
    "zero weights": (strategies.problems(), lambda p: not p.weights.all()),
    "one input": (strategies.problems(), lambda p: len(p.candidates) == 1),
    "a constant gene": (strategies.datasets(), lambda d: not np.ptp(d.values, axis=0).all()),
    "one regulator": (strategies.datasets(), lambda d: len(d.regulators) == 1),
    "two samples": (strategies.datasets(), lambda d: len(d.samples) == 2),
    "replicates": (strategies.datasets(), lambda d: len(d.averaged().samples) < len(d.samples)),
    "missing values": (strategies.datasets(missing=True), lambda d: np.isnan(d.values).any()),
    "three levels": (strategies.discrete_problems(), lambda p: len(set(p.outcomes)) == 3),
    "tied scores": (strategies.networks(), lambda n: len(set(n.scores[n.candidates])) < n.candidates.sum()),
}


@pytest.mark.parametrize(("strategy", "is_awkward"), AWKWARD.values(), ids=AWKWARD)
def test_the_strategies_reach_awkward_cases(strategy, is_awkward):
    soon = settings(max_examples=300, phases=[Phase.generate], suppress_health_check=list(HealthCheck))

    assert is_awkward(find(strategy, is_awkward, settings=soon))
