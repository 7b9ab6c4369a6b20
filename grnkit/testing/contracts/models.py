"""Contracts of Models and of their parts: Decay, Weighting and PriorSource."""

from types import MappingProxyType
from typing import Any

import attrs
import numpy as np

from grnkit.core import Array, Dataset, Floats, InputError, Model, Problem, column, dense, require_finite
from grnkit.plugins.models.decay.decay import Decay
from grnkit.plugins.models.decay.fixed import Fixed
from grnkit.plugins.models.ode import Ode
from grnkit.plugins.models.weights.weighting import Weighting
from grnkit.plugins.priors.source import PriorSource
from grnkit.testing import strategies
from grnkit.testing.contracts.base import MatrixContract, holds, new_run, require, require_same
from grnkit.testing.contracts.networks import require_known_inputs
from grnkit.testing.contracts.plain_data import (
    DATA_AND_SEED,
    PARTLY_UNUSED,
    delayed_data,
    other_unused_values,
)


class ModelContract(MatrixContract[Model]):
    interface = Model
    arguments = DATA_AND_SEED

    def call(self, data: Dataset, seed: int) -> list[Problem]:
        return self.problems(self.accepted(data), seed)

    def problems(self, data: Dataset, seed: int) -> list[Problem]:
        problems = self.component.problems(data, new_run(seed))
        require(problems.targets == data.targets, f"its targets are {problems.targets}")
        names = problems.inputs.names
        require(names == self.component.input_names(data), f"its inputs {names} are not its `input_names`")
        return [problems[index] for index in range(len(problems))]

    def validate(self, problems: list[Problem], data: Dataset, seed: int) -> None:
        require_known_inputs(problems[0].inputs.names, self.accepted(data))
        for problem in problems:
            rows = len(problem.response)
            require_finite("inputs", dense(problem.inputs.values), (rows, len(problem.inputs.names)))
            require_finite("responses", problem.response, (rows,))
            require_finite("weights", problem.weights, (rows,))
            require((problem.weights >= 0).all(), f"some weights are negative: {problem.weights}")

    @holds(usual=True, may_refuse=True, data=PARTLY_UNUSED)
    def ignores_samples_of_weight_zero(self, data: Dataset, seed: int) -> None:
        """Other values in the samples of weight 0 change no row that has a weight."""

        def rows_that_count(given: Dataset) -> dict[str, Any]:
            return {
                problem.target: {
                    "inputs": dense(problem.inputs.values)[problem.weights > 0],
                    "response": problem.response[problem.weights > 0],
                    "weights": problem.weights,
                    "priors": problem.priors,
                }
                for problem in self.problems(given, seed)
            }

        data = self.accepted(data)
        require_same(rows_that_count(data), rows_that_count(other_unused_values(data)), "problem")

    @holds(effort=0.1, may_refuse=True, seed=strategies.seeds())
    def finds_a_plain_signal(self, seed: int) -> None:
        """Where G2 repeats G1 one step later, G2's response correlates more with G1 than with G3 to G5."""
        of_g2 = self.call(delayed_data(seed), seed)[1]
        found = np.abs([_correlation(of_g2, gene) for gene in ("G1", "G3", "G4", "G5")])
        require(found[0] > found[1:].max(), f"the correlations are {found.round(2)} in size")

    @holds(effort=0.1, may_refuse=True, seed=strategies.seeds())
    def keeps_the_direction_of_time(self, seed: int) -> None:
        """Where G2 repeats G1 one step later, G1 explains G2's response no worse than G2 explains G1's."""
        of_g1, of_g2, *_ = self.call(delayed_data(seed), seed)
        forward, backward = _correlation(of_g2, "G1"), _correlation(of_g1, "G2")
        require(forward > backward - 0.1, f"the correlations are {forward:.2f}, and {backward:.2f} backwards")


def _correlation(problem: Problem, gene: str) -> float:
    """Return the weighted correlation of an input with the response, or 0 if either is constant."""
    require(gene in problem.inputs.position, f"no input is named {gene}")
    values = column(problem.inputs.values, problem.inputs.position[gene])
    (first, shared), (_, second) = np.cov(values, problem.response, aweights=problem.weights)
    return float(shared / np.sqrt(first * second)) if first * second else 0.0


def _require_amounts(what: str, values: Array, shape: tuple[int, ...]) -> None:
    require_finite(what, values, shape)
    require((values >= 0).all(), f"some {what} are negative: {values}")


class DecayContract(MatrixContract[Decay]):
    interface = Decay
    arguments = DATA_AND_SEED
    effort = 0.5

    def call(self, data: Dataset, seed: int) -> dict[str, float]:
        data = self.accepted(data, Ode(decay=self.component))
        rates = self.component.rates(data, Ode(decay=Fixed()), new_run(seed))
        _require_amounts("rates", rates, (len(data.targets),))
        return dict(zip(data.targets, rates, strict=True))

    @holds(usual=True)
    def ignores_other_targets(self, data: Dataset, seed: int) -> None:
        """The last target's rate is the same when it is the only target."""
        alone = self.call(attrs.evolve(data, targets=data.targets[-1:]), seed)
        together = self.call(data, seed)
        require_same({target: together[target] for target in alone}, alone, "rate")


class WeightingContract(MatrixContract[Weighting]):
    interface = Weighting
    arguments = MappingProxyType({"data": strategies.datasets()})

    def call(self, data: Dataset) -> Floats:
        data = self.accepted(data)
        weights = self.component.weights(data)
        _require_amounts("weights", weights, (len(data.samples),))
        return weights

    def validate(self, weights: Floats, data: Dataset) -> None:
        require(weights.any(), "no sample has any weight")


class PriorSourceContract(MatrixContract[PriorSource]):
    interface = PriorSource
    arguments = MappingProxyType({"data": strategies.datasets()})
    effort = 0.5

    def call(self, data: Dataset) -> Array:
        data = self.accepted(data)
        if not self.component.available(data):
            raise InputError("It is not available for this data.")
        weights = self.component.weights(data)
        _require_amounts("weights", weights, (len(data.regulators), len(data.targets)))
        return weights
