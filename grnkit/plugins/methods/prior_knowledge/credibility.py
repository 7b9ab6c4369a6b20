"""How much it says about an edge that a prior lists it, as judged by the data."""

import numpy as np

from grnkit.core import Dataset, Floats, Network
from grnkit.plugins.methods.odds import EXPECTED_REGULATORS
from grnkit.plugins.methods.prior_knowledge.listing import Listing

_MOST_PRECISION = 0.98
_MOST_CURATED = 4  # regulators per gene that curated priors reach; motif scans list far more
_UNRELATED = 0.05  # the chance, before the data is seen, that a prior has nothing to do with it
_SLOPES = (0.0, 1.0)  # the weights say nothing, or the odds double as the share of heavier edges halves
_LEVELS = np.arange(0, 14, 0.25)
_INACTIVE = 0.1  # the share of true edges that look like any other pair in given data
_MOST_EDGES = 15_000  # that the ratio is fitted to
_SOME_TRUST, _FEW_STATES = 0.05, 15
_WEAK_TO_STRONG = (0.2, 0.3)  # the mean probability of the best edge, in the best tenth of the targets


def most_certainty(listing: Listing) -> float:
    """Return the highest probability that this prior can give.

    A very dense prior lists regulators that share a motif on the same genes, and expression cannot tell
    which of them acts.
    """
    return min(1, _MOST_CURATED * listing.shape[1] / len(listing))


def doubt_of_data(network: Network, data: Dataset) -> float:
    """Weak co-expression cannot refute a prior: return 1 if that is all that the data gives, falling to 0."""
    if network.facts.get("trust", 0) > _SOME_TRUST:
        return 0
    if data.samples.replicate_group.max() + 1 < _FEW_STATES:
        return 1
    best = np.sort(np.nan_to_num(np.fmax.reduce(network.edge_facts["data_support"], axis=0)))
    return float(np.interp(best[-(len(best) // 10 + 1) :].mean(), _WEAK_TO_STRONG, [1, 0]))


def log_likelihood_ratios(listing: Listing, support: Floats, typical: Floats, doubt: float = 0) -> Floats:
    """Return log P(listed | edge) / P(listed | no edge) for each listed edge.

    The ratio is L = exp(level + slope * grade). ``support`` is the edge's probability p without its being
    listed, and ``typical`` the mean m of p over its regulator's candidates. The likelihood that each
    regulator has these listed targets and not others is

        product over listed edges of (1 - p + p L) / (1 - m + m L).

    Level and slope are their posterior means on a grid. Beforehand, the prior is either unrelated to the
    data (L = 1), or its share of true edges has a density that rises linearly. ``doubt`` is the weight of
    the case that the data says nothing, in which that presumption stays.
    """
    grades, step = listing.grades(), len(listing) // _MOST_EDGES + 1
    support = support + _INACTIVE * (typical - support)
    own, usual = (np.clip(values[::step], 1e-7, 0.999).astype(np.float32) for values in (support, typical))
    most_precision = min(_MOST_PRECISION, EXPECTED_REGULATORS * listing.shape[1] / len(listing))
    slopes = np.array(_SLOPES if grades.any() else [0.0])

    log_likelihoods, presumed = np.zeros((2, len(slopes), len(_LEVELS)))
    for at, slope in enumerate(slopes):
        ratios = np.exp(np.maximum(_LEVELS[:, None] + slope * grades[::step], 0), dtype=np.float32)
        if_listed, if_any = 1 + own * (ratios - 1), 1 + usual * (ratios - 1)
        log_likelihoods[at] = np.log(if_listed / if_any).sum(axis=1, dtype=float)
        precisions = (usual * ratios / if_any).mean(axis=1)
        below = np.minimum(precisions / most_precision, 1) ** 2
        presumed[at] = np.diff(below, prepend=0) * (1 + 8 * slope)
    presumed = np.maximum(presumed, 0) / presumed.sum()

    best = max(log_likelihoods[presumed > 0].max(), 0)
    posterior = presumed * np.exp(np.minimum(log_likelihoods - best, 0))
    posterior /= posterior.sum() + np.exp(-best) * _UNRELATED / (1 - _UNRELATED)
    weights = posterior + doubt * (presumed - posterior)
    # The order of a prior's weights is kept even where the data does not bear it out.
    slope = max(weights.sum(axis=1) @ slopes, 0.01)
    return np.maximum(weights.sum(axis=0) @ _LEVELS + slope * grades, 0)
