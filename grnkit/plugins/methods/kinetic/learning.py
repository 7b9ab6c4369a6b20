"""The model's constants, from the data alone."""

from collections.abc import Iterator
from typing import Self

import attrs
import numpy as np

from grnkit.core import Floats, Ints, spread_out
from grnkit.plugins.methods.kinetic.design import Design, Targets
from grnkit.plugins.methods.kinetic.kinetics import RANGES, Kinetics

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


def evidence(design: Design, chains: Chains, indices: Ints, targets: Targets, trials: Floats) -> Floats:
    """Return the log evidence for each target's present columns, under each of its rows of ``trials``."""
    from grnkit.plugins.methods.kinetic.filters import log_evidence

    slots = chains.slots[indices]
    ridges = design.ridges(targets, chains.noise[indices], slots.shape[1])
    return log_evidence(
        design.columns,
        design.sampled,
        slots,
        targets.response,
        targets.precision,
        design.seen.gaps,
        trials,
        ridges,
    )


def residuals(design: Design, chains: Chains, indices: Ints) -> Iterator[Floats]:
    """Yield what each target's present columns leave unexplained, whitened."""
    from grnkit.plugins.methods.kinetic.filters import whiten_chosen

    targets, slots, constants = design.targets(indices), chains.slots[indices], np.array(design.kinetics)
    ridges = design.ridges(targets, chains.noise[indices], slots.shape[1])
    for own, response, precision, ridge in zip(
        slots, targets.response, targets.precision, ridges, strict=True
    ):
        table, _ = whiten_chosen(
            design.columns, design.sampled, own, response, precision, design.seen.gaps, constants
        )
        x, y = table[:, :-1].astype(float), table[:, -1]
        yield y - x @ np.linalg.solve(x.T @ x + np.diag(ridge[: x.shape[1]]), x.T @ y)


def learned(design: Design, chains: Chains, factor: float, *, only_noise: bool = False) -> Design:
    """Climb the evidence for the chains' present columns, one constant at a time, in steps of ``factor``."""
    indices = spread_out(len(chains.noise), _TARGETS)
    prepared: dict[tuple[float, ...], tuple[Targets, float]] = {}

    def height(trial: Design) -> float:
        kinetics, constants = trial.kinetics, np.array(trial.kinetics)
        if (key := (kinetics.weighting, kinetics.untargeted, kinetics.power)) not in prepared:
            prepared[key] = (fresh := trial.targets(indices)), trial.log_slope(indices, fresh)
        targets, total = prepared[key]
        total += evidence(trial, chains, indices, targets, np.tile(constants, (len(indices), 1, 1))).sum()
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
