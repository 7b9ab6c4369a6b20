"""Single knockouts, set against the level and spread that each target usually has."""

from collections.abc import Mapping
from typing import Self

import attrs
import numpy as np

from grnkit.core import Dataset, Floats, Ints, Matrix, dense


def single_knockouts(data: Dataset) -> dict[str, list[int]]:
    """Return, for each regulator that has any, the steady states in which it alone is knocked out."""
    regulators, rows = set(data.regulators), _steady_rows_by_knockout(data)
    return {genes[0]: found for genes, found in rows.items() if len(genes) == 1 and genes[0] in regulators}


def _steady_rows_by_knockout(data: Dataset) -> dict[tuple[str, ...], list[int]]:
    samples = data.samples
    rows: dict[tuple[str, ...], list[int]] = {}
    for row in np.flatnonzero(samples.steady * samples.weight).tolist():
        if not samples.knockdown[row] and not samples.overexpression[row]:
            rows.setdefault(samples.knockout[row], []).append(row)
    return rows


@attrs.frozen(kw_only=True, eq=False)
class KnockoutScreen:
    values: Matrix  # samples x targets
    rows: Mapping[str, list[int]]  # by knocked-out regulator
    wild_type: list[int]
    median: Floats
    spread: Floats

    @classmethod
    def of(cls, data: Dataset) -> Self:
        states = data.used().averaged()
        groups = _steady_rows_by_knockout(states)
        pool = [row for genes, rows in groups.items() if len(genes) <= 1 for row in rows]
        pooled = dense(states.values[np.r_[pool, _wild_type_starts(states, pool)].astype(np.intp)])
        targets = np.isin(data.genes, data.targets)
        return cls(
            values=data.columns(data.targets),
            rows=single_knockouts(data),
            wild_type=_steady_rows_by_knockout(data).get((), []),
            median=np.median(pooled, axis=0)[targets],
            spread=pooled.std(axis=0, ddof=int(len(pooled) > 1))[targets],
        )

    def z(self, regulator: str) -> Floats:
        change = dense(self.values[self.rows[regulator]]).mean(axis=0) - self.median
        return np.divide(change, self.spread, out=np.zeros_like(change), where=self.spread > 0)


def _wild_type_starts(states: Dataset, pool: list[int]) -> Ints:
    """Return the first points that are no further from the usual state than twice a typical knockout is."""
    perturbed = states.samples.is_perturbed
    starts = np.array([r[0] for r in states.samples.courses.values() if not perturbed[r[0]]], np.intp)
    steady = dense(states.values[pool])
    usual = np.median(steady, axis=0)
    typical = np.median(np.abs(steady - usual).mean(axis=1))
    return starts[np.abs(dense(states.values[starts]) - usual).mean(axis=1) <= 2 * typical]
