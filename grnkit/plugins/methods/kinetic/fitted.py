"""The posterior mean of each target's production, and what can be computed from it."""

from collections.abc import Mapping, Sequence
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
from grnkit.plugins.methods.kinetic.design import MOST_PULSES, Design
from grnkit.plugins.methods.kinetic.kinetics import Kinetics
from grnkit.plugins.methods.kinetic.observations import START, Observations
from grnkit.plugins.methods.kinetic.scale import LevelScale

_DAMPING, _ITERATIONS = 0.5, 100
_MANY_STEADY = 30
_TARGETS_AT_ONCE = 1000
_VERSION = 2  # stored weights belong to the columns of one Design; count up when those change


@attrs.frozen(kw_only=True, eq=False)
class FittedEffects:
    """Each target's production as a sparse sum of the design's columns."""

    design: Design
    weights: Matrix  # sparse targets x columns, on the model's scale
    decay: Floats  # per target and median time step

    @classmethod
    def of(cls, design: Design, draws: Sequence[Arrays]) -> Self:
        """Average over the last state of each round."""
        slots, coefficients = (
            np.hstack([draw[name] for draw in draws]) for name in ("slots", "coefficients")
        )
        parts = np.array_split(design.observations.targets, len(slots) // _TARGETS_AT_ONCE + 1)
        centres, spreads = np.hstack([(s.centre, s.spread) for s in map(design.scaled, parts)])[:, :, None]
        values = (coefficients * spreads + centres * (slots == 0)) / len(draws)
        filled = slots >= 0
        weights = _sparse(design, np.nonzero(filled)[0], slots[filled], values[filled])
        return cls(
            design=design,
            weights=weights,
            decay=np.exp(np.mean([np.log(d["constants"][:, 0]) for d in draws], axis=0)),
        )

    @classmethod
    def restored(cls, network: Network, data: Dataset) -> Self:
        if network.model is None or network.model.predictor != Effects.name:
            raise ValueError("the network was not fitted by sparse-effects")
        arrays = network.model.arrays
        if arrays.get("version") == _VERSION:
            observations, most_pulses = Observations.of(data), float(MOST_PULSES)
        elif arrays.get("version") == 1:
            observations, most_pulses = Observations.of(data, LevelScale.of_version_1), np.inf
        else:
            raise InputError("Another release of grnkit fitted this model. Run the recipe again to use it.")
        design = Design.of(observations, Kinetics(*arrays["kinetics"].tolist()), most_pulses)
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

        design, observations, split = self.design, self.design.observations, self.design.first_outside
        parts = (
            self.weights[:, :split] @ design.columns[:, :split].T,
            self.weights[:, split:] @ design.columns[:, split:].T,
        )
        values, constants = np.empty(parts[0].shape), design.kinetics
        for index, production in enumerate(np.stack(parts, axis=2, dtype=np.float32)):
            values[index] = follow(production, observations.gaps, self.decay[index], 1).sum(axis=1)
        measured = observations.to_model_scale(observations.levels, constants.power)[:, observations.targets]
        start_share = constants.start / (constants.start + constants.drift + constants.trend + 1)
        for rows in observations.samples.courses.values():
            first = measured[rows[0]] - values[:, rows[0]]
            fade = np.exp(-np.outer(self.decay, np.cumsum(observations.gaps[rows])))
            values[:, rows] += (start_share * first * observations.usable[rows[0], observations.targets])[
                :, None
            ] * fade
        return self._levels(values.T)

    def _levels(self, values: Floats) -> Floats:
        observations = self.design.observations
        return observations.to_levels(values, self.design.kinetics.power, observations.targets)

    def explained(self) -> Floats:
        """Return the share of each target's variance that ``courses`` accounts for."""
        observations = self.design.observations
        levels, usable = (
            observations.levels[:, observations.targets],
            observations.usable[:, observations.targets],
        )
        mean = (levels * usable).sum(axis=0) / np.maximum(usable.sum(axis=0), 1)
        error, total = (((levels - guess) ** 2 * usable).sum(axis=0) for guess in (self.courses(), mean))
        return np.clip(1 - (error + 1e-12) / (total + 1e-12), 0, 1)

    def steady_levels(self, regulators: Floats, stimuli: Mapping[str, float]) -> Floats:
        """Return states x targets from states x regulators, both as levels, under these stimuli."""
        design, samples = self.design, self.design.observations.samples
        columns = np.zeros((len(regulators), len(design.source)))
        columns[:, : design.first_outside] = design.steady_columns(regulators)
        for name, level in stimuli.items():
            stimulus = samples.stimuli.index(name)
            measured = samples.stimulus[:, stimulus]
            own = design.source == regulators.shape[1] + stimulus
            columns[:, own] = level / (np.ptp(measured) or measured.max() or 1)
        return self._levels((self.weights @ columns.T).T)

    def unperturbed(self) -> Floats:
        """Return each gene's level at rest, as a trimmed mean of the steady states.

        If there are few, the starts of courses count too, and the times long after a known stimulus ended.
        """
        from scipy.stats import trim_mean

        from grnkit.plugins.methods.kinetic.filters import follow

        observations = self.design.observations
        rows = observations.samples.steady
        if rows.sum() < _MANY_STEADY:
            on = np.asarray(observations.samples.stimulus.any(axis=1, keepdims=True), np.float32)
            echo = follow(on, observations.gaps, self.design.kinetics.decay / 3, 1)[:, 0]
            rows = (observations.gaps <= START) | (echo > 0) & (echo < 0.1) & (on[:, 0] == 0)
            if (unperturbed := rows & ~observations.perturbed.any(axis=1)).any():
                rows = unperturbed
        return trim_mean(observations.levels[rows].astype(float), 0.25)


@attrs.frozen(kw_only=True)
class Effects(Predictor):
    """Compute with the model that `sparse-effects` fits.

    A knockout is followed from the unperturbed state to a fixed point. Each target moves by the change
    in its fitted production, so a gene that nothing reaches stays exactly where it was.
    """

    name = "effects"

    def steady_states(self, network: Network, data: Dataset, knockouts: Sequence[Sequence[str]]) -> Floats:
        return self.perturbed_states(network, data, [dict.fromkeys(genes, 0.0) for genes in knockouts], {})

    def perturbed_states(
        self,
        network: Network,
        data: Dataset,
        doses: Sequence[Mapping[str, float]],
        stimuli: Mapping[str, float],
    ) -> Floats:
        model = FittedEffects.restored(network, data)
        observations, rest = model.design.observations, model.unperturbed()
        regulators, targets = observations.regulators, observations.targets
        dose = np.ones((len(doses), len(data.genes)))  # the factor on each gene's transcription
        for row, changed in enumerate(doses):
            dose[row, positions(changed, data.genes)] = list(changed.values())
        misfit = rest[targets] - model.steady_levels(rest[None, regulators], {})
        levels = rest * dose
        for _ in range(_ITERATIONS):
            wanted = np.maximum(model.steady_levels(levels[:, regulators], stimuli) + misfit, 0)
            levels[:, targets] += _DAMPING * (wanted * dose[:, targets] - levels[:, targets])
        return observations.scale.measured(levels)

    def fitted(self, network: Network, data: Dataset) -> Floats:
        model = FittedEffects.restored(network, data)
        observations = model.design.observations
        values = observations.scale.measured(model.courses(), observations.targets)
        values[observations.perturbed[:, observations.targets]] = np.nan
        return np.where(observations.row_of_sample[:, None] >= 0, values[observations.row_of_sample], np.nan)


def _sparse(design: Design, targets: Array, columns: Array, weights: Array) -> Matrix:
    from scipy import sparse

    return sparse.csr_array(
        (weights, (targets, columns)), (len(design.observations.targets), len(design.source))
    )
