from collections.abc import Sequence
from functools import reduce

import attrs
import numpy as np
from attrs.validators import ge, le

from grnkit.core import Combiner, InputError, Network
from grnkit.plugins.combiners.merging import merged


@attrs.frozen(kw_only=True)
class PruneAndMix(Combiner):
    """Let the other networks, which come from selectors, prune and adjust the first.

    An edge that any of them rejected scores 0, and is not `selected`. Any other edge scores

        mix * C + (1 - mix) * min(D_1, D_2, ...),

    where C is its score in the first network and D its confidence in each of the others.
    """

    name = "prune-and-mix"
    citation = "Kimura et al. (2020), Front Genet 11, 595912"

    mix: float = attrs.field(default=0.9, validator=[ge(0), le(1)])

    def check_count(self, count: int) -> None:
        if count < 2:
            raise InputError(
                f"{self.name!r} needs a method that scores edges, then at least one that selects."
            )

    def combine(self, networks: Sequence[Network]) -> Network:
        first, *selections = networks
        for place, selection in enumerate(selections, start=2):
            if selection.selected is None:
                raise InputError(
                    f"{self.name!r} needs every method after the first to select edges, as `select` does,"
                    f" but method {place} only scores them."
                )
        scores = (1 - self.mix) * reduce(np.minimum, (selection.scores for selection in selections))
        scores += self.mix * first.scores
        for network in networks:
            if network.selected is not None:
                scores *= network.selected
        return merged(networks, scores, "importance mixed with the selectors' confidence")
