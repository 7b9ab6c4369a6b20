"""Interfaces that solve one target's problem."""

from abc import abstractmethod

import attrs
import numpy as np

from grnkit.core.arrays import Floats, Ints
from grnkit.core.component import Component, require_finite, require_type
from grnkit.core.problem import Problem


@attrs.frozen(kw_only=True, eq=False)
class Fit:
    """``importances`` has an entry per input column: not negative, and 0 outside the candidates.

    ``predictions`` has an entry per row, and is required when the problem needs predictions.
    ``held_out`` predicts each row without having learned from it, and is NaN where nothing could.
    """

    importances: Floats
    predictions: Floats | None = None
    held_out: Floats | None = None


class Regressor(Component):
    """Turn a weighted problem into importances and predictions."""

    @abstractmethod
    def fit(self, problem: Problem, random: np.random.Generator) -> Fit:
        """Draw all randomness from ``random``. There is at least one candidate and one weighted row."""

    def checked_fit(self, problem: Problem, random: np.random.Generator) -> Fit:
        if problem.is_empty:
            mean = problem.weights @ problem.response / (problem.weights.sum() or 1)
            return Fit(
                importances=np.zeros(len(problem.candidates)),
                predictions=np.full(len(problem.response), mean),
            )
        with self.attributing_errors(problem.target):
            require_type(fit := self.fit(problem, random), Fit)
            require_finite("importances", fit.importances, problem.candidates.shape)
            if (fit.importances < 0).any():
                raise ValueError("some of its importances are negative")
            if problem.needs_predictions:
                require_finite("predictions", fit.predictions, problem.response.shape)
        return fit


@attrs.frozen(kw_only=True, eq=False)
class Selection:
    kept: Ints  # columns, best first
    confidence: Floats  # per column


class Selector(Component):
    """Choose the inputs that matter to a problem."""

    @abstractmethod
    def select(self, problem: Problem, random: np.random.Generator) -> Selection:
        """Keep only candidates, and draw all randomness from ``random``."""

    def checked_select(self, problem: Problem, random: np.random.Generator) -> Selection:
        if problem.is_empty:
            return Selection(kept=np.zeros(0, np.intp), confidence=np.zeros(len(problem.candidates)))
        with self.attributing_errors(problem.target):
            require_type(selection := self.select(problem, random), Selection)
            require_finite("confidences", selection.confidence, problem.candidates.shape)
            if not np.isin(selection.kept, np.flatnonzero(problem.candidates)).all():
                raise ValueError("it kept a column that is no candidate")
        return selection
