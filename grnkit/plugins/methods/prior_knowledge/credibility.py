"""How much it says about an edge that a prior lists it, as judged by the data."""

import numpy as np

from grnkit.core import Floats
from grnkit.plugins.methods.prior_knowledge.listing import Listing

# No more than this many listed regulators per gene are taken to be real. Motif scans list far more.
MOST_REGULATORS = 2
# Before the data is seen: half of a prior is true, and the odds of an edge double with each halving of
# the number of edges that weigh more. The spreads are standard deviations, in log odds.
_PRESUMED_PRECISION, _LEVEL_SPREAD = 0.5, 1.5
_PRESUMED_SLOPE, _SLOPE_SPREAD = 1.0, 0.5
_MOST_PRECISION, _LEAST_SLOPE = 0.9, 0.0
_INACTIVE = 0.25
_MOST_EDGES = 50_000  # that the two parameters are fitted to


def log_likelihood_ratios(listing: Listing, support: Floats, typical: Floats) -> Floats:
    """Return log P(listed | edge) / P(listed | no edge) for each listed edge.

    The ratio is L = exp(a + b * grade). ``support`` is the edge's probability p without its being listed,
    and ``typical`` the mean m of p over its regulator's candidates. Then a and b maximise

        sum over listed edges of log(1 - p + p L) - log(1 - m + m L),

    the likelihood that each regulator has these listed targets and not others, times a normal prior.
    A list that is unrelated to the data gets L near 1. Where the data says nothing, the presumption stays.
    """
    from scipy.optimize import brentq, minimize
    from scipy.special import expit, logit

    grades = listing.grades()
    support = support + _INACTIVE * (typical - support)
    step = len(listing) // _MOST_EDGES + 1
    design = np.c_[np.ones(len(listing)), grades][::step]
    own, usual = (logit(np.clip(values[::step], 1e-6, 1 - 1e-3)) for values in (support, typical))

    def level_for(precision: float, slope: float) -> float:
        """The a at which this share of the list is expected to be true."""
        return float(
            brentq(lambda level: expit(usual + level + slope * design[:, 1]).mean() - precision, -99, 99)
        )

    most_precision = min(_MOST_PRECISION, MOST_REGULATORS * listing.shape[1] / len(listing))
    presumed_level = level_for(min(_PRESUMED_PRECISION, most_precision / 2), _PRESUMED_SLOPE)
    presumed = np.array([max(presumed_level, 0), _PRESUMED_SLOPE])
    spreads = np.array([_LEVEL_SPREAD, _SLOPE_SPREAD])

    def loss(parameters: Floats) -> tuple[float, Floats]:
        ratios, surprise = design @ parameters, (parameters - presumed) / spreads
        likelihood = (np.logaddexp(0, own + ratios) - np.logaddexp(0, usual + ratios)).sum()
        gradient = (expit(own + ratios) - expit(usual + ratios)) @ design
        return surprise @ surprise / 2 - likelihood, surprise / spreads - gradient

    bounds = [(None, None), (_LEAST_SLOPE, _PRESUMED_SLOPE)]
    level, slope = minimize(loss, presumed, jac=True, method="L-BFGS-B", bounds=bounds).x
    return np.maximum(min(level, level_for(most_precision, slope)) + slope * grades, 0)
