"""The columns that say what an edge rests on, and the facts that describe a run."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from grnkit.core import Array, Method

# The codes and labels of the edge facts `evidence` and `correlation`.
COEXPRESSION, TIME_LAG, PERTURBATION = range(3)
EVIDENCE = ("co-expression", "time lag", "perturbation")
CORRELATION = ("", "+", "-")

_MOST_SINGLE_PRECISION = 100_000_000  # edges; the scores of a larger network take half the memory


def score_type(edges: int) -> type[np.floating]:
    return np.float32 if edges <= _MOST_SINGLE_PRECISION else np.float16


def scattered(shape: tuple[int, int], regulators: Array, targets: Array, values: Array) -> Array:
    """Return regulators x targets, 0 but for these edges. Memory is not touched where it stays 0."""
    result, given = np.zeros(shape, values.dtype, order="F"), values != 0
    result[regulators[given], targets[given]] = values[given]
    return result


def with_description(facts: Mapping[str, Any], method: Method, text: str) -> dict[str, Any]:
    """Add what this method did to the facts, for the methods paragraph of the report."""
    return {**facts, "methods": {**facts.get("methods", {}), method.name: text}}
