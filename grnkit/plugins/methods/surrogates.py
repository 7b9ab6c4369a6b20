"""Data in which each gene behaves as it did, but no gene has anything to do with another."""

from collections.abc import Hashable

import attrs
import numpy as np

from grnkit.core import Bools, Dataset, Floats, Ints, Samples, dense, is_sparse, positions, spread_out

_BLOCK_VALUES = 2_000_000
_OUTLYING = 3  # times as far
_FEWEST_FOR_OUTLIER = 10  # genes; fewer may all peak at once
_ENOUGH_COURSES = 8  # with fewer, two genes too often get their courses in much the same order


def surrogate(data: Dataset, random: np.random.Generator) -> Dataset:
    """Return the data with each gene's values rearranged, independently of the other genes.

    Where many time courses have the same times, each gene gets them in another order. Otherwise they are
    cosine-transformed, along time and across courses, and each coefficient gets a random sign. That keeps
    the spectrum, and so the autocorrelation, without joining a course's end to its start as a circular
    shift or Fourier phases would. Either way, courses with the same times keep their mean profile, since
    genes that all answer one stimulus are not thereby related. The gene's own values are then dealt out in
    the order of the result, which keeps their distribution (Theiler et al. 1992, Physica D 58, 77-94).

    Steady states change places. Replicates stay together, and a perturbed gene stays perturbed.
    An outlying sample stays whole, since it would make any two genes look related.
    """
    design, width = _Design.of(data.samples), max(1, _BLOCK_VALUES // len(data.samples))
    perturbed, blocks = data.samples.perturbed(), []
    outlying = _outlying(data)
    for start in range(0, len(data.genes), width):
        values = dense(data.values[:, start : start + width])
        own = np.repeat(outlying[:, None], values.shape[1], axis=1)
        for rows, at in zip(
            perturbed.values(), positions(perturbed, data.genes[start : start + width]), strict=True
        ):
            if at >= 0:
                own[rows, at] = True
        block = design.rearranged(values, own, random)
        blocks.append(type(data.values)(block) if is_sparse(data.values) else block)
    if not is_sparse(data.values):
        return attrs.evolve(data, values=np.hstack(blocks))
    from scipy import sparse

    return attrs.evolve(data, values=sparse.hstack(blocks, format="csc"))


def _outlying(data: Dataset) -> Bools:
    """Mark the samples in which the typical gene is much further from its median than in most samples."""
    if len(data.genes) < _FEWEST_FOR_OUTLIER:
        return np.zeros(len(data.samples), bool)
    genes = spread_out(len(data.genes), max(1, _BLOCK_VALUES // len(data.samples)))
    values = dense(data.values[:, genes])
    distances = abs(values - np.median(values, axis=0))
    typical = np.median(distances / (distances.mean(axis=0) + 1e-30), axis=1)
    usual = np.full(len(typical), np.median(typical))
    for rows in data.samples.courses.values():  # in a course, a peak that builds up is no outlier
        around = np.pad(typical[rows], 1, mode="reflect")
        usual[rows] = np.maximum(usual[rows], np.minimum(around[:-2], around[2:]))
    return (typical > _OUTLYING * usual) & (usual > 0)


@attrs.frozen(kw_only=True, eq=False)
class _Design:
    samples: Samples
    grids: list[Ints]  # courses x times of state numbers, for each set of times
    series: Ints  # a number for each sample's series

    @classmethod
    def of(cls, samples: Samples) -> _Design:
        grids: dict[Hashable, list[Ints]] = {}
        for rows in samples.courses.values():
            times, first = np.unique(samples.time[rows], return_index=True)
            grids.setdefault(times.tobytes(), []).append(samples.replicate_group[rows[first]])
        return cls(
            samples=samples,
            grids=[np.array(courses) for courses in grids.values()],
            series=np.unique(samples.series, return_inverse=True)[1],
        )

    def rearranged(self, values: Floats, own: Bools, random: np.random.Generator) -> Floats:
        state, steady = self.samples.replicate_group, self.samples.steady
        usual = np.where(own, np.median(values, axis=0), values)
        means = np.zeros((state.max() + 1, values.shape[1]))
        np.add.at(means, state, usual)
        means /= np.bincount(state)[:, None]
        scatter = self._scattered(usual - means[state], random)
        at_rest = np.unique(state[steady])
        means[at_rest] = random.permuted(means[at_rest], axis=0)
        centre = usual[~steady].mean(axis=0) if self.grids else 0.0
        for grid in self.grids:
            means[grid] = centre + _unrelated(means[grid] - centre, random)
        order = np.where(own, np.inf, means[state] + scatter)
        result = np.empty_like(values)
        for rows in (steady, ~steady):
            result[rows] = _in_order(np.where(own, np.inf, values)[rows], order[rows])
        return np.where(own, values, result)

    def _scattered(self, residuals: Floats, random: np.random.Generator) -> Floats:
        """Flip each series' departure from its condition, and shuffle samples that nothing tells apart."""
        alike = self.samples.replicate_group * (self.series.max() + 1) + self.series
        shuffled = np.empty_like(residuals)
        order = np.argsort(alike[:, None] + random.random(residuals.shape), axis=0)
        shuffled[np.argsort(alike)] = np.take_along_axis(residuals, order, axis=0)
        signs = random.choice([-1, 1], (self.series.max() + 1, residuals.shape[1]))[self.series]
        # Many cells at one time are skewed, and are shuffled already.
        return np.where((np.bincount(alike)[alike] > 1)[:, None], shuffled, shuffled * signs)


def _unrelated(courses: Floats, random: np.random.Generator) -> Floats:
    """``courses`` is courses x times x genes."""
    from scipy.fft import dctn, idctn

    if len(courses) >= _ENOUGH_COURSES:
        order = random.random((len(courses), 1, courses.shape[2])).argsort(axis=0)
        return np.take_along_axis(courses, order, axis=0)
    signs = random.choice([-1, 1], courses.shape)
    if len(courses) > 1:
        signs[0] = 1
    return idctn(signs * dctn(courses, axes=(0, 1), norm="ortho"), axes=(0, 1), norm="ortho")


def _in_order(values: Floats, order: Floats) -> Floats:
    """Rearrange each column of ``values`` to rank as that of ``order`` does."""
    result = np.empty_like(values)
    np.put_along_axis(result, np.argsort(order, axis=0, kind="stable"), np.sort(values, axis=0), axis=0)
    return result
