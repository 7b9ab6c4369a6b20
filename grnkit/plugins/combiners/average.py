from collections.abc import Sequence

import attrs
import numpy as np
from attrs.validators import deep_iterable, ge, lt

from grnkit.core import Combiner, InputError, Network
from grnkit.plugins.combiners.merging import merged


@attrs.frozen(kw_only=True)
class Average(Combiner):
    """Average each edge's scores, which should be on one scale.

    `weights` has an entry per network; left empty, all count alike.
    """

    name = "average"

    weights: tuple[float, ...] = attrs.field(default=(), validator=deep_iterable([ge(0.0), lt(float("inf"))]))

    def __attrs_post_init__(self) -> None:
        if self.weights and not any(self.weights):
            raise ValueError("'weights' are all 0")

    def check_count(self, count: int) -> None:
        if self.weights and len(self.weights) != count:
            raise InputError(f"{self.name!r} has {len(self.weights)} weights for {count} networks.")

    def shares(self, count: int) -> list[float]:
        weights = self.weights or (1.0,) * count
        return [weight / sum(weights) for weight in weights]

    def combine(self, networks: Sequence[Network]) -> Network:
        total = np.zeros_like(networks[0].scores, float)
        for network, share in zip(networks, self.shares(len(networks)), strict=True):
            total += share * network.scores
        return merged(networks, total, "mean score")
