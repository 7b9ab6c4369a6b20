"""The regulators that drive a contrast, and the genes that respond in it."""

import numpy as np
import pandas as pd

from grnkit.analysis.driver_tests import CALLED
from grnkit.core import Dataset, Ints, Network, dense
from grnkit.report.charts import design
from grnkit.report.charts.heat_map import heat_map_spec
from grnkit.report.charts.network import label
from grnkit.report.figure import BLUE, PALE, VERMILION, Spec, category, quantity, ranked_bars


def activity_spec(
    network: Network, data: Dataset, rows: Ints, activity: pd.DataFrame, drivers: pd.DataFrame, title: str
) -> Spec:
    """Draw the activity of the regulators in ``drivers``, in these rows of the data."""
    samples = data.samples.take(rows)
    return heat_map_spec(
        network,
        data,
        samples,
        activity.loc[drivers["regulator"], list(samples.names)].to_numpy(float).T,
        names=[label(network, name) for name in drivers["regulator"]],
        called=(drivers["fdr"] <= CALLED).tolist(),
        titles=(title, "Activity (0 is the typical sample)"),
    )


def responses_spec(network: Network, data: Dataset, rows: Ints, responses: pd.DataFrame, title: str) -> Spec:
    """Draw the expression of the genes in ``responses``, in these rows of the data."""
    values = dense(data.columns(responses["gene"].tolist())[rows]).astype(float)
    return heat_map_spec(
        network,
        data,
        data.samples.take(rows),
        values - values.mean(axis=0),
        names=[label(network, name) for name in responses["gene"]],
        called=(responses["fdr"] <= CALLED).tolist(),
        titles=(title, f"{design.expression_title(data)} less its mean"),
    )


def drivers_spec(network: Network, drivers: pd.DataFrame, title: str) -> Spec:
    calls = {"up": VERMILION, "down": BLUE, f"FDR above {CALLED:.0%}": PALE}
    call = np.where(drivers["fdr"] <= CALLED, drivers["direction"], list(calls)[-1])
    return {"title": title} | ranked_bars(
        [label(network, name) for name in drivers["regulator"]],
        {"score": drivers["score"].to_numpy(), "call": call},
        x=quantity("score", "Driver score", axis={"tickCount": 5}),
        color=category("call", scale={"domain": list(calls), "range": list(calls.values())}),
    )
