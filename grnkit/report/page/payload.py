"""The part of a result that the page carries, cut to a size that can be mailed."""

import json
from base64 import b64encode
from collections.abc import Mapping
from typing import Any

import attrs
import numpy as np

from grnkit.analysis.sources import fitted_values
from grnkit.core import (
    STIMULUS_PREFIX,
    Array,
    Dataset,
    EdgeList,
    Floats,
    InputError,
    Ints,
    Network,
    RuleSet,
    counted,
    positions,
)
from grnkit.plugins.models.rule_predictor import Rules
from grnkit.report.charts import evidence
from grnkit.report.charts.network import MAX_DRAWN, drawing_order, label, network_spec, usually_drawn
from grnkit.report.figure import themed

BEST_EDGES, EDGES_FOR_TARGETS = 20_000, 60_000
MAX_BYTES = 11_000_000  # the chart libraries add one more megabyte
_RULE_CHARACTERS = 1_500_000
_FACTS = 4
_MISSING = 65535


@attrs.frozen
class Payload:
    content: Mapping[str, Any]  # for the script; a node is a position in content["names"]
    left_out: tuple[str, ...]


def build_payload(network: Network, data: Dataset, gold: EdgeList | None) -> Payload:
    names = list(dict.fromkeys((*data.genes, *network.regulators, *network.targets)))
    source, target = positions(network.regulators, names), positions(network.targets, names)
    drawn, left_out = drawing_order(network, MAX_DRAWN), list[str]()
    rows, columns = _listed_edges(network, drawn, left_out)
    place = {pair: at for at, pair in enumerate(zip(rows.tolist(), columns.tolist(), strict=True))}
    # Genes are wanted in the order in which a reader meets them.
    met = np.r_[source[drawn[0]], target[drawn[1]], np.c_[source[rows], target[columns]].ravel()]
    wanted = [names[node] for node in dict.fromkeys([*met.tolist(), *range(len(names))])]
    shown = evidence.shown_samples(data.samples)
    if len(shown) < len(data.samples):
        left_out.append(
            f"Plots of a gene or an edge show {len(shown):,} of the {len(data.samples):,} samples."
        )
    samples, fit = data.samples.take(shown), _fit(network, data, shown, left_out)
    varying = {name: values for name, values in network.target_facts.items() if (values != values[0]).any()}
    content = {
        "names": names,
        "labels": [label(network, name) for name in names] if network.symbols else None,
        "stimuli": positions(network.stimuli, names).tolist(),
        "meaning": network.meaning,
        "edges": {"source": source[rows].tolist(), "target": target[columns].tolist()}
        | _edge_columns(network, gold, rows, columns),
        "everySelected": network.selected is None
        or bool(network.selected[rows, columns].sum() == network.selected.sum()),
        "drawn": [place[pair] for pair in zip(drawn[0].tolist(), drawn[1].tolist(), strict=True)],
        "usuallyDrawn": usually_drawn(network, drawn),
        "targets": target.tolist(),
        "targetFacts": _facts(varying, slice(None)),
        "design": evidence.design_rows(network, samples),
        "rules": _rules(network, names, wanted, left_out) if RuleSet.stored_in(network) else None,
        "specs": {
            "network": network_spec(network, rows[:0], columns[:0]),
            "gene": themed(
                evidence.gene_spec(samples, has_fit=fit is not None, has_levels=RuleSet.stored_in(network))
            ),
            "edge": themed(evidence.edge_spec(samples)),
        },
    }
    # Measurements take whatever room is left: two bytes a value and eight a gene, in base 64.
    measured = {*data.genes, *(STIMULUS_PREFIX + name for name in data.samples.stimuli)}
    plotted = [name for name in wanted if name in measured]
    each = (2 * len(shown) + 8) * (1 if fit is None else 2) * 4 // 3 + 8
    room = max(0, MAX_BYTES - len(json.dumps(content, separators=(",", ":")))) // each
    if room < len(plotted):
        left_out.append(
            f"Measurements are included for {room:,} of the {len(plotted):,} genes, by their best edge."
        )
        plotted = plotted[:room]
    column = positions(plotted, network.targets)
    content |= {
        "plotted": positions(plotted, names).tolist(),
        "values": _packed(evidence.measurements(data, plotted, shown)),
        "fit": None if fit is None else _packed(np.where(column >= 0, fit[:, column], np.nan)),
    }
    return Payload(content, tuple(left_out))


def _listed_edges(network: Network, drawn: tuple[Ints, Ints], left_out: list[str]) -> tuple[Ints, Ints]:
    """Return the best edges overall, and each target's best few, so that any gene has an answer."""
    supported = network.candidates & (network.scores != 0)
    listed = np.zeros(supported.shape, bool)
    listed[network.ranking(BEST_EDGES, supported)] = listed[drawn] = True
    each = min(3, EDGES_FOR_TARGETS // len(network.targets), len(network.regulators))
    if (total := np.count_nonzero(supported)) > BEST_EDGES:
        for start in range(0, len(network.targets) if each else 0, 1000):
            block = slice(start, start + 1000)
            best = np.argpartition(-network.scores[:, block], each - 1, axis=0)[:each]
            np.put_along_axis(listed[:, block], best, True, axis=0)
    rows, columns = network.ranking(among=listed & supported)
    if len(rows) < total:
        also = f", and each target's best {counted(each, 'regulator')}" if each else ""
        left_out.append(
            f"This page lists {len(rows):,} of the {total:,} edges with any support: the best"
            f" {BEST_EDGES:,}{also}. The result folder has them all."
        )
    elif zeros := np.count_nonzero(network.scores == 0):
        left_out.append(f"Not listed, as they scored 0: {counted(int(zeros), 'candidate edge')}.")
    return rows, columns


def _edge_columns(network: Network, gold: EdgeList | None, rows: Ints, columns: Ints) -> dict[str, Any]:
    at, known = (rows, columns), None
    if gold is not None:
        true = np.zeros(network.scores.shape, np.int8)
        sources, sinks, found = gold.locate(network.regulators, network.targets)
        true[sources, sinks] = gold.weights[found] != 0
        known = true[at].tolist()
    return {
        "score": _rounded(network.scores[at]),
        "sign": [0] * len(rows) if network.signs is None else network.signs[at].tolist(),
        "selected": None if network.selected is None else network.selected[at].astype(int).tolist(),
        "known": known,
        "facts": _facts(network.edge_facts, at),
    }


def _facts(facts: Mapping[str, Array], at: Any) -> list[tuple[str, list[Any]]]:
    """The last facts are kept, since those of a wrapping method, such as recurrence, come last."""
    return [(name.replace("_", " "), _rounded(values[at])) for name, values in list(facts.items())[-_FACTS:]]


def _rounded(values: Array) -> list[Any]:
    if values.dtype.kind != "f":
        return values.tolist()
    return [float(f"{value:.3g}") if abs(value) < np.inf else None for value in values.tolist()]


def _fit(network: Network, data: Dataset, rows: Ints, left_out: list[str]) -> Floats | None:
    if network.model is None:
        return None
    try:
        return fitted_values(network, data)[rows]
    except InputError as error:  # such as a plugin's predictor that is not installed here
        left_out.append(f"The model's fit is not drawn. {error}")
        return None


def _packed(values: Floats) -> dict[str, Any]:
    """Hold samples x genes as 16 bits each, in steps of each gene's own range, gene after gene."""
    values = np.where(np.isfinite(values), values, np.nan)
    low, high = (np.nan_to_num(extreme.reduce(values, axis=0)) for extreme in (np.fmin, np.fmax))
    step = (high - low) / (_MISSING - 1)
    codes = np.nan_to_num(np.round((values - low) / np.where(step > 0, step, 1)), nan=_MISSING)
    arrays = {"codes": codes.T.astype("<u2"), "low": low.astype("<f4"), "step": step.astype("<f4")}
    return {name: b64encode(array.tobytes()).decode() for name, array in arrays.items()}


def _rules(network: Network, names: list[str], wanted: list[str], left_out: list[str]) -> dict[int, Any]:
    texts, cuts = Rules().rule_texts(network), Rules().cuts(network)
    modelled = [name for name in wanted if name in texts]
    fits = np.cumsum([len(texts[name]) + 50 for name in modelled]) <= _RULE_CHARACTERS
    if not fits.all():
        left_out.append(f"Rules are included for {fits.sum():,} genes; `grnkit export` writes them all.")
    targets = set(network.targets)
    return {
        node: {
            "text": texts[name] if name in targets else None,
            "cuts": [float(f"{c:.5g}") for c in cuts[name]],
        }
        for node, name in zip(positions(modelled, names).tolist()[: fits.sum()], modelled, strict=False)
    }
