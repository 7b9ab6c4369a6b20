"""Any design as rows of distinct states, free of the units of time and expression."""

from functools import cached_property
from typing import Self

import attrs
import numpy as np

from grnkit.core import Array, Bools, Dataset, Floats, Ints, Samples, dense, positions, spread_out
from grnkit.plugins.methods.kinetic.scale import LevelScale, ScaleRule

START, STEADY = 0.0, -1.0  # the gap of a row that has no predecessor
_MOST_TIMES, _BINS = 150, 40  # a longer course, such as cells on a pseudotime, is pooled into bins
_MOST_STEADY = 1000
_OFFSET = 0.1  # of a gene's mean
_ALL = slice(None)
_MOST_REPLICATES = 12  # more samples per time than this are taken for cells


@attrs.frozen(kw_only=True, eq=False)
class Observations:
    """One row per state, replicates averaged: each course in time order, then the steady states.

    ``levels`` run from 0 (absent) to 1 (the gene's greatest), and ``gaps`` count median time steps.
    Both are rounded to single precision, so that a change of units leaves the very same numbers.
    """

    samples: Samples
    genes: tuple[str, ...]
    regulators: Ints  # this and the next index `genes`
    targets: Ints
    levels: Array  # rows x genes
    offset: Array  # per gene, added to its levels before they are raised to a power
    scale: LevelScale
    perturbed: Bools  # rows x genes: the gene itself is perturbed, so its regulators do not set its level
    usable: Bools  # rows x genes: neither perturbed nor filled in
    gaps: Floats  # since the previous row, or START, or STEADY
    step: float
    replicates: Floats  # this and the next are per row, relative to the median
    weight: Floats
    courses_of_cells: bool
    weighted_samples: int
    row_of_sample: Ints  # -1 where a sample was not used

    @classmethod
    def of(cls, data: Dataset, scale_of: ScaleRule = LevelScale.of) -> Self:
        pooled = _pooled(data.samples)
        used = _used(pooled)
        kept = attrs.evolve(data, samples=pooled).take(used)
        states, group = kept.averaged(), kept.samples.replicate_group
        order = np.concatenate([*states.samples.courses.values(), np.flatnonzero(states.samples.steady)])
        states, counts = states.take(order), np.bincount(group)[order]
        row_of_sample = np.full(len(data.samples), -1)
        row_of_sample[used] = np.argsort(order)[group]

        values, absent = dense(states.values), _marked(states, "knockout")
        scale = scale_of(values, absent, data)
        levels = scale.levels(values)
        levels[absent] = 0
        perturbed = _marked(states)

        gaps = np.full(len(order), STEADY)
        for rows in states.samples.courses.values():
            gaps[rows] = np.r_[START, np.diff(states.samples.time[rows])]
        step = float(np.median(gaps[gaps > 0])) if (gaps > 0).any() else 1.0
        gaps[gaps > 0] = (gaps[gaps > 0] / step).astype(np.float32)
        return cls(
            samples=states.samples,
            genes=data.genes,
            regulators=positions(data.regulators, data.genes),
            targets=positions(data.targets, data.genes),
            levels=levels,
            offset=_OFFSET * levels.mean(axis=0) + np.float32(1e-6),
            scale=scale,
            perturbed=perturbed,
            usable=~perturbed if states.filled is None else ~(perturbed | states.filled),
            gaps=gaps,
            step=step,
            replicates=counts / np.median(counts),
            weight=states.samples.weight / np.median(states.samples.weight),
            courses_of_cells=bool(counts[gaps > 0].sum() > _MOST_REPLICATES * (gaps > 0).sum()),
            weighted_samples=int(np.count_nonzero(data.samples.weight)),
            row_of_sample=row_of_sample,
        )

    @property
    def has_times(self) -> bool:
        return bool((self.gaps > 0).any())

    @property
    def share_used(self) -> float:
        """The share of the samples with any weight that were not thinned out."""
        return float((self.row_of_sample >= 0).sum() / self.weighted_samples)

    def to_model_scale(self, levels: Array, power: float, genes: Ints | slice = _ALL) -> Array:
        """Return (level + offset)^power. The last axis is over ``genes``."""
        return (levels + self.offset[genes]) ** power

    def to_levels(self, values: Array, power: float, genes: Ints) -> Array:
        """Undo ``to_model_scale``."""
        return np.maximum(np.maximum(values, 0) ** (1 / power) - self.offset[genes], 0)

    @cached_property
    def regulator_of_target(self) -> Ints:
        """Where each target stands among the regulators, or -1."""
        place = np.full(len(self.genes), -1)
        place[self.regulators] = np.arange(len(self.regulators))
        return place[self.targets]


def _marked(data: Dataset, *kinds: str) -> Bools:
    """Return samples x genes: where a gene is perturbed in one of these ways."""
    marked, rows = np.zeros(data.values.shape, bool), data.samples.perturbed(*kinds)
    for gene, column in zip(rows, positions(rows, data.genes), strict=True):
        if column >= 0:
            marked[rows[gene], column] = True
    return marked


def _pooled(samples: Samples) -> Samples:
    """Make replicates of cells that are close in time, and of many cells with the same perturbation."""
    time, condition = samples.time.copy(), samples.condition
    for rows in samples.courses.values():
        distinct, rank = np.unique(time[rows], return_inverse=True)
        if len(distinct) > _MOST_TIMES:
            bins = rank * _BINS // len(distinct)
            time[rows] = (np.bincount(bins, time[rows]) / np.bincount(bins))[bins]
    if samples.steady.sum() > _MOST_STEADY:
        alike = samples.steady & samples.is_perturbed
        condition = tuple("" if pool else name for pool, name in zip(alike, condition, strict=True))
    return attrs.evolve(samples, time=time, condition=condition)


def _used(samples: Samples) -> Ints:
    """Leave out samples of weight 0, and thin out a surplus of unperturbed steady states."""
    used, group = samples.weight > 0, samples.replicate_group
    plain = used & samples.steady & ~samples.is_perturbed
    if len(states := np.unique(group[plain])) > _MOST_STEADY:
        used &= ~plain | np.isin(group, states[spread_out(len(states), _MOST_STEADY)])
    return np.flatnonzero(used)
