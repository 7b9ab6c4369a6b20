"""What differs between two networks."""

import attrs
import numpy as np
import pandas as pd

from grnkit.analysis.driver_tests import CALLED, drivers
from grnkit.analysis.linear_models import adjusted
from grnkit.analysis.regulons import NoRegulonError
from grnkit.analysis.rewiring import Steps, slope_differences
from grnkit.analysis.sources import Source, network_of, opened, with_symbols
from grnkit.core import (
    STIMULUS_PREFIX,
    Bools,
    Dataset,
    EdgeList,
    Floats,
    InputError,
    Network,
    Samples,
    counted,
    is_sparse,
    some,
)

# A half of the data misses the whole's estimate by about one standard error, so the normal quantile of
# a recurrence is the edge's distance from the cut-off, in standard errors. Two independent estimates differ
# at the 5% level if they are 1.96 sqrt(2) apart, which a gap of 0.84 ensures.
CHANGE_GAP = 0.85
_FEWEST_DRAWS = 10
_FDR = 0.05
_GAP_WITH_DATA, _GAP_ALONE = 0.5, 0.98  # how far a changed edge's probability must move


@attrs.frozen(kw_only=True, eq=False)
class Comparison:
    """``edges`` has a row for each edge of either network.

    Its ``status`` is gained (only in B), lost (only in A) or shared. ``changed`` says whether the
    difference is beyond the variation between experiments, and is missing where that was not measured.

    ``regulators`` lists those that differ most first. ``score`` sums the evidence that a regulator's edges
    differ, and ``changed``, ``gained`` and ``lost`` count its changed edges. ``activity`` is "up" or "down"
    if it is a driver of B against A.
    """

    edges: pd.DataFrame
    regulators: pd.DataFrame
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


def compare(
    a: Source, b: Source, *, top: int | None = None, data: tuple[Dataset, Dataset] | None = None
) -> Comparison:
    """Find the edges and regulators that differ between two results by more than experiments vary.

    Only the pairs that both scored count. A network's edges are those that it selects. If its method only
    ranks, they are its best: as many as the other selects, or else as many as there are targets.

    Parameters
    ----------
    a, b
        Result folders, ``Result`` objects or Networks. Gains and losses are those of ``b``.
    top
        Take this many of each network's best edges, in place of its selection.
    data
        The two data sets, which Networks do not hold. Without them, only probabilities can be judged.

    Returns
    -------
    Comparison
        With the tables ``edges`` and ``regulators``, and with ``counts`` and ``notes``.

    Examples
    --------
    >>> _ = grnkit.infer(grnkit.simulate(genes=6, series=2).data, "mcz", out="result")
    >>> grnkit.compare("result", "result").counts["changed"]
    0
    """
    if top is not None and top < 1:
        raise InputError(f"The number of edges to compare must be 1 or more, but got {top}.")
    a, b = opened(a), opened(b)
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
    if flipped := int(_has_flipped(edges).sum()):
        notes.append(f"Shared, but with opposite signs: {counted(flipped, 'edge')}.")

    if data is None and not isinstance(a, Network) and not isinstance(b, Network):
        data = a.data, b.data
    if data and len({one.scale == "log" for one in data}) > 1:
        notes.append("One result's data are logs and the other's are not, so the data were not compared.")
        data = None
    evidence, changed, how = _changes(edges, whole, data)
    edges["changed"] = edges["changed"] if changed is None else pd.array(changed, "boolean")
    notes.append(how)
    regulators = _regulators(edges, evidence, _activity_changes(edges, data) if data else None)
    # Scores of two methods do not compare, so each edge is placed by the better of its two ranks.
    rank = np.minimum(*(table["score"].rank(ascending=False) for table in (left, right)))
    is_changed = edges["changed"].to_numpy(bool, na_value=False)
    place = pd.Index(regulators["regulator"]).get_indexer(edges["regulator"]) * is_changed
    order = np.lexsort((rank, edges["status"].to_numpy(str), place, ~is_changed))
    return Comparison(
        edges=edges.iloc[order].reset_index(drop=True),
        regulators=with_symbols(regulators, "regulator", {**whole[1].symbols, **whole[0].symbols}),
        candidates=candidates,
        measured=changed is not None,
        notes=tuple(notes),
    )


def _changes(
    edges: pd.DataFrame, networks: tuple[Network, Network], data: tuple[Dataset, Dataset] | None
) -> tuple[Floats, Bools | None, str]:
    """Return the evidence that each edge differs, whether that is beyond variation, and how it was judged."""
    from scipy.special import ndtr

    direction = edges["status"].map({"gained": 1, "lost": -1, "shared": 0}).to_numpy(float)
    if all(map(_was_resampled, networks)):
        gap = (edges["recurrence_b"] - edges["recurrence_a"]).to_numpy() * direction
        how = f"An edge is changed if its recurrence under resampling moves by {CHANGE_GAP} or more."
        return gap.clip(0) ** 3, gap >= CHANGE_GAP - 1e-6, how
    are_probabilities = all(network.meaning == "probability" for network in networks)
    gap = (
        (edges["score_b"] - edges["score_a"]).to_numpy(float) * direction
        if are_probabilities
        else abs(direction)
    )
    if data:
        gap = np.where(_has_flipped(edges), 1, gap.clip(0))
        z = _slope_tests(edges, gap > 0, data)
        changed = (adjusted(ndtr(-z)) <= _FDR) & (gap >= _GAP_WITH_DATA)
        how = (
            "An edge is changed if the target's dependence on the regulator differs between the data sets,"
            f" at a false-discovery rate of {_FDR:.0%}."
        )
        return z.clip(0) ** 2 * gap, changed, how
    if are_probabilities:
        how = f"With no data to compare, an edge is changed if its probability moves by {_GAP_ALONE} or more."
        gap = gap.clip(0) * ~edges["regulator"].str.startswith(STIMULUS_PREFIX).to_numpy()
        return gap**3, gap >= _GAP_ALONE, how
    how = "Variation was not measured, so gains and losses may be noise. Give the result folders, or `data`."
    return gap, None, how


def _has_flipped(edges: pd.DataFrame) -> Bools:
    return ((edges["status"] == "shared") & (edges["sign_a"] + edges["sign_b"]).isin(["+-", "-+"])).to_numpy()


def _slope_tests(edges: pd.DataFrame, differs: Bools, data: tuple[Dataset, Dataset]) -> Floats:
    """Test each target's differing edges, given all regulators that either network gives it."""
    steps_a, steps_b = map(Steps.of, data)
    measured = edges["regulator"].isin(set(data[0].genes).intersection(data[1].genes)).to_numpy()
    regulators, in_a = edges["regulator"].to_numpy(), (edges["status"] != "gained").to_numpy()
    z = np.zeros(len(edges))
    for target, listed in edges.groupby("target").indices.items():
        rows = listed[measured[listed]]
        if differs[rows].any():
            z[rows] = slope_differences(steps_a, steps_b, str(target), regulators[rows].tolist(), in_a[rows])
    return z * differs


def _activity_changes(edges: pd.DataFrame, data: tuple[Dataset, Dataset]) -> pd.DataFrame | None:
    """Find the drivers of all of B against all of A. A time course counts as one replicate."""
    from scipy import sparse

    genes = sorted(set(data[0].targets).intersection(data[1].targets))
    parts = [one.used().columns(genes) for one in data]
    samples = [one.used().samples for one in data]
    sides = [side for side, part in zip("AB", samples, strict=True) for _ in range(len(part))]
    units = [
        d or s or n for part in samples for d, s, n in zip(part.donor, part.series, part.names, strict=True)
    ]
    signs = (edges["sign_a"] + edges["sign_b"]).map({"+": 1, "++": 1, "-": -1, "--": -1}).fillna(0)
    known = edges.assign(sign=signs)[~edges["regulator"].str.startswith(STIMULUS_PREFIX)]
    found = EdgeList.build(known["regulator"], known["target"], signs=known["sign"])
    both = Dataset.build(
        sparse.vstack([sparse.csc_array(part) for part in parts])
        if any(map(is_sparse, parts))
        else np.vstack(parts),
        genes,
        Samples.build(
            map(str, range(len(sides))),
            condition=sides,
            donor=[side + unit for side, unit in zip(sides, units, strict=True)],
        ),
        priors=data[0].priors or data[1].priors or (found,),
        scale=data[0].scale,
        log_base=data[0].log_base,
    )
    try:
        return drivers(both, ("A", "B"))
    except NoRegulonError:
        return None


def _regulators(edges: pd.DataFrame, evidence: Floats, activities: pd.DataFrame | None) -> pd.DataFrame:
    changed = edges["changed"].to_numpy(bool, na_value=False)
    counts = {status: changed & (edges["status"] == status) for status in ("gained", "lost")}
    per_edge = pd.DataFrame({"score": evidence, "changed": changed, **counts})
    table = per_edge.groupby(edges["regulator"]).sum()
    if activities is None:
        table = table.assign(activity="", activity_fdr=np.nan)
    else:
        activities = activities.set_index("regulator")
        table = table.reindex(activities.index.union(table.index, sort=False), fill_value=0)
        table["activity"] = (
            activities["direction"].where(activities["fdr"] <= CALLED).reindex(table.index).fillna("")
        )
        table["activity_fdr"] = activities["fdr"]
    # Rewired regulators come first, then drivers, and then the rest.
    drivers_rate = table["activity_fdr"].where(table["activity"] != "", 1)
    is_rewired = table["score"] >= table["score"][table["changed"] > 0].min()
    order = np.lexsort((-table["score"], drivers_rate.mask(is_rewired, -1)))
    return table.iloc[order].rename_axis("regulator").reset_index()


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
