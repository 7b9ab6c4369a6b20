"""A heat map of regulators or genes over the times and conditions of an experiment."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from grnkit.analysis.contrasts import is_control
from grnkit.core import Dataset, Floats, Network, Samples
from grnkit.report.charts import design
from grnkit.report.figure import GREY, INK, Spec, named_by_place, narrowable, quantity, records, themed

_WIDEST, _WIDEST_CELL, _ROW_HEIGHT = 540, 80, 19
_LETTER_WIDTH = 7.5  # of a label, in pixels
_FEW_SAMPLES = 24  # up to this many, each replicate has a column of its own
_MOST_TIMES = 30  # more, as on a pseudotime, are binned
MOST_PANELS = 12
_MOST_STEADY_COLUMNS = 40
_UPRIGHT = {"labelAngle": 0, "labelAlign": "center", "labelBaseline": "top", "labelSeparation": 9}
_STEADY = "steady states"


def heat_map_spec(
    network: Network,
    data: Dataset,
    samples: Samples,
    values: Floats,
    *,
    names: Sequence[str],
    called: Sequence[bool],
    titles: tuple[str, str],
) -> Spec:
    """Draw ``samples`` x ``names``, the ``called`` ones in bold. ``titles`` are of the chart and its key."""
    every_column = _column_means(network, samples, values)
    means = _most_extreme(every_column)
    subtitle = "Only where the values are most extreme" if len(means) < len(every_column) else ""
    panels, columns = (means.index.get_level_values(level) for level in ("panel", "column"))
    panel_numbers, panel_names = pd.factorize(panels)
    gap = min(0.012 * len(means), 0.5)
    left = (np.arange(len(means)) + gap * panel_numbers).round(3)
    span = float(left[-1]) + 1
    width = round(min(_WIDEST, _WIDEST_CELL * span))
    sizes = np.bincount(panel_numbers)
    panel_middles = np.bincount(panel_numbers, left + 0.5) / sizes
    are_times = bool(samples.courses) and not samples.steady.any()
    bottom = {
        **_axis("bottom", left + 0.5, columns, np.ones(len(means)) / span, turned=-90),
        "title": design.time_title(data) if samples.courses else None,
        "labelOverlap": "greedy",
        **(_UPRIGHT if are_times else {}),
    }
    top = {**_axis("top", panel_middles, panel_names, sizes / span, turned=-60), "labelColor": INK}
    x = quantity("left", None, scale={"domain": [0, span], "nice": False})
    # The few largest values may saturate, so that the rest keep their contrast.
    limit = float(f"{np.nanquantile(np.abs(means), 0.98):.2g}") or 1
    colours = {"scheme": "redblue", "reverse": True, "domain": [-limit, limit], "clamp": True}
    y_axis = {
        "labelExpr": named_by_place("names"),
        "labelColor": {"expr": f"called[datum.value] ? '{INK}' : '{GREY}'"},
        "labelFontWeight": {"expr": "called[datum.value] ? 'bold' : 'normal'"},
        "labelLimit": 90,
        "ticks": False,
        "domain": False,
        "labelPadding": 5,
    }
    cells = {
        "transform": [
            {"calculate": "sequence(length(names))", "as": "row"},
            {"flatten": ["row", "value"]},
            {"calculate": "datum.left + 1", "as": "right"},
            {"calculate": "names[datum.row]", "as": "name"},
        ],
        "mark": {
            "type": "rect",
            "stroke": "white",
            "strokeWidth": 0.5 if len(means) < 60 else 0,
            "aria": False,
        },
        "encoding": {
            "x": {**x, "axis": bottom},
            "x2": {"field": "right"},
            "y": {"field": "row", "type": "ordinal", "title": None, "axis": y_axis},
            "color": quantity(
                "value", titles[1], scale=colours, legend={"gradientLength": 140, "titleLimit": 280}
            ),
            "tooltip": [{"field": field} for field in ("name", "panel", "column", "value")],
        },
    }
    headings = {
        "mark": {"type": "rule", "opacity": 0, "aria": False},
        "encoding": {"x": {**x, "axis": top}},
    }
    table = {"left": left, "panel": panels, "column": columns, "value": means.to_numpy().round(2).tolist()}
    parameters = {"names": names, "called": called, "bottomLabels": columns, "topLabels": panel_names}
    return themed(
        {
            "title": {"text": titles[0], "subtitle": subtitle, "limit": max(width, 300)},
            "width": width,
            "height": _ROW_HEIGHT * len(names),
            "params": [{"name": name, "value": list(value)} for name, value in parameters.items()],
            "data": {"values": records(table)},
            "layer": [cells, headings] if len(panel_names) > 1 else [cells],
            "resolve": {"axis": {"x": "independent"}},
            **narrowable(width, 90),
        }
    )


def _axis(side: str, places: Floats, labels: pd.Index, shares: Floats, turned: int) -> Spec:
    """Label these places. The labels turn if one of them would not fit its share of the width."""
    needed = round(float((_LETTER_WIDTH * labels.str.len() / shares).max()))
    is_tight = f"width < {needed}"
    start, baseline = ("left", "bottom") if side == "top" else ("right", "top")
    at = places.round(3).tolist()
    return {
        "orient": side,
        "values": at,
        "labelExpr": f"{side}Labels[indexof({at}, datum.value)]",
        "labelAngle": {"expr": f"{is_tight} ? {turned} : 0"},
        "labelAlign": {"expr": f"{is_tight} ? '{start}' : 'center'"},
        "labelBaseline": {"expr": f"{is_tight} ? 'middle' : '{baseline}'"},
        "labelOverlap": False,
        "labelFlush": False,
        "labelLimit": 110,
        "labelPadding": 4,
        "grid": False,
        "ticks": False,
        "domain": False,
    }


def _column_means(network: Network, samples: Samples, values: Floats) -> pd.DataFrame:
    """Average the samples of each column. The index holds the panel and the column's label."""
    groups = np.array(design.groups(samples), object)
    changes = np.array(design.perturbations(network, samples), object)
    steady = samples.steady
    panels = np.where(steady & (changes != ""), changes, groups)
    columns = np.array(samples.names if len(samples) <= _FEW_SAMPLES else [""] * len(samples), object)
    if len(set(panels[steady])) > MOST_PANELS:
        columns, panels = panels, np.where(steady, _STEADY, panels)
    times = _binned_times(samples)
    columns[~steady] = [f"{time:.4g}" for time in times[~steady]]
    is_treated = np.array([not is_control(panel) for panel in panels])
    order = np.lexsort((times, pd.factorize(panels)[0], is_treated))
    labels = pd.MultiIndex.from_arrays([panels[order], columns[order]], names=["panel", "column"])
    return pd.DataFrame(values[order], labels).groupby(level=["panel", "column"], sort=False).mean()


def _most_extreme(means: pd.DataFrame) -> pd.DataFrame:
    """Of too many panels, or too many single steady states, keep those with the largest values."""
    panels, sizes = means.index.get_level_values("panel"), means.abs().max(axis=1)
    few_panels = sizes.groupby(level="panel").max().nlargest(MOST_PANELS).index
    few_states = sizes[panels == _STEADY].nlargest(_MOST_STEADY_COLUMNS).index
    return means[panels.isin(few_panels) & ((panels != _STEADY) | means.index.isin(few_states))]


def _binned_times(samples: Samples) -> Floats:
    times = samples.time.copy()
    for rows in samples.courses.values():
        if len(np.unique(times[rows])) > _MOST_TIMES:
            edges = np.linspace(times[rows].min(), times[rows].max(), _MOST_TIMES + 1)
            middles = (edges[:-1] + edges[1:]) / 2
            times[rows] = middles[np.digitize(times[rows], edges[1:-1])]
    return times
