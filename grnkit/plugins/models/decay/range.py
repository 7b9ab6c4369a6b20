import attrs
import numpy as np

from grnkit.core import Dataset, Floats, Model, Run, dense, positions
from grnkit.plugins.models.decay.decay import Decay

_FLOOR = 1e-6


@attrs.frozen(kw_only=True)
class Range(Decay):
    """Assume that a gene decays exponentially between its highest and its lowest value.

    With c the least value of any gene in any series, a series gives

        [ln max(x_max - c, 1e-6) - ln max(x_min - c, 1e-6)] / |t_max - t_min|,

    where the gene is highest, x_max, at time t_max and lowest, x_min, at t_min. The rate is the largest
    over the series.
    """

    name = "range"
    citation = "Huynh-Thu and Geurts (2018), dynGENIE3, Sci Rep 8, 3384"

    def rates(self, data: Dataset, undecayed: Model, run: Run) -> Floats:
        states = data.averaged()
        courses = [(states.samples.time[r], dense(states.values[r])) for r in states.samples.courses.values()]
        least = min(values.min() for _, values in courses)
        rates = np.zeros(len(data.genes))
        for time, values in courses:
            fall = np.ptp(np.log(np.maximum(values - least, _FLOOR)), axis=0)
            span = np.abs(time[values.argmax(axis=0)] - time[values.argmin(axis=0)])
            rates = np.maximum(rates, np.divide(fall, span, out=np.zeros_like(fall), where=span > 0))
        return rates[positions(data.targets, data.genes)]
