"""What differs between two networks."""

import attrs
import numpy as np
import pandas as pd

from grnkit.analysis.sources import Source, network_of
from grnkit.core import Bools, InputError, Network, counted, some

# A half of the data misses the whole's estimate by about one standard error, so the normal quantile of
# a recurrence is the edge's distance from the cut-off, in standard errors. Two independent estimates differ
# at the 5% level if they are 1.96 sqrt(2) apart, which a gap of 0.84 ensures.
CHANGE_GAP = 0.85
_FEWEST_DRAWS = 10


@attrs.frozen(kw_only=True, eq=False)
class Comparison:
    """``edges`` has a row for each edge of either network.

    Its ``status`` is gained (only in B), lost (only in A) or shared. ``changed`` says whether the
    difference is beyond resampling variation, and is missing where that was not measured.
    """

    edges: pd.DataFrame
    candidates: int  # the pairs that both networks scored
    measured: bool
    notes: tuple[str, ...]

    @property
    def counts(self) -> dict[str, int | None]:
        status, changed = self.edges["status"], self.edges["changed"]
        return {
            **{name: int((status == name).sum()) for name in ("gained", "lost", "shared")},
            "changed": int(changed.sum()) if self.measured else None,
            "candidates": self.candidates,
        }


def compare(a: Source, b: Source, *, top: int | None = None) -> Comparison:
    """Compare two results, or two Networks, on the pairs that both of them scored.

    A network's edges are those that it selects. If its method makes no selection, its best count: as
    many as the other selects, or else as many as there are targets. ``top`` takes that many of each.
    """
    if top is not None and top < 1:
        raise InputError(f"The number of edges to compare must be 1 or more, but got {top}.")
    whole = network_of(a), network_of(b)
    first, second = _aligned(*whole)
    shared = first.candidates & second.candidates
    if not shared.any():
        raise InputError(
            f"The two results have no candidate edge in common: the first has regulators"
            f" {some(whole[0].regulators)}, the second has {some(whole[1].regulators)}."
        )
    selections = [int((n.selected & shared).sum()) for n in (first, second) if n.selected is not None]
    count = top or max(selections, default=0) or len(first.targets)
    (in_a, how_a), (in_b, how_b) = (_edges(n, shared, count, forced=top is not None) for n in (first, second))
    candidates = int(shared.sum())
    notes = [f"Compared on the {counted(candidates, 'pair')} that both scored: {how_a} of A, {how_b} of B."]
    for name, network in zip("AB", whole, strict=True):
        if others := int(network.candidates.sum()) - candidates:
            notes.append(f"Left out, as only {name} scored them: {counted(others, 'pair')}.")

    at = np.nonzero(in_a | in_b)
    left, right = first.edge_table(*at), second.edge_table(*at)
    edges = left.filter(["regulator", "target", "regulator_symbol", "target_symbol"]).copy()
    edges["status"] = np.select([~in_a[at], ~in_b[at]], ["gained", "lost"], "shared")
    edges["changed"] = pd.array([None] * len(edges), "boolean")
    for column in ("score", "sign", "recurrence"):
        if column in left and column in right:
            edges[f"{column}_a"], edges[f"{column}_b"] = left[column], right[column]
    if flipped := int((in_a[at] & in_b[at] & (left["sign"] + right["sign"]).isin(["+-", "-+"])).sum()):
        notes.append(f"Shared, but with opposite signs: {counted(flipped, 'edge')}.")

    unmeasured = [name for name, network in zip("AB", whole, strict=True) if not _was_resampled(network)]
    if unmeasured:
        notes.append(
            f"Resampling variation was not measured for {' or '.join(unmeasured)}, so no edge is called"
            " changed: gains and losses may be noise. To measure it, wrap both methods in `resample`, with"
            f" at least {_FEWEST_DRAWS} draws from five or more time courses or steady states."
        )
    else:
        rise = edges["recurrence_b"] - edges["recurrence_a"]
        direction = in_b[at].astype(int) - in_a[at]
        edges["changed"] = pd.array(rise * direction >= CHANGE_GAP - 1e-6, "boolean")
        notes.append(f"An edge is changed if its recurrence under resampling moves by {CHANGE_GAP} or more.")
    # Scores of two methods do not compare, so each edge is placed by the better of its two ranks.
    rank = np.minimum(*(table["score"].rank(ascending=False) for table in (left, right)))
    order = np.lexsort(
        (rank, edges["status"].to_numpy(str), ~edges["changed"].to_numpy(bool, na_value=False))
    )
    return Comparison(
        edges=edges.iloc[order].reset_index(drop=True),
        candidates=candidates,
        measured=not unmeasured,
        notes=tuple(notes),
    )


def _aligned(a: Network, b: Network) -> tuple[Network, Network]:
    in_b = set(b.regulators), set(b.targets)
    regulators, targets = [r for r in a.regulators if r in in_b[0]], [t for t in a.targets if t in in_b[1]]
    return a.take(regulators, targets), b.take(regulators, targets)


def _edges(network: Network, shared: Bools, count: int, *, forced: bool) -> tuple[Bools, str]:
    if network.selected is not None and not forced:
        chosen = network.selected & shared
        return chosen, f"the {counted(int(chosen.sum()), 'selected edge')}"
    chosen = np.zeros(shared.shape, bool)
    chosen[network.ranking(count, shared & (network.scores != 0))] = True
    return chosen, f"the best {counted(int(chosen.sum()), 'edge')}"


def _was_resampled(network: Network) -> bool:
    return (
        "recurrence" in network.edge_facts and np.max(network.target_facts.get("draws", 0)) >= _FEWEST_DRAWS
    )
