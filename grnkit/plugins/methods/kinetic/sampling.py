"""The rounds of sampling, from empty chains to the trust in their edges."""

from typing import Self

import attrs
import numpy as np

from grnkit.core import Arrays, Dataset, Floats, Run
from grnkit.plugins.methods.kinetic.beliefs import Beliefs
from grnkit.plugins.methods.kinetic.chains import Chains
from grnkit.plugins.methods.kinetic.competition import Competition, not_confounded, trust
from grnkit.plugins.methods.kinetic.design import Design
from grnkit.plugins.methods.kinetic.edge_priors import EdgePrior
from grnkit.plugins.methods.kinetic.learning import learned
from grnkit.plugins.methods.kinetic.rounds import Round
from grnkit.plugins.methods.kinetic.single_effects import SingleEffects

_NOISE_STEP = 3.0  # the factor by which constants move while there are no edges
LEARNING_STEPS = (2.0, 1.5, 1.3, 1.2, 1.2)  # and after each of the first rounds
_OUTSIDE_SLOTS = 8
_REFIT_EVERY = 4  # rounds, for each target's own constants
_TESTED_STATES = 3
_SORTING_ROUNDS = 2  # after which the confounded targets are set aside
_LEAST_CLEAR = 0.25  # unless they leave under this share


@attrs.define(kw_only=True, eq=False)
class Sampling:
    """The state that one round hands to the next."""

    regressor: SingleEffects
    priors: tuple[EdgePrior, ...]
    data: Dataset
    design: Design
    discount: float  # the share of the rows that count as independent evidence
    start: int = 0  # this and the next seed a round
    number: int = 0  # of the next round
    history: list[Arrays] = attrs.Factory(list)  # each round's result

    @property
    def sorting_rounds(self) -> int:
        """The means of cells are too few and too smooth to tell confounded targets from the others."""
        return 0 if self.design.observations.courses_of_cells else _SORTING_ROUNDS

    def apart(self, start: int) -> Self:
        """Return empty chains that draw other random numbers."""
        return attrs.evolve(self, start=start, history=[])

    def restarted(self, data: Dataset) -> Self:
        """Return empty chains for the targets of ``data``, with the constants learned so far."""
        return attrs.evolve(self, data=data, design=self.design.with_targets(data.targets), history=[])

    def learn(self, run: Run, rounds: int) -> None:
        """Run the first rounds, and after each move the shared constants to suit its edges."""
        targets = np.arange(len(self.data.targets))
        # At first all structure is put down to noise, so that an edge has to do better than that.
        self.design = learned(self.design, self._chains(-1), targets, _NOISE_STEP, only_noise=True)
        for step in LEARNING_STEPS[:rounds]:
            self.advance(run)
            chains = self._chains(-1)
            if len(self.history) <= self.sorting_rounds:
                # Genes that follow a hidden cause show no lag, and would teach that to all the others.
                clear = np.flatnonzero(not_confounded(self.design, self._competition(run, 1)) > 0.5)
                targets = clear if len(clear) >= _LEAST_CLEAR * len(chains.noise) else targets
            self.design = learned(self.design, chains, targets, step)

    def advance(self, run: Run) -> None:
        design, done = self.design, len(self.history)
        shared = np.ones((len(self.data.targets), len(design.kinetics)))
        task = Round(
            regressor=self.regressor,
            priors=self.priors,
            number=(self.start, self.number),
            chains=self._chains(-1),
            beliefs=self._beliefs(),
            refit=design.observations.has_times and done % _REFIT_EVERY == 2,
            kinetics=np.array(design.kinetics),
            own_factors=self.history[-1]["own_factors"] if done else shared,
            discount=np.array(self.discount),
            design=design,
        )
        self.history.append(run.per_target(task, self.data))
        self.number += 1

    def trust(self, run: Run, rounds: int) -> Floats:
        """Return how far each target's edges deserve belief, judged by some of the last ``rounds``."""
        return trust(self.design, self._competition(run, rounds))

    def _competition(self, run: Run, rounds: int) -> Arrays:
        states = tuple(self._chains(-1 - back) for back in range(0, rounds, -(-rounds // _TESTED_STATES)))
        kinetics = np.array(self.design.kinetics)
        task = Competition(states=states, beliefs=self._beliefs(), kinetics=kinetics, design=self.design)
        return run.per_target(task, self.data)

    def _chains(self, at: int) -> Chains:
        if self.history:
            return Chains(slots=self.history[at]["slots"], noise=self.history[at]["noise"])
        effects = self.regressor.effects + min(len(self.design.outside), _OUTSIDE_SLOTS)
        return Chains.empty(len(self.data.targets), effects)

    def _beliefs(self) -> Beliefs:
        none = Beliefs.none(len(self.data.targets), len(self.data.regulators), self.design.sources)
        if not self.history:
            return none
        last = self.history[-1]
        return attrs.evolve(none, sources=last["sources"], probabilities=last["probabilities"])
