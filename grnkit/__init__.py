"""Infer gene regulatory networks from time-series and steady-state expression data.

    data = grnkit.read("expression.tsv", samples="samples.tsv")
    network = grnkit.infer(data, "default", seed=0)
    network.edges()

Plugins import their interfaces from ``grnkit.core``.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from grnkit import report as report
    from grnkit.analysis.activities import activity as activity
    from grnkit.analysis.comparison import compare as compare
    from grnkit.analysis.driver_tests import drivers as drivers
    from grnkit.analysis.prediction import predict as predict
    from grnkit.analysis.responding import responses as responses
    from grnkit.analysis.suggestion import suggest as suggest
    from grnkit.api.benchmarking import benchmark as benchmark
    from grnkit.api.checking import check as check
    from grnkit.api.exporting import export as export
    from grnkit.api.inference import infer as infer
    from grnkit.api.inference import load as load
    from grnkit.api.priors import prior as prior
    from grnkit.api.reading import read as read
    from grnkit.api.recipes import recipe as recipe
    from grnkit.api.scoring import evaluate as evaluate
    from grnkit.api.simulation import simulate as simulate
    from grnkit.api.single_cell import annotate as annotate
    from grnkit.api.single_cell import infer_groups as infer_groups
    from grnkit.core import Cache as Cache
    from grnkit.core import ComponentError as ComponentError
    from grnkit.core import Dataset as Dataset
    from grnkit.core import InputError as InputError
    from grnkit.core import Network as Network
    from grnkit.io.results.result import Result as Result

# Loaded on first use, so that `grnkit --help` waits for neither numpy nor pandas.
_HOMES = {
    "read": "api.reading",
    "check": "api.checking",
    "prior": "api.priors",
    "recipe": "api.recipes",
    "infer": "api.inference",
    "load": "api.inference",
    "evaluate": "api.scoring",
    "export": "api.exporting",
    "activity": "analysis.activities",
    "drivers": "analysis.driver_tests",
    "responses": "analysis.responding",
    "predict": "analysis.prediction",
    "suggest": "analysis.suggestion",
    "compare": "analysis.comparison",
    "annotate": "api.single_cell",
    "infer_groups": "api.single_cell",
    "simulate": "api.simulation",
    "benchmark": "api.benchmarking",
    "Result": "io.results.result",
    "Cache": "core",
    "ComponentError": "core",
    "Dataset": "core",
    "InputError": "core",
    "Network": "core",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return import_module("importlib.metadata").version("grnkit")
    if name == "report":
        return import_module("grnkit.report")
    if name not in _HOMES:
        raise AttributeError(f"module 'grnkit' has no attribute {name!r}")
    return getattr(import_module(f"grnkit.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
