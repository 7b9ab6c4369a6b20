from collections.abc import Sequence

import attrs
import numpy as np

from grnkit.core import Network
from grnkit.plugins.combiners.average import Average
from grnkit.plugins.combiners.merging import merged


@attrs.frozen(kw_only=True)
class RankAverage(Average):
    """Average each edge's rank in the networks, scaled from 0 (last) to 1 (first).

    Tied edges share their mean rank. `weights` has an entry per network; left empty, all count alike.
    """

    name = "rank-average"
    citation = "Marbach et al. (2012), Wisdom of crowds for robust gene network inference, Nat Methods 9, 796"

    def combine(self, networks: Sequence[Network]) -> Network:
        shared = np.all([network.candidates for network in networks], axis=0)
        total = np.where(shared, 0.0, np.nan)
        for network, share in zip(networks, self.shares(len(networks)), strict=True):
            ordered = network.scores[shared]
            ordered.sort()
            # A regulator at a time, so that a large network needs no index array of its own size.
            for row, scores in zip(total, network.scores, strict=True):
                below, up_to = ordered.searchsorted(scores, "left"), ordered.searchsorted(scores, "right")
                row += (below + up_to) * (share / max(2 * len(ordered), 1))
        return merged(networks, total, "mean rank, from 0 to 1")
