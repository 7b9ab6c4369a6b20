"""Candidates by who changes first, and regulators by a Bayesian score at that time lag."""

from collections.abc import Iterator
from hashlib import sha256
from typing import ClassVar, Self

import attrs
import numpy as np
from attrs.validators import ge, gt, le, lt

from grnkit.core import (
    Array,
    Arrays,
    Block,
    Bools,
    Dataset,
    Floats,
    InputError,
    Ints,
    Method,
    Network,
    Run,
    Task,
    dense,
    positions,
)
from grnkit.plugins.methods.search import level_signs
from grnkit.plugins.models.transitions import require_series, series_caveats
from grnkit.plugins.searchers.limits import require_feasible, require_room
from grnkit.plugins.searchers.marginal_likelihood import (
    LOG_TIE,
    MarginalLikelihood,
    cost_per_set,
    count_sets,
    pack,
    pool_size,
)

_SHORT_SERIES = 20  # points
_SECONDS_PER_SEARCH, _SECONDS_PER_SET = 3e-4, 2e-9


@attrs.frozen(kw_only=True)
class Onset(Method):
    """A dynamic Bayesian network whose candidates and time lags come from each gene's first change.

    A gene first changes where it reaches `up` times, or falls to `down` times, its mean over the series.
    A target's candidates change no later than it does, and their lag is the difference, or `min_lag` if that
    is more. Levels are above or below the mean. Among the candidates of each lag, the set of up to `size`
    with the highest BDeu score is selected if it beats the empty set, and its edges score that gain. Series
    are taken one by one, and their gains add up. Past `max_sets`, sets are screened as in `exhaustive`.
    """

    name = "onset"
    citation = "Zou & Conzen (2005), Bioinformatics 21, 71-79"

    up: float = attrs.field(default=1.2, validator=gt(1))
    down: float = attrs.field(default=0.7, validator=[ge(0), lt(1)])
    min_lag: int = attrs.field(default=1, validator=ge(0))
    size: int = attrs.field(default=3, validator=[ge(1), le(8)])
    max_sets: int = attrs.field(default=5_000_000, validator=ge(1))

    def check(self, data: Dataset) -> None:
        require_series(data, "The method `onset` (recipe dbn)")
        if data.scale == "log" or data.values.min() < 0:
            raise InputError(
                "The method `onset` (recipe dbn) looks for fold changes, so it needs values that are neither"
                " logarithms nor negative. Give unlogged values, or use the recipe exhaustive."
            )
        require_room(data)
        columns, seconds = len(data.regulators), 0.0
        for rows in data.samples.courses.values():
            points = len(np.unique(data.samples.time[rows]))
            for size in range(1, min(self.size, columns) + 1):
                cost = cost_per_set(points, 2, size)
                sets = count_sets(columns, size, pool_size(columns, size, self.max_sets / cost))
                seconds += _SECONDS_PER_SEARCH + _SECONDS_PER_SET * cost * sets
        require_feasible(data, "The method `onset`", seconds * len(data.targets))

    def caveats(self, data: Dataset) -> Iterator[str]:
        return series_caveats(data)

    def infer(self, data: Dataset, run: Run) -> Network:
        result, notes = run.per_target(_SearchLags(self), data), []
        selected = result["gain"].T > 0
        if result["screened"].any():
            notes.append("Some time lags had too many sets of candidates to score, and were screened.")
        if not selected.any():
            notes.append(
                f"No edge is selected: too few genes reach {self.up:g} or {self.down:g} times their mean, or"
                " no set of them explains a target. That is no evidence that the genes are unconnected."
            )
        return Network(
            regulators=data.regulators,
            targets=data.targets,
            scores=result["gain"].T,
            meaning="gain in log marginal likelihood",
            signs=result["sign"].T,
            selected=selected,
            notes=tuple(notes),
        )


@attrs.frozen(kw_only=True, eq=False)
class _Onsets:
    """When some genes first change in one series, and their levels: 1 above the mean."""

    onsets: Ints  # the point of each one's first change, or -1
    levels: Array

    @classmethod
    def of(cls, values: Floats, weighted: Bools, method: Onset) -> Self:
        mean = values[weighted].mean(axis=0)
        # The slack keeps a change of units from moving a value across a threshold.
        high = values >= method.up * mean * (1 - 1e-12)
        low = values <= method.down * mean * (1 + 1e-12)
        changed = (high | low) & (mean > 0) & weighted[:, None]
        levels = (values > mean * (1 + 1e-12)).astype(np.int8)
        return cls(onsets=np.where(changed.any(axis=0), changed.argmax(axis=0), -1), levels=levels)


@attrs.frozen(eq=False)
class _Series:
    regulators: _Onsets
    targets: _Onsets
    planes: Array  # the regulators' levels as bits
    weighted: Bools  # the points of positive weight
    perturbed: dict[str, list[int]]
    # A short series allows few patterns of levels, so most of a genome's searches repeat an earlier one.
    searched: dict[bytes, tuple[Ints, float, bool]] = attrs.Factory(dict)


@attrs.frozen
class _SearchLags(Task):
    label: ClassVar[str] = "Searching"

    method: Onset

    def prepare(self, data: Dataset, run: Run) -> tuple[list[_Series], Ints, int]:
        states, courses = data.averaged(), []
        values = [dense(states.columns(genes)) for genes in (data.regulators, data.targets)]
        for rows in states.samples.courses.values():
            weighted = states.samples.weight[rows] > 0
            if weighted.sum() > 1:
                regulators, targets = (_Onsets.of(part[rows], weighted, self.method) for part in values)
                perturbed = states.samples.take(rows).perturbed()
                courses.append(_Series(regulators, targets, pack(regulators.levels, 2), weighted, perturbed))
        return courses, positions(data.targets, data.regulators), len(data.regulators)

    def solve(self, shared: tuple[list[_Series], Ints, int], block: Block) -> Arrays:
        courses, own, width = shared
        gains, votes = np.zeros((2, len(block.names), width))
        screened = np.zeros(len(block.names), bool)
        for row, (index, name) in enumerate(zip(block.indices, block.names, strict=True)):
            others = np.arange(width) != own[index]
            for course in courses:
                for candidates, outcomes in self._by_lag(course, index, name, others):
                    best, gain, whole = self._cached_best_set(course, outcomes, candidates)
                    shown = course.regulators.levels[:, best][outcomes >= 0]
                    gains[row, best] += gain
                    votes[row, best] += gain * level_signs(shown, outcomes[outcomes >= 0].astype(float))
                    screened[row] |= not whole
            gains[row, ~others] = np.nan
        return {"gain": gains, "sign": np.sign(votes).astype(np.int8), "screened": screened}

    def _by_lag(self, course: _Series, index: int, name: str, others: Bools) -> Iterator[tuple[Ints, Array]]:
        """For each lag, yield its candidates and the target's level that far after each point, or -1."""
        onsets, onset = course.regulators.onsets, course.targets.onsets[index]
        early = np.flatnonzero(others & (onsets >= 0) & (onsets <= onset))
        lags = np.maximum(onset - onsets[early], self.method.min_lag)
        usable = course.weighted.copy()
        usable[course.perturbed.get(name, [])] = False
        levels = np.where(usable, course.targets.levels[:, index], -1)
        for lag in np.unique(lags[lags < len(levels)]).tolist():
            outcomes = np.where(usable, np.append(levels[lag:], np.full(lag, -1)), -1).astype(np.int8)
            if (outcomes == 0).any() and (outcomes == 1).any():
                yield early[lags == lag], outcomes

    def _cached_best_set(
        self, course: _Series, outcomes: Array, candidates: Ints
    ) -> tuple[Ints, float, bool]:
        if len(course.weighted) > _SHORT_SERIES:
            return self._best_set(course.planes, outcomes, candidates)
        key = sha256(outcomes.tobytes() + candidates.tobytes()).digest()
        if key not in course.searched:
            course.searched[key] = self._best_set(course.planes, outcomes, candidates)
        return course.searched[key]

    def _best_set(self, planes: Array, outcomes: Array, candidates: Ints) -> tuple[Ints, float, bool]:
        """Return the set of highest BDeu score, its gain, and whether every set was scored.

        BDeu with an equivalent sample size of 1 spreads that evenly over the 2^size patterns and two levels.
        """
        likelihood = MarginalLikelihood.build(planes, outcomes, np.full(2, 0.5))
        no_prior = np.zeros(planes.shape[2])
        counts = [*np.bincount(outcomes[outcomes >= 0]), likelihood.rows]
        empty = float(likelihood.tables([1.0])[range(3), 0, counts].sum())  # the empty set's score
        best, most, whole = np.zeros(0, np.intp), 0.0, True
        for size in range(1, min(self.method.size, len(candidates)) + 1):
            pool = pool_size(
                len(candidates), size, self.method.max_sets / cost_per_set(likelihood.rows, 2, size)
            )
            scored = likelihood.score(likelihood.tables([0.5**size] * 3), candidates, size, pool, no_prior)
            if scored.log_best - empty > most + LOG_TIE:
                best, most = scored.best, scored.log_best - empty
            candidates = candidates[np.argsort(-scored.shares[candidates], kind="stable")]
            whole &= pool == len(candidates)
        return best, most, whole
