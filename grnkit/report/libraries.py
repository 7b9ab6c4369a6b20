"""Vega, Vega-Lite and Vega-Embed as one script, with which a browser draws the figures offline."""

from functools import cache
from importlib.resources import files


@cache
def chart_libraries() -> str:
    """Return the script that hatch_build.py put in the package. A source tree that was not built has none."""
    built = files("grnkit.report") / "assets" / "vega.js"
    return built.read_text("utf-8") if built.is_file() else bundled()


def bundled() -> str:
    import vl_convert

    # Given a snippet, vl-convert only bundles. Without one it starts V8, which aborts under `ulimit -v`.
    return vl_convert.javascript_bundle("window.vegaEmbed = vegaEmbed;")
