from typing import NamedTuple

import attrs
import numpy as np
from attrs.validators import ge, gt, le

from grnkit.core import Array, Fit, Floats, Ints, Problem, Regressor, dense

_EXPECTED_INPUTS = 2
_LINEAR_SWEEPS = 10  # times `sweeps`, where one call has to do the work of many rounds


class Draw(NamedTuple):
    """Each field has a row per response."""

    probability: Floats  # per source
    balance: Floats  # per source, positive for activation
    slots: Ints  # the columns last drawn, or -1
    coefficients: Floats  # of those
    residual: Floats  # sum of squares


@attrs.frozen(kw_only=True)
class SingleEffects(Regressor):
    """Bayesian regression on a few inputs. An input's importance is the probability that it is among them.

    The response is a sum of at most `effects` single effects. A Gibbs sampler redraws each of them
    `sweeps` times a round, with the coefficients and the noise integrated out. The likelihood is raised
    to the power `temper`, because no model of expression is exact and the full likelihood is overconfident.
    Within `sparse-effects` an effect is one of several curves; on any other Model it is a straight line.
    """

    name = "single-effects"
    citation = (
        "Wang, Sarkar, Carbonetto and Stephens (2020), A simple new approach to variable selection in"
        " regression, JRSS B 82, 1273-1300"
    )

    effects: int = attrs.field(default=8, validator=[ge(1), le(50)])
    sweeps: int = attrs.field(default=5, validator=ge(1))
    temper: float = attrs.field(default=0.8, validator=[gt(0), le(1)])

    def draw(
        self,
        tables: Array,
        source: Ints,
        log_odds: Floats,
        ridge: Floats,
        slots: Ints,
        rows: Floats,
        random: np.random.Generator,
    ) -> Draw:
        """Continue chains from ``slots``. A table is [intercept, columns, response], with white errors."""
        from grnkit.plugins.methods.kinetic.sampler import sample

        uniforms = random.random((len(slots), self.sweeps, slots.shape[1]))
        power = self.temper * np.maximum(rows - 1, 0) / 2
        return Draw(*sample(tables, source, log_odds, ridge, slots, power, uniforms))

    def fit(self, problem: Problem, random: np.random.Generator) -> Fit:
        from grnkit.plugins.methods.kinetic.sampler import BARRED, EMPTY

        candidates, rows = np.flatnonzero(problem.candidates), int(np.count_nonzero(problem.weights))
        importances = np.zeros(len(problem.candidates))
        if not rows:
            return Fit(importances=importances, predictions=np.zeros(len(problem.response)))
        values = np.column_stack([dense(problem.inputs.values[:, candidates]), problem.response])
        centre = np.average(values, axis=0, weights=problem.weights)
        spread = np.sqrt(np.average((values - centre) ** 2, axis=0, weights=problem.weights))
        varies = spread > 1e-12 * abs(centre)
        scaled = np.column_stack([np.ones(len(values)), (values - centre) / np.where(varies, spread, np.inf)])
        table = (scaled * np.sqrt(problem.weights * rows / problem.weights.sum())[:, None]).astype(np.float32)

        odds = np.log(_EXPECTED_INPUTS / (len(candidates) + _EXPECTED_INPUTS))
        log_odds = np.r_[BARRED, np.where(varies[:-1] & varies[-1], odds, BARRED)]
        tables, source = np.ascontiguousarray(table[None]), np.arange(len(log_odds))
        slots, fitted = np.array([[0] + [EMPTY] * self.effects]), np.zeros(len(values))
        for _ in range(_LINEAR_SWEEPS):
            draw = self.draw(tables, source, log_odds[None], np.ones((1, 2)), slots, np.array([rows]), random)
            slots = draw.slots
            importances[candidates] += draw.probability[0, 1:] / _LINEAR_SWEEPS
            fitted += scaled[:, slots[0]] @ draw.coefficients[0] / _LINEAR_SWEEPS
        return Fit(importances=importances, predictions=centre[-1] + spread[-1] * fitted)
