"""What one round of sampling tells the next about the whole network."""

from functools import cached_property
from typing import Self

import attrs
import numpy as np

from grnkit.core import Array, Floats, Ints, Matrix

_LIKELY = 0.1


@attrs.frozen(kw_only=True, eq=False, slots=False)
class Beliefs:
    """The last round's probabilities, targets x sources. Regulators are the first sources; stimuli follow.

    Only the sources on each target's shortlist are held. Any other has a probability of 0.
    """

    sources: Ints  # targets x shortlist
    probabilities: Array  # of those
    regulators: int  # their number
    width: int  # the number of sources

    @classmethod
    def none(cls, targets: int, regulators: int, width: int) -> Self:
        nothing = np.zeros((targets, 0), np.intp)
        return cls(sources=nothing, probabilities=nothing, regulators=regulators, width=width)

    def of(self, targets: range) -> Floats:
        """Return targets x sources."""
        block = np.zeros((len(targets), self.width))
        np.put_along_axis(block, self.sources[targets], self.probabilities[targets], axis=1)
        return block

    @cached_property
    def degrees(self) -> Array:
        """The expected number of targets of each source."""
        return np.bincount(self.sources.ravel(), self.probabilities.ravel(), self.width)

    @cached_property
    def likely(self) -> Matrix:
        """Sparse targets x regulators, without the improbable edges."""
        from scipy import sparse

        kept = (self.probabilities > _LIKELY) & (self.sources < self.regulators)
        at = np.nonzero(kept)[0], self.sources[kept]
        return sparse.csr_array((self.probabilities[kept].astype(float), at), (len(kept), self.regulators))

    @cached_property
    def shared_targets(self) -> Matrix:
        """Sparse regulators x regulators: the expected number of targets in common, and 0 on the diagonal."""
        shared = (self.likely.T @ self.likely).tocsr()
        shared.setdiag(0)
        return shared
