"""One round of sampling over all targets."""

import attrs
import numpy as np

from grnkit.core import NOT_IN_KEY, Arrays, Block, Dataset, Floats, Ints, Run, Task, require_finite
from grnkit.plugins.methods.kinetic.beliefs import Beliefs, sketch
from grnkit.plugins.methods.kinetic.design import Design, Targets
from grnkit.plugins.methods.kinetic.edge_priors import EdgePrior
from grnkit.plugins.methods.kinetic.learning import Chains, evidence
from grnkit.plugins.methods.kinetic.single_effects import SingleEffects
from grnkit.plugins.methods.odds import even_rate, prior_log_odds

_LEAST_NOISE = 1e-3  # of the target's variance
# A target's own decay rate, and its own drift and trend: places in Kinetics, trial shifts of the logarithm,
# and the prior spread of that shift.
_OWN = (([0], np.linspace(-0.8, 0.8, 5), 0.3), ([2, 5], np.linspace(-1, 3, 5), 1.0))


@attrs.frozen(kw_only=True, eq=False)
class Round(Task):
    """Continue each target's chain. Only a ``final`` round returns the probability of every edge."""

    label = "Sampling regulators"

    regressor: SingleEffects
    priors: tuple[EdgePrior, ...]
    number: int
    final: bool
    chains: Chains
    beliefs: Beliefs
    # Learned numbers are arrays, which key the work but do not seed its random stream.
    constants: Floats
    discount: Floats  # the share of the rows that count as independent evidence
    design: Design = attrs.field(metadata=NOT_IN_KEY)  # it follows from the data and the constants

    def block_size(self, data: Dataset) -> int:
        return int(
            np.clip(20_000_000 // self.design.columns.size, 1, np.clip(len(data.targets) // 8, 1, 100))
        )

    def prepare(self, data: Dataset, run: Run) -> None:
        """The task holds all that it needs."""

    def solve(self, shared: None, block: Block) -> Arrays:
        """All that can be is done for the whole block at once, since threads take turns at running Python."""
        from grnkit.plugins.methods.kinetic.filters import whiten

        design, indices = self.design, np.array(block.indices)
        targets, streams = design.targets(indices), [block.random(name) for name in block.names]
        constants, rows = self._own_constants(indices, targets), np.count_nonzero(targets.precision, axis=1)
        ridges = design.ridges(targets, self.chains.noise[indices], len(design.source))
        log_odds = self._log_odds(block.indices).take(design.source, axis=1) + design.log_share
        slots, counted, draws = self.chains.slots[indices], (rows * self.discount).tolist(), []
        for k, random in enumerate(streams):
            table, _ = whiten(
                design.columns,
                design.sampled,
                targets.response[k],
                targets.precision[k],
                design.seen.gaps,
                constants[k],
            )
            draws.append(
                self.regressor.draw(
                    table, design.source, log_odds[k], ridges[k], slots[k], counted[k], random
                )
            )
        probability, balance, slots, coefficients, residual = map(np.array, zip(*draws, strict=True))
        uniforms = np.array([random.random(design.sources) for random in streams])
        sources, beliefs = sketch(probability[:, :-1], uniforms)
        arrays = {
            "slots": slots,
            "coefficients": coefficients,
            "noise": np.maximum(residual / np.maximum(rows - 1, 1), _LEAST_NOISE),
            "decay": constants[:, 0],
            "sources": sources,
            "beliefs": beliefs,
        }
        if self.final:
            arrays["signed"] = np.copysign(probability, balance)[:, :-1].astype(np.float32)
        return arrays

    def _log_odds(self, targets: range) -> Floats:
        """Return targets x sources. Each outside influence has a rate of its own, learned like a hub's."""
        from grnkit.plugins.methods.kinetic.sampler import BARRED

        beliefs, regulators = self.beliefs, self.beliefs.regulators
        log_odds = np.full((len(targets), beliefs.width + 1), BARRED)
        log_odds[:, :regulators] = prior_log_odds(even_rate(regulators))
        others = beliefs.degrees[regulators:] - beliefs.of(targets)[:, regulators:]
        log_odds[:, regulators:-1] = prior_log_odds(
            (others + 0.3) / (len(beliefs.sources) + 1) if self.number else 0.2
        )
        for prior in self.priors:
            with prior.attributing_errors():
                factors = prior.log_factors(self.design, beliefs, targets)
                require_finite("factors", factors, (len(targets), regulators))
            log_odds[:, :regulators] += factors
        own = self.design.seen.regulator_of_target[targets]
        log_odds[np.flatnonzero(own >= 0), own[own >= 0]] = BARRED
        return log_odds

    def _own_constants(self, indices: Ints, targets: Targets) -> Floats:
        """Move each target's decay rate and drift to their posterior means, given its present regulators."""
        constants = np.tile(self.constants, (len(indices), 1))
        if self.number and self.design.seen.has_times:
            for position, shifts, spread in _OWN:
                trials = np.repeat(constants[:, None], len(shifts), axis=1)
                trials[:, :, position] *= np.exp(shifts)[:, None]
                fit = self.regressor.temper * evidence(self.design, self.chains, indices, targets, trials)
                weights = np.exp(fit - fit.max(axis=1, keepdims=True) - (shifts / spread) ** 2 / 2)
                constants[:, position] *= np.exp(weights @ shifts / weights.sum(axis=1))[:, None]
        return constants
