"""The knockouts that would tell most."""

import pandas as pd

from grnkit.core import Network
from grnkit.report.charts.network import label
from grnkit.report.figure import BLUE, Spec, quantity, ranked_bars


def suggestions_spec(network: Network, suggestions: pd.DataFrame) -> Spec:
    return ranked_bars(
        [label(network, name) for name in suggestions["regulator"]],
        {"gain": suggestions["gain"].to_numpy()},
        x=quantity("gain", "True edges expected to be settled", axis={"tickCount": 5}),
        color={"value": BLUE},
    )
