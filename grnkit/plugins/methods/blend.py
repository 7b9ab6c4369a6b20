from typing import NamedTuple

import attrs
import numpy as np

from grnkit.core import Array, Dataset, InputError, Ints, Method, Network, Run, positions
from grnkit.plugins.methods.evidence import scattered, with_description
from grnkit.plugins.methods.probabilities import probabilities

_SUFFICIENT = 0.2
_LEAST_FALLBACK = 1e-5  # enough to rank the edges that `method` gives no probability


@attrs.frozen(kw_only=True)
class Blend(Method):
    """Average the probabilities of `method` and `fallback`, weighted by the trust that `method` reports.

    With t_n the `trust` in target n's edges, from 0 to 1, and T the greatest of them, an edge gets

        t_n x its probability from `method` + max(1 - T / .2, 0) x that from `fallback`.

    From a trust of .2 on, `method` ranks edges better alone, though its probabilities are too high.
    Where `method` works for the data but fails for one target, neither is believed for that target.
    Signs, the fitted model and the facts about targets are those of `method` alone.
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
        signs = None if first.signs is None else _Entries.of(first.signs)
        facts = {name: _Entries.of(values) for name, values in first.edge_facts.items()}
        first = attrs.evolve(first, scores=np.broadcast_to(0.0, shape), signs=None, edge_facts={})

        second = probabilities(self, self.fallback, data, run)
        weight = min(float(trust.max()), 1 - _LEAST_FALLBACK)
        scores = _aligned(second.scores, second, first, max(1 - weight / _SUFFICIENT, _LEAST_FALLBACK))
        scores[own.regulator, own.target] += own.values * np.minimum(trust, weight)[own.target]
        more = {name: _aligned(values, second, first) for name, values in second.edge_facts.items()}
        inner = {**first.facts.get("methods", {}), **second.facts.get("methods", {})}
        description = (
            f"The two probabilities were averaged, with a weight of {trust.max():.0%} for the model,"
            " set by how much of its evidence remained when each target's most correlated genes competed"
            " with its regulators."
        )
        if not trust.any():
            description = "The kinetic model's edges explained no more than other correlated genes did, so it had no weight."
        notes = (*first.notes, *second.notes)
        known = {**second.facts, **first.facts, "methods": inner, "trust": round(float(trust.max()), 3)}
        second = attrs.evolve(second, scores=np.broadcast_to(0.0, second.scores.shape), edge_facts={})
        return attrs.evolve(
            first,
            scores=scores,
            signs=None if signs is None else scattered(shape, *signs),
            edge_facts={name: scattered(shape, *entries) for name, entries in facts.items()}
            | {name: values for name, values in more.items() if name not in facts},
            edge_labels={**second.edge_labels, **first.edge_labels},
            facts=with_description(known, self, description),
            notes=notes,
        )


class _Entries(NamedTuple):
    """Those of a regulators x targets array that are not 0."""

    regulator: Ints
    target: Ints
    values: Array

    @classmethod
    def of(cls, values: Array) -> _Entries:
        target, regulator = np.divmod(np.flatnonzero(values.T), len(values))
        return cls(regulator, target, values[regulator, target])


def _aligned(values: Array, source: Network, wanted: Network, factor: float | None = None) -> Array:
    """Return an array over the regulators of ``source`` as one over those of ``wanted``, times a factor."""
    if source.regulators == wanted.regulators:
        return values if factor is None else values * factor
    rows = positions(wanted.regulators, source.regulators)
    result = values.T.take(rows, axis=1).T
    result[rows < 0] = 0
    if factor is not None:
        result *= factor
    return result
