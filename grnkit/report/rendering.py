"""Turn a chart's specification into an image with vl-convert, without letting it end the process.

vl-convert runs Vega in V8, which reserves far more address space than it uses, and aborts if it cannot.
Cluster schedulers limit address space (`ulimit -v`), so under a limit this file runs as a child process.
"""

import json
import subprocess
import sys
from typing import Any

_OPTIONS: dict[str, dict[str, Any]] = {"svg": {}, "pdf": {}, "png": {"ppi": 300}}
FORMATS = tuple(_OPTIONS)


class RenderingError(RuntimeError):
    """vl-convert could not draw a figure."""


def render(spec: dict[str, Any], kind: str) -> bytes:
    """Return the image in one of the ``FORMATS``."""
    if not _address_space_is_limited():
        return _render_here(spec, kind)
    child = subprocess.run(
        [sys.executable, "-P", __file__, kind], input=json.dumps(spec).encode(), capture_output=True
    )
    if child.returncode:
        cause = child.stderr.decode(errors="replace").strip("#\r\n ").partition("\n")[0]
        raise RenderingError(
            f"vl-convert failed under this process's limit on address space (ulimit -v): {cause}"
            " Lift the limit, or save the figure as .html, which a browser draws and saves as SVG."
        )
    return child.stdout


def _address_space_is_limited() -> bool:
    if sys.platform == "win32":
        return False
    import resource

    return resource.getrlimit(resource.RLIMIT_AS)[0] != resource.RLIM_INFINITY


def _render_here(spec: dict[str, Any], kind: str) -> bytes:
    import vl_convert

    language = "vega" if "marks" in spec else "vegalite"
    convert = getattr(vl_convert, f"{language}_to_{kind}")
    try:
        image = convert(spec, allowed_base_urls=[], **_OPTIONS[kind])
    except ValueError as error:
        raise RenderingError(f"vl-convert could not draw the figure: {error}") from error
    return image.encode() if isinstance(image, str) else image


if __name__ == "__main__":
    import resource

    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # an abort should leave no core file behind
    try:
        sys.stdout.buffer.write(_render_here(json.load(sys.stdin.buffer), sys.argv[1]))
    except RenderingError as error:
        sys.exit(str(error))
