"""The report's figures, one at a time.

``source`` is a result folder, a Result or a Network. A Network does not hold its data or gold standard, so
pass ``data`` or ``gold`` with it where a figure needs them.
"""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np

from grnkit.analysis.sources import Source, data_of, fitted_values, gene_finder, network_of, opened
from grnkit.analysis.suggestion import suggest
from grnkit.core import Dataset, Floats, InputError, Network, RuleSet, Samples
from grnkit.core.recipes.document import read_document
from grnkit.evaluation.candidates import Among, Candidates, find_candidates
from grnkit.io.edges.reading import read_gold
from grnkit.report.charts import accuracy, design, evidence
from grnkit.report.charts.drivers import drivers_spec
from grnkit.report.charts.network import (
    DRAWN_AROUND,
    MAX_DRAWN,
    USUALLY_DRAWN,
    drawing_order,
    label,
    leading_edges,
    network_spec,
)
from grnkit.report.charts.samples import samples_spec
from grnkit.report.charts.suggestions import suggestions_spec
from grnkit.report.figure import Figure, Spec, records, themed
from grnkit.report.findings import Findings


def plot_samples(source: Source, *, data: Dataset | None = None) -> Figure:
    """Draw the samples on the first two principal components of the most variable genes."""
    return Figure(samples_spec(*_network_and_data(source, data)))


def plot_self_check(source: Source) -> Figure:
    """Draw how well known edges that were hidden from the run were found again."""
    if not (check := network_of(source).facts.get("self_check")):
        raise InputError("This result has no self-check. The recipe `default` makes one if it has a --prior.")
    return Figure(accuracy.self_check_spec(check))


def plot_activity(
    source: Source,
    contrast: str | None = None,
    top: int = 15,
    *,
    between: Sequence[str] | None = None,
    data: Dataset | None = None,
) -> Figure:
    """Draw a heat map of the activity of the ``top`` drivers, over time and condition.

    ``contrast`` is a name from ``grnkit.drivers``; by default all are drawn together. ``between`` names two
    conditions to compare in their place.
    """
    findings = Findings(*_network_and_data(source, data), between)
    name = findings.contrast(contrast)
    return Figure(findings.activity_spec(name, findings.ranked_drivers(name).head(top)))


def plot_drivers(
    source: Source,
    contrast: str | None = None,
    top: int = 15,
    *,
    between: Sequence[str] | None = None,
    data: Dataset | None = None,
) -> Figure:
    """Draw the scores of the ``top`` drivers as bars. The arguments are those of ``plot_activity``."""
    findings = Findings(*_network_and_data(source, data), between)
    name = findings.contrast(contrast)
    return Figure(drivers_spec(findings.network, findings.ranked_drivers(name).head(top), name))


def plot_responses(
    source: Source,
    contrast: str | None = None,
    top: int = 15,
    *,
    between: Sequence[str] | None = None,
    data: Dataset | None = None,
) -> Figure:
    """Draw a heat map of the genes that change most. The arguments are those of ``plot_activity``."""
    findings = Findings(*_network_and_data(source, data), between)
    name = findings.contrast(contrast)
    return Figure(findings.responses_spec(name, findings.ranked_responses(name).head(top)))


def plot_network(source: Source, top: int | None = None, *, around: str | None = None) -> Figure:
    """Draw the selected edges between genes, or the ``top`` best; with ``around``, only that gene's."""
    if top is not None and not 1 <= top <= MAX_DRAWN:
        raise InputError(
            f"A drawing holds 1 to {MAX_DRAWN:,} edges, not {top:,}. For more, use `grnkit export`."
        )
    network = network_of(source)
    leading, among = leading_edges(network), network.between_genes
    if around is not None:
        gene = gene_finder((*network.regulators, *network.targets), network.symbols)(around)
        among &= np.isin(network.targets, gene)
        among[np.isin(network.regulators, gene)] = True
    if top is None:
        usual = USUALLY_DRAWN if around is None else DRAWN_AROUND
        # With nothing selected, the best of the ranking is drawn, dashed.
        top = min(int(np.count_nonzero(leading & among)), usual) or DRAWN_AROUND
    return Figure(network_spec(network, *drawing_order(network, top, among, leading)))


def plot_gene(source: Source, gene: str, *, data: Dataset | None = None) -> Figure:
    """Draw a gene's time courses and steady states, with the model's fit and levels if it has them."""
    network, data = _network_and_data(source, data)
    gene, rows = gene_finder(data.genes, network.symbols)(gene), design.shown_samples(data.samples)
    columns = {"value": evidence.measurements(data, [gene], rows)[:, 0]}
    if evidence.is_fitted(network) and gene in network.targets:
        try:
            columns["fit"] = fitted_values(network, data)[rows, network.targets.index(gene)]
        except InputError as error:
            warnings.warn(f"The model's fit is not drawn. {error}", stacklevel=2)
    cuts: list[float] = []
    if RuleSet.stored_in(network) and gene in (levels := RuleSet.of(network).levels).index:
        cuts = [cut for cut in levels.cuts[levels.index[gene]].tolist() if np.isfinite(cut)]
    shown = data.samples.take(rows)
    spec = evidence.gene_spec(data, shown, has_fit="fit" in columns, has_levels=bool(cuts))
    return _evidence(spec, network, {"target": gene}, shown, columns, cuts)


def plot_edge(source: Source, regulator: str, target: str, *, data: Dataset | None = None) -> Figure:
    """Draw the data behind an edge: the target against the regulator, over time, and in its knockouts."""
    network, data = _network_and_data(source, data)
    if regulator in data.unmeasured_regulators:
        raise InputError(f"The RNA of {regulator} was not measured. `plot_gene` draws its target alone.")
    regulator = gene_finder((*data.genes, *network.stimuli), network.symbols)(regulator)
    target, rows = gene_finder(data.genes, network.symbols)(target), design.shown_samples(data.samples)
    values, shown = evidence.measurements(data, [regulator, target], rows), data.samples.take(rows)
    columns = {"input": values[:, 0], "value": values[:, 1]}
    genes = {"regulator": regulator, "target": target}
    return _evidence(evidence.edge_spec(data, shown), network, genes, shown, columns, [])


def plot_precision_recall(source: Source, gold: Any = None, *, among: Among | None = None) -> Figure:
    """``gold`` and ``among``, the candidates as in the `ranking` Evaluator, default to the result's own."""
    return Figure(accuracy.precision_recall_spec(_tally(opened(source), gold, among)))


def plot_roc(source: Source, gold: Any = None, *, among: Among | None = None) -> Figure:
    """Draw the ROC curve beside chance. The arguments are those of ``plot_precision_recall``."""
    return Figure(accuracy.roc_spec(_tally(opened(source), gold, among)))


def plot_calibration(source: Source, gold: Any = None, *, among: Among | None = None) -> Figure:
    """Draw how often edges of each score are true. The arguments are those of ``plot_precision_recall``."""
    source = opened(source)
    return Figure(accuracy.calibration_spec(_tally(source, gold, among), network_of(source).meaning))


def plot_suggestions(source: Source, top: int = 10, *, data: Dataset | None = None) -> Figure:
    """Draw what ``grnkit.suggest`` returns."""
    source = opened(source)
    return Figure(suggestions_spec(network_of(source), suggest(source, top, data=data)))


def gold_candidates(source: Source, gold: Any = None, among: Among | None = None) -> Candidates:
    """Return the edges that a gold standard can judge, as the run's own scores took them."""
    source = opened(source)
    network, data = network_of(source), None
    if not isinstance(source, Network):
        data, gold = source.data, source.gold if gold is None else gold
        evaluators = read_document(source.recipe_path).get("evaluate", {}).get("evaluators", [])
        among = among or next((e.get("among") for e in evaluators if e["use"] == "ranking"), None)
    if gold is None:
        raise InputError("This plot needs a gold standard: pass gold=..., or run with --gold FILE.")
    edges = read_gold(gold, data.genes if data else (*network.regulators, *network.targets), network.symbols)
    if not edges.directed:
        raise InputError("Curves need a gold standard of directed edges; this one lists associations.")
    return find_candidates(network, edges, among or "auto", data)


def _tally(source: Source, gold: Any, among: Among | None) -> accuracy.Tally:
    return accuracy.Tally.of(network_of(source), gold_candidates(source, gold, among))


def _network_and_data(source: Source, data: Dataset | None) -> tuple[Network, Dataset]:
    source = opened(source)
    return network_of(source), data_of(source, data)


def _evidence(
    spec: Spec,
    network: Network,
    genes: dict[str, str],
    samples: Samples,
    columns: dict[str, Floats],
    cuts: list[float],
) -> Figure:
    """Give a chart of charts/evidence.py its genes and their measurements, as inspector.js does."""
    labels = {role: label(network, gene) for role, gene in genes.items()}
    rows = zip(evidence.design_rows(network, samples), records(columns), strict=True)
    content = {
        "params": [*spec["params"], *({"name": role, "value": name} for role, name in labels.items())],
        "datasets": {
            "samples": [row | values for row, values in rows],
            "cuts": [{"cut": cut} for cut in cuts],
        },
    }
    return Figure(themed(spec | content))
