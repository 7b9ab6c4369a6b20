"""Contracts of Smoothers and Transforms."""

from types import MappingProxyType

import numpy as np
from hypothesis import strategies as st

from grnkit.core import Dataset, Floats, Smoothed, Smoother, Transform, dense, is_sparse, require_finite
from grnkit.testing import strategies
from grnkit.testing.contracts.base import Contract, MatrixContract, as_sparse, holds, require, require_same
from grnkit.testing.values import differences

type Course = tuple[Floats, Floats]


class SmootherContract(Contract[Smoother]):
    interface = Smoother
    arguments = MappingProxyType({"course": strategies.time_courses()})

    def call(self, course: Course) -> Smoothed:
        return self.component.checked_smooth(*course)

    def validate(self, smoothed: Smoothed, course: Course) -> None:
        if smoothed.usable is not None:
            require_finite("usable times", smoothed.usable, course[0].shape)
            require(
                smoothed.usable.dtype == bool and smoothed.usable.any(), "`usable` is no mask, or is empty"
            )

    @holds(times=strategies.times(), level=st.sampled_from([1.0, 0.0, -2.5, 700.0]))
    def keeps_constants(self, times: Floats, level: float) -> None:
        """A constant gene keeps its value, and has slope 0."""
        values = np.full((len(times), 1), level)
        smoothed = self.call((times, values.copy()))
        require_same(values, smoothed.values, "the gene")
        require_same(0 * values, smoothed.slopes, "its slope")

    @holds(times=strategies.times(), slope=st.sampled_from([1.0, -3.0]))
    def follows_a_trend(self, times: Floats, slope: float) -> None:
        """On two opposite straight lines, values go the right way, and slopes are within a factor of two."""
        slopes = np.array([slope, -slope])
        smoothed = self.call((times, times[:, None] * slopes))
        found = np.median(smoothed.slopes, axis=0)
        require(((found / slopes >= 0.5) & (found / slopes <= 2)).all(), f"the median slopes are {found}")
        rise = smoothed.values[-1] - smoothed.values[0]
        require((rise / slopes > 0).all(), f"from first to last, the values change by {rise}")

    # Powers of two change no digit, so rounding cannot settle a tie the other way.
    @holds(usual=True, unit=st.sampled_from([64.0, 1 / 64]))
    def ignores_time_unit(self, course: Course, unit: float) -> None:
        """With times multiplied by `unit`, values stay the same and slopes are divided by it."""
        first, second = self.call(course), self.call((course[0] * unit, course[1]))
        require_same(first.values, second.values, "values")
        require_same(first.slopes, second.slopes * unit, "slopes, per old unit,")

    @holds(usual=True)
    def ignores_time_origin(self, course: Course) -> None:
        """It does not matter at what time the clock started."""
        require_same(self.call(course), self.call((course[0] + 32, course[1])))

    @holds(usual=True)
    def ignores_gene_order(self, course: Course) -> None:
        """Genes in reverse order give the same result in reverse order."""
        first, second = self.call(course), self.call((course[0], course[1][:, ::-1].copy()))
        require_same(first.values, second.values[:, ::-1], "values")
        require_same(first.slopes, second.slopes[:, ::-1], "slopes")


class TransformContract(MatrixContract[Transform]):
    interface = Transform
    # Correcting for sequencing depth takes some dozens of genes.
    arguments = MappingProxyType(
        {"data": strategies.datasets(missing=True) | strategies.datasets(32, 32, missing=True)}
    )
    effort = 0.5

    def call(self, data: Dataset) -> Dataset:
        return self.component.checked_apply(data)

    def validate(self, changed: Dataset, data: Dataset) -> None:
        require(not np.isinf(dense(changed.values)).any(), "some values are infinite")
        if not np.isnan(data.values).any():
            require(not np.isnan(dense(changed.values)).any(), "some values have become NaN")

    @holds(usual=True)
    def keeps_sparse_data_sparse(self, data: Dataset) -> None:
        """Sparse values stay sparse, or are refused: made dense, they may not fit in memory."""
        require(is_sparse(self.call(as_sparse(data)).values), "they have become dense")

    @holds(usual=True)
    def says_what_it_did(self, data: Dataset) -> None:
        """If it changes the data, it adds a note with `data.noting`."""
        changed = self.call(data)
        if changed.notes == data.notes:
            for change in differences(data, changed, 0, "data"):
                require(False, f"there is no note, but {change}")

    @holds(effort=0.1, may_refuse=True, seed=strategies.seeds())
    def keeps_values_with_their_names(self, seed: int) -> None:
        """On random counts, a gene's new values rise with its old ones, matched by the names of samples."""
        counts = np.random.default_rng(seed).integers(100, 1000, (20, 40))
        data = Dataset.build(counts, (f"G{number + 1}" for number in range(40)), scale="counts")
        correlations = self.call(data).to_frame().corrwith(data.to_frame())
        require(not correlations.median() < 0.5, f"their median correlation is {correlations.median():.2f}")
