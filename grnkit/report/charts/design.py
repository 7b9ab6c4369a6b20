"""The experiment as the charts show it: which samples, in which groups, and in what units."""

import math
import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from grnkit.analysis.contrasts import is_control
from grnkit.core import Dataset, Ints, Network, Samples
from grnkit.core.samples import PERTURBATIONS
from grnkit.report.charts.network import label

MAX_SAMPLES, MAX_COURSES = 1500, 48
OTHER_SAMPLES = "other samples"
_NUMBERED = re.compile(r"[\W_]*\d+$")
_WORD = re.compile(r"[a-z]{3}")
_TIME_UNIT = re.compile(r"Times are in ([^.]+)\.")


def sample_count(samples: Samples) -> int:
    """A sample that starts two series has two rows, but is one sample."""
    return len(set(samples.names))


def shown_samples(samples: Samples) -> Ints:
    """Return the rows to draw. Of too many, perturbed states come first, and the rest are thinned evenly."""
    drawable = samples.steady
    for rows in list(samples.courses.values())[:MAX_COURSES]:
        drawable[rows] = True
    first = np.unique([rows[0] for kind in PERTURBATIONS for rows in samples.perturbed(kind).values()])
    first = first.astype(np.intp)[: MAX_SAMPLES // 2]
    first = first[drawable[first]]
    rest = np.setdiff1d(np.flatnonzero(drawable), first)
    count = min(len(rest), MAX_SAMPLES - len(first))
    return np.sort(np.r_[first, rest[np.linspace(0, len(rest) - 1, count).round().astype(np.intp)]])


def perturbations(network: Network, samples: Samples) -> list[str]:
    """Say what was done to the genes of each sample, as in "G1 knockout"; "" where nothing was."""
    return [
        "; ".join(
            f"{', '.join(label(network, gene) for gene in genes)} {kind}"
            for kind in PERTURBATIONS
            if (genes := getattr(samples, kind)[row])
        )
        for row in range(len(samples))
    ]


def groups(samples: Samples) -> list[str]:
    """Name each sample's group in the data's own words: its cell type, or else its condition.

    A sample with no condition is grouped by its name without the number, as in "multifactorial_3". Nothing
    is called unperturbed here, because a sheet need not list all that was done to a sample.
    """

    def group(row: int) -> str:
        name, condition = samples.names[row], samples.condition[row]
        if samples.cell_type[row] or condition != name:
            return samples.cell_type[row] or condition
        if kinds := [kind for kind in PERTURBATIONS if getattr(samples, kind)[row]]:
            return kinds[0]
        stem = _NUMBERED.sub("", name)
        return stem if _WORD.search(stem) or is_control(stem) else OTHER_SAMPLES

    found = [group(row) for row in range(len(samples))]
    return ["samples"] * len(found) if set(found) <= {OTHER_SAMPLES, "sample"} else found


def group_order(name: str) -> tuple[bool, bool]:
    """Sort controls first, and the pooled samples last."""
    return not is_control(name), name == OTHER_SAMPLES


def at_most(limit: int, names: Sequence[str]) -> list[str]:
    """Keep the names of the controls and of the largest groups, and pool the other groups."""
    sizes = Counter(names)
    if len(sizes) <= limit:
        return list(names)
    kept = sorted(sizes, key=lambda name: (not is_control(name), -sizes[name]))[: limit - 1]
    return [name if name in kept else OTHER_SAMPLES for name in names]


def time_unit(data: Dataset) -> str:
    """Return the unit that the reader found in the data, or ""."""
    return next((found[1] for note in data.notes if (found := _TIME_UNIT.search(note))), "")


def time_title(data: Dataset) -> str:
    return f"Time ({time_unit(data) or 'units of the data'})"


def expression_title(data: Dataset) -> str:
    if data.scale == "log" and data.log_base:
        return (
            "Expression (ln)" if math.isclose(data.log_base, math.e) else f"Expression (log{data.log_base:g})"
        )
    units = {"log": "log scale", "linear": "linear scale", "counts": "counts", None: "units of the data"}
    return f"Expression ({units[data.scale]})"
