"""Contracts of what a Model is made of: Decay, Weighting and PriorSource."""

from types import MappingProxyType

import attrs

from grnkit.core import Array, Dataset, Floats, InputError, require_finite
from grnkit.plugins.models.decay.decay import Decay
from grnkit.plugins.models.decay.fixed import Fixed
from grnkit.plugins.models.ode import Ode
from grnkit.plugins.models.weights.weighting import Weighting
from grnkit.plugins.priors.source import PriorSource
from grnkit.testing import strategies
from grnkit.testing.contracts.base import MatrixContract, holds, new_run, require, require_same


def _require_amounts(what: str, values: Array, shape: tuple[int, ...]) -> None:
    require_finite(what, values, shape)
    require((values >= 0).all(), f"some {what} are negative: {values}")


class DecayContract(MatrixContract[Decay]):
    interface = Decay
    arguments = MappingProxyType({"data": strategies.datasets(), "seed": strategies.seeds()})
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
        _require_amounts("weights", weights := self.component.weights(data), (len(data.samples),))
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
