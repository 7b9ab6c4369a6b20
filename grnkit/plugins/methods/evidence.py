"""The columns that say what an edge rests on, and the facts that describe a run."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from grnkit.core import Array, Bools, Ints, Method
from grnkit.core.network import target_spans

# The codes and labels of the edge facts `evidence` and `correlation`.
COEXPRESSION, TIME_LAG, PERTURBATION = range(3)
EVIDENCE = ("co-expression", "time lag", "perturbation")
CORRELATION = ("", "+", "-")

ENOUGH_TO_RANK = 0.2  # the trust from which the kinetic model ranks edges without co-expression
TRUSTED = 0.5  # the trust from which the kinetic model's own lags and signs are reported

_MOST_SINGLE_PRECISION = 100_000_000  # edges; the scores of a larger network take half the memory


def score_type(edges: int) -> type[np.floating]:
    return np.float32 if edges <= _MOST_SINGLE_PRECISION else np.float16


def as_scores(probabilities: Array, kind: type[np.floating] | np.dtype) -> Array:
    """Convert to a ``score_type``. numpy is ten times slower on values that underflow, so round first."""
    if kind == np.float16:
        probabilities = (probabilities.astype(np.float32, copy=False) + 0.5) - 0.5  # to multiples of 2^-24
    return probabilities.astype(kind, copy=False)


def marked_edges(values: Array, mark: Callable[[Array], Bools]) -> tuple[Ints, Ints]:
    """Return the regulators and targets of the marked values, with no mask as large as a genome's network."""
    found = [np.flatnonzero(mark(values.T[span])) + span.start * len(values) for span in target_spans(values)]
    targets, regulators = np.divmod(np.concatenate(found), len(values))
    return regulators, targets


def scattered(shape: tuple[int, int], regulators: Array, targets: Array, values: Array) -> Array:
    """Return regulators x targets, 0 but for these edges. Memory is not touched where it stays 0."""
    result, given = np.zeros(shape, values.dtype, order="F"), values != 0
    result[regulators[given], targets[given]] = values[given]
    return result


def with_description(facts: Mapping[str, Any], method: Method, text: str) -> dict[str, Any]:
    """Add what this method did to the facts, for the methods paragraph of the report."""
    return {**facts, "methods": {**facts.get("methods", {}), method.name: text}}
