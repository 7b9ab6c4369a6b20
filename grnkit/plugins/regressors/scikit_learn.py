"""Any of scikit-learn's regressors, by name."""

import inspect
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any, Literal

import attrs
import numpy as np
from attrs.validators import ge, le

from grnkit.core import Dataset, Fit, Floats, InputError, Problem, Regressor, dense, did_you_mean

MAX_VALUES = 20_000_000  # samples x regulators; each worker holds a few dense copies
_OURS = {"random_state": "the run's seed", "n_jobs": "--workers"}
_L1_PENALISED = ("Lasso", "LassoLars", "ElasticNet", "QuantileRegressor")
_L1_SHARE = 0.1  # of the penalty that removes every input


@attrs.frozen(kw_only=True)
class ScikitLearn(Regressor):
    """Fit the scikit-learn regressor named `estimator`, such as "Ridge" or "SVR", with its `parameters`.

    With `standardise`, inputs and response are scaled to mean 0 and variance 1, so that a penalty means the
    same for every gene. An `importance` of "auto" is the estimator's `feature_importances_`, or else the size
    of its standardised coefficients, or else "permutation": the mean fall in R^2 on the training rows when
    an input is shuffled, over `shuffles` tries, and 0 if it rises.

    scikit-learn's own `alpha` of 1 for Lasso, LassoLars, ElasticNet and QuantileRegressor would remove all or
    most inputs. Unless you give one, `alpha` is a tenth of the least at which a lasso keeps none.

    Row weights are passed as `sample_weight`. An estimator that takes none gets each row with a probability
    in proportion to its weight. Priors are not used.
    """

    name = "sklearn"
    citation = "Pedregosa et al. (2011), Scikit-learn: machine learning in Python, JMLR 12, 2825-2830"
    tested_with = (
        {"estimator": "Ridge", "shuffles": 1},
        {"estimator": "DecisionTreeRegressor"},
        {"estimator": "KNeighborsRegressor", "parameters": {"n_neighbors": 2}, "shuffles": 1},
    )

    estimator: str
    parameters: Mapping[str, Any] = attrs.field(factory=dict, hash=False)
    standardise: bool = True
    importance: Literal["auto", "permutation"] = "auto"
    shuffles: int = attrs.field(default=5, validator=[ge(1), le(10_000)])

    def __attrs_post_init__(self) -> None:
        kind = self._kind()
        known = inspect.signature(kind).parameters
        if any(parameter.default is parameter.empty for parameter in known.values()):
            raise InputError(f"{self.estimator} only wraps other estimators. Name one of those.")
        for key in self.parameters:
            if key not in known:
                raise InputError(f"{self.estimator} has no parameter {key!r}.{did_you_mean(key, known)}")
            if key in _OURS:
                raise InputError(f"Leave {key!r} out: {_OURS[key]} takes its place.")
        estimator = kind(**self.parameters)
        _validate_parameters(estimator)
        tags = estimator.__sklearn_tags__()
        if not (tags.input_tags.two_d_array and tags.target_tags.single_output):
            raise InputError(f"{self.estimator} cannot fit one response to many inputs.")
        # Standardised inputs enter a lasso only if their correlation with the response exceeds the penalty.
        alpha = self.parameters.get("alpha", 0)
        l1_penalty = alpha * getattr(estimator, "l1_ratio", 1) if kind.__name__ in _L1_PENALISED else 0
        if self.standardise and l1_penalty >= 1:
            raise InputError(
                f"With alpha = {alpha:g}, {self.estimator} would keep no regulator of any gene, since values"
                " are standardised. Leave `alpha` out, or give one near 0.1."
            )

    def _kind(self) -> Any:
        for name, kind in _regressors().items():
            if name.lower() == self.estimator.strip().lower():
                return kind
        hint = did_you_mean(self.estimator.rpartition(".")[2], _regressors())
        raise InputError(f"scikit-learn has no regressor named {self.estimator!r}.{hint}")

    def check(self, data: Dataset) -> None:
        if len(data.samples) * len(data.regulators) > MAX_VALUES:
            raise InputError(
                f"{self.name!r} would copy {len(data.samples):,} samples x {len(data.regulators):,}"
                f" regulators for every target; its limit is {MAX_VALUES:,} values. List fewer"
                " `--regulators`, or use the recipe `genie3` or `grnboost2`."
            )

    def caveats(self, data: Dataset) -> Iterator[str]:
        if not self._takes_weights():
            yield f"{self.estimator} takes no weights, so samples that weigh less are left out at random."

    def _takes_weights(self) -> bool:
        return "sample_weight" in inspect.signature(self._kind().fit).parameters

    def fit(self, problem: Problem, random: np.random.Generator) -> Fit:
        weights = problem.weights
        if not self._takes_weights():
            weights = (random.random(len(weights)) * weights.max() < weights).astype(float)
        rows, columns = np.flatnonzero(weights), np.flatnonzero(problem.candidates)
        # Always dense: scikit-learn takes other algorithms for sparse values, and storage must not matter.
        inputs, importances = dense(problem.inputs.values[:, columns]), np.zeros(len(problem.candidates))
        varies = np.ptp(inputs[rows], axis=0) > 0
        if not varies.any() or not np.ptp(problem.response[rows]):
            level = np.average(problem.response, weights=weights)
            return Fit(importances=importances, predictions=np.full(len(weights), level))

        weights = weights[rows] / weights[rows].mean()
        table = np.column_stack([inputs[:, varies], problem.response])  # the response is the last column
        centre = np.average(table[rows], axis=0, weights=weights)
        spread = np.sqrt(np.average((table[rows] - centre) ** 2, axis=0, weights=weights))
        shift, unit = (centre, spread) if self.standardise else (0 * centre, np.ones(len(spread)))
        estimator = self._estimator(random)
        if estimator.__sklearn_tags__().target_tags.positive_only:
            shift[-1] = 0
        table = (table - shift) / unit
        x, y = table[rows, :-1], table[rows, -1]
        if type(estimator).__name__ in _L1_PENALISED and "alpha" not in self.parameters:
            covariances = (weights * (y - np.average(y, weights=weights))) @ x / len(y)
            estimator.set_params(alpha=_L1_SHARE * np.abs(covariances).max())
        try:
            estimator.fit(x, y, **({"sample_weight": weights} if self._takes_weights() else {}))
            importances[columns[varies]] = self._importances(estimator, x, y, weights, spread / unit, random)
            predicted = estimator.predict(table[:, :-1]) if problem.needs_predictions else None
        except ValueError as error:  # how scikit-learn says that parameters and data do not go together
            raise InputError(
                f"{self.estimator} cannot be fitted to the target {problem.target}: {error}"
            ) from error
        predictions = None if predicted is None else shift[-1] + unit[-1] * np.ravel(predicted)
        return Fit(importances=importances, predictions=predictions)

    def _estimator(self, random: np.random.Generator) -> Any:
        kind = self._kind()
        seeded = "random_state" in inspect.signature(kind).parameters
        return kind(**self.parameters, **({"random_state": int(random.integers(2**32))} if seeded else {}))

    def _importances(
        self, fitted: Any, x: Floats, y: Floats, weights: Floats, spread: Floats, random: np.random.Generator
    ) -> Floats:
        """``spread`` is the standard deviation of each column of x, and last of y."""
        if self.importance == "auto":
            if hasattr(fitted, "feature_importances_"):
                return np.maximum(fitted.feature_importances_, 0)
            if hasattr(fitted, "coef_"):
                return np.abs(np.ravel(fitted.coef_)) * spread[:-1] / spread[-1]
        from sklearn.inspection import permutation_importance

        def explained(model: Any, inputs: Floats, response: Floats) -> float:
            residuals = response - np.ravel(model.predict(inputs))
            return 1 - np.average(residuals**2, weights=weights) / spread[-1] ** 2

        seed = int(random.integers(2**32))
        falls = permutation_importance(
            fitted, x, y, scoring=explained, n_repeats=self.shuffles, random_state=seed
        )
        return np.maximum(falls.importances_mean, 0)


def _validate_parameters(estimator: Any) -> None:
    """Raise what `fit` would of the parameters, before any work. It checks them before it looks at data."""
    try:
        estimator.fit(None, None)
    except Exception as error:
        if type(error).__name__ == "InvalidParameterError":  # scikit-learn does not export the class
            raise


@cache
def _regressors() -> dict[str, Any]:
    """A name is only ever looked up here, so a recipe cannot import anything."""
    from sklearn.utils import all_estimators

    return dict(all_estimators(type_filter="regressor"))
