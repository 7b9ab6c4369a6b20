"""Learn from known edges what each kind of evidence is worth, when most edges are not known."""

import attrs
import numpy as np

from grnkit.core import Array, Floats, Ints
from grnkit.plugins.methods.prior_knowledge.evidence import Evidence, HeldOut

# The weights that suit real data on the whole, fitted to the four sets that benchmarks/priors.py tunes on.
# A fit scales them together freely, and moves one alone only on much evidence.
USUAL_WEIGHTS = {
    "regulon size": 0.75,
    "similar genes": 0.65,
    "very similar genes": 0.4,
    "dissimilar genes": -0.2,
    "similar genes, large regulon": -0.15,
    "regulon profile": 0.15,
    "regulon profile, either sign": 0.15,
    "regulon profile, coherent regulon": 0.05,
    "regulator's RNA, either sign": 0.15,
    "regulator's RNA, as in known targets": -0.05,
    "regulator's neighbours": 0.35,
    "perturbation": 0.15,
    "level": 0.05,
    "variation": 0.1,
    "best correlation": -0.05,
    "similar genes, any regulator": 0.2,
}
_USUAL_DATA_WEIGHT = 0.1  # of the log odds without a prior, beside the above

# Standard deviations of the normal priors on the parameters.
_WEIGHT_SPREAD, _USUAL_SPREAD, _DATA_SPREAD, _INTERCEPT_SPREAD, _RECALL_SPREAD = 0.1, 0.5, 0.3, 1.0, 1.5
_SAMPLED_PAIRS = 30_000  # of listed pairs, and of others


def log_odds(probabilities: Array) -> Array:
    bounded = np.clip(probabilities.astype(np.float32, copy=False), 1e-7, 1 - 1e-6)
    return np.log(bounded / (1 - bounded))


def weighed(evidence: Evidence, weights: dict[str, float]) -> Array:
    return np.asarray(sum(weight * evidence[name] for name, weight in weights.items()))


@attrs.frozen(eq=False)
class Examples:
    """A sample of pairs to learn from, in which those that look like edges are favoured."""

    rows: Ints
    genes: Ints
    labels: Floats  # the weight of a listed edge, or 0
    counts: Floats  # how many pairs each stands for

    @classmethod
    def draw(cls, held_out: HeldOut, alone: Array, random: np.random.Generator) -> Examples:
        """A pair counts only if its regulator has a known target outside the hidden block."""
        listing, blocks = held_out.listing, held_out.expression.blocks
        rates = np.maximum(held_out.predicted, 0) + alone / 4 + 0.01
        rates[~(held_out.sizes > 1e-6)[:, blocks] | np.isnan(alone)] = 0
        at = listing.rows, listing.columns
        usable = rates[at] > 0
        rates *= _SAMPLED_PAIRS / max(float(rates.sum()), 1e-9)
        rates[at] = usable * _SAMPLED_PAIRS / max(int(usable.sum()), 1)
        rows, genes = np.nonzero(random.random(rates.shape, np.float32) < rates)
        labels = listing.by_gene(listing.weights)[genes, rows] if len(rows) else np.zeros(0)
        return cls(rows, genes, labels.astype(float), 1 / np.minimum(rates[rows, genes], 1).astype(float))


@attrs.frozen(eq=False)
class EdgeModel:
    """The log odds of an edge are intercept + data_weight * (those without a prior) + weights . evidence."""

    intercept: float
    data_weight: float
    weights: dict[str, float]

    def log_odds(self, evidence: Evidence, alone: Array) -> Array:
        return self.intercept + self.data_weight * log_odds(alone) + weighed(evidence, self.weights)

    @classmethod
    def fit(cls, examples: Examples, evidence: Evidence, alone: Array) -> EdgeModel:
        """Maximise the posterior of a logistic model of edges, seen through an imperfect list:

            P(listed) = noise + (recall - noise) * P(edge),

        where `recall` is the share of edges that are listed, and `noise` that of other pairs (Elkan and Noto
        2008, KDD, 213-220, for noise = 0). The priors favour leaving the probabilities ``alone`` unchanged.
        """
        from scipy.optimize import minimize
        from scipy.special import expit

        offset, labels, counts = log_odds(alone).astype(float), examples.labels, examples.counts
        usual = np.array([_USUAL_DATA_WEIGHT - 1, *(USUAL_WEIGHTS[name] for name in evidence)])
        columns = np.column_stack([offset, *evidence.values()])
        means = np.average(columns, axis=0, weights=counts)
        # Each free parameter has a standard normal prior; this turns them into weights.
        spreads = [_DATA_SPREAD, *[_WEIGHT_SPREAD] * len(evidence)]
        to_weights = np.c_[np.diag(spreads), usual * _USUAL_SPREAD * bool(evidence)]
        design = np.c_[(columns - means) @ to_weights, np.full(len(offset), _INTERCEPT_SPREAD)]
        density = float(np.average(labels, weights=counts))

        def loss(parameters: Floats) -> tuple[float, Floats]:
            free, noise = parameters[:-1], parameters[-1] * density
            edge, recall = expit(offset + design @ free[:-1]), expit(free[-1] * _RECALL_SPREAD)
            gain = recall * (1 - noise)
            listed = np.clip(noise + gain * edge, 1e-12, 1 - 1e-12)
            likelihood = counts @ (labels * np.log(listed) + (1 - labels) * np.log1p(-listed))
            slopes = counts * (labels - listed) / (listed * (1 - listed))
            gradient = np.r_[
                (slopes * gain * edge * (1 - edge)) @ design,
                slopes @ edge * gain * (1 - recall) * _RECALL_SPREAD,
                slopes @ (1 - recall * edge) * density,
            ]
            return free @ free / 2 - likelihood, np.r_[free, 0] - gradient

        # The last parameter is the share of listed edges that are noise.
        start = np.r_[np.zeros(design.shape[1] + 1), 0.1]
        bounds = [(None, None)] * (len(start) - 1) + [(1e-4, 1)]
        *free, intercept, _, _ = minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds).x
        weights = to_weights @ free
        return cls(
            intercept=float(intercept * _INTERCEPT_SPREAD - means @ weights),
            data_weight=float(1 + weights[0]),
            weights=dict(zip(evidence, weights[1:].tolist(), strict=True)),
        )
