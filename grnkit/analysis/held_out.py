"""Has a model earned belief? It must predict samples that it never saw better than "no change" does."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import attrs
import numpy as np

from grnkit.analysis.sources import fitted_values
from grnkit.core import (
    Bools,
    Dataset,
    Floats,
    InputError,
    Network,
    Recipe,
    Registry,
    RuleSet,
    Run,
    dense,
    spread_out,
)
from grnkit.core.execution.threads import one_blas_thread
from grnkit.io.results.result import Result

_HELD_OUT = 4  # one course or steady state in this many
_MOST_TARGETS = 60
_LEAST_GAIN = 0.1  # of the squared error, for a model to count as better
_LEAST_TRUST = 0.5


@attrs.frozen
class Verdict:
    believed: bool
    reason: str  # a sentence, or nothing where no check was made


def verdict(source: Result | Network, network: Network, data: Dataset) -> Verdict:
    """Fit the result's recipe again without a quarter of the samples, and predict those."""
    if np.max(network.target_facts.get("trust", 1.0)) < _LEAST_TRUST:
        return Verdict(
            False, "The model failed its own check: genes that merely vary alike explain the data as well."
        )
    if isinstance(source, Network):
        return Verdict(True, "The model was not checked on held-out samples, which needs the result folder.")
    held_out = _held_out(data)
    if not held_out.any():
        return Verdict(False, "The data has too few samples to check the model on any that it never saw.")
    try:
        ratio = _error_ratio(source, data, held_out)
    except InputError as error:
        return Verdict(False, f"The model could not be checked on held-out samples: {error}")
    if ratio <= 1 - _LEAST_GAIN:
        return Verdict(
            True, f'On held-out samples, the model had {1 - ratio:.0%} less squared error than "no change".'
        )
    return Verdict(False, 'The model did not predict held-out samples better than "no change".')


def _held_out(data: Dataset) -> Bools:
    """Mark every fourth course and steady state, with its replicates; of a lone course, the last quarter."""
    samples, marked = data.samples, np.zeros(len(data.samples), bool)
    courses = list(samples.courses.values())
    for rows in courses[1::_HELD_OUT]:
        marked[rows] = True
    if len(courses) == 1:
        marked[courses[0]] = samples.time[courses[0]] > np.quantile(
            samples.time[courses[0]], 1 - 1 / _HELD_OUT
        )
    states = np.unique(samples.replicate_group[samples.steady])
    return (marked | np.isin(samples.replicate_group, states[_HELD_OUT - 1 :: _HELD_OUT])) & (
        samples.weight > 0
    )


def _error_ratio(result: Result, data: Dataset, held_out: Bools) -> float:
    """Return the model's squared error over that of "no change", with each gene in units of its variance."""
    network = result.network
    regulated = np.arange(len(network.targets))
    if network.selected is not None and network.selected.any():
        regulated = np.flatnonzero(network.selected.any(axis=0))
    targets = tuple(network.targets[at] for at in regulated[spread_out(len(regulated), _MOST_TARGETS)])
    data = attrs.evolve(data, targets=targets, priors=(), sources=(), notes=(), symbols={})
    is_discrete = RuleSet.stored_in(network)
    if is_discrete:  # rules apply to any samples
        training = attrs.evolve(
            data, samples=attrs.evolve(data.samples, weight=data.samples.weight * ~held_out)
        )
    else:  # a filled-in value is not learned from, but stays an input from which other genes are predicted
        filled = held_out[:, None] | (
            np.zeros(data.values.shape, bool) if data.filled is None else data.filled
        )
        training = attrs.evolve(data, filled=filled)
    recipe = Recipe.load(result.recipe_path, Registry.load(), None, Any)
    with one_blas_thread():
        refitted = Run(seed=recipe.seed).network(recipe.method, training)

    measured = dense(data.columns(targets))
    predicted = fitted_values(refitted, data if is_discrete else training)
    scored = held_out[:, None] & np.isfinite(predicted)
    model_error, *null_errors = (
        ((guess - measured) ** 2 / (measured.var(axis=0) + 1e-12)).sum(where=scored)
        for guess in (predicted, *_unchanged(data, measured, held_out, stepwise=is_discrete))
    )
    return float(model_error / min(null_errors)) if min(null_errors) else np.inf


def _unchanged(data: Dataset, measured: Floats, held_out: Bools, *, stepwise: bool) -> Iterator[Floats]:
    """Yield each sense of "no change", as samples x targets. The model must beat them all.

    A gene is at its usual level; or where the other courses had it at that time; or, for a model that takes
    one step, where it was a step before.
    """
    samples = data.samples
    usual = np.tile(np.median(measured[~held_out], axis=0), (len(measured), 1))
    yield usual
    as_in_others, as_before = usual.copy(), usual.copy()
    for time in np.unique(samples.time[~held_out & ~samples.steady]):
        as_in_others[samples.time == time] = measured[~held_out & (samples.time == time)].mean(axis=0)
    yield as_in_others
    if stepwise:
        for rows in samples.courses.values():
            times = samples.time[rows]
            for earlier, later in pairwise(np.unique(times)):
                as_before[rows[times == later]] = measured[rows[times == earlier]].mean(axis=0)
        yield as_before
