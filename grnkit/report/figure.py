"""A chart that shows itself in a notebook and saves itself for a paper."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import attrs
import pandas as pd

from grnkit.core import InputError
from grnkit.io.writing import atomic_write
from grnkit.report.rendering import FORMATS, render
from grnkit.report.templates import filled

type Spec = dict[str, Any]

# Okabe and Ito's colours, which stay apart under every common kind of colour blindness.
BLUE, VERMILION, GREEN, ORANGE, PURPLE, SKY = "#0072B2", "#D55E00", "#009E73", "#E69F00", "#CC79A7", "#56B4E9"
INK, GREY, PALE, MIST = "#1c2733", "#66727f", "#b4bdc7", "#e4e9ee"
CATEGORIES = [BLUE, VERMILION, GREEN, ORANGE, PURPLE, SKY, INK]
_TEXT = {"labelColor": GREY, "titleColor": INK, "labelFontSize": 11, "titleFontSize": 12}
THEME: Spec = {
    "font": "Helvetica, Arial, Liberation Sans, sans-serif",
    "background": "white",
    "view": {"stroke": None},
    "title": {"anchor": "start", "color": INK, "fontSize": 13, "subtitleColor": GREY, "offset": 8},
    "axis": {
        **_TEXT,
        "titleFontWeight": "normal",
        "gridColor": "#edf0f3",
        "domainColor": PALE,
        "tickColor": PALE,
    },
    "legend": {
        **_TEXT,
        "labelColor": INK,
        "titleFontWeight": "normal",
        "orient": "bottom",
        "layout": {"margin": 28, "offset": 10},
    },
    "header": {**_TEXT, "labelPadding": 2},
    "range": {"category": [*CATEGORIES, PALE]},
}


@attrs.frozen(repr=False)
class Figure:
    """``spec`` is plain Vega-Lite, or Vega for the network, and may be edited before saving."""

    spec: Spec

    def __repr__(self) -> str:
        return "Figure(shown in a notebook; .save('name.pdf') writes it)"

    def save(self, path: str | Path) -> Path:
        """Write SVG, PDF, PNG at 300 dots an inch, or a page for a browser, as the name's ending says."""
        path = Path(path)
        kind = path.suffix.lower().removeprefix(".")
        if kind == "html":
            content = filled("figure.html", {}, title=path.stem, content=self.spec).encode()
        elif kind in FORMATS:
            content = render(self.spec, kind)
        else:
            raise InputError(f"{path}: the name of a figure must end in .svg, .pdf, .png or .html.")
        with atomic_write(path) as temporary:
            temporary.write_bytes(content)
        return path

    def _repr_svg_(self) -> str:
        return render(self.spec, "svg").decode()


def themed(spec: Spec) -> Spec:
    return {**spec, "config": THEME}


def records(table: pd.DataFrame | Mapping[str, Any]) -> list[Spec]:
    """Return a table's rows as JSON holds them, with null for NaN."""
    return json.loads(pd.DataFrame(table).to_json(orient="records", double_precision=15))


def quantity(field: str, title: Any, **more: Any) -> Spec:
    return {"field": field, "type": "quantitative", "title": title, **more}


def category(field: str, title: Any = None, **more: Any) -> Spec:
    return {"field": field, "type": "nominal", "title": title, **more}


def named_by_place(names: str) -> str:
    """Return the expression that labels a number with the entry at that place in the parameter ``names``.

    Vega groups by a plain object's keys, so users' text, such as a gene named "constructor", must not be one.
    """
    return f"{names}[datum.value]"


def narrowable(plot_width: int, margins: int) -> Spec:
    """Tell the page how wide the plots are, and what lies around them, so that it can fit a small screen."""
    return {"usermeta": {"plotWidth": plot_width, "margins": margins}}


def ranked_bars(names: Sequence[str], columns: Mapping[str, Any], **encoding: Spec) -> Spec:
    """Return a bar for each name, numbered from the top."""
    numbered = [f"{rank}. {name}" for rank, name in enumerate(names, start=1)]
    y = category("regulator", sort=None, axis={"ticks": False, "labelPadding": 6, "labelLimit": 100})
    return themed(
        {
            "width": 250,
            "height": {"step": 24},
            "data": {"values": records({"regulator": numbered, **columns})},
            "mark": {"type": "bar", "height": {"band": 0.7}},
            "encoding": {"y": y, **encoding},
        }
    )
