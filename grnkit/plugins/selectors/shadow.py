import math
from statistics import NormalDist
from typing import Literal

import attrs
import numpy as np
from attrs.validators import ge, gt, le, lt

from grnkit.core import (
    NOT_IN_STREAM,
    Dataset,
    Floats,
    InputError,
    Ints,
    Problem,
    Regressor,
    Selection,
    Selector,
    stop_if_interrupted,
)

_MAX_CELLS = 10_000_000  # each fit copies them twice


@attrs.frozen(kw_only=True)
class Shadow(Selector):
    """Keep the inputs that hold their own against shuffled copies of themselves.

    `regressor` is fitted `repeats` times, each time to the inputs and a freshly shuffled copy of each.
    An input wins a fit if it is more important than its copy; its confidence is wins / repeats.
    With C wins in N fits, it is kept if

        (C - N / 2) / sqrt(N / 4)

    exceeds the `level` quantile of the standard normal distribution: 39 wins of 100 at .01. So the
    test rejects only inputs that do clearly worse than chance, and keeps even weak ones.
    An input can `lose` its `ties`, as in the paper, or `split` them with its copy. Split them where
    a fit uses only some of the inputs, or an input is rejected merely because neither was used.
    """

    name = "shadow"
    citation = "Kimura et al. (2020), Front Genet 11, 595912"

    regressor: Regressor
    repeats: int = attrs.field(default=100, validator=[ge(1), le(10**6)])
    level: float = attrs.field(default=0.01, validator=[gt(0), lt(1)])
    ties: Literal["lose", "split"] = attrs.field(default="lose", metadata=NOT_IN_STREAM)

    def check(self, data: Dataset) -> None:
        if len(data.samples) * len(data.regulators) > _MAX_CELLS:
            raise InputError(
                f"The `shadow` selector would shuffle {len(data.samples):,} samples x"
                f" {len(data.regulators):,} regulators for every fit; its limit is {_MAX_CELLS:,} values."
                " List fewer regulators with `--regulators`, or use the recipe `default` or `grnboost2`."
            )

    @property
    def wins_needed(self) -> int:
        quantile = NormalDist().inv_cdf(self.level)
        return max(1, math.floor(self.repeats / 2 + quantile * math.sqrt(self.repeats / 4)) + 1)

    def select(self, problem: Problem, random: np.random.Generator) -> Selection:
        columns, wins = np.flatnonzero(problem.candidates), np.zeros(len(problem.candidates))
        for _ in range(self.repeats if columns.size else 0):
            stop_if_interrupted()
            wins[columns] += self._wins_of_one_fit(problem, columns, random)
        best_first = columns[np.argsort(-wins[columns], kind="stable")]
        return Selection(
            kept=best_first[wins[best_first] >= self.wins_needed], confidence=wins / self.repeats
        )

    def _wins_of_one_fit(self, problem: Problem, columns: Ints, random: np.random.Generator) -> Floats:
        """Fit once, and return each column's share of the win against its copy."""
        from grnkit.plugins.selectors.shadowed_inputs import ShadowedInputs

        count = len(columns)
        doubled = attrs.evolve(
            problem,
            inputs=ShadowedInputs(problem.inputs, columns, np.flatnonzero(problem.weights), random),
            candidates=np.ones(2 * count, bool),
            priors=None if problem.priors is None else np.tile(problem.priors[:, columns], 2),
            twins=(np.arange(2 * count) + count) % (2 * count),
            needs_predictions=False,
        )
        importances = self.regressor.checked_fit(doubled, random).importances
        return np.heaviside(importances[:count] - importances[count:], 0.5 if self.ties == "split" else 0)
