"""Fill the HTML templates in assets/."""

from base64 import b64encode
from collections.abc import Callable, Mapping
from importlib.resources import files
from typing import Any

import jinja2

from grnkit.report.libraries import chart_libraries


def filled(template: str, filters: Mapping[str, Callable[..., Any]], **context: Any) -> str:
    """Return a page that holds its own style, scripts and chart libraries."""
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("grnkit.report", "assets"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    environment.filters |= filters
    return environment.get_template(template).render(
        libraries=chart_libraries(), import_map=_import_map(), **context
    )


def _import_map() -> dict[str, dict[str, str]]:
    """Give each script an address that holds its text, so that one file can hold many modules."""
    scripts = files("grnkit.report").joinpath("assets", "scripts").iterdir()
    addresses = {
        script.name: "data:text/javascript;base64," + b64encode(script.read_bytes()).decode()
        for script in scripts
    }
    return {"imports": dict(sorted(addresses.items()))}
