"""Things that look wrong but need not be, for the user to judge."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from grnkit.core import Dataset, column, counted, positions, some
from grnkit.core.matrices import stored

_FEW_STATES = 12
_WIDE_RANGE = 10_000  # of linear values


def warning_signs(data: Dataset) -> Iterator[str]:
    """Look at data with no missing values."""
    states = int(data.samples.replicate_group.max()) + 1
    if states < _FEW_STATES and states < 2 * len(data.regulators):
        yield (
            f"Only {counted(states, 'distinct state')} (conditions and times) must choose among"
            f" {counted(len(data.regulators), 'regulator')}, so many top edges will be chance."
        )
    if (
        data.scale == "linear"
        and stored(data.values).max(initial=0) > _WIDE_RANGE
        and stored(data.values).min() >= 0
    ):
        yield (
            "The values are not logged and span a wide range, so a few high samples may decide an edge."
            " To log them: --set 'transforms=[\"log\"]'."
        )
    if copies := _identical_samples(data):
        yield f"Some samples have identical values: {some(' = '.join(names[:3]) for names in copies)}."
    if high := _knockouts_not_low(data):
        yield (
            "Many knocked-out genes are not low in their own knockouts. Are samples mislabelled? See"
            f" {some(high)}."
        )


def _identical_samples(data: Dataset) -> list[list[str]]:
    if len(data.genes) < 100:  # a few genes can agree by chance
        return []
    sums = data.values @ np.random.default_rng(0).random(len(data.genes))
    alike = defaultdict(set)
    for name, total in zip(data.samples.names, sums.tolist(), strict=True):
        alike[f"{total:.13g}"].add(name)
    return [sorted(names) for total, names in alike.items() if len(names) > 1 and total != "0"]


def _knockouts_not_low(data: Dataset) -> list[str]:
    knocked, high = data.samples.perturbed("knockout"), []
    for (gene, rows), at in zip(knocked.items(), positions(knocked, data.genes), strict=True):
        if at >= 0 and len(rows) < len(data.samples):
            values = column(data.values, at)
            high += [gene] if values[rows].mean() > np.delete(values, rows).mean() else []
    return high if len(high) > len(knocked) / 3 else []
