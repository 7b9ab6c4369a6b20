"""Where each target's sampler stands, and the regression on the columns that it holds."""

from typing import Self

import attrs
import numpy as np

from grnkit.core import Array, Floats, Ints
from grnkit.plugins.methods.kinetic.design import Design, Scaled

_FIRST_NOISE = 0.3  # of the target's variance
_JITTER = 1e-9  # keeps a regression solvable where the fit is exact


@attrs.frozen(kw_only=True, eq=False)
class Chains:
    """Each field has a row per target."""

    slots: Ints  # a column of the design, or -1; the first is the intercept
    noise: Floats  # the variance of the response's measurement noise

    @classmethod
    def empty(cls, targets: int, effects: int) -> Self:
        slots = np.tile([0] + [-1] * effects, (targets, 1))
        return cls(slots=slots, noise=np.full(targets, _FIRST_NOISE))

    def take(self, targets: Ints) -> Self:
        """Return these targets' chains with the empty slots last, and without those that all leave empty."""
        slots = self.slots[targets]
        order = np.argsort(slots < 0, axis=1, kind="stable")[:, : (slots >= 0).sum(axis=1).max()]
        return type(self)(slots=np.take_along_axis(slots, order, axis=1), noise=self.noise[targets])


def cross_products(tables: Array) -> Floats:
    precise = tables.astype(float)
    return precise.mT @ precise


def ridge_factor(products: Floats, ridges: Floats) -> Floats:
    """Return the Cholesky factor of [X, y]'[X, y], with ``ridges`` added to the diagonal of X'X.

    Its last entry is the root of the residual sum of squares. Leading axes are broadcast.
    """
    size = products.shape[-1]
    total = np.broadcast_to(products, (*ridges.shape[:-1], size, size)).copy()
    diagonal = np.einsum("...ii->...i", total)
    diagonal += _JITTER * (diagonal + 1)
    diagonal[..., :-1] += ridges
    return np.linalg.cholesky(total)


def log_evidence(design: Design, chains: Chains, scaled: Scaled, constants: Floats | None = None) -> Floats:
    """Return each response's log marginal likelihood, with the coefficients and the noise integrated out.

    -1/2 [log det(errors' covariance) + log det(I + X'X / ridge) + (rows - 1) log(residual sum of squares)]
    """
    tables, log_determinants = design.whitened(scaled, chains.slots, constants)
    ridges = design.ridges(scaled, chains.noise, chains.slots.shape[1])
    pivots = np.log(np.diagonal(ridge_factor(cross_products(tables), ridges), axis1=1, axis2=2))
    complexity = (pivots[:, :-1] - np.log(ridges) / 2).sum(axis=1)
    return -log_determinants / 2 - complexity - (scaled.rows - 1) * pivots[:, -1]


def contributions(design: Design, chains: Chains, scaled: Scaled) -> tuple[Array, Array]:
    """Return what each slot adds to the whitened response (genes x rows x slots), and what is left of it."""
    tables, _ = design.whitened(scaled, chains.slots)
    ridges = design.ridges(scaled, chains.noise, chains.slots.shape[1])
    factor = ridge_factor(cross_products(tables), ridges)
    coefficients = np.linalg.solve(factor[:, :-1, :-1].mT, factor[:, -1, :-1, None]).astype(np.float32)
    columns = tables[:, :, :-1]
    return columns * coefficients.mT, tables[:, :, -1] - (columns @ coefficients)[:, :, 0]
