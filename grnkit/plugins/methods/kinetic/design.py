"""The candidate explanations of a target, as columns of production rates."""

from functools import cached_property
from typing import NamedTuple, Self

import attrs
import numpy as np

from grnkit.core import Array, Floats, Ints, Samples
from grnkit.plugins.methods.kinetic.denoising import Responses, smoothed_courses
from grnkit.plugins.methods.kinetic.kinetics import Kinetics
from grnkit.plugins.methods.kinetic.observations import START, Observations

# Threshold (on the scale of levels) and steepness of each Hill curve.
_CURVES = np.array([(0.1, 2), (0.3, 2), (0.35, 5), (0.6, 5), (0.85, 5), (3, 1)], np.float32)
# A few rows cannot choose among many regulators, let alone among their curves.
_ONE_CURVE, _FEW_ROWS, _MANY_REGULATORS = np.array([(0.7, 3)], np.float32), 24, 300
_PULSE_ENDS = (0.12, 0.25, 0.5, 0.75, 1.0)  # of a hidden stimulus, as a share of the course's samples
_FLOOR = 0.1  # of a gene's mean, added before the power is taken
_INTERCEPT_RIDGE = 1e-4


class Targets(NamedTuple):
    """Some targets' warped levels, standardised: warped = centre + spread * response. Each has a row."""

    response: Array
    precision: Array  # per sample; 0 where the sample says nothing about the target
    centre: Floats
    spread: Floats
    reach: Floats  # from absent to the greatest level, on the scale of the response


@attrs.frozen(kw_only=True, eq=False, slots=False)
class Design:
    """Columns are the intercept, each regulator's protein through each curve, and the outside influences.

    Their sources are numbered: regulators, known stimuli, hidden influences, and last the intercept.
    """

    seen: Observations
    kinetics: Kinetics
    responses: Responses
    activity: Array  # rows x regulators: levels with less noise

    @classmethod
    def of(cls, seen: Observations, kinetics: Kinetics) -> Self:
        values, genes = warp(seen.levels, floors(seen), kinetics.power), seen.regulators
        responses = Responses.of(seen, values)
        cleaned = responses.shrunk(seen, smoothed_courses(seen, values[:, genes]), genes)
        activity = unwarp(cleaned, floors(seen)[genes], kinetics.power)
        exact = seen.forced[:, genes] & (seen.levels[:, genes] == 0)
        activity = np.where(exact, 0, activity).astype(np.float32)
        return cls(seen=seen, kinetics=kinetics, responses=responses, activity=activity)

    def with_kinetics(self, kinetics: Kinetics) -> Self:
        """Return the design under other constants, without cleaning the regulators again."""
        other = attrs.evolve(self, kinetics=kinetics)
        vars(other).update(_outside=self._outside, _floors=self._floors, sampled=self.sampled)
        if kinetics.protein_decay == self.kinetics.protein_decay:
            vars(other).update(columns=self.columns, _curves=self._curves)
        return other

    @property
    def shapes(self) -> Array:
        rows, regulators = self.activity.shape
        return _ONE_CURVE if rows < _FEW_ROWS and regulators > _MANY_REGULATORS else _CURVES

    @cached_property
    def sampled(self) -> int:
        """The number of columns before the outside influences."""
        return 1 + self.activity.shape[1] * len(self.shapes)

    @cached_property
    def proteins(self) -> Array:
        from grnkit.plugins.methods.kinetic.filters import follow

        activity = np.ascontiguousarray(self.activity)
        return follow(activity, self.seen.gaps, self.kinetics.protein_decay, activity.shape[1])[:, :-1]

    def hill(self, proteins: Array) -> Array:
        """Return rows x (regulator, curve): p^n / (p^n + K^n), scaled to reach 1 at p = 1."""
        threshold, steepness = self.shapes.T[:, :, None, None]
        bound, half = np.maximum(proteins, 1e-6) ** steepness, threshold**steepness
        return (bound / (bound + half) * (1 + half)).transpose(1, 2, 0).reshape(len(proteins), -1)

    @cached_property
    def _curves(self) -> tuple[Array, Array]:
        curves = self.hill(self.proteins)
        return curves, curves.mean(axis=0)

    @cached_property
    def _outside(self) -> list[Array]:
        return _known_stimuli(self.seen) + _hidden_influences(self.seen.samples)

    @cached_property
    def _floors(self) -> Array:
        return floors(self.seen)

    @cached_property
    def columns(self) -> Array:
        curves, centres = self._curves
        parts = [np.ones((len(curves), 1)), curves - centres, *self._outside]
        return np.ascontiguousarray(np.hstack(parts, dtype=np.float32))

    def steady_columns(self, proteins: Array) -> Array:
        """Return the first ``sampled`` columns for steady states with these levels of the regulators."""
        return np.column_stack([np.ones(len(proteins)), self.hill(proteins) - self._curves[1]])

    @cached_property
    def source(self) -> Ints:
        sizes = [len(self.shapes)] * self.activity.shape[1] + [part.shape[1] for part in self._outside]
        return np.r_[len(sizes), np.repeat(np.arange(len(sizes)), sizes)]

    @property
    def sources(self) -> int:
        return int(self.source[0])

    @cached_property
    def log_share(self) -> Floats:
        """A source's prior is split evenly among its columns."""
        return -np.log(np.bincount(self.source))[self.source]

    @cached_property
    def precision(self) -> Floats:
        variance = np.where(self.seen.samples.steady, self.kinetics.untargeted, 1)
        variance[self.responses.rows] = 1
        return self.seen.replicates * self.seen.weight**self.kinetics.weighting / variance

    def targets(self, indices: Ints) -> Targets:
        genes, power = self.seen.targets[indices], self.kinetics.power
        floor, usable = self._floors[genes], self.seen.usable.T[genes]
        values = warp(self.seen.levels.T[genes], floor[:, None], power)
        measured = usable | ~usable.any(axis=1, keepdims=True)
        centre = values.mean(axis=1, dtype=float, where=measured)
        spread = values.std(axis=1, dtype=float, where=measured) + 1e-6
        response = np.ascontiguousarray((values - centre[:, None]) / spread[:, None], np.float32)
        reach = ((1 + floor) ** power - floor**power) / spread
        return Targets(response, np.ascontiguousarray(self.precision * usable), centre, spread, reach)

    def ridges(self, targets: Targets, noise: Floats, columns: int) -> Floats:
        """Return, for each target, noise over prior variance for the intercept and each further column."""
        ridges = np.repeat((noise / (self.kinetics.effect * targets.reach) ** 2)[:, None], columns, axis=1)
        ridges[:, 0] = _INTERCEPT_RIDGE
        return ridges

    def log_slope(self, indices: Ints, targets: Targets) -> float:
        """The log Jacobian from levels to the responses, by which different powers can be compared."""
        genes, power, used = self.seen.targets[indices], self.kinetics.power, targets.precision > 0
        logs = np.log(self.seen.levels.T[genes] + self._floors[genes, None], dtype=float)
        slopes = np.log(power / targets.spread)[:, None] + (power - 1) * logs
        return float(slopes.sum(axis=1, where=used) @ (1 - 1 / np.maximum(used.sum(axis=1), 1)))

    def warped(self, levels: Array) -> Array:
        """Warp levels whose last axis is the targets."""
        return warp(levels, self._floors[self.seen.targets], self.kinetics.power)

    def unwarped(self, values: Array) -> Array:
        return unwarp(values, self._floors[self.seen.targets], self.kinetics.power)


def floors(seen: Observations) -> Array:
    return _FLOOR * seen.levels.mean(axis=0) + np.float32(1e-6)


def warp(levels: Array, floor: Array | float, power: float) -> Array:
    return (levels + floor) ** power


def unwarp(values: Array, floor: Array, power: float) -> Array:
    return np.maximum(np.maximum(values, 0) ** (1 / power) - floor, 0)


def _known_stimuli(seen: Observations) -> list[Array]:
    """A stimulus noted at a sample may have begun then, or just after the sample before."""
    parts = []
    for dose in seen.samples.stimulus.T:
        dose = (dose - dose.min()) / np.ptp(dose) if np.ptp(dose) else (dose != 0).astype(float)
        from_then = np.where(seen.gaps > 0, np.roll(dose, 1), np.where(seen.gaps == START, 0, dose))
        parts.append(np.column_stack([from_then, dose]))
    return parts


def _hidden_influences(samples: Samples) -> list[Array]:
    """Whatever began a course, in each course and in all at once; and each batch."""
    parts = []
    for rows in samples.courses.values():
        if len(rows) > 1:
            pulses, place = np.zeros((len(samples), len(_PULSE_ENDS))), np.arange(len(rows) - 1)
            pulses[rows[1:]] = place[:, None] < np.multiply(_PULSE_ENDS, len(place))
            parts.append(pulses)
    if len(parts) > 1:
        parts.append(np.sum(parts, axis=0))
    if len(batches := sorted(set(samples.batch))) > 1:
        parts += [np.equal(samples.batch, batch)[:, None].astype(float) for batch in batches]
    return parts
