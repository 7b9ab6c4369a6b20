import attrs
import numpy as np

from grnkit.core import Dataset, Floats, InputError, did_you_mean
from grnkit.core.plateaus import STEADY_WEIGHT, plateau_weights
from grnkit.plugins.models.weights.weighting import Weighting


@attrs.frozen(kw_only=True)
class Plateau:
    start: float
    end: float = float("inf")
    series: tuple[str, ...] = ()
    shared: bool = True


@attrs.frozen(kw_only=True)
class Plateaus(Weighting):
    """Discount the plateaus that you name, so that a long rest counts as one sample.

    Each entry of `plateaus` is a table: `start` and `end` are times, both included (no `end` means to
    the last); `series` lists series or conditions (none means all); `shared = false` says that each
    series rests at a state of its own. Each of the m samples at one state gets 1/m, the two before
    them 1 - (1 - 1/m)/3 and 1 - 2(1 - 1/m)/3, other time points 1, and steady states 1.1.
    """

    name = "plateaus"
    citation = "Kimura et al. (2019), J Bioinform Comput Biol 17, 1950015"

    plateaus: tuple[Plateau, ...] = ()

    def check(self, data: Dataset) -> None:
        known = {*data.samples.courses, *data.samples.series} - {""}
        for plateau in self.plateaus:
            for name in set(plateau.series) - known:
                raise InputError(f"A plateau names the unknown series {name!r}.{did_you_mean(name, known)}")
            if not _points(plateau, data):
                raise InputError(f"No sample lies on the plateau from {plateau.start:g} to {plateau.end:g}.")

    def weights(self, data: Dataset) -> Floats:
        samples = data.samples
        found: dict[str, list[tuple[range, int]]] = {course: [] for course in samples.courses}
        for plateau in self.plateaus:
            points = _points(plateau, data)
            total = sum(map(len, points.values()))
            for course, span in points.items():
                found[course].append((span, total if plateau.shared else len(span)))
        weights = np.full(len(samples), STEADY_WEIGHT)
        for course, rows in samples.courses.items():
            times, point = np.unique(samples.time[rows], return_inverse=True)
            weights[rows] = plateau_weights(len(times), found[course])[point]
        return weights


def _points(plateau: Plateau, data: Dataset) -> dict[str, range]:
    """Return, for each course on the plateau, which of its distinct times are."""
    points = {}
    for course, rows in data.samples.courses.items():
        names = {course, *(data.samples.series[row] for row in rows)}
        if not plateau.series or names.intersection(plateau.series):
            times = np.unique(data.samples.time[rows])
            span = range(times.searchsorted(plateau.start), times.searchsorted(plateau.end, "right"))
            if span:
                points[course] = span
    return points
