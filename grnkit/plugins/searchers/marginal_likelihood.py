"""Marginal likelihoods of sets of inputs, for many sets at once."""

from collections.abc import Sequence
from functools import lru_cache
from math import ceil, comb
from typing import Self

import attrs
import numpy as np

from grnkit.core import Array, Floats, Ints, stop_if_interrupted

LOG_TIE = 1e-4  # log weights this close differ only by the rounding of float32
_SCREENED_SHARE = 1 / 40  # of the budget, for a size whose sets cannot all be scored


def pack(levels: Array, count: int) -> Array:
    """Turn rows x columns into count x words x columns, with a bit for each row that has the level."""
    padded = np.full((levels.shape[1], 32 * ceil(len(levels) / 32)), -1, np.int8)
    padded[:, : len(levels)] = levels.T
    bits = np.packbits(padded == np.arange(count, dtype=np.int8)[:, None, None], axis=2)
    return np.ascontiguousarray(bits.view(np.uint32).transpose(0, 2, 1))


def count_sets(columns: int, size: int, pool: int) -> int:
    """Count the sets that have at most one member outside a pool of the columns."""
    return comb(pool, size) + comb(pool, size - 1) * (columns - pool)


def cost_per_set(rows: int, levels: int, size: int) -> float:
    """What one set costs, where a set of three ternary inputs on 32 rows costs 1."""
    return ceil(rows / 32) * max(1, min(levels ** (size - 1), rows / 2) / 9)


@lru_cache(maxsize=4096)
def pool_size(columns: int, size: int, sets: float, whole: bool = True) -> int:
    """Return the pool for a budget of ``sets``: all columns if they fit and the ``whole`` is wanted."""
    if size == 1 or (whole and comb(columns, size) <= sets):
        return columns
    pool = min(size + 2, columns)
    while pool < columns and count_sets(columns, size, pool + 1) <= sets * _SCREENED_SHARE:
        pool += 1
    return columns if pool >= columns - 1 else pool


@attrs.frozen(kw_only=True, eq=False)
class ScoredSets:
    """The sets of one size. A weight is a likelihood ratio against chance, times the members' prior odds."""

    log_total: float
    shares: Floats  # per column, the share of the total that is in sets with it
    best: Ints
    log_best: float


@attrs.frozen(kw_only=True, eq=False)
class MarginalLikelihood:
    """Scores sets of inputs for one target, whose transitions it holds as bits.

    Under each pattern u of a set's levels, the next level is drawn from a distribution with a Dirichlet
    prior of mean ``chance`` and concentration a. With (x)_n = x (x + 1) ... (x + n - 1), the marginal
    likelihood, over that of drawing every level from ``chance`` itself, is

        product over u of [ product over k of (a chance_k)_n_uk / (a chance_k)^n_uk ] / [ (a)_n_u / a^n_u ],

    where n_uk counts the rows with pattern u and next level k, and n_u is their sum
    (Heckerman, Geiger and Chickering 1995, Machine Learning 20, 197-243).
    """

    planes: Array  # from `pack`
    outcomes: Array  # (classes + 1) x words
    rows: int
    chance: Floats

    @classmethod
    def build(cls, planes: Array, outcomes: Array, chance: Floats) -> Self:
        """``outcomes`` has a class for each packed row, or -1 for a row that does not count."""
        classes = pack(outcomes[:, None], len(chance))[:, :, 0]
        masks = np.vstack([classes, np.bitwise_or.reduce(classes)])
        return cls(planes=planes, outcomes=masks, rows=int((outcomes >= 0).sum()), chance=chance)

    def tables(self, concentrations: Sequence[float]) -> Array:
        """Return the log of each bracket above for every count, under three concentrations."""
        return _tables(tuple(self.chance.tolist()), tuple(concentrations), max(self.rows + 1, 32))

    def score(self, tables: Array, columns: Ints, size: int, pool: int, log_odds: Floats) -> ScoredSets:
        """Score the sets of ``size`` among ``columns`` with at most one member outside the first ``pool``.

        The likelihood is the mean over the tables' three concentrations. ``log_odds`` is per packed column.
        """
        from grnkit.kernels.sweep import LANES, Sweep, run_sweep

        stop_if_interrupted()
        levels, words, width = self.planes.shape
        stride = len(columns) + LANES
        planes = np.zeros((levels, words, stride), np.uint32)
        planes[:, :, :-LANES] = self.planes[:, :, columns]
        padded_odds = np.full(stride, -1e30, np.float32)
        padded_odds[:-LANES] = log_odds[columns]
        cells = min(levels ** (size - 1), self.rows // 2) + 1
        masks = cells * len(self.outcomes) + 1
        sweep = Sweep(
            size=size,
            pool=pool,
            columns=len(columns),
            stride=stride,
            levels=levels,
            words=words,
            classes=len(self.chance),
            entries=tables.shape[2],
            planes=planes,
            outcomes=self.outcomes,
            tables=tables,
            log_odds=padded_odds,
            base=np.arange(size),
            cells=np.empty(cells * words, np.uint32),
            parts=np.empty(cells * words, np.uint32),
            masks=np.empty(masks * words, np.uint32),
            mask_tables=np.empty(masks, np.intp),
            mask_sizes=np.empty(masks, np.intp),
            scores=np.empty(3 * stride, np.float32),
            total_weights=np.zeros(len(columns)),
            best=np.arange(size),
        )
        log_unit, best = run_sweep(sweep, float(tables[-1].min()) - 1)
        total = sweep.total_weights.sum() / size  # each set is counted once for each member
        shares = np.zeros(width)
        shares[columns] = sweep.total_weights / total
        return ScoredSets(
            log_total=log_unit + np.log(total / 3),
            shares=shares,
            best=columns[sweep.best],
            log_best=log_unit + np.log(best / 3),
        )


@lru_cache(maxsize=16)
def _tables(chance: tuple[float, ...], concentrations: tuple[float, ...], counts: int) -> Array:
    # ln[(x)_n / x^n] is the sum of ln(1 + j / x) for j below n. The last class is the denominator.
    scales = np.array([*chance, 1])[:, None, None] * np.array(concentrations)[:, None]
    terms = np.log1p(np.maximum(np.arange(counts) - 1, 0) / scales).cumsum(axis=2)
    terms[-1] *= -1
    return terms.astype(np.float32)
