"""The model's constants, from the data alone."""

from typing import Self

import attrs
import numpy as np

from grnkit.core import Array, Floats, Ints, spread_out
from grnkit.plugins.effects.design import Design, Target
from grnkit.plugins.effects.kinetics import RANGES, Kinetics

_TARGETS = 60  # enough to fix a handful of constants
_PRIOR_SPREAD = 1.5  # of each constant's logarithm about its first guess, for data that says little


@attrs.frozen(kw_only=True, eq=False)
class Chains:
    """Where each target's sampler stands."""

    slots: Ints  # targets x slots: a column of the design, or -1; the first is the intercept
    noise: Floats  # per target, the variance of its response's measurement noise

    @classmethod
    def empty(cls, targets: int, effects: int) -> Self:
        return cls(slots=np.tile(np.r_[0, np.full(effects, -1)], (targets, 1)), noise=np.full(targets, 0.3))


def evidence(design: Design, chains: Chains, index: int, target: Target, trials: Floats) -> Floats:
    """Return the log evidence for a target's present columns, under each row of constants in ``trials``."""
    from grnkit.plugins.effects.filters import log_evidence

    inputs, sampled, ridge = _chosen(design, chains, index, target)
    return log_evidence(inputs, sampled, target.response, target.precision, design.seen.gaps, trials, ridge)


def residuals(design: Design, chains: Chains, index: int) -> Floats:
    """Return what a target's present columns leave unexplained, whitened."""
    from grnkit.plugins.effects.filters import whiten

    target, constants = design.target(index), np.array(design.kinetics)
    inputs, sampled, ridge = _chosen(design, chains, index, target)
    table, _ = whiten(inputs, sampled, target.response, target.precision, design.seen.gaps, constants)
    x, y = table[:, :-1].astype(float), table[:, -1]
    return y - x @ np.linalg.solve(x.T @ x + np.diag(ridge), x.T @ y)


def learned(design: Design, chains: Chains, factor: float, *, only_noise: bool = False) -> Design:
    """Climb the evidence for the chains' present columns, one constant at a time, in steps of ``factor``."""
    indices = spread_out(len(chains.noise), _TARGETS)
    prepared: dict[tuple[float, ...], tuple[list[Target], float]] = {}

    def height(trial: Design) -> float:
        kinetics, constants = trial.kinetics, np.array([trial.kinetics])
        if (key := (kinetics.weighting, kinetics.untargeted, kinetics.power)) not in prepared:
            fresh = [trial.target(index) for index in indices]
            prepared[key] = fresh, sum(map(trial.log_slope, indices, fresh))
        targets, total = prepared[key]
        for index, target in zip(indices, targets, strict=True):
            total += evidence(trial, chains, index, target, constants)[0]
        return total - np.sum(np.log(constants / Kinetics()) ** 2) / (2 * _PRIOR_SPREAD**2)

    best = height(design)
    for name in _learnable(design, only_noise):
        (least, greatest), before = RANGES[name], best
        for step in (factor, 1 / factor):
            while least <= (value := getattr(design.kinetics, name) * step) <= greatest:
                trial = design.with_kinetics(design.kinetics._replace(**{name: value}))
                if not (reached := height(trial)) > best + 0.5:
                    break
                design, best = trial, reached
            if best > before:
                break
    return Design.of(design.seen, design.kinetics)


def _learnable(design: Design, only_noise: bool) -> list[str]:
    seen, steady = design.seen, design.seen.samples.steady.sum()
    wanted = {
        "weighting": np.ptp(seen.weight) > 0,
        "power": True,
        "effect": not only_noise,
        **dict.fromkeys(("trend", "trend_rate", "drift", "drift_rate", "start"), seen.has_times),
        **dict.fromkeys(("decay", "protein_decay"), seen.has_times and not only_noise),
        "steady": seen.has_times and steady and not only_noise,
        "untargeted": 0 < len(design.responses.rows) < steady and not only_noise,
    }
    return [name for name, learn in wanted.items() if learn]


def _chosen(design: Design, chains: Chains, index: int, target: Target) -> tuple[Array, int, Floats]:
    slots = chains.slots[index]
    chosen = np.sort(slots[slots >= 0])
    ridge = design.ridge(target, chains.noise[index], len(chosen))
    return design.columns.take(chosen, axis=1), int(chosen.searchsorted(design.sampled)), ridge
