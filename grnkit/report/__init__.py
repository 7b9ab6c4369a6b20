"""Plots of a result, and the page that gathers them.

    grnkit.report.plot_network("out").save("network.pdf")
    grnkit.report.write_report("out")

Each plot takes a result folder, or a Network with its ``data`` or ``gold``, and returns a Figure.
"""

from grnkit.report.charts.benchmarks import draw_benchmark, plot_benchmark
from grnkit.report.figure import Figure
from grnkit.report.page.writing import write_report
from grnkit.report.plots import (
    plot_activity,
    plot_calibration,
    plot_drivers,
    plot_edge,
    plot_gene,
    plot_network,
    plot_precision_recall,
    plot_responses,
    plot_roc,
    plot_samples,
    plot_self_check,
    plot_suggestions,
)

__all__ = [
    "Figure",
    "draw_benchmark",
    "plot_activity",
    "plot_benchmark",
    "plot_calibration",
    "plot_drivers",
    "plot_edge",
    "plot_gene",
    "plot_network",
    "plot_precision_recall",
    "plot_responses",
    "plot_roc",
    "plot_samples",
    "plot_self_check",
    "plot_suggestions",
    "write_report",
]
