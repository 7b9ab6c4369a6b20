"""A benchmark's results: by recipe, by swept setting, by group of cases, and by in-degree."""

import re
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from grnkit.evaluation.benchmark.results import Benchmark
from grnkit.report.figure import CATEGORIES, INK, Figure, Spec, category, quantity, records, themed
from grnkit.report.rendering import RenderingError

_BY_DEGREE = re.compile(r"(.+)_in_degree_(\d+)")
_SUBTITLE = "Mean and standard error over the runs"


def plot_benchmark(result: Benchmark) -> dict[str, Figure]:
    """Return every figure that the benchmark supports, by name."""
    return {name: Figure(themed(spec)) for name, spec in _specs(result)}


def draw_benchmark(result: Benchmark, folder: str | Path) -> list[Path]:
    """Write each figure of ``plot_benchmark`` into the folder as SVG, and return the paths.

    A figure that cannot be drawn here, as under `ulimit -v`, is written as a page for a browser to draw.
    """
    paths = []
    for name, figure in plot_benchmark(result).items():
        try:
            paths.append(figure.save(Path(folder, f"{name}.svg")))
        except RenderingError:
            paths.append(figure.save(Path(folder, f"{name}.html")))
    return paths


def _specs(result: Benchmark) -> Iterator[tuple[str, Spec]]:
    runs = result.scored.reset_index(drop=True)
    if runs.empty:
        return
    headline = [name for name in result.headline if name in runs and runs[name].notna().any()]
    varied = [name for name in result.variant_columns if runs[name].nunique() > 1]
    groups = [name for name in result.group_columns if runs[name].nunique() > 1]
    sweeps = [name for name in varied if name != "recipe"]

    def labelled(columns: list[str]) -> pd.Series:
        """Name each run by these of its settings, or by its recipe if there are none."""
        parts = [
            runs[name].map(str) if name == "recipe" else f"{name.rpartition('.')[2]} = " + runs[name].map(str)
            for name in columns or ["recipe"]
        ]
        return pd.concat(parts, axis=1).agg(", ".join, axis=1)

    def long(figures: list[str], **columns: pd.Series) -> pd.DataFrame:
        return runs[figures].assign(**columns).melt(list(columns), var_name="figure").dropna(subset="value")

    # Runs that differ in a swept setting share their work, so their times do not compare.
    timed = ["cpu_seconds"] if "cpu_seconds" in runs and not sweeps else []
    sizes = [name for name in groups if pd.api.types.is_numeric_dtype(runs[name])]
    sets = runs[groups].map(str).agg(", ".join, axis=1) if groups else runs["case"]
    if sizes:
        sets = labelled(groups)
    if figures := headline + timed:
        table = long(figures, line=labelled(varied), set=sets)
        chances = runs.reindex(columns=[f"{name}_chance" for name in figures]).melt()["value"]
        yield "recipes", _by_set(table.assign(chance=chances.astype(float)))
    for key in sweeps:
        others = [name for name in varied if name != key]
        table = long(headline, x=runs[key], line=labelled(others))
        if not others and 1 < runs["case"].nunique() < 8:  # cases differ by more than a setting moves them
            table = pd.concat([table.assign(line="mean"), long(headline, x=runs[key], line=runs["case"])])
        yield "sweep-" + re.sub(r"[^\w.]+", "-", key), _lines(table, key)
    for key in sizes:
        facts = [name for name in ("three_level_share",) if name in runs]
        yield f"by-{key}", _lines(long(headline + facts + timed, x=runs[key], line=labelled(varied)), key)
    by_degree = [name for name in runs if (found := _BY_DEGREE.fullmatch(name)) and found[1] in headline]
    if by_degree:
        table = long(by_degree, line=labelled(varied), group=labelled(groups))
        parts = table["figure"].str.extract(_BY_DEGREE)
        table = table.assign(figure=parts[0], x=parts[1].astype(int))
        apart = 1 < table["group"].nunique() <= 4 and bool(groups)
        yield "by-in-degree", _lines(table, "in-degree", rows=["group"] if apart else [])


def _summary(table: pd.DataFrame, keys: list[str]) -> list[Spec]:
    grouped = table.groupby(keys, sort=False)
    summary = grouped["value"].agg(["mean", "sem"]).fillna(0)
    if "chance" in table:
        summary["chance"] = grouped["chance"].mean()
    summary = summary.reset_index()
    summary["figure"] = (
        summary["figure"]
        .str.replace("_", " ")
        .str.replace("aupr|auroc|cpu", lambda word: word[0].upper(), regex=True)
    )
    summary["place"] = summary.index
    return records(
        summary.assign(low=summary["mean"] - summary["sem"], high=summary["mean"] + summary["sem"])
    )


def _panels() -> Spec:
    header = {"labelFontSize": 12, "labelFontWeight": "bold"}
    return category("figure", sort={"field": "place", "op": "min"}, header=header)


def _by_set(table: pd.DataFrame) -> Spec:
    """Sets differ in how easy they are, so each has its own bars, beside its own chance level."""
    lines = table["line"].unique().tolist()
    colours = {
        "domain": lines,
        **({"range": CATEGORIES} if len(lines) < len(CATEGORIES) else {"scheme": "tableau20"}),
    }
    bars = {
        "mark": "bar",
        "encoding": {
            "x": quantity("mean", None, axis={"tickCount": 4}),
            "color": category("line", scale=colours, legend={"labelLimit": 400, "columns": 3}),
        },
    }
    errors = {"mark": "rule", "encoding": {"x": quantity("low", None), "x2": {"field": "high"}}}
    chance = {
        "transform": [{"filter": "isValid(datum.chance)"}],
        "mark": {"type": "tick", "color": INK, "thickness": 2, "opacity": 1},
        "encoding": {"x": quantity("chance", None)},
    }
    subtitle = _SUBTITLE + (
        ". A black tick is that set's chance level." if table["chance"].notna().any() else ""
    )
    return {
        "title": {"text": "Recipes compared", "subtitle": subtitle},
        "data": {"values": _summary(table, ["figure", "set", "line"])},
        "facet": _panels(),
        "columns": 3,
        "spec": {
            "width": 200,
            "height": {"step": 12 if len(lines) > 1 else 18},
            "encoding": {
                "y": category("set", scale={"domain": table["set"].unique().tolist()}),
                "yOffset": category("line", scale={"domain": lines}),
            },
            "layer": [bars, errors, chance],
        },
        "resolve": {"scale": {"x": "independent"}},
    }


def _lines(table: pd.DataFrame, along: str, rows: list[str] | None = None) -> Spec:
    rows, title = rows or [], along.rpartition(".")[2].capitalize()
    x = category("x", title, sort=None, axis={"labelAngle": 0})
    if pd.api.types.is_numeric_dtype(table["x"]) and table["x"].dtype != bool:
        tried = sorted(table["x"].unique().tolist())
        ticks = {"values": tried, "format": ".6~g", "labelOverlap": "greedy"} if len(tried) <= 8 else {}
        x = quantity("x", title, scale={"zero": False, "nice": False, "padding": 8}, axis=ticks)
    line = category(
        "line", scale={"domain": table["line"].unique().tolist()}, legend={"labelLimit": 300, "columns": 6}
    )
    y = quantity("mean", None, scale={"zero": False}, axis={"tickCount": 5})
    layers = [
        {"mark": "line", "encoding": {"y": y}},
        {"mark": {"type": "point", "filled": True, "opacity": 1}, "encoding": {"y": y, "shape": line}},
        {"mark": "rule", "encoding": {"y": {**y, "field": "low"}, "y2": {"field": "high"}}},
    ]
    grid = {"facet": {"column": _panels(), "row": category("group", sort={"field": "place", "op": "min"})}}
    return {
        "title": {"text": f"By {along}", "subtitle": _SUBTITLE},
        "data": {"values": _summary(table, ["figure", "line", "x", *rows])},
        **(grid if rows else {"facet": _panels(), "columns": 3}),
        "spec": {"width": 210, "height": 160, "encoding": {"x": x, "color": line}, "layer": layers},
        "resolve": {"scale": {"y": "independent"}, "axis": {"x": "independent"}},
    }
