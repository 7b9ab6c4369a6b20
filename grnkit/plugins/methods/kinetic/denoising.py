"""Regulators are measured with noise too. Left in, it dilutes true effects and lets a sibling stand in."""

from typing import Self

import attrs
import numpy as np

from grnkit.core import Array, Floats, Ints, positions, robust_spread
from grnkit.plugins.methods.kinetic.observations import START, Observations, is_perturbed

_SHORTEST_COURSE = 13  # in a shorter one, real change would be taken for noise
_SMOOTHING = 0.7  # going all the way would also remove the fast fluctuations that targets do follow
_MOVED_SCALE = 6.0  # the spread of a gene that a perturbation moves, in units of its noise
_MANY_ROWS = 10  # steady states whose median can be taken for the unperturbed level
_BORROWED_ROWS = 20  # how many steady states the outside estimate of a gene's noise is worth


def course_noise(observations: Observations, values: Array) -> Floats | None:
    """Return each column's noise from its second differences in time, if there are enough of them."""
    bends = [np.diff(values[rows], 2, axis=0) for rows in _long_courses(observations)]
    return robust_spread(np.vstack(bends)) / np.sqrt(6) + 1e-4 if bends else None


def smoothed_courses(observations: Observations, values: Array) -> Array:
    """Smooth each course of each column by a Gaussian process, averaged over lengths and amplitudes.

    Distance is counted in samples, since people sample densely where they expect fast change.
    """
    result = values.copy()
    if (noise := course_noise(observations, values)) is None:
        return result
    centre = np.median(values[~observations.samples.steady], axis=0)
    amplitudes = np.array([0.3, 1, 3, 10, 30, 100, 300])[:, None]
    for rows in _long_courses(observations):
        distance, parts, evidence = abs(rows[:, None] - rows) * np.sqrt(3), [], []
        for length in (2, 5, 12):
            spectrum, axes = np.linalg.eigh((1 + distance / length) * np.exp(-distance / length))
            rotated, variance = axes.T @ (values[rows] - centre), 1 + amplitudes * spectrum
            evidence.append(-((1 / variance) @ (rotated / noise) ** 2 + np.log(variance).sum(1)[:, None]) / 2)
            parts.append((axes, rotated, variance))
        weights = np.exp(evidence - np.max(evidence, axis=(0, 1)))
        weights /= weights.sum(axis=(0, 1))
        for (axes, rotated, variance), weight in zip(parts, weights, strict=True):
            result[rows] -= _SMOOTHING * axes @ (rotated * ((1 / variance).T @ weight))
    return result


def _long_courses(observations: Observations) -> list[Ints]:
    return [rows for rows in observations.samples.courses.values() if len(rows) >= _SHORTEST_COURSE]


@attrs.frozen(kw_only=True, eq=False)
class Responses:
    """How each gene answers in the steady states where some gene is perturbed. Most stay where they were."""

    rows: Ints
    regulator: Ints  # per row, the one regulator that is perturbed in it, or -1
    reference: Floats  # per gene, its unperturbed value
    shifts: Array  # rows x genes, in units of the gene's noise; 0 for the perturbed gene itself
    moved: Array  # rows x genes, the probability that the shift is real
    moved_regulators: Array  # the same, as regulators x rows

    @classmethod
    def of(cls, observations: Observations, values: Array) -> Self:
        steady = observations.samples.steady
        rows = np.flatnonzero(steady & np.fromiter(is_perturbed(observations.samples), bool))
        reference, noise = _reference_and_noise(observations, values, rows)
        shifts = np.where(observations.usable[rows], (values[rows] - reference) / noise, 0).astype(np.float32)
        ratio = np.exp(np.minimum(shifts**2 * (1 - _MOVED_SCALE**-2) / 2, 50)) / _MOVED_SCALE
        moved = np.full_like(shifts, 0.03)
        for _ in range(5):  # some perturbations move many genes, and some genes are moved by many
            of_row, of_gene = moved.sum(axis=1, keepdims=True), moved.sum(axis=0)
            rate = (
                (of_row - moved + 0.2)
                / len(observations.genes)
                * (of_gene - moved + 1)
                / (of_gene.mean() + 1)
            )
            rate = np.clip(rate, 1e-4, 0.7)
            moved = rate * ratio / (rate * ratio + 1 - rate)
        moved *= observations.usable[rows]
        samples = observations.samples
        genes = (samples.knockout[row] + samples.knockdown[row] + samples.overexpression[row] for row in rows)
        alone = (names[0] if len(names) == 1 else "" for names in genes)
        return cls(
            rows=rows,
            regulator=positions(alone, [observations.genes[gene] for gene in observations.regulators]),
            reference=reference,
            shifts=shifts,
            moved=moved,
            moved_regulators=np.ascontiguousarray(moved[:, observations.regulators].T, dtype=float),
        )

    def shrunk(self, observations: Observations, values: Array, genes: Ints) -> Array:
        """Return ``values`` of these genes, with each shift scaled by the probability that it is real."""
        result, reference = values.copy(), self.reference[genes]
        kept = np.where(observations.usable[self.rows][:, genes], self.moved[:, genes], 1)
        result[self.rows] = reference + kept * (values[self.rows] - reference)
        return result


def _reference_and_noise(observations: Observations, values: Array, perturbed: Ints) -> tuple[Floats, Floats]:
    if not len(perturbed):
        return np.zeros(values.shape[1]), np.ones(values.shape[1])
    steady = np.flatnonzero(observations.samples.steady)
    if len(perturbed) >= _MANY_ROWS:  # the others may be of any condition
        steady = perturbed
    pool = steady
    if len(steady) < _MANY_ROWS:  # too few for a median to ignore the moved ones: prefer the controls
        controls = np.setdiff1d(np.r_[steady, np.flatnonzero(observations.gaps == START)], perturbed)
        pool = controls if len(controls) else steady
    reference = np.median(values[pool], axis=0)
    own = robust_spread(values[steady] - reference) + 1e-3
    outside = course_noise(observations, values)
    share = len(steady) / (len(steady) + _BORROWED_ROWS)
    return reference, own**share * (np.median(own) if outside is None else outside) ** (1 - share)
