"""What the regressors that run on the tree engine have in common."""

import math
from typing import TYPE_CHECKING, Any, Literal

import attrs
import numpy as np
from attrs.validators import ge, le

from grnkit.core import Fit, Problem, Regressor

if TYPE_CHECKING:
    from grnkit.kernels.trees.ensembles import Ensemble

Features = Literal["sqrt", "sqrt-rounded", "third", "all"] | float

TREES = [ge(1), le(10**7)]
_COUNTS = {
    "sqrt": math.isqrt,
    "sqrt-rounded": lambda inputs: round(math.sqrt(inputs)),
    "third": lambda inputs: math.ceil(inputs / 3),
    "all": lambda inputs: inputs,
}
_NO_LIMIT = 2**31 - 1


@attrs.frozen(kw_only=True)
class TreeRegressor(Regressor):
    """An ensemble of regression trees."""

    trees: int = attrs.field(default=1000, validator=TREES)
    features: Features = "sqrt"
    max_depth: int = attrs.field(default=0, validator=ge(0))
    min_split: int = attrs.field(default=2, validator=ge(2))

    def __attrs_post_init__(self) -> None:
        if not (self.features in _COUNTS if isinstance(self.features, str) else 0 < self.features <= 1):
            names = ", ".join(f'"{name}"' for name in _COUNTS)
            raise ValueError(
                f"'features' must be {names} or a fraction above 0 and up to 1: {self.features!r}"
            )

    def tried(self, inputs: int) -> int:
        """How many of this many inputs a node tries."""
        if isinstance(self.features, str):
            return _COUNTS[self.features](inputs)
        return max(1, int(self.features * inputs))

    def grow(
        self,
        problem: Problem,
        random: np.random.Generator,
        *,
        random_cuts: bool = False,
        random_splits: float = 0.0,
        **options: Any,
    ) -> Ensemble:
        """Run the engine. ``options`` are its EnsembleOptions."""
        from grnkit.kernels.trees.draws import make_sampler
        from grnkit.kernels.trees.encoding import for_best_cuts, for_random_cuts
        from grnkit.kernels.trees.ensembles import EnsembleOptions, fit_ensemble
        from grnkit.kernels.trees.splitting import SplitOptions

        inputs = problem.inputs.encoded(for_random_cuts if random_cuts else for_best_cuts)
        columns = np.arange(inputs.columns)
        pool, twins = columns[problem.candidates], problem.twins
        if twins is not None:
            twins = np.where((twins >= 0) & problem.candidates[twins], twins, columns)
            pool = pool[pool <= twins[pool]]  # a pair is drawn, and counted, as one
        splits = SplitOptions(
            max_depth=min(self.max_depth or _NO_LIMIT, _NO_LIMIT),
            min_split=min(self.min_split, _NO_LIMIT),
            random_splits=float(random_splits),
        )
        return fit_ensemble(
            inputs,
            problem.response,
            problem.weights,
            make_sampler(pool, self.tried(len(pool)), problem.priors, twins),
            splits,
            EnsembleOptions(self.trees, predicts=problem.needs_predictions, **options),
            seed=int(random.integers(2**63)),
        )


def as_fit(ensemble: Ensemble) -> Fit:
    return Fit(importances=ensemble.importances, predictions=ensemble.predictions, held_out=ensemble.held_out)
