from collections.abc import Iterator

import attrs
import numpy as np
from attrs.validators import ge

from grnkit.core import Arrays, Dataset, Method, Network, Run
from grnkit.plugins.methods.kinetic.beliefs import Beliefs
from grnkit.plugins.methods.kinetic.diagnostics import distinct_share, exposure, independence, trust
from grnkit.plugins.methods.kinetic.directions import settle_directions
from grnkit.plugins.methods.kinetic.edge_priors import EdgePrior, Hubs, Perturbations
from grnkit.plugins.methods.kinetic.fitted import FittedEffects
from grnkit.plugins.methods.kinetic.integrated_ode import IntegratedOde
from grnkit.plugins.methods.kinetic.learning import Chains, learned
from grnkit.plugins.methods.kinetic.rounds import Round
from grnkit.plugins.methods.kinetic.single_effects import SingleEffects

_SMALL, _FEWEST_ROUNDS = 100_000, 6  # candidate edges up to which all rounds are run; rounds in any case
_LEARNING_STEPS = (2.0, 1.5, 1.3, 1.2, 1.2)  # after each of the first rounds
_OUTSIDE_SLOTS = 8
_CEILING = 0.99  # the model itself may be wrong


@attrs.frozen(kw_only=True)
class SparseEffects(Method):
    """Give each edge its posterior probability of being one of a few effects on the target's production.

    `model` makes the candidate curves and `regressor` samples among them, for `rounds` rounds (fewer in
    networks of over 100,000 candidate edges). Between rounds the `priors` carry what was learned from one
    target to the others, and the early rounds also learn the rates and the noise. So the result for one
    target depends on which others are included. Per target it reports `decay`, per unit of the data's
    time, the share of variance `explained`, and the `trust` that the fit deserves, from 0 to 1.
    The fitted model can predict knockouts.
    """

    name = "sparse-effects"
    tested_with = ({"rounds": 3},)

    model: IntegratedOde = attrs.Factory(IntegratedOde)
    regressor: SingleEffects = attrs.Factory(SingleEffects)
    priors: tuple[EdgePrior, ...] = (Hubs(), Perturbations())
    rounds: int = attrs.field(default=24, validator=ge(2))

    def infer(self, data: Dataset, run: Run) -> Network:
        names, draws = self.model.input_names(data), []
        scores, balance = (np.zeros((len(data.targets), len(names)), np.float32) for _ in range(2))
        for task, result in self._rounds(data, run):
            if task.final:
                for total, leaning, signed in zip(
                    scores, balance, result["signed"][:, : len(names)], strict=True
                ):
                    total += abs(signed)  # a target at a time, which needs no third array of this size
                    leaning += signed
                draws.append({name: result[name] for name in ("slots", "coefficients", "decay")})
        design, seen = task.design, task.design.seen
        scores *= _CEILING / len(draws)
        own = seen.regulator_of_target
        scores[np.flatnonzero(own >= 0), own[own >= 0]] = np.nan
        if not seen.has_times:
            settle_directions(scores, seen)
        fitted = FittedEffects.of(design, draws)
        return Network(
            regulators=names,
            targets=data.targets,
            scores=scores.T,
            meaning="probability",
            signs=np.sign(balance, out=balance).astype(np.int8).T,
            target_facts={
                "decay": fitted.decay / seen.step if seen.has_times else np.full(len(own), np.nan),
                "explained": fitted.explained(),
                "trust": np.full(len(own), trust(design, task.chains)),
            },
            model=fitted.stored(),
        )

    def _rounds(self, data: Dataset, run: Run) -> Iterator[tuple[Round, Arrays]]:
        design, targets, regulators = self.model.design(data), len(data.targets), len(data.regulators)
        rounds = min(self.rounds, max(_FEWEST_ROUNDS, self.rounds * _SMALL // (targets * regulators)))
        early = min(rounds // 2, len(_LEARNING_STEPS) + 1)
        chains = Chains.empty(
            targets, self.regressor.effects + min(design.sources - regulators, _OUTSIDE_SLOTS)
        )
        beliefs = Beliefs.none(targets, regulators, design.sources)
        # At first all structure is put down to noise, so that an edge has to do better than that.
        design = learned(design, chains, 3.0, only_noise=True)
        discount = base = self.regressor.temper ** (exposure(design.seen) - 1) * distinct_share(design.seen)
        for number in range(rounds):
            task = Round(
                regressor=self.regressor,
                priors=self.priors,
                number=number,
                final=number >= early,
                chains=chains,
                beliefs=beliefs,
                constants=np.array(design.kinetics),
                discount=np.array(discount),
                design=design,
            )
            result = run.per_target(task, data)
            yield task, result
            chains = Chains(slots=result["slots"], noise=result["noise"])
            beliefs = attrs.evolve(beliefs, sources=result["sources"], probabilities=result["beliefs"])
            if number < min(early, len(_LEARNING_STEPS)):
                design = learned(design, chains, _LEARNING_STEPS[number])
                discount = base * np.sqrt(independence(design, chains))
