"""Grow trees one after another, as a forest or by boosting, and sum what they say.

A tree's out-of-bag rows are those that it was not grown on.
"""

from typing import NamedTuple

import numpy as np

from grnkit.core import Floats, stop_if_interrupted
from grnkit.kernels.compiling import Pointer, as_pointers, inlined, vector_kernel
from grnkit.kernels.lanes import LANES
from grnkit.kernels.trees.cuts import Scratch, make_scratch
from grnkit.kernels.trees.draws import ColumnSampler
from grnkit.kernels.trees.growth import Tree, grow, make_tree, predict
from grnkit.kernels.trees.inputs import EncodedInputs
from grnkit.kernels.trees.randomness import random_below
from grnkit.kernels.trees.splitting import SplitOptions, Splitter

_CELLS_PER_BATCH = 20_000_000  # rows x columns tried x trees: under a second, and then Ctrl-C is heard


class EnsembleOptions(NamedTuple):
    trees: int
    predicts: bool = False
    bootstrap: bool = False
    subsample: float = 1.0  # without a bootstrap: the share of rows that each tree is grown on
    rate: float = 0.0  # above zero, boost with this learning rate; the Boosting regressor explains the rest
    paired: bool = False
    patience: int = 0
    tolerance: float = 0.0


class Ensemble(NamedTuple):
    importances: Floats  # by column: the fall in the weighted sum of squares over its total, in a mean tree
    predictions: Floats | None
    held_out: Floats | None  # a forest's out-of-bag prediction; NaN for a row that was in every tree
    trees: int


class _FitState(NamedTuple):
    """All that lasts from one tree to the next. Arrays are float64 and by row unless they say otherwise."""

    usable_count: int
    usable: Pointer  # uint32: the rows that have weight
    weights: Pointer
    tree_weights: Pointer  # in the latest tree; 0 if out of bag
    response: Pointer  # in boosting, the residual
    fitted: Pointer  # by the latest tree
    sums: Pointer  # of `fitted` over the trees
    out_of_bag_sums: Pointer
    out_of_bag_counts: Pointer
    impurity_decrease: Pointer  # by column
    errors: Pointer  # by tree: the mean squared error on its out-of-bag rows, after it
    improvement: Pointer  # by tree: the fall in out-of-bag error, summed up to that tree
    random: Pointer  # uint64: the generator's state


def fit_ensemble(
    inputs: EncodedInputs,
    response: Floats,
    weights: Floats,
    sampler: ColumnSampler,
    splits: SplitOptions,
    options: EnsembleOptions,
    seed: int,
) -> Ensemble:
    """Fit a response. Rows of weight zero are left out but still predicted."""
    if not response.shape == weights.shape == (inputs.rows,):  # the kernels check nothing
        raise ValueError(f"the inputs have {inputs.rows} rows, but the response or the weights do not")
    if not (np.isfinite(weights) & (weights >= 0) & (np.isfinite(response) | (weights == 0))).all():
        raise ValueError("the response must be finite, and the weights finite and not negative")
    weights = np.asarray(weights, np.float64) / (weights.sum() or 1)
    usable = np.flatnonzero(weights)
    if not usable.size:
        return Ensemble(
            np.zeros(inputs.columns), np.zeros(inputs.rows) if options.predicts else None, None, 0
        )

    # The search runs in float32, so the response is brought to within -1 and 1.
    centre = weights[usable] @ response[usable]
    spread = np.abs(response[usable] - centre).max() or 1.0
    scaled = np.zeros(inputs.rows)
    scaled[usable] = (response[usable] - centre) / spread
    sum_of_squares = weights @ scaled**2 or 1.0
    state = _FitState(
        len(usable),
        usable.astype(np.uint32),
        weights,
        tree_weights=np.zeros(inputs.rows),
        response=scaled,
        fitted=np.zeros(inputs.rows),
        sums=np.zeros(inputs.rows),
        out_of_bag_sums=np.zeros(inputs.rows),
        out_of_bag_counts=np.zeros(inputs.rows),
        impurity_decrease=np.zeros(inputs.columns),
        errors=np.zeros(options.trees + 1),
        improvement=np.zeros(options.trees + 1),
        random=np.array([seed], np.uint64),
    )
    trees = _grow_in_batches(inputs, sampler, splits, options, state)

    predictions = held_out = None
    if options.predicts:
        predictions = centre + spread * state.sums * (options.rate or 1 / trees)
    if options.predicts and options.bootstrap:
        counts = np.where(state.out_of_bag_counts > 0, state.out_of_bag_counts, np.nan)
        held_out = centre + spread * state.out_of_bag_sums / counts
    return Ensemble(state.impurity_decrease / (sum_of_squares * trees), predictions, held_out, trees)


def _grow_in_batches(
    inputs: EncodedInputs,
    sampler: ColumnSampler,
    splits: SplitOptions,
    options: EnsembleOptions,
    state: _FitState,
) -> int:
    """Return how many trees were grown. The size of a batch has no effect on them."""
    scratch, tree = make_scratch(inputs.rows, 2 * sampler.size), make_tree(inputs.rows)
    batch = max(1, _CELLS_PER_BATCH // (inputs.rows * (sampler.mtry + LANES)))
    for first in range(1, options.trees + 1, batch):
        stop_if_interrupted()
        end = min(first + batch, options.trees + 1)
        stopped_at = _grow_trees(inputs, sampler, splits, options, state, scratch, tree, first, end)
        if stopped_at:
            return stopped_at
    return options.trees


@vector_kernel
def _grow_trees(
    encoded: EncodedInputs,
    sampler: ColumnSampler,
    splits: SplitOptions,
    options: EnsembleOptions,
    fit_state: _FitState,
    scratch: Scratch,
    tree_arrays: Tree,
    first: int,
    end: int,
) -> int:
    """Grow the trees of these numbers, which count from 1. Return the one at which boosting stops, or 0."""
    inputs, tree, state = as_pointers(encoded), as_pointers(tree_arrays), as_pointers(fit_state)
    splitter = Splitter(
        inputs,
        splits,
        as_pointers(sampler),
        as_pointers(scratch),
        state.response,
        state.tree_weights,
        state.random,
    )
    boosts = options.rate > 0
    for number in range(first, end):
        _sample_rows(options, state)
        nodes = grow(splitter, tree, state.impurity_decrease, options.predicts or boosts)
        if options.predicts or boosts:
            predict(inputs, tree, nodes, state.fitted)
        if options.predicts:
            _add_predictions(inputs.rows, state)
        if boosts:
            _update_residuals(inputs.rows, options, state, number)
            if 0 < options.patience <= number and (nodes == 1 or _has_converged(options, state, number)):
                return number
    return 0


@inlined
def _sample_rows(options: EnsembleOptions, state: _FitState) -> None:
    usable, count = state.usable, state.usable_count
    for i in range(count):
        state.tree_weights[usable[i]] = 0.0 if options.bootstrap else state.weights[usable[i]]
    if options.bootstrap:
        for _ in range(count):
            row = usable[random_below(state.random, count)]
            state.tree_weights[row] += state.weights[row]
    else:
        left_out = count - max(1, int(options.subsample * count))
        while left_out:
            row = usable[random_below(state.random, count)]
            left_out -= state.tree_weights[row] > 0
            state.tree_weights[row] = 0


@inlined
def _add_predictions(rows: int, state: _FitState) -> None:
    for row in range(rows):
        out_of_bag = state.tree_weights[row] == 0
        state.sums[row] += state.fitted[row]
        state.out_of_bag_sums[row] += state.fitted[row] * out_of_bag
        state.out_of_bag_counts[row] += out_of_bag


@inlined
def _update_residuals(rows: int, options: EnsembleOptions, state: _FitState, number: int) -> None:
    """Take the latest tree off the residuals, and record how far that lowered the out-of-bag error."""
    before = after = total_weight = 0.0
    for row in range(rows):
        weight = state.weights[row] - state.tree_weights[row]  # 0 unless out of bag
        before += weight * state.response[row] ** 2
        state.response[row] -= options.rate * state.fitted[row]
        after += weight * state.response[row] ** 2
        total_weight += weight
    if total_weight > 0:
        before, after = before / total_weight, after / total_weight
    if not options.paired and number > 1:
        before = state.errors[number - 1]
    state.errors[number] = after
    state.improvement[number] = state.improvement[number - 1] + before - after


@inlined
def _has_converged(options: EnsembleOptions, state: _FitState, number: int) -> bool:
    recent = state.improvement[number] - state.improvement[number - options.patience]
    return recent < options.tolerance * abs(state.improvement[number])
