from collections.abc import Iterator
from typing import Literal

import attrs
import numpy as np

from grnkit.core import Dataset, InputError, Run, Smoother, dense, is_sparse, positions, require_finite, some
from grnkit.plugins.models.decay.decay import Decay, RateProblems
from grnkit.plugins.models.decay.fixed import Fixed
from grnkit.plugins.models.decay.range import Range
from grnkit.plugins.models.rows import RowModel
from grnkit.plugins.searchers.limits import count_states
from grnkit.plugins.smoothers.local_linear import LocalLinear

_MAX_DENSIFIED = 30_000_000  # values


@attrs.frozen(kw_only=True)
class Ode(RowModel):
    """Explain a target's production by its regulators: dX_n/dt + beta_n X_n = F_n(X).

    X_n is the target's level, beta_n its decay rate, and F_n a function of all regulators' levels X.
    `smoother` gives the values and slopes of each series; a steady state has slope 0. `decay` gives
    beta. `replicates` of a condition are merged into their `average`, or each series is `separate`.
    `weights`, `stimuli`, `own_perturbation`, `self_input` and `priors` are as in the `static` Model.
    """

    name = "ode"

    smoother: Smoother = attrs.Factory(LocalLinear)
    decay: Decay = attrs.Factory(Range)
    replicates: Literal["average", "separate"] = "average"

    def check(self, data: Dataset) -> None:
        super().check(data)
        data = data.used()
        if len(_single_times(data)) == len(data.samples.courses):
            raise InputError(
                "This recipe needs time series, but no series in the data has two or more times."
                " Give a sample sheet with `series` and `time`, or use a recipe for steady states,"
                " such as `default` or `genie3`."
            )
        states = count_states(data)
        if is_sparse(data.values) and states * len(data.genes) > _MAX_DENSIFIED:
            raise InputError(
                f"This recipe would hold {states:,} states x {len(data.genes):,} genes as a dense table."
                " Use `--only series`, or `grnboost2` or `genie3`, which keep sparse data sparse."
            )

    def caveats(self, data: Dataset) -> Iterator[str]:
        yield from super().caveats(data)
        single = _single_times(data.used())
        if single:
            yield f"Series with a single time have no slope, and were left out: {some(single)}."

    def problems(self, data: Dataset, run: Run) -> RateProblems:
        data = data.used()
        if self.replicates == "separate":
            own = tuple(s or n for s, n in zip(data.samples.series, data.samples.names, strict=True))
            data = attrs.evolve(data, samples=attrs.evolve(data.samples, condition=own))
        states, group = data.averaged(), data.samples.replicate_group
        # A sheet's weights differ between replicates, so the state gets their mean.
        weights = np.bincount(group, self.sample_weights(data)) / np.bincount(group)
        values = np.array(dense(states.values))
        usable = states.samples.steady
        slopes = np.zeros_like(values)
        for rows in states.samples.courses.values():
            if len(rows) > 1:
                smoothed = self.smoother.checked_smooth(states.samples.time[rows], values[rows], data.genes)
                values[rows], slopes[rows] = smoothed.values, smoothed.slopes
                usable[rows] = True if smoothed.usable is None else smoothed.usable
        with self.decay.attributing_errors():
            rates = self.decay.rates(data, attrs.evolve(self, decay=Fixed()), run)
            require_finite("rates", rates, (len(data.targets),), data.targets)
        kept = np.ix_(np.flatnonzero(usable), positions(data.targets, data.genes))
        return RateProblems(
            responses=slopes[kept] + rates * values[kept],
            levels=values[kept],
            weights=weights[usable],
            facts={"decay": rates},
            **self.shared_parts(attrs.evolve(states, values=values).take(np.flatnonzero(usable)), data),
        )


def _single_times(data: Dataset) -> list[str]:
    return [name for name, rows in data.samples.courses.items() if np.ptp(data.samples.time[rows]) == 0]
