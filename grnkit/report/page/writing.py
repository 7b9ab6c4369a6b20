"""Put the page together."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import tomli_w

from grnkit.analysis.driver_tests import CALLED
from grnkit.analysis.suggestion import suggest
from grnkit.api.checking import describe
from grnkit.core import Dataset, InputError, Network, counted, positions
from grnkit.core.recipes.document import read_document
from grnkit.evaluation.candidates import Candidates
from grnkit.io.results.result import Result
from grnkit.io.writing import protecting, write_text
from grnkit.report.charts import accuracy, design
from grnkit.report.charts.evidence import is_fitted
from grnkit.report.charts.network import DRAWN_AROUND, USUALLY_DRAWN, label, network_spec
from grnkit.report.charts.samples import samples_spec
from grnkit.report.charts.suggestions import suggestions_spec
from grnkit.report.figure import Spec
from grnkit.report.findings import Findings
from grnkit.report.page.attempts import Attempt, attempt
from grnkit.report.page.contrasts import DRAWN_ROWS, Contrasts
from grnkit.report.page.edges import ListedEdges, fact_columns
from grnkit.report.page.measurements import measurement_content
from grnkit.report.page.methods import describe_methods
from grnkit.report.page.privacy import Privacy
from grnkit.report.page.selection import Selection
from grnkit.report.plots import gold_candidates
from grnkit.report.templates import filled

MAX_BYTES = 13_000_000  # the chart libraries add one more megabyte
_LEAST_FOR_MEASUREMENTS = 2_000_000


def write_report(
    out: Result | str | Path, path: str | Path | None = None, *, title: str = "Gene regulatory network"
) -> Path:
    """Write a result as one HTML page that opens offline.

    Parameters
    ----------
    out
        A result folder.
    path
        The page to write. The default is report.html in the result folder.
    title
        The heading of the page.

    Returns
    -------
    Path
        The page.

    Examples
    --------
    >>> network = grnkit.infer(recipe="demo", out="out")
    >>> grnkit.report.write_report("out").name
    'report.html'
    """
    result = out if isinstance(out, Result) else Result(Path(out))
    page = Path(path or result.folder / "report.html")
    if page.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{page}: the name of a report must end in .html.")
    with protecting(result):
        write_text([_page(result, title)], page)
    return page


def _page(result: Result, title: str) -> str:
    privacy, selection = Privacy.of(result), Selection.of(result)
    network, data, record = result.network, privacy.data(result.data), result.record
    every_gene = (*data.genes, *network.regulators, *network.targets, *data.unmeasured_regulators)
    names = list(dict.fromkeys(every_gene))
    nothing_selected = network.selected is not None and not selection.between_genes

    edges = ListedEdges.of(network)
    analysed = attempt("the drivers", lambda: Contrasts.of(Findings(network, data), names))
    contrasts = analysed.value or Contrasts(why_no_drivers=analysed.why_not)
    # With no edge to stand on, a ranking of knockouts would only rank noise.
    suggestions = Attempt() if nothing_selected else attempt("the suggestions", lambda: suggest(result))
    gold = Attempt() if result.gold is None else attempt("the curves", lambda: gold_candidates(result))
    figures = _figures(network, data, gold, suggestions)

    content = _network_content(edges, names, gold.value) | {
        "contrasts": contrasts.content,
        "calledFdr": CALLED,
        "timeUnit": design.time_unit(data),
        "figures": {name: figure.value for name, figure in figures.items() if figure.value},
    }
    room = max(MAX_BYTES - len(json.dumps(content, separators=(",", ":"))), _LEAST_FOR_MEASUREMENTS)
    wanted = _as_met(names, content)
    measurements, not_plotted = measurement_content(network, data, names, wanted, room)
    return filled(
        "page.html",
        {
            "figure": _figure,
            "roughly": lambda value: f"{value:,.0f}" if value >= 10 else f"{value:.2g}",
            "counted": counted,
            "private": privacy.text,
            "gene": lambda name: label(network, name),
        },
        title=title,
        content=content | measurements,
        record=record,
        network=network,
        data=data,
        sample_count=design.sample_count(data.samples),
        description=describe(data),
        files=privacy.files,
        selection=selection,
        nothing_selected=nothing_selected,
        contrasts=contrasts,
        suggestions=suggestions,
        figures=figures,
        why_no_curves=gold.why_not,
        left_out=[*edges.left_out(), *contrasts.left_out, *not_plotted],
        methods=describe_methods(result, selection, contrasts.methods),
        recipe=tomli_w.dumps(privacy.recipe(read_document(result.recipe_path))),
    )


def _network_content(edges: ListedEdges, names: Sequence[str], gold: Candidates | None) -> dict[str, Any]:
    """Return what the scripts need to know of the network. A node is a place in ``names``."""
    network = edges.network
    varying = {name: values for name, values in network.target_facts.items() if (values != values[0]).any()}
    if network.model is not None and not is_fitted(network):
        varying = {}  # they describe a model that was given no weight
    return {
        "names": names,
        "labels": [label(network, name) for name in names] if network.symbols else None,
        "stimuli": positions(network.stimuli, names).tolist(),
        "candidateRegulators": positions(network.regulators, names).tolist(),
        "targets": positions(network.targets, names).tolist(),
        "targetFacts": fact_columns(varying, {}),
        "meaning": network.meaning,
        "selects": network.selected is not None,
        "edges": edges.content(names, gold),
        "edgesAreCut": edges.is_cut,
        "regulators": edges.regulators(names),
        "networkSpec": network_spec(network, edges.rows[:0], edges.columns[:0]),
        "usuallyDrawn": USUALLY_DRAWN,
        "drawnAround": DRAWN_AROUND,
    }


def _figures(
    network: Network, data: Dataset, gold: Attempt[Candidates], suggestions: Attempt[Any]
) -> dict[str, Attempt[Spec]]:
    """Return the figures that stay as they are, by the name under which each is saved."""
    figures = {"samples": attempt("the plot of the samples", lambda: samples_spec(network, data))}
    if check := network.facts.get("self_check"):
        figures["self-check"] = attempt("the plot of the self-check", lambda: accuracy.self_check_spec(check))
    if suggestions.value is not None and len(suggestions.value):
        table = suggestions.value
        figures["suggestions"] = attempt("the plot of suggestions", lambda: suggestions_spec(network, table))
    if (candidates := gold.value) is not None:
        tally = attempt("the curves", lambda: accuracy.Tally.of(network, candidates))
        figures |= {
            "precision-recall": tally.then(accuracy.precision_recall_spec),
            "roc": tally.then(accuracy.roc_spec),
            "calibration": tally.then(lambda counts: accuracy.calibration_spec(counts, network.meaning)),
        }
    return figures


def _as_met(names: Sequence[str], content: dict[str, Any]) -> list[str]:
    """Order the genes as a reader meets them: drivers and their targets, then by their best edge."""
    met = []
    for contrast in content["contrasts"]:
        for part in ("drivers", "responses"):
            for row in contrast.get(part, {}).get("rows", [])[:DRAWN_ROWS]:
                met += [row["node"], *row.get("targets", ())]
    met += np.c_[content["edges"]["source"], content["edges"]["target"]].ravel().tolist()
    return [names[node] for node in dict.fromkeys([*met, *range(len(names))])]


def _figure(value: float) -> str:
    return f"{value:,}" if isinstance(value, int) else f"{value:#.3g}"
