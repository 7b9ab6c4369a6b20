"""The edges that the page lists, cut to a number that can be mailed."""

from collections.abc import Mapping, Sequence
from typing import Any

import attrs
import numpy as np

from grnkit.core import Array, Bools, Ints, Network, RuleSet, counted, positions
from grnkit.evaluation.candidates import Candidates
from grnkit.plugins.models.rules.patterns import without_idle_inputs
from grnkit.report.charts.network import leading_edges, supported_edges

MAX_LEADING, MAX_KNOWN, BEST_EDGES = 100_000, 40_000, 20_000
_EDGES_FOR_GENES = 40_000  # shared among the targets, and again among the regulators
_BEST_REGULATORS, _BEST_TARGETS = 3, 10
_GENES_AT_ONCE = 1000
_MOST_FACTS = 7


@attrs.frozen(kw_only=True, eq=False)
class ListedEdges:
    """Rows and columns of the network: the leading edges first, and each part by score."""

    network: Network
    rows: Ints
    columns: Ints
    leading: Bools  # over the whole network
    supported: int  # how many edges have a score other than 0

    @classmethod
    def of(cls, network: Network) -> ListedEdges:
        """List the leading, the known and the best edges, and each gene's best, so that any has an answer."""
        leading, supported = leading_edges(network), supported_edges(network)
        listed = np.zeros(supported.shape, bool)
        listed[network.ranking(BEST_EDGES, supported)] = True
        if np.count_nonzero(supported) > BEST_EDGES:
            _mark_best_of_rows(listed, network.scores, _BEST_TARGETS)
            _mark_best_of_rows(listed.T, network.scores.T, _BEST_REGULATORS)
            listed &= supported
        if "known" in network.edge_facts:
            listed[network.ranking(MAX_KNOWN, network.edge_facts["known"])] = True
        first, rest = network.ranking(MAX_LEADING, leading), network.ranking(among=listed & ~leading)
        rows, columns = np.r_[first[0], rest[0]], np.r_[first[1], rest[1]]
        return cls(
            network=network, rows=rows, columns=columns, leading=leading, supported=int(supported.sum())
        )

    @property
    def is_cut(self) -> bool:
        return int(np.count_nonzero(self.network.scores[self.rows, self.columns])) < self.supported

    def left_out(self) -> list[str]:
        notes = []
        if self.is_cut:
            notes.append(
                f"This page lists {len(self.rows):,} of the {self.supported:,} edges with any support: the"
                " best overall, and the best few of each gene. The result folder has them all."
            )
        elif zeros := np.count_nonzero(self.network.scores == 0):
            notes.append(f"Not listed, as they scored 0: {counted(int(zeros), 'candidate edge')}.")
        if (leading := np.count_nonzero(self.leading)) > MAX_LEADING:
            notes.append(f"Of the {leading:,} selected edges, only the best {MAX_LEADING:,} are listed.")
        return notes

    def content(self, names: Sequence[str], gold: Candidates | None) -> dict[str, Any]:
        """Return a list for each column of the table. A gene is a place in ``names``."""
        network, at = self.network, (self.rows, self.columns)
        facts = {name: values[at] for name, values in network.edge_facts.items()}
        if "in_rule" in facts and RuleSet.stored_in(network):
            facts["in_rule"] = _read_by_rules(network)[at]
        columns = fact_columns(facts, network.edge_labels)
        for column in columns:
            if column["name"] == "supported" and "known" in facts:  # it is blank for an edge that is new
                column["values"] = np.where(facts["known"], facts["supported"], 2).tolist()
                column["words"] = [False, True, None]
        if gold is not None:
            columns.append(_gold_column(gold.mask[at], gold.truth[at]))
        return {
            "source": positions(network.regulators, names)[self.rows].tolist(),
            "target": positions(network.targets, names)[self.columns].tolist(),
            "score": rounded(network.scores[at]),
            "sign": [0] * len(self.rows) if network.signs is None else network.signs[at].tolist(),
            "leading": int(self.leading[at].sum()),
            "facts": columns,
        }

    def regulators(self, names: Sequence[str]) -> list[dict[str, int]]:
        """Return the genes that have leading edges, those with most first."""
        network, counts = self.network, self.leading.sum(axis=1)
        known = network.edge_facts.get("known")
        new = counts if known is None else (self.leading & ~known).sum(axis=1)
        nodes, is_stimulus = positions(network.regulators, names), network.is_stimulus
        return [
            {"node": int(nodes[row]), "targets": int(counts[row]), "new": int(new[row])}
            for row in np.argsort(-counts, kind="stable")
            if counts[row] and not is_stimulus[row]
        ]


def fact_columns(facts: Mapping[str, Array], labels: Mapping[str, Sequence[str]]) -> list[dict[str, Any]]:
    """The last facts are kept, since those of a wrapping method, such as recurrence, come last."""

    def column(name: str, values: Array) -> dict[str, Any]:
        if values.dtype == bool:
            return {"name": name, "values": values.astype(int).tolist(), "words": [False, True]}
        return {"name": name, "values": rounded(values), "words": labels.get(name)}

    return [column(name, values) for name, values in list(facts.items())[-_MOST_FACTS:]]


def rounded(values: Array, digits: int = 3) -> list[Any]:
    """Keep these significant digits, and give null for what is not finite."""
    if values.dtype.kind != "f":
        return values.tolist()
    return [float(f"{value:.{digits}g}") if abs(value) < np.inf else None for value in values.tolist()]


def _read_by_rules(network: Network) -> Bools:
    """Ask the rules themselves, since results of 0.2.0 also marked the inputs that a rule ignores."""
    rules, read = RuleSet.of(network), np.zeros(network.scores.shape, bool)
    rows = positions(rules.levels.nodes, network.regulators)
    for column, target in enumerate(network.targets):
        inputs, rule = rules.rule(rules.levels.index[target])
        sources = rows[inputs[without_idle_inputs(rule, rules.levels.counts[inputs])[1]]]
        read[sources[sources >= 0], column] = True
    return read & network.edge_facts["in_rule"]


def _gold_column(covered: Bools, true: Bools) -> dict[str, Any]:
    """A partial gold standard says nothing of the regulators that it does not cover."""
    values = np.where(covered, 1 + true, 0).tolist()
    return {"name": "in_gold_standard", "values": values, "words": ["not covered", "no", "yes"]}


def _mark_best_of_rows(listed: Bools, scores: Array, wanted: int) -> None:
    each = min(wanted, _EDGES_FOR_GENES // len(scores), scores.shape[1])
    for start in range(0, len(scores) if each else 0, _GENES_AT_ONCE):
        block = slice(start, start + _GENES_AT_ONCE)
        best = np.argpartition(-scores[block], each - 1, axis=1)[:, :each]
        np.put_along_axis(listed[block], best, True, axis=1)
