"""The constants of the integrated model."""

from typing import NamedTuple


class Kinetics(NamedTuple):
    """Rates are per median time step; variances are relative to that of the measurement noise."""

    decay: float = 1.0  # of the target's RNA
    drift_rate: float = 0.4  # how fast the unexplained drift forgets
    drift: float = 0.8  # its variance
    start: float = 0.5  # the variance of a course's first value about its steady state
    trend_rate: float = 0.2  # how fast the unexplained smooth trend turns
    trend: float = 0.5  # its variance
    steady: float = 1.0  # the error of a steady state, relative to that of a time point
    protein_decay: float = 1.5
    effect: float = 0.4  # the prior spread of an effect, as a share of the target's range
    weighting: float = 1.0  # a sample's precision is its weight to this power
    untargeted: float = 1.0  # the noise of a steady state with no gene perturbed, relative to one with
    power: float = 0.6  # levels are raised to it; below 1 where noise grows with level


RANGES = {
    "decay": (0.02, 30),
    "drift_rate": (0.02, 3),
    "drift": (0.05, 1e4),
    "start": (0.01, 1e4),
    "trend_rate": (0.005, 1),
    "trend": (0.01, 1e5),
    "steady": (0.1, 100),
    "protein_decay": (0.05, 30),
    "effect": (0.15, 2),
    "weighting": (0.01, 1),
    "untargeted": (1, 100),
    "power": (0.3, 2.5),
}
