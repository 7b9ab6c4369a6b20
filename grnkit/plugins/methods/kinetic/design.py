"""The candidate explanations of a target, as columns of production rates."""

from functools import cached_property
from typing import NamedTuple, Self

import attrs
import numpy as np

from grnkit.core import Array, Bools, Floats, Ints, Samples, positions
from grnkit.plugins.methods.kinetic.kinetics import Kinetics
from grnkit.plugins.methods.kinetic.observations import START, Observations
from grnkit.plugins.methods.kinetic.responses import Responses
from grnkit.plugins.methods.kinetic.smoothing import smoothed_courses

# Threshold (on the scale of levels) and steepness of each Hill curve.
_CURVES = np.array([(0.1, 2), (0.3, 2), (0.35, 5), (0.6, 5), (0.85, 5), (3, 1)], np.float32)
# A few rows cannot choose among many regulators, let alone among their curves.
_ONE_CURVE, _FEW_ROWS, _MANY_REGULATORS = np.array([(0.7, 3)], np.float32), 24, 300
_PULSE_ENDS = (0.12, 0.25, 0.5, 0.75, 1.0)  # of a hidden stimulus, as a share of the course's samples
# Up to this many courses each have a hidden stimulus. A target has slots for only a few of them, and their
# cost grows with the square of their number.
MOST_PULSES = 64
CACHED_VALUES = 250_000  # that fit in the processor's cache with room to spare
_INTERCEPT_RIDGE = 1e-4
_SHORTEST_LAG = 0.4  # in time steps, that can be seen


class Scaled(NamedTuple):
    """Some genes' levels on the model's scale, standardised: value = centre + spread * response."""

    response: Array  # genes x rows
    precision: Floats  # genes x rows; 0 where the row says nothing about the gene
    centre: Floats
    spread: Floats
    full_range: Floats  # from absent to the greatest level, on the scale of the response
    rows: Ints  # how many have a precision above 0

    def take(self, genes: slice) -> Scaled:
        return Scaled._make(field[genes] for field in self)


@attrs.frozen(kw_only=True, eq=False, slots=False)
class Design:
    """The data as the kinetic model sees it. An EdgePrior may read `regulator_names` and `target_names`.

    Its columns are the intercept, each regulator's protein through each Hill curve, and the outside
    influences. Their sources are numbered: regulators, known stimuli, hidden influences, last the intercept.
    """

    observations: Observations
    kinetics: Kinetics
    responses: Responses
    activity: Array  # rows x regulators: levels with less noise
    curves: Array  # threshold and steepness of each Hill curve
    outside: tuple[Array, ...]  # rows x columns, for each outside influence

    @classmethod
    def of(cls, observations: Observations, kinetics: Kinetics, most_pulses: float = MOST_PULSES) -> Self:
        regulators, power = observations.regulators, kinetics.power
        values = observations.to_model_scale(observations.levels, power)
        responses = Responses.of(observations, values)
        smoothed = smoothed_courses(observations, values[:, regulators])
        cleaned = responses.shrunk(observations, smoothed, regulators)
        activity = observations.to_levels(cleaned, power, regulators)
        absent = observations.perturbed[:, regulators] & (observations.levels[:, regulators] == 0)
        too_few_rows = len(values) < _FEW_ROWS and len(regulators) > _MANY_REGULATORS
        return cls(
            observations=observations,
            kinetics=kinetics,
            responses=responses,
            activity=np.where(absent, 0, activity).astype(np.float32),
            curves=_ONE_CURVE if too_few_rows else _CURVES,
            outside=(*_known_stimuli(observations), *_hidden_influences(observations.samples, most_pulses)),
        )

    @property
    def regulator_names(self) -> tuple[str, ...]:
        return tuple(self.observations.genes[gene] for gene in self.observations.regulators)

    @property
    def target_names(self) -> tuple[str, ...]:
        return tuple(self.observations.genes[gene] for gene in self.observations.targets)

    @property
    def shows_lag(self) -> bool:
        """Whether targets follow their regulators late enough for the order of the two to be seen."""
        lag = 1 / self.kinetics.decay + 1 / self.kinetics.protein_decay
        return self.observations.has_times and lag > _SHORTEST_LAG

    def with_kinetics(self, kinetics: Kinetics) -> Self:
        """Return the design under other constants, without cleaning the regulators again."""
        other = attrs.evolve(self, kinetics=kinetics)
        if kinetics.protein_decay == self.kinetics.protein_decay:
            vars(other).update(columns=self.columns)
        return other

    def with_targets(self, names: tuple[str, ...]) -> Self:
        targets = positions(names, self.observations.genes)
        other = attrs.evolve(self, observations=attrs.evolve(self.observations, targets=targets))
        vars(other).update(columns=self.columns)
        return other

    def only(self, slots: Ints) -> tuple[Self, Ints]:
        """Return a design of just the regulators in these slots, and the slots as it numbers them."""
        used = np.unique(self.source[slots[self.is_edge(slots)]])
        kept = np.flatnonzero(np.isin(self.source, used) | (self.source >= self.activity.shape[1]))
        smaller = attrs.evolve(self, activity=self.activity[:, used])
        return smaller, np.where(slots < 0, slots, kept.searchsorted(slots))

    @property
    def first_outside(self) -> int:
        """The number of columns before the outside influences."""
        return 1 + self.activity.shape[1] * len(self.curves)

    def is_edge(self, slots: Ints) -> Bools:
        """Mark the slots that hold a regulator's column."""
        return (slots > 0) & (slots < self.first_outside)

    @cached_property
    def proteins(self) -> Array:
        from grnkit.plugins.methods.kinetic.filters import follow

        activity = np.ascontiguousarray(self.activity)
        return follow(activity, self.observations.gaps, self.kinetics.protein_decay, activity.shape[1])

    def hill(self, proteins: Array) -> Array:
        """Return rows x (regulator, curve): p^n / (p^n + K^n), scaled to reach 1 at p = 1."""
        result = np.empty((*proteins.shape, len(self.curves)), proteins.dtype)
        powers = {n: np.maximum(proteins, 1e-6) ** n for n in set(self.curves[:, 1].tolist())}
        for curve, (threshold, n) in enumerate(self.curves.tolist()):
            result[:, :, curve] = powers[n] / (powers[n] + threshold**n) * (1 + threshold**n)
        return result.reshape(len(proteins), -1)

    @cached_property
    def _curve_means(self) -> Array:
        return self.hill(self.proteins).mean(axis=0)

    @cached_property
    def columns(self) -> Array:
        curves = self.hill(self.proteins)
        curves -= curves.mean(axis=0)
        columns = np.hstack([np.ones((len(curves), 1)), curves, *self.outside], dtype=np.float32)
        # A target reads a few whole columns. Beyond the cache, that is quick only if each lies in one piece.
        return columns if columns.size <= 2 * CACHED_VALUES else np.asfortranarray(columns)

    def steady_columns(self, proteins: Array) -> Array:
        """Return the columns before the outside influences, for steady states with these regulators."""
        return np.column_stack([np.ones(len(proteins)), self.hill(proteins) - self._curve_means])

    @cached_property
    def source(self) -> Ints:
        """The source of each column."""
        sizes = [len(self.curves)] * self.activity.shape[1] + [part.shape[1] for part in self.outside]
        return np.r_[len(sizes), np.repeat(np.arange(len(sizes)), sizes)].astype(np.intp)

    @property
    def sources(self) -> int:
        return self.activity.shape[1] + len(self.outside)

    @cached_property
    def precision(self) -> Floats:
        """The precision of each row's measurements."""
        observations = self.observations
        variance = np.where(observations.samples.steady, self.kinetics.untargeted, 1)
        variance[self.responses.rows] = 1
        return observations.replicates * observations.weight**self.kinetics.weighting / variance

    def scaled(self, genes: Ints) -> Scaled:
        observations, power = self.observations, self.kinetics.power
        offset, usable = observations.offset[genes], observations.usable.T[genes]
        values = observations.to_model_scale(observations.levels[:, genes], power, genes).T
        measured = usable | ~usable.any(axis=1, keepdims=True)
        centre = values.mean(axis=1, dtype=float, where=measured)
        spread = values.std(axis=1, dtype=float, where=measured) + 1e-6
        response = np.ascontiguousarray((values - centre[:, None]) / spread[:, None], np.float32)
        full_range = ((1 + offset) ** power - offset**power) / spread
        precision = np.ascontiguousarray(self.precision * usable)
        return Scaled(response, precision, centre, spread, full_range, np.count_nonzero(precision, axis=1))

    def whitened(self, scaled: Scaled, chosen: Ints, constants: Floats | None = None) -> tuple[Array, Floats]:
        """Return genes x rows x [chosen columns, response] with white errors, and each log determinant.

        ``constants`` has a row for each gene, where they differ from the design's.
        """
        from grnkit.plugins.methods.kinetic.filters import whiten

        if constants is None:
            constants = np.tile(self.kinetics, (len(chosen), 1))
        chosen, gaps = np.array(chosen, np.intp, order="C"), self.observations.gaps
        return whiten(
            self.columns, self.first_outside, chosen, scaled.response, scaled.precision, gaps, constants
        )

    def ridges(self, scaled: Scaled, noise: Floats, columns: int) -> Floats:
        """Return, for each gene, noise over prior variance for the intercept and each further column."""
        ridge = noise / (self.kinetics.effect * scaled.full_range) ** 2
        ridges = np.repeat(ridge[:, None], columns, axis=1)
        ridges[:, 0] = _INTERCEPT_RIDGE
        return ridges

    def log_jacobian(self, genes: Ints, scaled: Scaled) -> float:
        """Return the log Jacobian from levels to responses, by which different powers can be compared."""
        observations, power = self.observations, self.kinetics.power
        logs = np.log(observations.levels.T[genes] + observations.offset[genes, None], dtype=float)
        slopes = np.log(power / scaled.spread)[:, None] + (power - 1) * logs
        return float(slopes.sum(axis=1, where=scaled.precision > 0) @ (1 - 1 / np.maximum(scaled.rows, 1)))


def _known_stimuli(observations: Observations) -> list[Array]:
    """A stimulus noted at a sample may have begun then, or just after the sample before."""
    parts, gaps = [], observations.gaps
    for dose in observations.samples.stimulus.T:
        dose = (dose - dose.min()) / np.ptp(dose) if np.ptp(dose) else (dose != 0).astype(float)
        from_then = np.where(gaps > 0, np.roll(dose, 1), np.where(gaps == START, 0, dose))
        parts.append(np.column_stack([from_then, dose]))
    return parts


def _hidden_influences(samples: Samples, most_pulses: float) -> list[Array]:
    """Whatever began a course, in each course and in all at once; each batch; and each cell type."""

    def pulses(courses: list[Ints]) -> Array:
        columns = np.zeros((len(samples), len(_PULSE_ENDS)))
        for rows in courses:
            steps = np.arange(len(rows) - 1)
            columns[rows[1:]] = steps[:, None] < np.multiply(_PULSE_ENDS, len(steps))
        return columns

    courses = [rows for rows in samples.courses.values() if len(rows) > 1]
    parts = [pulses([rows]) for rows in courses] if len(courses) <= most_pulses else []
    if len(courses) > 1:
        parts.append(pulses(courses))
    for labels in (samples.batch, samples.cell_type):
        groups = sorted(set(labels))
        if len(groups) > 1:
            parts += [np.equal(labels, group)[:, None].astype(float) for group in groups]
    return parts
