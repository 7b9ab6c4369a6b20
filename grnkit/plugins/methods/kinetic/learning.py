"""The model's shared constants, from the data alone."""

import attrs
import numpy as np

from grnkit.core import Ints, spread_out
from grnkit.plugins.methods.kinetic.chains import Chains, log_evidence
from grnkit.plugins.methods.kinetic.design import Design, Scaled
from grnkit.plugins.methods.kinetic.kinetics import RANGES, Kinetics

# Enough to fix a handful of constants: as many targets as give this many values, within these bounds.
_VALUES, _TARGETS = 15_000, (15, 60)
_PRIOR_SPREAD = 1.5  # of each constant's logarithm about its first guess, for data that says little
_LEAST_GAIN = 0.5  # in log evidence, for which a constant is moved
# Means of many cells are so smooth that an unbounded trend would explain them all, and leave no edge.
_MOST_TREND_OF_CELLS = 5.0


def learned(
    design: Design, chains: Chains, targets: Ints, factor: float, *, only_noise: bool = False
) -> Design:
    """Climb the evidence for these targets' present columns, a constant at a time, in steps of ``factor``."""
    enough = int(np.clip(_VALUES // len(design.activity), *_TARGETS))
    targets = targets[spread_out(len(targets), enough)]
    genes, chains = design.observations.targets[targets], chains.take(targets)
    current, slots = design.only(chains.slots)
    chains = attrs.evolve(chains, slots=slots)
    prepared: dict[tuple[float, ...], tuple[Scaled, float]] = {}

    def log_posterior(trial: Design) -> float:
        kinetics = trial.kinetics
        key = (kinetics.weighting, kinetics.untargeted, kinetics.power)
        if key not in prepared:
            scaled = trial.scaled(genes)
            prepared[key] = scaled, trial.log_jacobian(genes, scaled)
        scaled, log_jacobian = prepared[key]
        log_prior = -np.sum(np.log(np.divide(kinetics, Kinetics())) ** 2) / (2 * _PRIOR_SPREAD**2)
        return float(log_evidence(trial, chains, scaled).sum() + log_jacobian + log_prior)

    best = log_posterior(current)
    for name in _learnable(design, only_noise):
        (least, greatest), before = RANGES[name], best
        if name == "trend" and design.observations.courses_of_cells:
            greatest = _MOST_TREND_OF_CELLS
        for step in (factor, 1 / factor):
            value = getattr(current.kinetics, name) * step
            while least <= value <= greatest:
                trial = current.with_kinetics(current.kinetics._replace(**{name: value}))
                reached = log_posterior(trial)
                if not reached > best + _LEAST_GAIN:
                    break
                current, best, value = trial, reached, value * step
            if best > before:
                break
    if current.kinetics.power == design.kinetics.power:
        return design.with_kinetics(current.kinetics)
    return Design.of(design.observations, current.kinetics)


def _learnable(design: Design, only_noise: bool) -> list[str]:
    observations = design.observations
    timed, steady = observations.has_times, observations.samples.steady.sum()
    wanted = {
        "weighting": np.ptp(observations.weight) > 0,
        "power": True,
        "effect": not only_noise,
        **dict.fromkeys(("trend", "trend_rate", "drift", "drift_rate", "start"), timed),
        **dict.fromkeys(("decay", "protein_decay"), timed and not only_noise),
        "steady": timed and steady and not only_noise,
        "untargeted": 0 < len(design.responses.rows) < steady and not only_noise,
    }
    return [name for name, learn in wanted.items() if learn]
