"""The report's plots, one at a time."""

import warnings
from typing import Any

import numpy as np

from grnkit.analysis.sources import Source, data_of, fitted_values, gene_finder, network_of, opened
from grnkit.analysis.suggestion import suggest
from grnkit.core import Dataset, Floats, InputError, Network, RuleSet
from grnkit.core.recipes.document import read_document
from grnkit.evaluation.candidates import Among
from grnkit.io.edges.reading import read_gold
from grnkit.report.charts import accuracy, evidence
from grnkit.report.charts.network import MAX_DRAWN, drawing_order, label, network_spec, usually_drawn
from grnkit.report.charts.suggestions import suggestions_spec
from grnkit.report.figure import Figure, Spec, records, themed

_AROUND = 30


def plot_network(source: Source, top: int | None = None, *, around: str | None = None) -> Figure:
    """Draw the selected edges, or the ``top`` best; with ``around``, only those that touch that gene."""
    if top is not None and not 1 <= top <= MAX_DRAWN:
        raise InputError(
            f"A drawing holds 1 to {MAX_DRAWN:,} edges, not {top:,}. For more, use `grnkit export`."
        )
    network, among = network_of(source), None
    if around is not None:
        gene = gene_finder((*network.regulators, *network.targets), network.symbols)(around)
        among = np.logical_or.outer(np.isin(network.regulators, gene), np.isin(network.targets, gene))
    rows, columns = order = drawing_order(network, top or MAX_DRAWN, among)
    top = top or min(usually_drawn(network, order), MAX_DRAWN if around is None else _AROUND)
    return Figure(network_spec(network, rows[:top], columns[:top]))


def plot_gene(source: Source, gene: str, *, data: Dataset | None = None) -> Figure:
    """Draw a gene's time courses and steady states, with the model's fit and levels if it has them."""
    network, data = network_of(source := opened(source)), data_of(source, data)
    gene, rows = gene_finder(data.genes, network.symbols)(gene), evidence.shown_samples(data.samples)
    columns = {"value": evidence.measurements(data, [gene], rows)[:, 0]}
    if network.model is not None and gene in network.targets:
        try:
            columns["fit"] = fitted_values(network, data)[rows, network.targets.index(gene)]
        except InputError as error:
            warnings.warn(f"The model's fit is not drawn. {error}", stacklevel=2)
    shown = data.samples.take(rows)
    cuts: list[float] = []
    if RuleSet.stored_in(network) and gene in (levels := RuleSet.of(network).levels).index:
        cuts = [cut for cut in levels.cuts[levels.index[gene]].tolist() if np.isfinite(cut)]
    spec = evidence.gene_spec(shown, has_fit="fit" in columns, has_levels=bool(cuts))
    names = {"target": label(network, gene)}
    return _filled(spec, names["target"], names, evidence.design_rows(network, shown), columns, cuts)


def plot_edge(source: Source, regulator: str, target: str, *, data: Dataset | None = None) -> Figure:
    """Draw the data behind an edge: the target against the regulator, over time, and in its knockouts."""
    network, data = network_of(source := opened(source)), data_of(source, data)
    regulator = gene_finder((*data.genes, *network.stimuli), network.symbols)(regulator)
    target, rows = gene_finder(data.genes, network.symbols)(target), evidence.shown_samples(data.samples)
    values, shown = evidence.measurements(data, [regulator, target], rows), data.samples.take(rows)
    columns = {"input": values[:, 0], "value": values[:, 1]}
    names = {"regulator": label(network, regulator), "target": label(network, target)}
    design = evidence.design_rows(network, shown)
    return _filled(evidence.edge_spec(shown), " → ".join(names.values()), names, design, columns, [])


def plot_precision_recall(source: Source, gold: Any = None, *, among: Among | None = None) -> Figure:
    """``gold`` and ``among``, the candidates as in the `ranking` Evaluator, default to the result's own."""
    return Figure(accuracy.precision_recall_spec(tally_of(source, gold, among)))


def plot_roc(source: Source, gold: Any = None, *, among: Among | None = None) -> Figure:
    """Draw the ROC curve beside chance. The arguments are those of ``plot_precision_recall``."""
    return Figure(accuracy.roc_spec(tally_of(source, gold, among)))


def plot_calibration(source: Source, gold: Any = None, *, among: Among | None = None) -> Figure:
    """Draw how often edges of each score are true. The arguments are those of ``plot_precision_recall``."""
    network = network_of(source := opened(source))
    return Figure(accuracy.calibration_spec(tally_of(source, gold, among), network.meaning))


def plot_suggestions(source: Source, top: int = 10, *, data: Dataset | None = None) -> Figure:
    """Draw what ``grnkit.suggest`` returns."""
    return Figure(suggestions_spec(network_of(source := opened(source)), suggest(source, top, data=data)))


def tally_of(source: Source, gold: Any = None, among: Among | None = None) -> accuracy.Tally:
    network, data = network_of(source := opened(source)), None
    if not isinstance(source, Network):
        data, gold = source.data, source.gold if gold is None else gold
        evaluators = read_document(source.recipe_path).get("evaluate", {}).get("evaluators", [])
        among = among or next((e.get("among") for e in evaluators if e["use"] == "ranking"), None)
    if gold is None:
        raise InputError("This plot needs a gold standard: pass gold=..., or run with --gold FILE.")
    edges = read_gold(gold, data.genes if data else (*network.regulators, *network.targets), network.symbols)
    return accuracy.Tally.of(network, edges, among or "auto", data)


def _filled(
    spec: Spec,
    title: str,
    names: dict[str, str],
    design: list[Spec],
    columns: dict[str, Floats],
    cuts: list[float],
) -> Figure:
    samples = [row | values for row, values in zip(design, records(columns), strict=True)]
    content = {
        "title": {"text": title, "fontSize": 16},
        "params": [{"name": role, "value": name} for role, name in names.items()],
        "datasets": {"samples": samples, "cuts": [{"cut": cut} for cut in cuts]},
    }
    return Figure(themed(spec | content))
