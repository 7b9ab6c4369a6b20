from typing import NamedTuple

import attrs
import numpy as np
from attrs.validators import ge

from grnkit.core import Arrays, Dataset, Floats, Method, Network, Run, spread_out
from grnkit.plugins.methods.evidence import ENOUGH_TO_RANK, EVIDENCE, scattered, score_type, with_description
from grnkit.plugins.methods.kinetic.averaging import averaged
from grnkit.plugins.methods.kinetic.design import Design
from grnkit.plugins.methods.kinetic.directions import with_directions
from grnkit.plugins.methods.kinetic.edge_priors import EdgePrior, Hubs, Perturbations
from grnkit.plugins.methods.kinetic.fitted import FittedEffects
from grnkit.plugins.methods.kinetic.integrated_ode import IntegratedOde
from grnkit.plugins.methods.kinetic.observations import Observations
from grnkit.plugins.methods.kinetic.rounds import Round
from grnkit.plugins.methods.kinetic.sampling import LEARNING_STEPS, Sampling
from grnkit.plugins.methods.kinetic.single_effects import SingleEffects
from grnkit.plugins.methods.kinetic.support import support
from grnkit.plugins.methods.kinetic.tempering import discount

_PILOT_TARGETS = 150  # of more than twice as many, these are sampled first
_PILOT_TESTED = 2  # further rounds of the pilot, whose edges are tested
_MOST_RANKED_BY_LAG = 1000  # targets; in a whole genome, co-expression ranks better than an unproven lag
_SMALL, _FEWEST_ROUNDS = 180_000, 6  # candidate edges up to which all rounds are run; rounds in any case
_MOST_STARTS, _TARGETS_IN_ALL_STARTS = 12, 250
_MOST_FOR_CELLS = 0.9  # trust, since the mean of many cells follows the kinetics of none exactly
_CEILING = 0.99  # the model itself may be wrong


@attrs.frozen(kw_only=True)
class SparseEffects(Method):
    """Give each edge its posterior probability of being one of a few effects on the target's production.

    `model` makes the candidate curves and `regressor` samples among them, for `rounds` rounds (fewer in
    networks of over 180,000 candidate edges). Between rounds the `priors` carry what was learned from one
    target to the others, and the early rounds also learn the rates and the noise. So the result for one
    target depends on which others are included.

    Per target it reports `decay`, per unit of the data's time, the share of variance `explained`, and the
    `trust`, from 0 to 1, that its edges deserve: how much of their evidence is left when the target's most
    correlated genes compete with them. The probabilities hold only as far as that trust; `blend` applies it.
    Of over 300 targets, 150 are sampled first, and if they earn no trust, all may get a single round.
    The fitted model can predict knockouts.
    """

    name = "sparse-effects"
    tested_with = ({"rounds": 3},)

    model: IntegratedOde = attrs.Factory(IntegratedOde)
    regressor: SingleEffects = attrs.Factory(SingleEffects)
    priors: tuple[EdgePrior, ...] = (Hubs(), Perturbations())
    rounds: int = attrs.field(default=20, validator=ge(2))

    def infer(self, data: Dataset, run: Run) -> Network:
        design = self.model.design(data)
        share = discount(design.observations, self.regressor.temper)
        start = Sampling(
            regressor=self.regressor, priors=self.priors, data=data, design=design, discount=share
        )
        fits = [self._fit(start.apart(number), run) for number in range(_starts(design.observations))]
        draws, trust = (
            [draw for fit in fits for draw in fit.draws],
            np.mean([fit.trust for fit in fits], axis=0),
        )
        # The chains' constants differ, so the stored model is that of one.
        design, model_draws, _ = max(fits, key=lambda fit: fit.trust.mean())
        if len(fits) > 1:
            # A few means of cells prove little, but their order ranks edges better than co-expression does.
            trust = np.clip(trust, ENOUGH_TO_RANK, _MOST_FOR_CELLS)
        trust = trust * design.observations.share_used
        names, observations = self.model.input_names(data), design.observations
        shape = len(names), len(data.targets)
        # For cells, the chains' disagreement tempers the mean. With no times, `with_directions` favours hubs.
        is_bulk_course = observations.has_times and not observations.courses_of_cells
        mean, balance = averaged(draws, len(names), correct=is_bulk_course)
        if not observations.has_times:
            mean = with_directions(mean, observations)
        mean = mean.tocoo()
        values = (_CEILING * mean.data).astype(score_type(shape[0] * shape[1]))
        scores, own = scattered(shape, mean.col, mean.row, values), observations.regulator_of_target
        found = support(design, scores.T, balance, trust)
        scores[own[own >= 0], np.flatnonzero(own >= 0)] = np.nan
        edges, fitted = (shape, found.regulator, found.target), FittedEffects.of(design, model_draws)
        decay = fitted.decay / observations.step if observations.has_times else np.full(len(own), np.nan)
        description = (
            "Each target's production was modelled as a sum of a few Hill functions of regulators"
            f"{', integrated over time' if observations.has_times else ''}, and the regulators were sampled"
            " from their posterior distribution."
        )
        return Network(
            regulators=names,
            targets=data.targets,
            scores=scores,
            meaning="probability",
            signs=scattered(*edges, found.sign),
            edge_facts={
                "evidence": scattered(*edges, found.evidence),
                "directed": scattered(*edges, found.directed),
            },
            edge_labels={"evidence": EVIDENCE},
            target_facts={"decay": decay, "explained": fitted.explained(), "trust": trust},
            facts=with_description({}, self, description),
            model=fitted.stored(),
        )

    def _fit(self, sampling: Sampling, run: Run) -> _Fit:
        """Sample from empty chains, with the constants learned first on a pilot if the targets are many."""
        data, targets = sampling.data, len(sampling.data.targets)
        affordable = self.rounds * _SMALL // (targets * len(data.regulators))
        rounds = min(self.rounds, max(_FEWEST_ROUNDS, affordable))
        learning = min(self.rounds // 2, len(LEARNING_STEPS))
        burn_in = min(rounds // 2, learning + 1)
        if targets <= 2 * _PILOT_TARGETS:
            return _ranking_by_lag(_sampled(sampling, run, Round.label, learning, burn_in, rounds))

        some = tuple(data.targets[at] for at in spread_out(targets, _PILOT_TARGETS))
        pilot = sampling.restarted(attrs.evolve(data, targets=some))
        trust = _sampled(pilot, run, "Fitting a pilot", learning, learning, learning + _PILOT_TESTED).trust
        sampling = pilot.restarted(data)
        if trust.max() >= ENOUGH_TO_RANK or (pilot.design.shows_lag and targets <= _MOST_RANKED_BY_LAG):
            return _ranking_by_lag(_sampled(sampling, run, Round.label, 0, burn_in, rounds))
        sampling.advance(run)
        return _Fit(sampling.design, sampling.history, np.zeros(targets))


class _Fit(NamedTuple):
    design: Design  # with the learned constants
    draws: list[Arrays]  # the rounds that count
    trust: Floats  # per target


def _sampled(sampling: Sampling, run: Run, label: str, learning: int, burn_in: int, rounds: int) -> _Fit:
    """Run ``rounds``, of which the first ``learning`` move the constants and ``burn_in`` do not count."""
    passes = rounds + min(learning, sampling.sorting_rounds) + 1
    with run.in_steps(label, passes * len(sampling.data.targets)) as steps:
        if learning:
            sampling.learn(steps, learning)
        for _ in range(rounds - learning):
            sampling.advance(steps)
        return _Fit(sampling.design, sampling.history[burn_in:], sampling.trust(steps, rounds - burn_in))


def _ranking_by_lag(fit: _Fit) -> _Fit:
    """Short courses prove little, but a lag in them still ranks edges better than co-expression does."""
    if not fit.design.shows_lag or fit.trust.max() >= ENOUGH_TO_RANK:
        return fit
    return fit._replace(trust=np.full_like(fit.trust, ENOUGH_TO_RANK))


def _starts(observations: Observations) -> int:
    """Several networks fit the means of cells almost exactly, and a chain stays with one of them."""
    if not observations.courses_of_cells:
        return 1
    return int(np.clip(_TARGETS_IN_ALL_STARTS // len(observations.targets), 1, _MOST_STARTS))
