"""The posterior mean of each target's production, and what can be computed from it."""

from collections.abc import Sequence
from typing import Self

import attrs
import numpy as np

from grnkit.core import (
    Array,
    Arrays,
    Dataset,
    FittedModel,
    Floats,
    InputError,
    Matrix,
    Network,
    Predictor,
    positions,
)
from grnkit.plugins.methods.kinetic.design import Design
from grnkit.plugins.methods.kinetic.kinetics import Kinetics
from grnkit.plugins.methods.kinetic.observations import START, Observations

_DAMPING, _ITERATIONS = 0.5, 100
_MANY_STEADY = 30
_TARGETS_AT_ONCE = 1000
_VERSION = 1  # stored weights belong to the columns of one Design; count up when those change


@attrs.frozen(kw_only=True, eq=False)
class FittedEffects:
    """Each target's production as a sparse sum of the design's columns."""

    design: Design
    weights: Matrix  # sparse targets x columns, on the scale of the warped levels
    decay: Floats  # per target and median time step

    @classmethod
    def of(cls, design: Design, draws: Sequence[Arrays]) -> Self:
        """Average over the last state of each round."""
        slots, coefficients = (
            np.hstack([draw[name] for draw in draws]) for name in ("slots", "coefficients")
        )
        parts = np.array_split(np.arange(len(slots)), len(slots) // _TARGETS_AT_ONCE + 1)
        centres, spreads = np.hstack([(t.centre, t.spread) for t in map(design.targets, parts)])[:, :, None]
        values = (coefficients * spreads + centres * (slots == 0)) / len(draws)
        filled = slots >= 0
        weights = _sparse(design, np.nonzero(filled)[0], slots[filled], values[filled])
        return cls(
            design=design, weights=weights, decay=np.exp(np.mean([np.log(d["decay"]) for d in draws], axis=0))
        )

    @classmethod
    def restored(cls, network: Network, data: Dataset) -> Self:
        if network.model is None or network.model.predictor != Effects.name:
            raise ValueError("the network was not fitted by sparse-effects")
        arrays = network.model.arrays
        if arrays.get("version") != _VERSION:
            raise InputError("Another release of grnkit fitted this model. Run the recipe again to use it.")
        design = Design.of(Observations.of(data), Kinetics(*arrays["kinetics"].tolist()))
        weights = _sparse(design, arrays["target"], arrays["column"], arrays["weight"])
        return cls(design=design, weights=weights, decay=arrays["decay"])

    def stored(self) -> FittedModel:
        entries = self.weights.tocoo()
        arrays = {
            "version": np.array([_VERSION]),
            "kinetics": np.array(self.design.kinetics),
            "decay": self.decay,
            "target": entries.row,
            "column": entries.col,
            "weight": entries.data,
        }
        return FittedModel(predictor=Effects.name, arrays=arrays)

    def courses(self) -> Floats:
        """Return rows x targets: the levels that follow from the regulators and the outside influences.

        A course starts between its steady state and its first measurement, as the learned variances say.
        """
        from grnkit.plugins.methods.kinetic.filters import follow

        design, seen, split = self.design, self.design.seen, self.design.sampled
        parts = (
            self.weights[:, :split] @ design.columns[:, :split].T,
            self.weights[:, split:] @ design.columns[:, split:].T,
        )
        warped, constants = np.empty(parts[0].shape), design.kinetics
        for index, production in enumerate(np.stack(parts, axis=2, dtype=np.float32)):
            warped[index] = follow(production, seen.gaps, self.decay[index], 1)[:, :2].sum(axis=1)
        pull = constants.start / (constants.start + constants.drift + constants.trend + 1)
        for rows in seen.samples.courses.values():
            first = design.warped(seen.levels[rows[0], seen.targets]) - warped[:, rows[0]]
            fade = np.exp(-np.outer(self.decay, np.cumsum(seen.gaps[rows])))
            warped[:, rows] += (pull * first * seen.usable[rows[0], seen.targets])[:, None] * fade
        return design.unwarped(warped.T)

    def explained(self) -> Floats:
        """Return the share of each target's variance that ``courses`` accounts for."""
        seen = self.design.seen
        levels, usable = seen.levels[:, seen.targets], seen.usable[:, seen.targets]
        mean = (levels * usable).sum(axis=0) / np.maximum(usable.sum(axis=0), 1)
        error, total = (((levels - guess) ** 2 * usable).sum(axis=0) for guess in (self.courses(), mean))
        return np.clip(1 - (error + 1e-12) / (total + 1e-12), 0, 1)

    def steady_levels(self, regulators: Floats) -> Floats:
        """Return states x targets from states x regulators, both as levels, with no stimulus."""
        design = self.design
        return design.unwarped((self.weights[:, : design.sampled] @ design.steady_columns(regulators).T).T)

    def unperturbed(self) -> Floats:
        """Return each gene's level at rest, as a trimmed mean of the steady states.

        If there are few, the starts of courses count too, and the times long after a known stimulus ended.
        """
        from scipy.stats import trim_mean

        from grnkit.plugins.methods.kinetic.filters import follow

        seen = self.design.seen
        rows = seen.samples.steady
        if rows.sum() < _MANY_STEADY:
            on = np.asarray(seen.samples.stimulus.any(axis=1, keepdims=True), np.float32)
            echo = follow(on, seen.gaps, self.design.kinetics.decay / 3, 1)[:, 0]
            rows = (seen.gaps <= START) | (echo > 0) & (echo < 0.1) & (on[:, 0] == 0)
            if (unperturbed := rows & ~seen.forced.any(axis=1)).any():
                rows = unperturbed
        return trim_mean(seen.levels[rows].astype(float), 0.25)


@attrs.frozen(kw_only=True)
class Effects(Predictor):
    """Compute with the model that `sparse-effects` fits.

    A knockout is followed from the unperturbed state to a fixed point. Each target moves by the change
    in its fitted production, so a gene that nothing reaches stays exactly where it was.
    """

    name = "effects"

    def steady_states(self, network: Network, data: Dataset, knockouts: Sequence[Sequence[str]]) -> Floats:
        model = FittedEffects.restored(network, data)
        seen, rest = model.design.seen, model.unperturbed()
        present = np.ones((len(knockouts), len(data.genes)), bool)
        for row, genes in enumerate(knockouts):
            present[row, positions(genes, data.genes)] = False
        misfit = rest[seen.targets] - model.steady_levels(rest[None, seen.regulators])
        levels = rest * present
        for _ in range(_ITERATIONS):
            wanted = np.maximum(model.steady_levels(levels[:, seen.regulators]) + misfit, 0)
            levels[:, seen.targets] += _DAMPING * (
                wanted * present[:, seen.targets] - levels[:, seen.targets]
            )
        return seen.scale.measured(levels)

    def fitted(self, network: Network, data: Dataset) -> Floats:
        model = FittedEffects.restored(network, data)
        seen = model.design.seen
        values = seen.scale.measured(model.courses(), seen.targets)
        values[seen.forced[:, seen.targets]] = np.nan
        return np.where(seen.row_of_sample[:, None] >= 0, values[seen.row_of_sample], np.nan)


def _sparse(design: Design, targets: Array, columns: Array, weights: Array) -> Matrix:
    from scipy import sparse

    return sparse.csr_array((weights, (targets, columns)), (len(design.seen.targets), len(design.source)))
