"""What the `static` and `ode` Models share: which rows and columns a target learns from."""

from collections.abc import Iterator
from typing import Any, Literal

import attrs
import numpy as np

from grnkit.core import (
    STIMULUS_PREFIX,
    Array,
    Dataset,
    Floats,
    InputError,
    Inputs,
    Model,
    append_columns,
    positions,
    require_finite,
    some,
)
from grnkit.plugins.models.weights.weighting import Equal, Weighting
from grnkit.plugins.priors.source import PriorSource


@attrs.frozen(kw_only=True)
class RowModel(Model):
    """A Model with a row per sample, and the regulators as inputs."""

    weights: Weighting = attrs.Factory(Equal)
    stimuli: bool = False
    own_perturbation: Literal["leave-out", "keep"] = "leave-out"
    self_input: bool = False
    priors: tuple[PriorSource, ...] = ()

    def input_names(self, data: Dataset) -> tuple[str, ...]:
        stimuli = data.samples.stimuli if self.stimuli else ()
        return (*data.regulators, *(STIMULUS_PREFIX + name for name in stimuli))

    def check(self, data: Dataset) -> None:
        if np.count_nonzero(data.samples.weight) < 2:
            raise InputError("Fewer than two samples have a weight above 0; see the sheet's weight column.")

    def caveats(self, data: Dataset) -> Iterator[str]:
        absent = [source.name for source in self.priors if not source.available(data)]
        if absent:
            yield f"The data holds nothing for these priors, which were passed over: {some(absent)}."

    def sample_weights(self, data: Dataset) -> Floats:
        with self.weights.attributing_errors():
            weights = self.weights.weights(data)
            require_finite("weights", weights, (len(data.samples),))
        return weights

    def shared_parts(self, rows: Dataset, data: Dataset) -> dict[str, Any]:
        """Return the fields of Problems that follow from ``rows``, which were made from ``data``."""
        values = rows.columns(rows.regulators)
        left_out = rows.samples.perturbed() if self.own_perturbation == "leave-out" else {}
        if rows.filled is not None:  # a value that was filled in is no measurement of the target
            filled = rows.filled[:, positions(rows.targets, rows.genes)]
            for row, target in np.argwhere(filled).tolist():
                left_out.setdefault(rows.targets[target], []).append(row)
        if self.stimuli:
            values = append_columns(values, rows.samples.stimulus)
        return {
            "inputs": Inputs(values, self.input_names(data)),
            "targets": data.targets,
            "left_out": left_out,
            "self_input": self.self_input,
            "priors": tuple(self._prior(source, data) for source in self.priors if source.available(data)),
        }

    def _prior(self, source: PriorSource, data: Dataset) -> Array:
        with source.attributing_errors():
            weights = source.weights(data)
            require_finite("weights", weights, (len(data.regulators), len(data.targets)), data.targets)
        stimuli = len(self.input_names(data)) - len(data.regulators)
        return np.vstack([weights, np.tile(weights.mean(axis=0), (stimuli, 1))]) if stimuli else weights
