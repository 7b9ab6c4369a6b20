"""The edges that a network stands by, for figures that need a yes or no."""

from collections.abc import Iterator
from typing import Self, SupportsFloat

import attrs
import numpy as np

from grnkit.core import Bools, Dataset, EdgeList, Ints, Network
from grnkit.evaluation.candidates import Among, Candidates, find_candidates

_LAST_GROUP = 9  # targets with this many regulators or more are reported together


@attrs.frozen(kw_only=True, eq=False)
class Choice:
    """The selected candidates or, if the method only ranks, each target's top D, D being its in-degree."""

    candidates: Candidates
    chosen: Bools
    in_degrees: Ints  # per target, in the gold standard
    notes: tuple[str, ...] = ()

    @classmethod
    def of(cls, network: Network, gold: EdgeList, among: Among, data: Dataset | None) -> Self:
        candidates = find_candidates(network, gold, among, data)
        in_degrees = candidates.truth.sum(axis=0)
        if in_degrees.sum() < candidates.positives:  # the list was cut, and lacks some true regulators
            _, targets, found = gold.locate(gold.genes, network.targets)
            true = ((gold.weights != 0) & (gold.regulators != gold.targets))[found]
            in_degrees = np.bincount(targets[true], minlength=len(network.targets))
        if network.selected is not None:
            return cls(
                candidates=candidates, chosen=network.selected & candidates.mask, in_degrees=in_degrees
            )
        note = (
            "This method only ranks, so each target's top D edges count as chosen, D being its true"
            " in-degree. A method that selects does not get that help."
        )
        chosen = top_per_target(network, candidates.mask & (network.scores != 0), in_degrees)
        return cls(candidates=candidates, chosen=chosen, in_degrees=in_degrees, notes=(note,))

    def groups(self) -> Iterator[tuple[str, Bools]]:
        """Yield the targets of each in-degree, with the ending for that group's figures."""
        capped = np.minimum(self.in_degrees, _LAST_GROUP)
        for degree in np.unique(capped[capped > 0]).tolist():
            ending = f"_in_degree_{degree}_up" if degree == _LAST_GROUP else f"_in_degree_{degree}"
            yield ending, capped == degree


def top_per_target(network: Network, among: Bools, counts: Ints) -> Bools:
    """Mark each target's best ``counts`` edges among these."""
    rows, columns = network.ranking(among=among & (counts > 0))
    order = columns.argsort(kind="stable")
    rows, columns = rows[order], columns[order]
    place_in_target = np.arange(len(columns)) - columns.searchsorted(columns)
    kept = place_in_target < counts[columns]
    chosen = np.zeros(among.shape, bool)
    chosen[rows[kept], columns[kept]] = True
    return chosen


def share(part: SupportsFloat, whole: SupportsFloat) -> float:
    """Divide, with NaN for a share of nothing."""
    return float(part) / float(whole) if whole else float("nan")
