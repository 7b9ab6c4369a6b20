"""How each gene answers in the steady states where some gene is perturbed. Most stay where they were."""

from typing import Self

import attrs
import numpy as np

from grnkit.core import Array, Bools, Floats, Ints, positions, robust_spread
from grnkit.plugins.methods.kinetic.observations import START, Observations
from grnkit.plugins.methods.kinetic.smoothing import course_noise

_MOVED_WIDTH = 6.0  # the spread of a gene that a perturbation moves, in units of its noise
_FIRST_RATE, _RATES = 0.03, (1e-4, 0.7)  # of moved genes: the first guess, and the bounds
_ROW_CREDIT = 0.2  # moved genes credited to each perturbation, so that none has a rate of 0
_ITERATIONS = 5
_MANY_ROWS = 10  # steady states whose median can be taken for the unperturbed level
_BORROWED_ROWS = 20  # how many steady states the outside estimate of a gene's noise is worth
_LEAST_NOISE = 1e-3


@attrs.frozen(kw_only=True, eq=False)
class Responses:
    """Each array has a row for each of the perturbed steady states ``rows``."""

    rows: Ints
    regulator: Ints  # the one regulator that is perturbed, or -1
    deleted: Bools  # whether the perturbation is a knockout
    raised: Bools  # or an overexpression
    shifts: Array  # rows x genes, in units of the gene's noise; 0 for the perturbed gene itself
    moved: Array  # rows x genes, the probability that the shift is real
    reference: Floats  # per gene, its unperturbed value
    moved_regulators: Array  # `moved`, as regulators x rows

    @classmethod
    def of(cls, observations: Observations, values: Array) -> Self:
        samples = observations.samples
        rows = np.flatnonzero(samples.steady & samples.is_perturbed)
        reference, noise = _reference_and_noise(observations, values, rows)
        shifts = np.where(observations.usable[rows], (values[rows] - reference) / noise, 0).astype(np.float32)
        moved = _probability_moved(shifts) * observations.usable[rows]
        genes = (samples.knockout[row] + samples.knockdown[row] + samples.overexpression[row] for row in rows)
        alone = (names[0] if len(names) == 1 else "" for names in genes)
        return cls(
            rows=rows,
            regulator=positions(alone, [observations.genes[gene] for gene in observations.regulators]),
            deleted=np.array([bool(samples.knockout[row]) for row in rows], bool),
            raised=np.array([bool(samples.overexpression[row]) for row in rows], bool),
            shifts=shifts,
            moved=moved,
            reference=reference,
            moved_regulators=np.ascontiguousarray(moved[:, observations.regulators].T, dtype=float),
        )

    def shrunk(self, observations: Observations, values: Array, genes: Ints) -> Array:
        """Return ``values`` of these genes, with each shift scaled by the probability that it is real.

        Regulators are measured with noise too. Left in, it dilutes true effects and lets a sibling stand in.
        """
        result, reference = values.copy(), self.reference[genes]
        kept = np.where(observations.usable[self.rows][:, genes], self.moved[:, genes], 1)
        result[self.rows] = reference + kept * (values[self.rows] - reference)
        return result


def _probability_moved(shifts: Array) -> Array:
    """Fit a mixture of two normals, in which some perturbations move many genes and some genes move often."""
    log_ratio = shifts**2 * (1 - _MOVED_WIDTH**-2) / 2
    ratio = np.exp(np.minimum(log_ratio, 50)) / _MOVED_WIDTH
    moved = np.full_like(shifts, _FIRST_RATE)
    for _ in range(_ITERATIONS):
        of_row, of_gene = moved.sum(axis=1, keepdims=True), moved.sum(axis=0)
        row_rate = (of_row - moved + _ROW_CREDIT) / shifts.shape[1]
        rate = np.clip(row_rate * (of_gene - moved + 1) / (of_gene.mean() + 1), *_RATES)
        moved = rate * ratio / (rate * ratio + 1 - rate)
    return moved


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
    own = robust_spread(values[steady] - reference) + _LEAST_NOISE
    outside = course_noise(observations, values)
    share = len(steady) / (len(steady) + _BORROWED_ROWS)
    return reference, own**share * (np.median(own) if outside is None else outside) ** (1 - share)
