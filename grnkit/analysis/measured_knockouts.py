"""Correct a model's knockouts with those that were measured."""

from collections.abc import Mapping
from typing import Self

import attrs
import numpy as np

from grnkit.core import Dataset, Floats, dense, positions, robust_spread

type Knockout = tuple[str, ...]  # sorted

# A model misses the effect on few genes, but may miss any that it moves, and by about half of the move.
_MISSED, _MISSED_IF_MOVED, _MISS_IN_NOISE, _MISS_IN_MOVE = 0.04, 0.9, 3.0, 0.5
_ENOUGH_STATES = 8


def measured_rows(data: Dataset) -> dict[Knockout, list[int]]:
    """Return the steady states in which nothing was done but a knockout, by its genes."""
    samples, rows = data.samples, dict[Knockout, list[int]]()
    for row in np.flatnonzero(samples.steady & (samples.weight > 0) & ~samples.stimulus.any(axis=1)).tolist():
        if samples.knockout[row] and not samples.knockdown[row] and not samples.overexpression[row]:
            rows.setdefault(samples.knockout[row], []).append(row)
    return rows


def gene_noise(data: Dataset, misfit: Floats) -> Floats:
    """Return each gene's standard deviation. ``misfit`` is its scatter about the model's fit, or NaN."""
    # Each estimate of the noise holds some signal too, so the least is the best.
    estimates, group = [misfit], data.samples.replicate_group
    rows = np.flatnonzero(data.samples.steady)
    rows = rows[:: 1 + len(rows) * len(data.genes) // 10_000_000]
    steady = dense(data.values[rows])
    if len(set(group[rows].tolist())) >= _ENOUGH_STATES:
        estimates.append(robust_spread(steady - np.median(steady, axis=0)))
    repeats = np.flatnonzero(np.diff(group[rows]) == 0)
    if len(repeats) > 1:
        estimates.append(np.sqrt(((steady[repeats + 1] - steady[repeats]) ** 2).mean(axis=0) / 2))
    return np.nan_to_num(np.fmin.reduce(estimates))


@attrs.frozen(kw_only=True, eq=False)
class Corrector:
    data: Dataset
    rows: Mapping[Knockout, list[int]]
    modelled: Mapping[Knockout, Floats]  # the wild type under (), and each gene's single knockout
    noise: Floats  # each gene's standard deviation
    has_zero: bool  # whether 0 means absent, so that effects multiply

    @classmethod
    def of(cls, data: Dataset, modelled: Mapping[Knockout, Floats], noise: Floats) -> Self:
        return cls(
            data=data,
            rows=measured_rows(data),
            modelled=modelled,
            noise=noise,
            has_zero=data.scale != "log" and data.values.min() >= 0,
        )

    def corrected(self, genes: Knockout, belief: float) -> Floats:
        """Combine the genes' single knockouts, and add what the model says that they do only together.

        If all were measured, that interaction is weighted by ``belief``; if none was, by 1.
        """
        state, singles = self.modelled[genes], [(gene,) for gene in genes]
        if len(genes) > 1 and (share := np.mean([single in self.rows for single in singles])):
            by_model = [self.modelled[single] for single in singles]
            by_both = [self._updated(single, guess) for single, guess in zip(singles, by_model, strict=True)]
            interaction = state - self._combined(genes, by_model)
            state = self._combined(genes, by_both) + (1 - share * (1 - belief)) * interaction
        state = self._updated(genes, state)
        state = np.maximum(state, 0) if self.has_zero else state.copy()
        deleted = positions(genes, self.data.genes)
        state[deleted] = self.modelled[genes][deleted]
        return state

    def _updated(self, genes: Knockout, guess: Floats) -> Floats:
        """Return the posterior mean, given that a guess is either right or off by a normal error."""
        if genes not in self.rows:
            return guess
        from scipy.special import expit, logit

        rows, tiny = self.rows[genes], 1e-150
        surprise = self.data.samples.weight[rows] @ dense(self.data.values[rows])
        surprise = surprise / self.data.samples.weight[rows].sum() - guess
        if self.data.filled is not None:
            surprise[self.data.filled[rows].all(axis=0)] = 0
        move, noise = (guess - self.modelled[()]) ** 2, self.noise**2 + tiny
        missed = _MISSED + (_MISSED_IF_MOVED - _MISSED) * move / (move + noise)
        if_right = noise / len(rows)
        if_missed = if_right + _MISS_IN_NOISE**2 * noise + _MISS_IN_MOVE**2 * move
        evidence = (surprise**2 * (1 / if_right - 1 / if_missed) - np.log(if_missed / if_right)) / 2
        # A surprise far beyond the noise is believed in full.
        gain = 1 - if_right / np.maximum(if_missed, surprise**2)
        state = guess + surprise * gain * expit(logit(missed) + evidence)
        deleted = positions(genes, self.data.genes)
        state[deleted] = guess[deleted]
        return state

    def _combined(self, genes: Knockout, singles: list[Floats]) -> Floats:
        """Return the state that single knockouts give together, if they do not interact."""
        wild, at = self.modelled[()], positions(genes, self.data.genes)
        changes = np.array(singles) - wild
        # If one knockout silences the other gene, it holds that gene's effect already. In a linear system,
        # the right mix of the single changes is the one that takes each deleted gene just to its floor.
        own = changes[np.arange(len(at)), at]
        removed = np.divide(changes[:, at], own, out=np.eye(len(at)), where=own != 0).clip(-1, 1)
        changes *= np.linalg.lstsq(removed.T, np.ones(len(at)), rcond=0.005)[0].clip(0, 1)[:, None]
        if not self.has_zero:
            return wild + changes.sum(axis=0)
        # With d_k the change after knockout k, the share of the wild type's level w that is left is
        # f = prod_k (1 + min(d_k, 0) / w), so nothing goes below 0. Promoters saturate, so rises are less
        # than additive: the level is w f + sqrt(f sum_k max(d_k, 0)^2).
        left = (1 + np.divide(changes, wild, out=np.zeros_like(changes), where=wild > 0).clip(-1, 0)).prod(
            axis=0
        )
        return wild * left + np.linalg.norm(changes.clip(0), axis=0) * np.sqrt(left)
