"""One round of sampling over all targets."""

import attrs
import numpy as np

from grnkit.core import NOT_IN_KEY, Array, Arrays, Block, Dataset, Floats, Run, Task, require_finite
from grnkit.plugins.methods.kinetic.beliefs import Beliefs
from grnkit.plugins.methods.kinetic.chains import Chains, log_evidence
from grnkit.plugins.methods.kinetic.design import CACHED_VALUES, Design, Scaled
from grnkit.plugins.methods.kinetic.edge_priors import EdgePrior
from grnkit.plugins.methods.kinetic.shortlist import Pool, pools, screen, shortlist
from grnkit.plugins.methods.kinetic.single_effects import Draw, SingleEffects
from grnkit.plugins.methods.kinetic.tempering import bulk_share
from grnkit.plugins.methods.odds import even_rate, prior_log_odds

_LEAST_NOISE = 1e-3  # of the target's variance
_OUTSIDE_RATE, _OUTSIDE_TARGETS = 0.2, 0.3  # an outside influence's first rate; targets credited to it later
# A target's own decay rate, and its own drift and trend: places in Kinetics, trial shifts of the logarithm,
# and the prior spread of that shift.
_OWN = (([0], np.linspace(-0.8, 0.8, 5), 0.3), ([2, 5], np.linspace(-1, 3, 5), 1.0))
_BLOCK_VALUES, _BLOCK_TARGETS = 3_000_000, 50


@attrs.frozen(kw_only=True, eq=False)
class Round(Task):
    """Continue each target's chain among a shortlist of regulators and all the outside influences."""

    label = "Sampling regulators"

    regressor: SingleEffects
    priors: tuple[EdgePrior, ...]
    number: tuple[int, int]  # of the start and the round
    chains: Chains
    beliefs: Beliefs
    refit: bool  # whether each target's own constants are fitted again
    # Learned numbers are arrays, which key the work but do not seed its random stream.
    kinetics: Floats
    own_factors: Floats  # targets x constants: each target's own, over the shared ones
    discount: Floats  # the share of the rows that count as independent evidence
    design: Design = attrs.field(metadata=NOT_IN_KEY)  # it follows from the data and the constants

    @property
    def _pools(self) -> list[Pool]:
        return pools(self.design, self.regressor.effects, self.chains.slots.shape[1])

    def block_size(self, data: Dataset) -> int:
        rows, columns = self.design.columns.shape
        unlisted = sum(pool.columns[pool.size :].size for pool in self._pools)
        return int(np.clip(_BLOCK_VALUES // (rows * (columns - 1 - unlisted)), 1, _BLOCK_TARGETS))

    def prepare(self, data: Dataset, run: Run) -> list[tuple[Pool, Array | None]]:
        return [(pool, screen(self.design, pool)) for pool in self._pools]

    def solve(self, shared: list[tuple[Pool, Array | None]], block: Block) -> Arrays:
        design, indices = self.design, np.array(block.indices)
        random, scaled = block.random(block.names[0]), design.scaled(design.observations.targets[indices])
        chains, believed = self.chains.take(indices), self.beliefs.of(block.indices)
        log_odds, favour = self._log_odds(block.indices, believed)
        rows = scaled.rows * self.discount * bulk_share(design.observations, scaled.response)

        # Each target's columns: the intercept, those of its listed sources, and those that are in no pool.
        power, parts = self.regressor.temper * rows / 2, [np.zeros((len(indices), 1), np.intp)]
        for pool, screened in shared:
            listed = shortlist(design, pool, screened, chains, scaled, log_odds, believed, power, random)
            parts.append(pool.columns[listed].reshape(len(indices), -1))
        parts.append(np.tile(np.arange(pool.columns.max() + 1, len(design.source)), (len(indices), 1)))
        columns = np.hstack(parts)
        _, first_columns, source = np.unique(
            design.source[columns[0]], return_index=True, return_inverse=True
        )
        # A source's prior is split evenly among its columns.
        log_odds = np.take_along_axis(log_odds, design.source[columns], axis=1)
        log_odds -= np.log(np.bincount(source))[source]
        factors = self._own_factors(chains, scaled) if self.refit else self.own_factors[indices]
        constants = factors * self.kinetics
        slots = self.chains.slots[indices]
        places = np.where(slots < 0, slots, (columns[:, None, :] == slots[:, :, None]).argmax(axis=2))
        ridges = design.ridges(scaled, chains.noise, 2)
        # A few tables at a time, so that they are still in the cache when they are sampled.
        draws, at_once = [], max(CACHED_VALUES // (len(design.activity) * columns.shape[1]), 1)
        for at in (slice(first, first + at_once) for first in range(0, len(indices), at_once)):
            tables, _ = design.whitened(scaled.take(at), columns[at], constants[at])
            draws.append(
                self.regressor.draw(tables, source, log_odds[at], ridges[at], places[at], rows[at], random)
            )
        draw = Draw(*map(np.concatenate, zip(*draws, strict=True)))
        sources, probabilities = design.source[columns[:, first_columns[:-1]]], draw.probability[:, :-1]
        return {
            "slots": np.where(draw.slots < 0, draw.slots, np.take_along_axis(columns, draw.slots, axis=1)),
            "coefficients": draw.coefficients,
            "noise": np.maximum(draw.residual / np.maximum(scaled.rows - 1, 1), _LEAST_NOISE),
            "constants": constants,
            "own_factors": factors,
            "sources": sources,
            "probabilities": probabilities.astype(np.float32),
            "favour": (probabilities * np.take_along_axis(favour, sources, axis=1)).astype(np.float32),
            "balance": draw.balance[:, :-1].astype(np.float32),
        }

    def _log_odds(self, targets: range, believed: Floats) -> tuple[Floats, Array]:
        """Return targets x sources: the prior log odds, and the sum of what edge priors added to them.

        Each outside influence has a rate of its own, learned like a hub's.
        """
        from grnkit.plugins.methods.kinetic.sampler import BARRED

        beliefs, regulators = self.beliefs, self.beliefs.regulators
        log_odds = np.full((len(targets), beliefs.width + 1), BARRED)
        log_odds[:, :regulators] = prior_log_odds(even_rate(regulators))
        others = beliefs.degrees[regulators:] - believed[:, regulators:]
        rate = (others + _OUTSIDE_TARGETS) / (len(beliefs.sources) + 1)
        log_odds[:, regulators:-1] = prior_log_odds(rate if beliefs.sources.size else _OUTSIDE_RATE)
        favour = np.zeros(log_odds.shape, np.float32)
        for prior in self.priors:
            with prior.attributing_errors():
                factors = prior.log_factors(self.design, beliefs, targets)
                require_finite("factors", factors, (len(targets), regulators))
            log_odds[:, :regulators] += factors
            favour[:, :regulators] += np.maximum(factors, 0)
        own = self.design.observations.regulator_of_target[targets]
        log_odds[np.flatnonzero(own >= 0), own[own >= 0]] = BARRED
        return log_odds, favour

    def _own_factors(self, chains: Chains, scaled: Scaled) -> Floats:
        """Move each target's decay rate and drift to their posterior means, given its present regulators."""
        factors = np.ones((len(chains.noise), len(self.kinetics)))
        for position, shifts, spread in _OWN:
            fit = np.empty((len(factors), len(shifts)))
            for trial, shift in enumerate(shifts):
                constants = factors * self.kinetics
                constants[:, position] *= np.exp(shift)
                fit[:, trial] = self.regressor.temper * log_evidence(self.design, chains, scaled, constants)
            weights = np.exp(fit - fit.max(axis=1, keepdims=True) - (shifts / spread) ** 2 / 2)
            factors[:, position] *= np.exp(weights @ shifts / weights.sum(axis=1))[:, None]
        return factors
