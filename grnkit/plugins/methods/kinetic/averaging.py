"""From the rounds of sampling to one probability for each edge."""

from collections.abc import Sequence

import numpy as np

from grnkit.core import Array, Arrays, Matrix
from grnkit.core.matrices import with_stored

# These three were fitted to the edges of simulated networks.
_SLOPE, _OFFSET, _PER_FAVOUR = 0.7, -0.7, 0.35
_NEAREST = 1e-9, 1 - 1e-7  # to 0 and to 1, so that the odds are finite


def averaged(draws: Sequence[Arrays], sources: int, *, correct: bool) -> tuple[Matrix, Matrix]:
    """Return each edge's probability and its balance of signs, as sparse targets x the first ``sources``.

    The likelihood is too sure of itself, since a regulator's other targets can stand in for it. So the mean
    probability p over the rounds is corrected by the mean favour f, the log odds that edge priors added:

        log odds = slope x log(p / (1 - p)) + weight x f + offset

    Done within the sampler, the same correction would let a hub feed on its own edges.
    """
    mean, balance = _mean(draws, "probabilities", sources), _mean(draws, "balance", sources)
    if not correct:
        return mean, balance
    favour = _mean(draws, "favour", sources)
    p = np.clip(mean.data.astype(float), *_NEAREST)
    odds = (p / (1 - p)) ** _SLOPE * np.exp(_PER_FAVOUR * favour.data / p + _OFFSET)
    corrected = odds / (1 + odds) * (mean.data > 0)
    return with_stored(mean, corrected), with_stored(balance, balance.data * corrected / p)


def _mean(draws: Sequence[Arrays], name: str, sources: int) -> Matrix:
    """Average a value that rounds give per shortlist. All such means store the same entries."""
    from scipy import sparse

    listed: Array = np.hstack([draw["sources"] for draw in draws])
    values = np.hstack([draw[name] for draw in draws]) / len(draws)
    kept = listed < sources
    return sparse.csr_array((values[kept], (np.nonzero(kept)[0], listed[kept])), (len(listed), sources))
