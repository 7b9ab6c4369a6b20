"""Put the page together."""

from collections.abc import Mapping
from importlib.resources import files
from pathlib import Path, PurePath
from typing import Any

import jinja2
import tomli_w

from grnkit.analysis.suggestion import suggest
from grnkit.api.checking import describe
from grnkit.core import InputError
from grnkit.core.recipes.document import read_document
from grnkit.io.results.result import Result
from grnkit.io.writing import atomic_write
from grnkit.report.charts import accuracy
from grnkit.report.charts.network import label, selection_counts
from grnkit.report.charts.suggestions import suggestions_spec
from grnkit.report.figure import Spec
from grnkit.report.libraries import chart_libraries
from grnkit.report.page.methods import describe_methods
from grnkit.report.page.payload import build_payload
from grnkit.report.plots import tally_of

_SCRIPTS = ("result.js", "network.js", "inspector.js", "table.js", "main.js")


def write_report(out: Result | str | Path, path: str | Path | None = None) -> Path:
    """Write a result folder as one HTML file, by default report.html inside it, and return its path."""
    result = out if isinstance(out, Result) else Result(Path(out))
    page = Path(path or result.folder / "report.html")
    if page.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{page}: the name of a report must end in .html.")
    with atomic_write(page) as temporary:
        temporary.write_text(_render(result), encoding="utf-8")
    return page


def _render(result: Result) -> str:
    network, data, record = result.network, result.data, result.record
    payload, suggestions = build_payload(network, data, result.gold), suggest(result)
    curves, why_none = _curves(result)
    assets = files("grnkit.report") / "assets"
    templates = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    templates.filters |= {"figure": _figure, "gene": lambda name: label(network, name)}
    return templates.from_string((assets / "page.html").read_text("utf-8")).render(
        name=result.folder.resolve().name,
        record=record,
        network=network,
        data=data,
        selected=selection_counts(network),
        description=describe(data),
        inputs=[PurePath(path).name for path in record["inputs"]],
        warnings=[_without_folders(note, record) for note in record["warnings"]],
        score_notes=[_without_folders(note, record) for note in (*record["score_notes"], *why_none)],
        left_out=payload.left_out,
        suggestions=suggestions.to_dict("records"),
        methods=describe_methods(result),
        recipe=_recipe_text(result),
        content=payload.content,
        charts={
            "curves": curves,
            "suggestions": [suggestions_spec(network, suggestions)] * bool(len(suggestions)),
        },
        style=(assets / "page.css").read_text("utf-8"),
        libraries=chart_libraries(),
        script="\n".join((assets / name).read_text("utf-8") for name in _SCRIPTS),
    )


def _curves(result: Result) -> tuple[list[Spec], list[str]]:
    """Return the charts against a gold standard, or the reason why it allows none."""
    if result.gold is None:
        return [], []
    try:
        tally = tally_of(result)
    except InputError as error:
        return [], [str(error)]
    calibration = accuracy.calibration_spec(tally, result.network.meaning)
    return [accuracy.precision_recall_spec(tally), accuracy.roc_spec(tally), calibration], []


def _figure(value: float | None) -> str:
    return "undefined" if value is None else f"{value:,}" if isinstance(value, int) else f"{value:#.3g}"


def _without_folders(note: str, record: Mapping[str, Any]) -> str:
    """The page is made to be mailed, and should not tell where its author keeps their files."""
    for folder in sorted({PurePath(path).parent for path in record["inputs"]}, reverse=True):
        if folder.is_absolute() and folder.name:
            note = note.replace(str(folder), folder.name)
    return note


def _recipe_text(result: Result) -> str:
    def shortened(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: shortened(item) for key, item in value.items()}
        if isinstance(value, list):
            return [shortened(item) for item in value]
        return PurePath(value).name if isinstance(value, str) and PurePath(value).is_absolute() else value

    return tomli_w.dumps(shortened(read_document(result.recipe_path)))
