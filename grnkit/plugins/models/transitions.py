"""Which sample follows which."""

from collections.abc import Iterator, Mapping
from typing import Self

import attrs
import numpy as np

from grnkit.core import Dataset, InputError, Ints, counted, some


@attrs.frozen(kw_only=True, eq=False)
class Transitions:
    """Pairs of rows of ``states``: neighbours in a time course, and each steady state with itself.

    Replicates are averaged into one state. A state of weight 0 is in no pair.
    """

    states: Dataset
    before: Ints
    after: Ints

    @classmethod
    def of(cls, data: Dataset) -> Self:
        states = data.averaged()
        courses, steady = states.samples.courses.values(), np.flatnonzero(states.samples.steady)
        before = np.concatenate([*(rows[:-1] for rows in courses), steady])
        after = np.concatenate([*(rows[1:] for rows in courses), steady])
        usable = (states.samples.weight[before] > 0) & (states.samples.weight[after] > 0)
        return cls(states=states, before=before[usable], after=after[usable])

    def __len__(self) -> int:
        return len(self.before)

    @property
    def timed(self) -> Ints:
        """The transitions that belong to a time course."""
        return np.flatnonzero(self.before != self.after)

    def left_out(self) -> Mapping[str, Ints]:
        """Return the transitions that say nothing of a gene's rule: it is perturbed, or was not measured."""
        unusable = {}
        for gene, rows in self.states.samples.perturbed().items():
            unusable[gene] = np.isin(self.before, rows) | np.isin(self.after, rows)
        if self.states.filled is not None:
            for at in np.flatnonzero(self.states.filled.any(axis=0)):
                gene = self.states.genes[at]
                unusable[gene] = self.states.filled[self.after, at] | unusable.get(gene, False)
        return {gene: np.flatnonzero(mask) for gene, mask in unusable.items()}

    def caveats(self) -> Iterator[str]:
        """Say where the design does not fit a model that moves in equal steps."""
        samples = self.states.samples
        single = [name for name, rows in samples.courses.items() if len(rows) == 1]
        if single:
            yield f"A series of one time point has no transition, so these add none: {some(single)}."
        steps = (samples.time[self.after] - samples.time[self.before])[self.timed]
        if len(steps) and steps.max() > 1.1 * steps.min():
            yield (
                f"The time steps are uneven, from {steps.min():g} to {steps.max():g}, but this method counts"
                " each as one step. The recipes default and dyngenie3 use the real times."
            )


def require_series(data: Dataset, who: str) -> None:
    """Refuse data for a method that learns from time series alone."""
    count = len(Transitions.of(data).timed)
    if count < 2:
        holds = "only one step from a time point to the next" if count else "none"
        raise InputError(
            f"{who} needs time series, but the data has {holds}. A series of one time point does not count."
            " For steady states use the recipe default or genie3."
        )


def series_caveats(data: Dataset) -> Iterator[str]:
    """Give the caveats of a method that learns from time series alone."""
    yield from Transitions.of(data).caveats()
    steady = int(data.samples.steady.sum())
    if steady:
        yield f"This method uses only time series, and passes over {counted(steady, 'steady state')}."
