from typing import NamedTuple

import attrs
import numpy as np

from grnkit.core import Array, Dataset, Floats, InputError, Ints, Method, Network, Run, positions
from grnkit.core.network import target_spans
from grnkit.plugins.methods.evidence import (
    ENOUGH_TO_RANK,
    TRUSTED,
    as_scores,
    marked_edges,
    scattered,
    with_description,
)
from grnkit.plugins.methods.probabilities import probabilities

_LIKELY = 0.5
_LEAST_FALLBACK = 1e-5  # enough to rank the edges that `method` gives no probability


@attrs.frozen(kw_only=True)
class Blend(Method):
    """Average the probabilities of `method` and `fallback`, weighted by the trust that `method` reports.

    With t_n the `trust` in target n's edges, from 0 to 1, and T the greatest of them, an edge gets

        t_n x its probability from `method` + max(1 - T / .2, 0) x that from `fallback`.

    From a trust of .2 on, `method` ranks edges better alone, though its probabilities are too high.
    Where `method` works for the data but fails for one target, neither is believed for that target.
    An edge keeps a sign only if its target is trusted or its probability is .5 or more, and the two methods
    do not disagree. The fitted model and the facts about targets are those of `method`.
    """

    name = "blend"
    tested_with = ({"method": {"use": "sparse-effects", "rounds": 2}},)

    method: Method
    fallback: Method

    def infer(self, data: Dataset, run: Run) -> Network:
        first = probabilities(self, self.method, data, run)
        trust = first.target_facts.get("trust")
        if trust is None:
            raise InputError(
                f"{self.name!r} needs a method that reports its trust, such as `sparse-effects`."
            )
        # Its entries are few, and a genome's network is too large to hold beside two more.
        shape, own = first.scores.shape, _Entries.of(first.scores)
        own_signs = _Entries.of(first.signs)
        own_facts = {name: _Entries.of(values) for name, values in first.edge_facts.items()}
        first = attrs.evolve(first, scores=np.broadcast_to(0.0, shape), signs=None, edge_facts={})

        second = probabilities(self, self.fallback, data, run)
        rows, greatest = positions(first.regulators, second.regulators), float(trust.max())
        scores = _scaled(second.scores, rows, max(1 - greatest / ENOUGH_TO_RANK, _LEAST_FALLBACK))
        weights = np.minimum(trust, 1 - _LEAST_FALLBACK)
        scores[own.regulator, own.target] += own.values * weights[own.target]
        second = attrs.evolve(second, scores=np.broadcast_to(0.0, second.scores.shape))
        other_facts = {name: _aligned(values, rows) for name, values in second.edge_facts.items()}
        methods = {**first.facts.get("methods", {}), **second.facts.get("methods", {})}
        facts = {**second.facts, **first.facts, "methods": methods, "trust": round(greatest, 3)}
        labels, notes = {**second.edge_labels, **first.edge_labels}, (*first.notes, *second.notes)
        other_signs = _Entries.of(second.signs).renumbered(positions(second.regulators, first.regulators))
        del second

        edge_facts = {name: scattered(shape, *entries) for name, entries in own_facts.items()}
        return attrs.evolve(
            first,
            scores=scores,
            signs=_signs(scores, trust, own_signs, other_signs),
            edge_facts=edge_facts | {name: v for name, v in other_facts.items() if name not in edge_facts},
            edge_labels=labels,
            facts=with_description(facts, self, _description(greatest)),
            notes=notes,
        )


def _description(trust: float) -> str:
    test = "When each target's most correlated genes competed with its regulators,"
    if not trust:
        return f"{test} the model's edges explained nothing more, so co-expression alone scored the edges."
    rest = max(1 - trust / ENOUGH_TO_RANK, 0)
    return (
        f"{test} enough evidence remained to give the model's probabilities a weight of {trust:.0%};"
        f" those from co-expression had {rest:.0%}."
    )


class _Entries(NamedTuple):
    """Those of a regulators x targets array that are not 0."""

    regulator: Ints
    target: Ints
    values: Array

    @classmethod
    def of(cls, values: Array | None) -> _Entries:
        if values is None:
            return cls(np.zeros(0, np.intp), np.zeros(0, np.intp), np.zeros(0, np.int8))
        regulator, target = marked_edges(values, lambda block: block != 0)
        return cls(regulator, target, values[regulator, target])

    def renumbered(self, rows: Ints) -> _Entries:
        """Give each regulator its new row, and drop those whose row is -1."""
        kept = rows[self.regulator] >= 0
        return _Entries(rows[self.regulator][kept], self.target[kept], self.values[kept])


def _signs(scores: Array, trust: Floats, own: _Entries, other: _Entries) -> Array:
    """Keep a method's signs where it is trusted or the edge is likely, unless the two disagree."""
    trusted = trust[own.target] >= TRUSTED
    kept = trusted | (scores[own.regulator, own.target] >= _LIKELY)
    signs = scattered(scores.shape, own.regulator, own.target, own.values * kept)
    likely = (scores[other.regulator, other.target] >= _LIKELY) & (trust[other.target] < TRUSTED)
    at = other.regulator[likely], other.target[likely]
    signs[at] = np.sign(signs[at] + other.values[likely])
    return signs


def _aligned(values: Array, rows: Ints) -> Array:
    """Return these rows of a regulators x targets array, and zeros for a row of -1."""
    if np.array_equal(rows, np.arange(len(values))):
        return values
    result = values.T.take(rows, axis=1).T
    result[rows < 0] = 0
    return result


def _scaled(scores: Array, rows: Ints, factor: float) -> Array:
    """Return a fresh ``_aligned`` array times the factor, with no other array of its size."""
    result = np.empty((len(rows), scores.shape[1]), scores.dtype, order="F")
    for span in target_spans(scores):
        block = _aligned(scores[:, span], rows)
        result[:, span] = block if factor == 1 else as_scores(block * np.float32(factor), scores.dtype)
    return result
