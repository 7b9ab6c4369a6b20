"""The samples on their first two principal components."""

import json

import numpy as np

from grnkit.core import Dataset, Floats, InputError, Ints, Network, dense, positions
from grnkit.report.charts import design
from grnkit.report.figure import (
    CATEGORIES,
    GREY,
    PALE,
    Spec,
    category,
    named_by_place,
    narrowable,
    quantity,
    records,
    themed,
)

_VARIABLE_GENES = 500  # as DESeq2's plotPCA
_GENES_AT_ONCE = 4000
_SHAPES = ("circle", "triangle")
_MOST_TIME_LABELS = 16
_LONGEST_PATH = 30  # times; more are cells on a pseudotime, which a line would only scribble over
_WIDTH = 400


def principal_components(data: Dataset, rows: Ints) -> tuple[Floats, Floats]:
    """Return these samples' places on two components of the most variable genes, and the variance shares."""
    taken = data.values[rows]

    def values(genes: slice | Ints) -> Floats:
        block = dense(taken[:, genes]).astype(float)
        return np.log2(1 + block) if data.scale == "counts" else block

    starts = range(0, len(data.genes), _GENES_AT_ONCE)
    variance = np.concatenate([values(slice(at, at + _GENES_AT_ONCE)).var(axis=0) for at in starts])
    if np.count_nonzero(variance) < 2:
        raise InputError("Principal components need two genes that vary.")
    chosen = values(np.argsort(-variance, kind="stable")[:_VARIABLE_GENES])
    axes, lengths, _ = np.linalg.svd(chosen - chosen.mean(axis=0), full_matrices=False)
    return axes[:, :2] * lengths[:2], lengths[:2] ** 2 / (lengths**2).sum()


def samples_spec(network: Network, data: Dataset) -> Spec:
    rows = design.shown_samples(data.samples)
    samples = data.samples.take(rows)
    places, shares = principal_components(data, rows)
    groups = design.at_most(len(CATEGORIES) * len(_SHAPES), design.groups(samples))
    names = sorted(dict.fromkeys(groups), key=design.group_order)
    table = {
        "x": places[:, 0].round(4),
        "y": places[:, 1].round(4),
        "sample": samples.names,
        "condition": samples.condition,
        "perturbed": design.perturbations(network, samples),
        "time": samples.time,
        "group": positions(groups, names),
        "course": positions(samples.condition, list(samples.courses)),
    }
    axis = {"tickCount": 5, "grid": False}
    x, y = (
        quantity(field, f"Component {number} ({share:.0%} of variance)", axis=axis, scale={"padding": 14})
        for number, (field, share) in enumerate(zip("xy", shares, strict=True), start=1)
    )
    subtitle = f"The {min(_VARIABLE_GENES, len(data.genes)):,} most variable genes"
    layers = [_points(names, len(rows))]
    timed_states = len(np.unique(samples.replicate_group[~samples.steady]))
    if 0 < timed_states <= _LONGEST_PATH * len(samples.courses):
        subtitle += "; lines follow time"
        layers.insert(0, _paths())
    if 0 < timed_states <= _MOST_TIME_LABELS:
        layers.append(_times(design.time_unit(data)))
    return themed(
        {
            "title": {"text": "Principal components of the samples", "subtitle": subtitle},
            "width": _WIDTH,
            "height": 250,
            "params": [{"name": "groups", "value": names}],
            "data": {"values": records(table)},
            "encoding": {"x": x, "y": y},
            "layer": layers,
            **narrowable(_WIDTH, 60),
        }
    )


def _points(groups: list[str], sample_count: int) -> Spec:
    legend = {"labelExpr": named_by_place("groups"), "columns": 3, "labelLimit": 95, "symbolOpacity": 1}
    domain = list(range(len(groups)))
    shapes = [_SHAPES[group // len(CATEGORIES)] for group in domain]
    colours = [
        PALE if name == design.OTHER_SAMPLES else CATEGORIES[group % len(CATEGORIES)]
        for group, name in enumerate(groups)
    ]
    shown = legend if len(groups) > 1 else None
    return {
        "mark": {"type": "point", "filled": True, "size": 70 if sample_count < 60 else 22, "opacity": 0.75},
        "encoding": {
            "color": category("group", scale={"domain": domain, "range": colours}, legend=shown),
            "shape": category("group", scale={"domain": domain, "range": shapes}, legend=shown),
            "tooltip": [category(field, field) for field in ("sample", "condition", "time", "perturbed")],
        },
    }


def _course_means() -> list[Spec]:
    means = [{"op": "mean", "field": axis, "as": axis} for axis in "xy"]
    return [{"filter": "isValid(datum.time)"}, {"aggregate": means, "groupby": ["course", "time"]}]


def _paths() -> Spec:
    return {
        "transform": _course_means(),
        "mark": {"type": "line", "color": GREY, "strokeWidth": 0.8, "opacity": 0.5},
        "encoding": {"detail": category("course"), "order": quantity("time", None)},
    }


def _times(unit: str) -> Spec:
    """Only the first course is labelled, since courses often run side by side."""
    written = {"calculate": f"format(datum.time, '.4~g') + {json.dumps(' ' + unit)}", "as": "written"}
    return {
        "transform": [{"filter": "datum.course == 0"}, *_course_means(), written],
        "mark": {"type": "text", "dy": -15, "fontSize": 11},
        "encoding": {"text": category("written")},
    }
