import attrs
import numpy as np

from grnkit.core import Array, Dataset, Floats, Matrix, dense
from grnkit.plugins.priors.source import PriorSource, odds

_VALUES_AT_A_TIME = 1_000_000  # so that temporaries stay small beside regulators x targets


@attrs.frozen(kw_only=True)
class TimeSeries(PriorSource):
    """Favour regulators that predict the target's next value: 1/p - 1.

    p is that of the slope when x_j(t + 1) is regressed on x_i(t), over the steps of all series.
    """

    name = "time-series"
    citation = "Petralia et al. (2015), Bioinformatics 31, i197-i205"

    def available(self, data: Dataset) -> bool:
        return sum(len(np.unique(data.samples.time[rows])) - 1 for rows in data.samples.courses.values()) > 2

    def weights(self, data: Dataset) -> Array:
        from scipy.special import betainc

        states = data.averaged()
        before = np.concatenate([rows[:-1] for rows in states.samples.courses.values()])
        after = np.concatenate([rows[1:] for rows in states.samples.courses.values()])
        causes = _unit_columns(states.take(before).columns(data.regulators))
        effects = _unit_columns(states.take(after).columns(data.targets))
        weights = np.empty((len(data.regulators), len(data.targets)), np.float32)
        size = max(1, _VALUES_AT_A_TIME // len(data.regulators))
        for start in range(0, len(data.targets), size):
            span = slice(start, start + size)
            unexplained = np.clip(1 - (causes.T @ effects[:, span]) ** 2, 0, 1)
            p_values = betainc(len(before) / 2 - 1, 0.5, unexplained)  # the t-test, in terms of 1 - r^2
            weights[:, span] = odds(p_values)
        return weights


def _unit_columns(values: Matrix) -> Floats:
    centred = dense(values) - dense(values).mean(axis=0)
    length = np.linalg.norm(centred, axis=0)
    return centred / np.where(length > 0, length, 1)
