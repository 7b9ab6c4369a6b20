import attrs
import numpy as np

from grnkit.core import Dataset, InputError, Method, Network, Run, positions
from grnkit.plugins.methods.probabilities import probabilities


@attrs.frozen(kw_only=True)
class Blend(Method):
    """Believe `method` as far as its model fits the data, and `fallback` for the rest.

    `method` reports its `trust` for each target, from 0 to 1. The probability of an edge is
    trust x its own + (1 - trust) x that of `fallback`, which is not run if the trust is complete.
    The fitted model and the facts about targets are those of `method`.
    """

    name = "blend"
    tested_with = ({"method": {"use": "sparse-effects", "rounds": 2}},)

    method: Method
    fallback: Method

    def infer(self, data: Dataset, run: Run) -> Network:
        first = probabilities(self, self.method, data, run)
        if (trust := first.target_facts.get("trust")) is None:
            raise InputError(
                f"{self.name!r} needs a method that reports its trust, such as `sparse-effects`."
            )
        if trust.min() == 1:
            return first
        second = probabilities(self, self.fallback, data, run)
        scores = first.scores * trust.astype(first.scores.dtype)
        signs = np.zeros(scores.shape, np.int8) if first.signs is None else first.signs.copy()
        for source, row in enumerate(positions(second.regulators, first.regulators)):
            if row >= 0:
                added = (1 - trust) * second.scores[source]
                if second.signs is not None:
                    signs[row] = np.where(added > scores[row], second.signs[source], signs[row])
                scores[row] += added
        notes = [*first.notes, *second.notes]
        if trust.mean() < 0.9:
            notes.append(
                f"The kinetic model suits these data only in part, so it has a weight of {trust.mean():.0%}"
                f" and {self.fallback.name} has the rest. Edges then say less about direction and cause."
            )
        return attrs.evolve(first, scores=np.minimum(scores, 1, out=scores), signs=signs, notes=notes)
