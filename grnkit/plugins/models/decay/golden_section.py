import math
from collections.abc import Callable

import attrs
import numpy as np
from attrs.validators import ge, le

from grnkit.core import (
    Arrays,
    Block,
    Dataset,
    Floats,
    Model,
    Problems,
    Regressor,
    Run,
    Task,
    stop_if_interrupted,
)
from grnkit.plugins.models.decay.decay import Decay, RateProblems

_GOLDEN = (math.sqrt(5) - 1) / 2


@attrs.frozen(kw_only=True)
class GoldenSection(Decay):
    """Search for the rate at which the regressor explains the target best.

    Minimises Kimura's equation 2,

        S(beta) = sum_k w_k / beta * (dX/dt_k + beta X_k - F(X_k; beta))^2,

    where beta is the decay rate, and sample k has the weight w_k and the level X_k. F is `regressor`,
    refitted for each beta from one random state. The search runs over ln(beta) from `low` to `high` until
    the bracket is under `tolerance`, which takes 17 fits at .01 and 7 at 1.
    """

    name = "golden-section"
    citation = "Kimura et al. (2020), Front Genet 11, 595912"

    regressor: Regressor
    low: float = attrs.field(default=-10.0, validator=ge(-100))
    high: float = attrs.field(default=5.0, validator=le(100))
    tolerance: float = attrs.field(default=0.01, validator=ge(1e-9))

    def __attrs_post_init__(self) -> None:
        if self.low >= self.high:
            raise ValueError(f"'low' must be under 'high', but they are {self.low} and {self.high}")

    def rates(self, data: Dataset, undecayed: Model, run: Run) -> Floats:
        return run.per_target(_Search(settings=self, model=undecayed), data)["rate"]


@attrs.frozen(kw_only=True)
class _Search(Task):
    label = "Finding decay rates"

    settings: GoldenSection
    model: Model

    def prepare(self, data: Dataset, run: Run) -> Problems:
        return self.model.problems(data, run)

    def solve(self, shared: RateProblems, block: Block) -> Arrays:
        seeds = [int(block.random(name).integers(2**63)) for name in block.names]
        rates = [self._rate(shared, index, seed) for index, seed in zip(block.indices, seeds, strict=True)]
        return {"rate": np.array(rates)}

    def _rate(self, problems: RateProblems, index: int, seed: int) -> float:
        settings = self.settings
        undecayed, level = problems[index], problems.levels[:, index]

        def error(log_rate: float) -> float:
            stop_if_interrupted()
            response = undecayed.response + math.exp(log_rate) * level
            problem = attrs.evolve(undecayed, response=response, needs_predictions=True)
            fit = settings.regressor.checked_fit(problem, np.random.default_rng(seed))
            assert fit.predictions is not None
            return float(problem.weights @ (response - fit.predictions) ** 2) / math.exp(log_rate)

        return math.exp(minimise(error, settings.low, settings.high, settings.tolerance))


def minimise(function: Callable[[float], float], low: float, high: float, tolerance: float) -> float:
    """Golden-section search within bounds; scipy's leaves its bracket, and Brent's is another method."""
    left, right = high - _GOLDEN * (high - low), low + _GOLDEN * (high - low)
    at_left, at_right = function(left), function(right)
    while _GOLDEN * (high - low) >= tolerance:
        if at_left <= at_right:
            high, right, at_right = right, left, at_left
            left = high - _GOLDEN * (high - low)
            at_left = function(left)
        else:
            low, left, at_left = left, right, at_right
            right = low + _GOLDEN * (high - low)
            at_right = function(right)
    return left if at_left <= at_right else right
