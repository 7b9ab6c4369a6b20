"""Test a contrast in many features at once, with moderated variances.

Smyth (2004), Statistical Applications in Genetics and Molecular Biology 3, article 3. The prior variance
follows the mean, as in limma-trend (Law et al. 2014, Genome Biology 15, R29).
"""

from typing import Self

import attrs
import numpy as np

from grnkit.analysis.contrasts import Contrast
from grnkit.core import Floats, Ints, Matrix, Samples, dense, spread_out
from grnkit.core.matrices import stored, with_stored

_FEATURES_FOR_A_TREND = 500
_TIMES_FOR_A_CURVE = 4  # differences; with fewer and no replicates, noise cannot be told from change
_MOST_BLOCKS = 500


@attrs.frozen(kw_only=True, eq=False)
class Estimates:
    changes: Floats  # differences x features
    errors: Floats  # for each feature, the standard error of a typical difference; NaN if unknown
    p_values: Floats  # that all of a feature's differences are 0; NaN if noise cannot be measured


@attrs.frozen(kw_only=True, eq=False)
class LinearModel:
    """Each unit's value is its group's mean, plus the effect of its donor or batch where that pairs groups.

    A unit is a sample or, where a group has several samples from each of its donors, their mean: cells
    of one donor are no independent replicates.
    """

    averaging: Matrix  # sparse units x samples
    estimator: Floats  # differences x units
    design: Floats  # units x terms, for the test
    tested: Floats  # differences x terms
    series: Ints  # for each unit, the individual or culture that it shares with other units of its condition
    noise_from: str  # "replicates", "paired replicates", "a smooth curve", or "" if it cannot be measured

    @classmethod
    def of(cls, contrast: Contrast, samples: Samples) -> Self:
        from scipy import sparse

        rows = contrast.rows
        group = np.repeat(np.arange(len(contrast.groups)), [len(members) for members in contrast.groups])
        donor = _numbered(samples.donor, rows)
        pairs = np.unique(np.c_[group, donor], axis=0, return_inverse=True)[1]
        has_donors = all(samples.donor[row] for row in rows) and pairs.max() >= len(contrast.groups)
        unit = pairs if has_donors else np.arange(len(rows))
        first = np.unique(unit, return_index=True)[1]
        averaging = sparse.csr_array((1 / np.bincount(unit)[unit], (unit, rows)), (len(first), len(samples)))

        design, tested = np.eye(len(contrast.groups))[group[first]], contrast.differences
        noise_from, series = "replicates", _numbered(samples.series, rows[first])
        for labels in (samples.donor, samples.batch, samples.series):
            block = _numbered(labels, rows[first])
            if not 0 < block.max() < min(_MOST_BLOCKS, len(block) - 1):
                continue
            wider = np.c_[design, np.eye(block.max() + 1)[block]]
            padded = np.c_[tested, np.zeros((len(tested), block.max() + 1))]
            if np.linalg.matrix_rank(wider) < len(wider) and _is_estimable(padded, wider):
                design, tested, noise_from = wider, padded, "paired replicates"
            elif labels is samples.donor:
                series = block
        estimator = tested @ np.linalg.pinv(design)
        if len(first) == len(contrast.groups):
            design, tested, noise_from = _smooth_curve(contrast, estimator)
        return cls(
            averaging=averaging,
            estimator=estimator,
            design=design,
            tested=tested,
            series=series,
            noise_from=noise_from,
        )

    @property
    def has_replicates(self) -> bool:
        return "replicates" in self.noise_from

    def units(self, values: Matrix) -> Matrix:
        """Return units x features from samples x features."""
        return self.averaging @ values

    def estimates(self, units: Matrix) -> Estimates:
        from scipy.special import fdtrc

        changes = dense(self.estimator @ units)
        if not self.noise_from:
            unknown = np.full(units.shape[1], np.nan)
            return Estimates(changes=changes, errors=unknown, p_values=unknown)
        left, sizes, _ = np.linalg.svd(self.design, full_matrices=False)
        basis = left[:, sizes > 1e-8 * sizes[0]]
        residual_df = len(basis) - basis.shape[1]
        squares = with_stored(units, stored(units) ** 2).sum(axis=0)
        residual_squares = squares - (dense(basis.T @ units) ** 2).sum(axis=0)
        residual_squares[residual_squares < 1e-12 * squares] = 0  # what is left is rounding
        variances, df = moderated(residual_squares / residual_df, residual_df, units.mean(axis=0))

        # With L the estimator of the tested differences and V the units' correlation, d = L y has
        # covariance s^2 L V L', and F = d' (L V L')^+ d / (rank s^2).
        estimator = self.tested @ np.linalg.pinv(self.design)
        covariance = self._covariance(estimator, basis, units)
        differences = dense(estimator @ units)
        rank = np.linalg.matrix_rank(covariance, hermitian=True, rtol=1e-8)
        explained = (differences * (np.linalg.pinv(covariance, 1e-8, hermitian=True) @ differences)).sum(
            axis=0
        )
        return Estimates(
            changes=changes,
            errors=np.sqrt(variances * np.mean((self.estimator**2).sum(axis=1))),
            p_values=fdtrc(rank, df, np.maximum(explained, 0) / (rank * variances)),
        )

    def _covariance(self, estimator: Floats, basis: Floats, units: Matrix) -> Floats:
        """Allow for repeated measures, with one correlation for all features as in Smyth et al. (2005)."""
        independent, sizes = estimator @ estimator.T, np.bincount(self.series)
        if not 1 < len(sizes) < min(_MOST_BLOCKS, len(self.series)):
            return independent
        membership = np.eye(len(sizes))[self.series]
        unexplained = membership - basis @ (basis.T @ membership)
        if abs(unexplained).max() < 1e-8:  # the design accounts for the series already
            return independent
        inspected = dense(units[:, spread_out(units.shape[1], 2000)])
        residuals = inspected - basis @ (basis.T @ inspected)
        totals = (residuals**2).sum(axis=0)
        # With Z the membership, R the residual projection and correlation c, V = (1 - c) I + c Z Z'. Then
        # E|Z'R y|^2 = (1 - c) a + c b and E|R y|^2 = (1 - c) df + c a, with a = |R Z|^2 and b = |Z'R Z|^2.
        ratio = np.mean(((membership.T @ residuals) ** 2).sum(axis=0)[totals > 0] / totals[totals > 0])
        df, a, b = (
            len(basis) - basis.shape[1],
            (unexplained**2).sum(),
            ((membership.T @ unexplained) ** 2).sum(),
        )
        excess = ratio * df - a
        correlation = np.clip(excess / (excess + b - ratio * a + 1e-12), 0, 0.95)
        shared = (estimator @ membership) @ (estimator @ membership).T
        return ((1 - correlation) * independent + correlation * shared) / (
            1 - correlation + correlation * a / df
        )


def moderated(variances: Floats, df: int, means: Floats) -> tuple[Floats, float]:
    """Return the posterior variances (d0 s0^2 + df s^2) / (d0 + df), and their degrees of freedom d0 + df.

    The prior's degrees of freedom d0 and its variance s0^2 match the mean and variance of log s^2.
    """
    from scipy.optimize import brentq
    from scipy.special import digamma, polygamma
    from scipy.stats import rankdata

    varying = variances > 0
    if varying.sum() < 3:
        return np.maximum(variances, 1e-24), df
    logs = np.log(variances[varying]) - digamma(df / 2) + np.log(df / 2)
    degree = 4 if varying.sum() >= _FEATURES_FOR_A_TREND else 0
    trend = np.polynomial.legendre.legvander(2 * rankdata(means) / len(means) - 1, degree)
    centres = trend @ np.linalg.lstsq(trend[varying], logs)[0]
    centres = centres.clip(logs.min(), logs.max())
    excess = ((logs - centres[varying]) ** 2).sum() / (len(logs) - degree - 1) - polygamma(1, df / 2)
    most = df * len(logs)  # the prior cannot know more than all features together
    if excess <= polygamma(1, most / 2):
        prior_df = float(most)
    else:
        prior_df = brentq(lambda d0: polygamma(1, d0 / 2) - excess, 1e-6, most)
    prior = np.exp(centres + digamma(prior_df / 2) - np.log(prior_df / 2))
    return (prior_df * prior + df * variances) / (prior_df + df), prior_df + df


def adjusted(p_values: Floats) -> Floats:
    """Return false-discovery rates by Benjamini and Hochberg's method, or NaN where nothing was tested."""
    from scipy.stats import false_discovery_control

    return p_values if np.isnan(p_values).any() else false_discovery_control(p_values)


def _numbered(labels: tuple[str, ...], rows: Ints) -> Ints:
    return np.unique([labels[row] for row in rows], return_inverse=True)[1]


def _is_estimable(differences: Floats, design: Floats) -> bool:
    return np.allclose(differences @ np.linalg.pinv(design) @ design, differences, atol=1e-6)


def _smooth_curve(contrast: Contrast, estimator: Floats) -> tuple[Floats, Floats, str]:
    """Without replicates, let the differences follow a polynomial in the rank of time; the rest is noise.

    Storey et al. (2005), PNAS 102, 12837. The design spans those curves, and all that no difference sees.
    """
    from scipy.linalg import null_space

    count = len(contrast.times)
    if count < _TIMES_FOR_A_CURVE:
        return np.eye(estimator.shape[1]), estimator, ""
    curves = np.polynomial.legendre.legvander(np.linspace(-1, 1, count), min(count // 2, 4))
    design = np.c_[np.linalg.pinv(estimator) @ curves, null_space(estimator)]
    return design, estimator @ design, "a smooth curve"
