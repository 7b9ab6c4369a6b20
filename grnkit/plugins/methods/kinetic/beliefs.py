"""What one round of sampling tells the next about the whole network."""

from functools import cached_property
from typing import Self

import attrs
import numpy as np

from grnkit.core import Array, Floats, Ints, Matrix

_KEPT = 32
_LIKELY = 0.1


@attrs.frozen(kw_only=True, eq=False, slots=False)
class Beliefs:
    """A sparse, unbiased sketch of the probabilities, targets x sources. Regulators are the first sources."""

    sources: Ints  # targets x kept
    probabilities: Array
    regulators: int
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


def sketch(probabilities: Floats, uniforms: Floats) -> tuple[Ints, Array]:
    """Keep a few entries of each row, such that each entry keeps its expectation.

    Duffield, Lund and Thorup (2007), Priority sampling for estimation of arbitrary subset sums, JACM 54, 32.
    """
    if probabilities.shape[1] <= _KEPT:
        return np.indices(probabilities.shape)[1], probabilities.astype(np.float32)
    priority = probabilities / (1 - uniforms)
    order = np.argpartition(-priority, _KEPT, axis=1)
    kept, threshold = order[:, :_KEPT], np.take_along_axis(priority, order[:, _KEPT, None], axis=1)
    return kept, np.maximum(np.take_along_axis(probabilities, kept, axis=1), threshold).astype(np.float32)
