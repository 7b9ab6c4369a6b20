from collections.abc import Iterator
from typing import Literal

import attrs
import numpy as np

from grnkit.core import Dataset, Ints, Problems, Run, Samples
from grnkit.plugins.models.rows import RowModel

_MIN_STEADY = 20


@attrs.frozen(kw_only=True)
class Static(RowModel):
    """Explain a target's level by its regulators' levels in the same sample: X_n = F_n(X). Time is ignored.

    `weights` says how much each sample counts. `stimuli` adds the sheet's inputs as regulators.
    `own_perturbation` leaves out, or keeps, the samples in which the target itself is perturbed.
    `self_input` makes the target an input too. `priors` steer which inputs a forest tries.
    The m `replicates` of a state `share` one sample's weight, are merged into their `average`,
    or count as `separate` evidence. With `samples = "steady"` only the steady states are rows, if there are
    20 or more; the priors still see everything.
    """

    name = "static"

    replicates: Literal["share", "average", "separate"] = "share"
    samples: Literal["all", "steady"] = "all"

    def caveats(self, data: Dataset) -> Iterator[str]:
        yield from super().caveats(data)
        if self.samples == "steady" and not data.samples.steady.all() and not _has_enough_steady_states(data):
            yield f"There are under {_MIN_STEADY} steady states, so the regression used the time points too."

    def problems(self, data: Dataset, run: Run) -> Problems:
        rows = data = data.used()
        if self.samples == "steady" and _has_enough_steady_states(data):
            rows = data.take(np.flatnonzero(data.samples.steady))
        rows = rows.averaged() if self.replicates == "average" else rows
        weights = self.sample_weights(rows) / _copies(rows.samples)
        if self.replicates == "share":
            group = rows.samples.replicate_group
            weights = weights / np.bincount(group)[group]
        return Problems(
            responses=rows.columns(data.targets), weights=weights, **self.shared_parts(rows, data)
        )


def _copies(samples: Samples) -> Ints:
    """A time 0 that starts several series has a row in each, but was measured once."""
    starts, copies = np.flatnonzero(samples.time == 0), np.ones(len(samples), np.intp)
    _, sample, counts = np.unique(
        [samples.names[row] for row in starts], return_inverse=True, return_counts=True
    )
    copies[starts] = counts[sample]
    return copies


def _has_enough_steady_states(data: Dataset) -> bool:
    return int(np.count_nonzero(data.samples.steady * data.samples.weight)) >= _MIN_STEADY
