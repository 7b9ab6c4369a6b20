"""Grow trees one after another, as a forest or by boosting, and sum what they say."""

from typing import NamedTuple

import numpy as np

from grnkit.core import Floats
from grnkit.kernels.compiling import Pointer, as_pointers, inlined, kernel
from grnkit.kernels.trees.cuts import Scratch, make_scratch
from grnkit.kernels.trees.draws import Deck
from grnkit.kernels.trees.growth import Tree, grow, make_tree, predict
from grnkit.kernels.trees.randomness import random_below
from grnkit.kernels.trees.splitting import Job, Rules
from grnkit.kernels.trees.table import Table


class Plan(NamedTuple):
    trees: int
    bootstrap: bool = False
    subsample: float = 1.0  # without a bootstrap: the share of rows that each tree sees
    rate: float = 0.0  # above zero, boost: each tree fits what this share of each earlier one left over
    paired: bool = False  # judge a tree by its own unseen rows before and after, not by the last tree's
    patience: int = 0  # stop boosting once this many trees in a row did unseen rows no good; 0 never stops
    predicts: bool = False


class Ensemble(NamedTuple):
    importances: Floats  # by column: the fall in the weighted sum of squares over its total, in a mean tree
    predictions: Floats | None
    held_out: Floats | None  # a forest's mean over the trees that did not see the row; NaN if all did
    trees: int


class _Ledger(NamedTuple):
    size: int
    usable: Pointer  # uint32: the `size` rows that have weight
    weights: Pointer  # float64, by row, as are the next six
    tree_weights: Pointer
    response: Pointer  # in boosting, what is left of it
    fitted: Pointer  # by the latest tree
    sums: Pointer
    unseen_sums: Pointer
    unseen_counts: Pointer
    falls: Pointer  # float64, by column
    progress: Pointer  # float64, by tree: how far the error on unseen rows has fallen in all
    state: Pointer  # uint64


def fit_ensemble(
    table: Table, response: Floats, weights: Floats, deck: Deck, rules: Rules, plan: Plan, seed: int
) -> Ensemble:
    """Fit a response. Rows of weight zero are left out but still predicted."""
    if not response.shape == weights.shape == (table.rows,):  # the kernels check nothing
        raise ValueError(f"the inputs have {table.rows} rows, but the response or the weights do not")
    if not (np.isfinite(weights) & (weights >= 0) & (np.isfinite(response) | (weights == 0))).all():
        raise ValueError("the response must be finite, and the weights finite and not negative")
    weights = np.asarray(weights, np.float64) / (weights.sum() or 1)
    usable = np.flatnonzero(weights)
    if not usable.size:
        return Ensemble(np.zeros(table.columns), np.zeros(table.rows) if plan.predicts else None, None, 0)
    centre = weights[usable] @ response[usable]
    spread = np.abs(response[usable] - centre).max() or 1.0
    scaled, tree_weights, fitted, sums, unseen_sums, unseen_counts = np.zeros((6, table.rows))
    scaled[usable] = (response[usable] - centre) / spread
    total = weights @ scaled**2 or 1.0
    ledger = _Ledger(
        size=len(usable),
        usable=usable.astype(np.uint32),
        weights=weights,
        tree_weights=tree_weights,
        response=scaled,
        fitted=fitted,
        sums=sums,
        unseen_sums=unseen_sums,
        unseen_counts=unseen_counts,
        falls=np.zeros(table.columns),
        progress=np.zeros(plan.trees + 1),
        state=np.array([seed], np.uint64),
    )
    scratch, tree = make_scratch(table.rows, 2 * deck.size), make_tree(table.rows)
    trees = _grow_all(table, rules, deck, scratch, tree, plan, ledger)
    predictions = held_out = None
    if plan.predicts:
        predictions = centre + spread * sums * (plan.rate or 1 / trees)
    if plan.predicts and plan.bootstrap:
        held_out = centre + spread * unseen_sums / np.where(unseen_counts > 0, unseen_counts, np.nan)
    return Ensemble(ledger.falls / (total * trees), predictions, held_out, trees)


@inlined
def _sample_rows(plan: Plan, ledger: _Ledger) -> None:
    usable, count = ledger.usable, ledger.size
    for i in range(count):
        ledger.tree_weights[usable[i]] = 0.0 if plan.bootstrap else ledger.weights[usable[i]]
    if plan.bootstrap:
        for _ in range(count):
            row = usable[random_below(ledger.state, count)]
            ledger.tree_weights[row] += ledger.weights[row]
    else:
        left_out = count - max(1, int(plan.subsample * count))
        while left_out:
            row = usable[random_below(ledger.state, count)]
            left_out -= ledger.tree_weights[row] > 0
            ledger.tree_weights[row] = 0


@inlined
def _record(rows: int, ledger: _Ledger) -> None:
    for row in range(rows):
        unseen = ledger.tree_weights[row] == 0
        ledger.sums[row] += ledger.fitted[row]
        ledger.unseen_sums[row] += ledger.fitted[row] * unseen
        ledger.unseen_counts[row] += unseen


@inlined
def _take_step(rows: int, rate: float, ledger: _Ledger) -> tuple[float, float]:
    """Take the latest tree off the response. Return the error on rows it did not see, before and after."""
    before = after = unseen_weight = 0.0
    for row in range(rows):
        old, weight = ledger.response[row], ledger.weights[row] - ledger.tree_weights[row]
        new = ledger.response[row] = old - rate * ledger.fitted[row]
        before, after, unseen_weight = (
            before + weight * old**2,
            after + weight * new**2,
            unseen_weight + weight,
        )
    return (before / unseen_weight, after / unseen_weight) if unseen_weight > 0 else (0.0, 0.0)


@kernel
def _grow_all(
    table: Table, rules: Rules, deck: Deck, scratch: Scratch, tree: Tree, plan: Plan, ledger: _Ledger
) -> int:
    """Return how many trees were grown."""
    cells, nodes, book = as_pointers(table), as_pointers(tree), as_pointers(ledger)
    job = Job(
        cells, rules, as_pointers(deck), as_pointers(scratch), book.response, book.tree_weights, book.state
    )
    predicts, error = plan.predicts or plan.rate > 0, 0.0
    for done in range(1, plan.trees + 1):
        _sample_rows(plan, book)
        size = grow(job, nodes, book.falls, predicts)
        if predicts:
            predict(cells, nodes, size, book.fitted)
        if plan.predicts:
            _record(cells.rows, book)
        if plan.rate > 0:
            before, after = _take_step(cells.rows, plan.rate, book)
            book.progress[done] = (
                book.progress[done - 1] + (before if plan.paired or done == 1 else error) - after
            )
            error = after
            if 0 < plan.patience <= done and (
                size == 1 or book.progress[done] < book.progress[done - plan.patience]
            ):
                return done
    return plan.trees
