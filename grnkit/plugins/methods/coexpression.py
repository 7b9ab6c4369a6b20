from statistics import NormalDist
from typing import NamedTuple

import attrs
import numpy as np
from attrs.validators import ge, le

from grnkit.core import (
    NOT_IN_KEY,
    Array,
    Arrays,
    Block,
    Dataset,
    Floats,
    Ints,
    Matrix,
    Method,
    Network,
    Run,
    Task,
    positions,
    spread_out,
)
from grnkit.core.matrices import unit_rows
from grnkit.plugins.methods.evidence import (
    CORRELATION,
    as_scores,
    marked_edges,
    scattered,
    score_type,
    with_description,
)
from grnkit.plugins.methods.odds import even_rate, likelihood_ratio, prior_log_odds
from grnkit.plugins.methods.profiles import Profiles, mid_ranks

_NEIGHBOURS = 20  # genes that help to read a regulator's profile
_WEAK_NEIGHBOUR = 0.3  # with none closer than this correlation, they count for little
_ENOUGH_REGULATORS = 45  # at this many, a target's own scale counts as much as the one that all share
_TYPICAL_TARGETS = 300  # from which that shared scale is taken
_FREEDOM, _EDGE_WIDTH = 10, 3  # z follows Student's t, this many times as wide for an edge as for none
_NEGATIVE = 0.8  # the factor on a negative correlation, which is less often a direct link
_STRONG = 4  # a correlation of this many times the typical one puts a gene in a regulator's module
# The log odds of a regulator's edges: per standard deviation of its rank by level and by spread, and per
# log size of its module.
_PER_LEVEL, _PER_SPREAD, _PER_MODULE = 0.65, 0.25, -0.45
# An edge is likely only if its correlation survives the removal of the leading factors: it goes from not at
# all to fully between these multiples of the typical correlation. Otherwise it stays under even odds.
_SURVIVAL = (2, 4)
_WITHOUT_ONE_SAMPLE = (0.4, 0.7)  # the same, for the share of it that survives the removal of any one sample
_DOUBTFUL, _KEPT_ABOVE_DOUBT = 0.3, 0.25
_BLOCK_EDGES = 1_000_000


@attrs.frozen(kw_only=True)
class Coexpression(Method):
    """Score an edge by correlation beyond what global factors, such as growth or stress, give to any pair.

    Each principal component of all genes is divided by its spread to the power `flatten`, so 0 is plain
    correlation. A regulator's profile is averaged with those of its closest genes, other than the target.
    A target's correlations are then divided by their own root mean square, since few of its candidates are
    real, and a heavy-tailed likelihood ratio makes the result a probability.

    Abundant and variable regulators start with better odds. One that varies with a large module starts with
    worse, since it is more often a member of the module than its cause.
    An edge that the ten leading components explain, as a batch or a rhythm would, stays under even odds.
    So does one that rests on a single unperturbed sample, in which two genes may be outliers by chance.
    Time is ignored, and cells are compared within their type.

    The column `correlation` has the direction of the plain correlation. A likely edge with a negative one is
    signed as a repression. A positive one gives no sign: a repressor's RNA often rises with its targets.
    """

    name = "coexpression"

    flatten: float = attrs.field(default=0.85, validator=[ge(0), le(1)])

    def infer(self, data: Dataset, run: Run) -> Network:
        profiles = Profiles.of(data)
        flat, regulators = profiles.flattened(self.flatten), positions(data.regulators, data.genes)
        typical = _typical_correlation(flat, regulators)
        as_targets = data if data.targets == data.regulators else attrs.evolve(data, targets=data.regulators)
        modules = run.per_target(_FindModules(self.flatten, flat, regulators, typical), as_targets)
        log_odds = _regulator_log_odds(profiles, regulators, modules["size"])
        shared = _Regulators.of(profiles, flat, regulators, modules, log_odds, typical)
        result = run.per_target(_Correlate(self.flatten, shared, positions(data.targets, data.genes)), data)
        description = (
            "Co-expression was measured by correlation, after damping the leading principal components"
            f"{' within each cell type' if len(set(data.samples.cell_type)) > 1 else ''}, and was judged"
            " against that of the target's other candidate regulators."
        )
        scores, correlation = result["score"].T, result["correlation"].T
        likely = marked_edges(scores, lambda block: block >= 0.5)
        opposed = correlation[likely] == CORRELATION.index("-")
        return Network(
            regulators=data.regulators,
            targets=data.targets,
            scores=scores,
            signs=scattered(scores.shape, *likely, -opposed.astype(np.int8)),
            meaning="probability",
            edge_facts={"correlation": correlation},
            edge_labels={"correlation": CORRELATION},
            facts=with_description({}, self, description),
        )


def _typical_correlation(vectors: Array, regulators: Ints) -> float:
    """Return the root mean square of the correlations between regulators and other genes."""
    some = spread_out(len(vectors), _TYPICAL_TARGETS)
    correlations = (vectors[some] @ vectors[regulators].T)[some[:, None] != regulators]
    return float(np.sqrt(np.mean(correlations**2))) + 1e-6


def _regulator_log_odds(profiles: Profiles, regulators: Ints, module_sizes: Array) -> Floats:
    """Levels count only where genes differ in them more than they vary, as ratios to a control do not."""
    log_odds = prior_log_odds(even_rate(len(regulators))) + _PER_MODULE * np.log1p(module_sizes)
    log_odds += _PER_SPREAD * _normal_scores(profiles.spread[regulators])
    if profiles.mean.std() > np.median(profiles.spread):
        log_odds += _PER_LEVEL * _normal_scores(profiles.mean[regulators])
    return log_odds


def _normal_scores(values: Floats) -> Floats:
    """Replace values by the normal quantiles of their ranks. Values that differ only by rounding tie."""
    rounded = np.round(values / (abs(values).max() + 1e-30), 5)
    return np.array([NormalDist().inv_cdf(rank / (len(values) + 1)) for rank in mid_ranks(rounded)])


@attrs.frozen(eq=False)
class _FindModules(Task):
    """For each regulator, find its closest genes and their weights, and count the genes that are close."""

    label = "Finding co-expressed genes"

    flatten: float  # with the data, it determines the rest
    flat: Array = attrs.field(metadata=NOT_IN_KEY)
    regulators: Ints = attrs.field(metadata=NOT_IN_KEY)
    typical: float = attrs.field(metadata=NOT_IN_KEY)

    def block_size(self, data: Dataset) -> int:
        return max(_BLOCK_EDGES // len(data.genes), 1)

    def prepare(self, data: Dataset, run: Run) -> None:
        """The task holds all that it needs."""

    def solve(self, shared: None, block: Block) -> Arrays:
        genes = self.regulators[block.indices]
        correlations = self.flat[genes] @ self.flat.T
        correlations[np.arange(len(genes)), genes] = 0
        count = min(_NEIGHBOURS, len(self.flat))
        closest = np.argpartition(correlations, -count, axis=1)[:, -count:]
        weights = np.maximum(np.take_along_axis(correlations, closest, axis=1), 0) ** 4
        total = weights.sum(axis=1, keepdims=True) + _WEAK_NEIGHBOUR**4
        size = np.count_nonzero(correlations > _STRONG * self.typical, axis=1)
        return {"closest": closest, "weight": weights / total, "size": size}


class _Regulators(NamedTuple):
    genes: Ints
    profiles: Profiles
    flat: Array  # genes x dimensions
    rest: Array  # without the leading factors, and scaled so that a typical product is 1
    own_plain: Array  # regulators x dimensions
    averaged: Array  # a regulator's flat profile plus the weighted mean of its closest genes'
    included: Matrix  # sparse genes x regulators: the weight of a gene's profile in that
    log_odds: Array
    typical: float  # the root mean square of correlations

    @classmethod
    def of(
        cls, profiles: Profiles, flat: Array, genes: Ints, modules: Arrays, log_odds: Floats, typical: float
    ) -> _Regulators:
        from scipy import sparse

        rows = np.repeat(np.arange(len(genes)), modules["closest"].shape[1])
        at, shape = (rows, modules["closest"].ravel()), (len(genes), len(flat))
        weights = sparse.csr_array((modules["weight"].ravel(), at), shape)
        total = flat[genes] + weights @ flat
        lengths = np.linalg.norm(total, axis=1) + 1e-12
        included = (weights.T / lengths).tocsr()
        rest = unit_rows(flat[:, profiles.leading_factors :])
        return cls(
            genes=genes,
            profiles=profiles,
            flat=flat,
            rest=rest / _typical_correlation(rest, genes) ** 0.5,
            own_plain=profiles.plain[genes],
            averaged=unit_rows(total),
            included=included,
            log_odds=log_odds.astype(np.float32),
            typical=typical,
        )


@attrs.frozen(eq=False)
class _Correlate(Task):
    label = "Correlating"

    flatten: float  # with the data, it determines the rest
    regulators: _Regulators = attrs.field(metadata=NOT_IN_KEY)
    targets: Ints = attrs.field(metadata=NOT_IN_KEY)

    def block_size(self, data: Dataset) -> int:
        return int(np.clip(_BLOCK_EDGES // len(data.regulators), 1, 500))

    def prepare(self, data: Dataset, run: Run) -> None:
        """The task holds all that it needs."""

    def solve(self, shared: None, block: Block) -> Arrays:
        regulators, genes = self.regulators, self.targets[block.indices]
        own = np.nonzero(genes[:, None] == regulators.genes)
        correlations = regulators.flat[genes] @ regulators.averaged.T
        included = regulators.included[genes].tocoo()
        correlations[included.row, included.col] -= included.data  # a target is no evidence for its own edge
        correlations[own] = 0
        scores = _probabilities(correlations, regulators.typical, regulators.log_odds)
        target, regulator = likely = np.nonzero(scores > _DOUBTFUL)
        rest = np.vecdot(regulators.rest[genes[target]], regulators.rest[regulators.genes[regulator]])
        kept = np.interp(rest * np.sign(correlations[likely]), _SURVIVAL, (_KEPT_ABOVE_DOUBT, 1))
        shares = regulators.profiles.kept_without_one_sample(genes[target], regulators.genes[regulator])
        kept = np.minimum(kept, np.interp(shares, _WITHOUT_ONE_SAMPLE, (_KEPT_ABOVE_DOUBT, 1)))
        scores[likely] = _DOUBTFUL + kept * (scores[likely] - _DOUBTFUL)
        scores[own] = np.nan
        plain = regulators.profiles.plain[genes] @ regulators.own_plain.T
        return {
            "score": as_scores(scores, score_type(len(self.targets) * len(regulators.genes))),
            "correlation": (plain > 0).view(np.int8) + 2 * (plain < 0).view(np.int8),
        }


def _probabilities(correlations: Array, typical: float, log_odds: Array) -> Array:
    """Turn targets x regulators into probabilities. A target's candidates, mostly false, set its scale."""
    count, squares = correlations.shape[1], np.square(correlations)
    borrowed = _ENOUGH_REGULATORS**2 / count
    squares *= (count + borrowed) / (squares.sum(axis=1, keepdims=True) + borrowed * typical**2 + 1e-12)
    squares *= 1 - np.float32(1 - _NEGATIVE**2) * (correlations < 0)
    odds = likelihood_ratio(squares, _FREEDOM, _EDGE_WIDTH) * np.exp(log_odds)
    return odds / (1 + odds)
