"""Bundle the report's chart libraries while grnkit is built, so that writing a report needs no bundler."""

import runpy
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

BUNDLE = "grnkit/report/assets/vega.js"


class BundleVega(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        # The module is run by its path, since grnkit's own dependencies are not installed yet.
        libraries = runpy.run_path(str(Path(self.root, "grnkit/report/libraries.py")))
        self.scratch = TemporaryDirectory()
        if version == "editable":
            path = Path(self.root, BUNDLE)
        else:  # the source folder may be read-only
            path = Path(self.scratch.name, "vega.js")
            build_data["force_include"][str(path)] = BUNDLE
        path.write_text(libraries["bundled"](), encoding="utf-8")

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.scratch.cleanup()
