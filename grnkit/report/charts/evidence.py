"""The measurements behind a gene or an edge.

Every chart here reads the data set ``samples``: the rows of ``design_rows``, each with the target's ``value``
and ``fit`` and, for an edge, the regulator's value as ``input``. The parameters ``target`` and ``regulator``
hold their names. Whatever else is drawn is derived by Vega, so the page has no logic of its own to repeat.
"""

from itertools import compress

import numpy as np

from grnkit.core import STIMULUS_PREFIX, Dataset, Floats, Ints, Network, Samples, dense, positions
from grnkit.core.samples import PERTURBATIONS
from grnkit.report.charts import design
from grnkit.report.charts.network import label
from grnkit.report.figure import (
    BLUE,
    GREY,
    INK,
    ORANGE,
    PALE,
    VERMILION,
    Spec,
    category,
    named_by_place,
    narrowable,
    quantity,
    records,
)

_WIDTH = 370
_MOST_GROUPS = 10
_FREE = {"zero": False}
_TOOLTIP = [
    category("sample", "sample"),
    category("change", "perturbed"),
    quantity("value", "value", format=".3~g"),
]


def design_rows(network: Network, samples: Samples) -> list[Spec]:
    """Return a row per sample. ``panel`` numbers its time course, and ``row`` its group of steady states."""
    perturbed = {
        kind: [[label(network, gene) for gene in genes] for genes in getattr(samples, kind)]
        for kind in PERTURBATIONS
    }
    groups = _steady_groups(samples)
    columns = {
        "sample": samples.names,
        "time": samples.time,
        "change": design.perturbations(network, samples),
        "panel": positions(samples.condition, _course_order(samples)),
        "row": positions(groups, sorted(dict.fromkeys(groups), key=design.group_order)),
        "group": groups,
    }
    return records(columns | perturbed)


def _course_order(samples: Samples) -> list[str]:
    """The longest time courses come first."""
    return sorted(samples.courses, key=lambda name: -len(set(samples.time[samples.courses[name]])))


def _steady_groups(samples: Samples) -> list[str]:
    perturbed = samples.is_perturbed
    groups = np.array(design.groups(samples), object)
    others = samples.steady & ~perturbed
    groups[others] = design.at_most(_MOST_GROUPS, groups[others].tolist())
    groups[perturbed] = "other genes perturbed"
    return groups.tolist()


def is_fitted(network: Network) -> bool:
    """A model that the method gave no weight is not worth drawing."""
    return network.model is not None and bool(np.any(network.target_facts.get("trust", 1)))


def measurements(data: Dataset, names: list[str], rows: Ints) -> Floats:
    """Return these rows x these genes or stimuli, with NaN where a value was missing."""
    at = positions(names, (*data.genes, *(STIMULUS_PREFIX + name for name in data.samples.stimuli)))
    is_gene = at < len(data.genes)
    values = np.empty((len(rows), len(names)))
    values[:, is_gene] = dense(data.values[:, at[is_gene]][rows])
    if data.filled is not None:
        values[:, is_gene] += np.where(data.filled[np.ix_(rows, at[is_gene])], np.nan, 0)
    values[:, ~is_gene] = data.samples.stimulus[np.ix_(rows, at[~is_gene] - len(data.genes))]
    return values


def gene_spec(data: Dataset, samples: Samples, *, has_fit: bool, has_levels: bool) -> Spec:
    """``cuts``, another data set, holds the boundaries between a discrete model's levels."""
    charts = [_gene_courses(data, samples, has_fit, has_levels)] if samples.courses else []
    if samples.steady.any():
        charts.append(_steady_states(data, "target"))
    if has_fit and not samples.courses:
        charts.append(_against_fit(data))
    return _stacked("target", charts, samples)


def edge_spec(data: Dataset, samples: Samples) -> Spec:
    charts = [_against_regulator(data, samples)]
    if samples.steady.any():
        # A perturbation of the regulator is the strongest evidence, so it comes first if there may be one.
        charts.insert(0 if samples.perturbed() else 1, _steady_states(data, "regulator"))
    if samples.courses:
        charts.append(_edge_courses(data, samples))
    return _stacked("regulator + ' → ' + target", charts, samples)


def _stacked(title: str, charts: list[Spec], samples: Samples) -> Spec:
    return {
        "title": {"text": {"expr": title}, "fontSize": 15},
        "params": [{"name": "courses", "value": _course_order(samples)}],
        "data": {"name": "samples"},
        "transform": [{"filter": "isValid(datum.value)"}],
        "vconcat": charts,
        "spacing": 22,
        "resolve": {"scale": {"color": "independent", "shape": "independent"}},
        **narrowable(_WIDTH, 70),
    }


def _with_unit(gene: str, data: Dataset) -> Spec:
    """Return an axis title: this parameter's gene, and the unit of its values."""
    return {"expr": f"{gene} + ' {design.expression_title(data).replace('Expression', 'expression')}'"}


def _per_course(data: Dataset, samples: Samples, y_title: str, layers: list[Spec]) -> Spec:
    """Draw these layers in a panel per time course, with one title for each axis."""
    count = len(samples.courses)
    columns = count if count <= 3 else 2 if count == 4 else 3 if count <= 9 else 4
    same_times = len({(samples.time[r[0]], samples.time[r[-1]]) for r in samples.courses.values()}) == 1
    width = (_WIDTH - 12 * (columns - 1)) // columns
    ticks = {"tickCount": 2 if count > 2 else 5, "grid": False}
    time = quantity("time", None, scale={**_FREE, "nice": False}, axis=ticks)
    names = {
        "labelExpr": named_by_place("courses") if count > 1 else "''",
        "labelLimit": width,
        "labelFontSize": 10,
    }
    axis_title = {"titleOrient": "bottom", "titleFontWeight": "normal", "titlePadding": 4}
    panels = {
        "title": {
            "text": y_title,
            "orient": "left",
            "anchor": "middle",
            "fontSize": 12,
            "fontWeight": "normal",
        },
        "transform": [{"filter": "isValid(datum.time)"}],
        "facet": category("panel", design.time_title(data), header={**names, **axis_title}),
        "columns": columns,
        "spacing": {"row": 6, "column": 12},
        "spec": {
            "width": width,
            "height": min(round(0.62 * width) if count > 3 else 130, 170),
            "layer": [{**layer, "encoding": {"x": time, **layer["encoding"]}} for layer in layers],
        },
        "resolve": {"scale": {"x": "shared" if same_times else "independent"}},
    }
    return {"title": "Time courses", "vconcat": [panels]}


def _gene_courses(data: Dataset, samples: Samples, has_fit: bool, has_levels: bool) -> Spec:
    keys = ["measured", "model's fit"][: 1 + has_fit]
    scale, axis = {"domain": keys, "range": [GREY, BLUE]}, {"tickCount": 3}

    def y(field: str, **more: str) -> Spec:
        return quantity(field, None, scale=_FREE, axis=axis, **more)

    layers: list[Spec] = [
        {
            "data": {"name": "cuts"},
            "mark": {"type": "rule", "strokeDash": [3, 3], "color": ORANGE},
            "encoding": {"x": {"value": 0}, "x2": {"value": "width"}, "y": y("cut")},
        },
        {
            "mark": {"type": "circle", "size": 14, "opacity": 0.75},
            "encoding": {"y": y("value"), "color": {"datum": keys[0], "scale": scale}, "tooltip": _TOOLTIP},
        },
        {
            "mark": {"type": "line", "strokeWidth": 1.8 if has_fit else 1},
            "encoding": {
                "y": y("fit" if has_fit else "value", aggregate="mean"),
                "color": {"datum": keys[-1]},
            },
        },
    ]
    return _per_course(data, samples, design.expression_title(data), layers if has_levels else layers[1:])


def _edge_courses(data: Dataset, samples: Samples) -> Spec:
    transforms: list[Spec] = [
        {"fold": ["input", "value"], "as": ["role", "level"]},
        {"filter": "isValid(datum.level)"},
        {
            "joinaggregate": [{"op": op, "field": "level", "as": op} for op in ("min", "max")],
            "groupby": ["role"],
        },
        {
            "calculate": "(datum.level - datum.min) / (datum.max - datum.min || 1)",
            "as": "scaled",
        },
    ]
    colour = category(
        "role",
        scale={"domain": ["input", "value"], "range": [VERMILION, INK]},
        legend={"labelExpr": "datum.value == 'input' ? regulator : target"},
    )
    line = {
        "mark": {"type": "line", "strokeWidth": 1.5},
        "encoding": {
            "y": quantity("scaled", None, aggregate="mean", axis={"values": [0, 1], "format": "d"}),
            "color": colour,
        },
    }
    return {**_per_course(data, samples, "Share of each gene's range", [line]), "transform": transforms}


def _perturbation_of(gene: str) -> str:
    """Return an expression for how this parameter's gene is perturbed in a sample, which may be ''."""
    return (
        "".join(f"indexof(datum.{kind}, {gene}) >= 0 ? {gene} + ' {kind}' : " for kind in PERTURBATIONS)
        + "''"
    )


def _steady_states(data: Dataset, gene: str) -> Spec:
    """The target in each steady state, with the perturbations of ``gene`` set apart."""
    own_left_out = [{"filter": f"!({_perturbation_of('target')})"}] if gene == "regulator" else []
    x = quantity(
        "value", None, scale=_FREE, axis={"title": _with_unit("target", data), "tickCount": 6, "grid": False}
    )
    stands_out = "abs(datum.value - datum.median) > 3.5 * datum.stdev"
    inside = {
        "ticks": False,
        "domain": False,
        "grid": True,
        "labelAlign": "left",
        "labelPadding": 0,
        "labelOffset": -11,
        "labelExpr": "slice(datum.value, 1)",
        "labelLimit": 250,
    }
    y = category("line", sort={"field": "order", "op": "min"}, axis=inside)
    return {
        "title": "Steady states",
        "width": _WIDTH,
        "height": {"step": 34},
        "transform": [
            {"filter": "!isValid(datum.time)"},
            *own_left_out,
            {"calculate": _perturbation_of(gene), "as": "own"},
            # The space keeps users' text from being a key that JavaScript reserves; the axis takes it off.
            {"calculate": "' ' + (datum.own || datum.group)", "as": "line"},
            {"calculate": "datum.own ? 2e6 : datum.change ? 1e6 : datum.row", "as": "order"},
        ],
        "layer": [
            {
                "transform": [{"filter": "!datum.own"}],
                "mark": {"type": "rule", "color": PALE},
                "encoding": {"x": {**x, "aggregate": "median"}},
            },
            {
                "mark": {
                    "type": "circle",
                    "size": {"expr": "datum.own ? 90 : 30"},
                    "color": {"expr": f"datum.own ? '{VERMILION}' : '{GREY}'"},
                    "opacity": {"expr": "datum.own ? 1 : datum.change ? 0.35 : 0.6"},
                },
                "encoding": {"x": x, "y": y, "tooltip": _TOOLTIP},
            },
            {  # name the perturbation that moves the target furthest each way
                "transform": [
                    {"filter": "!datum.own"},
                    {
                        "joinaggregate": [
                            {"op": op, "field": "value", "as": op} for op in ("min", "max", "median", "stdev")
                        ]
                    },
                    {"filter": "datum.value == datum.min || datum.value == datum.max"},
                    {"window": [{"op": "row_number", "as": "tie"}], "groupby": ["value"]},
                    {
                        "calculate": f"datum.tie == 1 && {stands_out} ? datum.change : ''",
                        "as": "named",
                    },
                ],
                "mark": {
                    "type": "text",
                    "dy": 9,
                    "fontSize": 9,
                    "fontStyle": "italic",
                    "color": GREY,
                    "limit": 120,
                    "align": {"expr": "datum.value > datum.median ? 'right' : 'left'"},
                },
                "encoding": {"x": x, "y": y, "text": category("named")},
            },
        ],
    }


def _against_regulator(data: Dataset, samples: Samples) -> Spec:
    kinds = ["time point", "steady state", "regulator perturbed"]
    occur = [bool(samples.courses), bool(samples.steady.any()), bool(samples.perturbed())]
    legend = {"values": list(compress(kinds, occur))} if sum(occur) > 1 else None
    kind = f"({_perturbation_of('regulator')}) ? '{kinds[2]}'"
    kind += f" : isValid(datum.time) ? '{kinds[0]}' : '{kinds[1]}'"
    return {
        "title": "All samples",
        "width": _WIDTH,
        "height": 180,
        "transform": [{"filter": f"!({_perturbation_of('target')})"}, {"calculate": kind, "as": "kind"}],
        "mark": {
            "type": "point",
            "filled": True,
            "size": {"expr": f"datum.kind == '{kinds[2]}' ? 90 : 22"},
            "opacity": {"expr": f"datum.kind == '{kinds[2]}' ? 1 : 0.5"},
        },
        "encoding": {
            "x": quantity(
                "input", None, scale=_FREE, axis={"title": _with_unit("regulator", data), "tickCount": 6}
            ),
            "y": quantity(
                "value", None, scale=_FREE, axis={"title": _with_unit("target", data), "tickCount": 4}
            ),
            "color": category(
                "kind", scale={"domain": kinds, "range": [BLUE, GREY, VERMILION]}, legend=legend
            ),
            "shape": category(
                "kind", scale={"domain": kinds, "range": ["circle", "square", "diamond"]}, legend=legend
            ),
            "tooltip": _TOOLTIP,
        },
    }


def _against_fit(data: Dataset) -> Spec:
    return {
        "title": "The model's fit",
        "width": _WIDTH,
        "height": 180,
        "mark": {"type": "circle", "color": BLUE, "opacity": 0.5},
        "encoding": {
            "x": quantity("fit", f"Fitted {design.expression_title(data).lower()}", scale=_FREE),
            "y": quantity("value", "Measured", scale=_FREE),
            "tooltip": _TOOLTIP,
        },
    }
