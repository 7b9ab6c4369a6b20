import attrs
import numpy as np

from grnkit.core import STIMULUS_PREFIX, Dataset, Inputs, Model, Problems, Run
from grnkit.plugins.methods.kinetic.design import Design
from grnkit.plugins.methods.kinetic.kinetics import Kinetics
from grnkit.plugins.methods.kinetic.observations import Observations


@attrs.frozen(kw_only=True)
class IntegratedOde(Model):
    """Explain a target's level by its regulators' past, without differentiating anything.

        dP_i/dt = a (X_i - P_i)        dX_n/dt = b (F_n(P) - X_n)

    Each regulator's RNA X_i, cleaned of noise, is integrated into its protein P_i, and that again at the
    target's decay rate b. The measured X_n is then regressed on the resulting curves. A knocked-out
    regulator is absent whatever its RNA. Replicates are averaged, and cells are pooled along their time.
    `lag` is 1/a and 1/b in median time steps; `sparse-effects` starts from it and learns both.
    """

    name = "integrated-ode"

    lag: float = attrs.field(default=1.0, validator=[attrs.validators.ge(0.04), attrs.validators.le(20)])

    def input_names(self, data: Dataset) -> tuple[str, ...]:
        return (*data.regulators, *(STIMULUS_PREFIX + name for name in data.samples.stimuli))

    def design(self, data: Dataset) -> Design:
        return Design.of(Observations.of(data), Kinetics(decay=1 / self.lag, protein_decay=1 / self.lag))

    def problems(self, data: Dataset, run: Run) -> Problems:
        from grnkit.plugins.methods.kinetic.filters import follow

        design = self.design(data)
        observations, (regulators, stimuli) = (
            design.observations,
            (len(data.regulators), len(data.samples.stimuli)),
        )
        first_columns = design.first_outside + 2 * np.arange(stimuli)
        inputs = np.hstack([design.proteins, design.columns[:, first_columns]])
        curves = follow(np.ascontiguousarray(inputs), observations.gaps, design.kinetics.decay, regulators)
        unusable = ~observations.usable[:, observations.targets]
        return Problems(
            inputs=Inputs(curves, self.input_names(data)),
            targets=data.targets,
            responses=observations.levels[:, observations.targets],
            weights=design.precision,
            left_out={
                data.targets[t]: np.flatnonzero(unusable[:, t]).tolist()
                for t in np.flatnonzero(unusable.any(0))
            },
        )
