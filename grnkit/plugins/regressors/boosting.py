"""Gradient boosting of squared error."""

from typing import Literal

import attrs
import numpy as np
from attrs.validators import ge, gt, le

from grnkit.core import NOT_IN_STREAM, Fit, Problem
from grnkit.plugins.regressors.trees import TREES, Features, TreeRegressor


@attrs.frozen(kw_only=True)
class Boosting(TreeRegressor):
    """Shallow trees, each fitted to what ``rate`` times the earlier ones left unexplained.

    Each tree is grown on the share ``subsample`` of the rows. Its improvement is the fall in the mean
    squared error on the other, out-of-bag rows. With ``paired``, that compares the same rows before and
    after the tree. Without, it compares them with the previous tree's out-of-bag rows, as scikit-learn's
    ``oob_improvement_`` does; that is mostly noise, and stops boosting after about 30 trees.

    Boosting ends after ``trees`` trees, or once the last ``patience`` improvements sum to less than
    ``tolerance`` times all improvements so far. A ``patience`` of 0 never stops it early. ``cuts`` are the
    best of each input tried, or random as in ``extra-trees``.

    Importances are each input's share of the fall in the weighted sum of squares, times the number
    of trees grown. The other fields are those of ``random-forest``.
    """

    name = "boosting"
    citation = "Friedman (2002), Stochastic gradient boosting, Comput Stat Data Anal 38, 367-378"

    trees: int = attrs.field(default=5000, validator=TREES)
    features: Features = 0.1
    max_depth: int = attrs.field(default=3, validator=ge(0))
    rate: float = attrs.field(default=0.01, validator=[gt(0), le(1)])
    subsample: float = attrs.field(default=0.9, validator=[gt(0), le(1)])
    patience: int = attrs.field(default=25, validator=[ge(0), le(10**7)])
    paired: bool = False
    tolerance: float = attrs.field(default=0.0, validator=[ge(0), le(1)], metadata=NOT_IN_STREAM)
    cuts: Literal["best", "random"] = attrs.field(default="best", metadata=NOT_IN_STREAM)

    def fit(self, problem: Problem, random: np.random.Generator) -> Fit:
        grown = self.grow(
            problem,
            random,
            random_cuts=self.cuts == "random",
            rate=float(self.rate),
            subsample=float(self.subsample),
            patience=self.patience,
            paired=self.paired,
            tolerance=float(self.tolerance),
        )
        shares = grown.importances / (grown.importances.sum() or 1)
        return Fit(importances=shares * grown.trees, predictions=grown.predictions)
