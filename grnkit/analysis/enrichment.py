"""Do a regulon's targets respond more than other genes do, once overlapping regulons have had their share?"""

import attrs
import numpy as np

from grnkit.analysis.regulons import Regulons
from grnkit.core import Bools, Floats, Ints, dense

UP, DOWN, EITHER = range(3)  # the targets move as more activity predicts; as less does; in any direction
_POWER = 1.5  # a few strong responders say more than many weak ones
_STRENGTHS = np.arange(1, 7) / 6  # that edges are rounded up to
_TILTS = np.geomspace(0.002, 20, 80)
_BINS = 64
_RANDOM_REGULONS = 20
_WORTH_COMPETING = 2.5  # the z below which a regulon no longer takes targets from others
_MOST_ROUNDS = 30
_SHARED_SUPPORT = 1 / 3


@attrs.frozen(kw_only=True, eq=False)
class Response:
    """How far each gene rises and falls: the mean over times of max(x, 0)^1.5 and of max(-x, 0)^1.5."""

    rise: Floats
    fall: Floats

    @classmethod
    def of(cls, changes: Floats) -> Response:
        sizes = abs(changes) ** _POWER
        return cls(rise=(sizes * (changes > 0)).mean(axis=0), fall=(sizes * (changes < 0)).mean(axis=0))

    def support(self, test: int) -> tuple[Floats, Floats]:
        """Return what each gene adds to a test as an activated target, and as a repressed one."""
        if test == EITHER:
            return (self.rise + self.fall,) * 2
        return (self.rise, self.fall) if test == UP else (self.fall, self.rise)

    def edge_support(self, regulons: Regulons, tests: Ints) -> Floats:
        """Return what each edge adds to its regulon's test."""
        support = np.array([self.support(test) for test in (UP, DOWN, EITHER)])
        represses = (regulons.sign < 0).astype(np.intp)
        return support[tests[regulons.regulator], represses, regulons.gene] * regulons.strength


@attrs.frozen(kw_only=True, eq=False)
class Competition:
    z: Floats  # for each regulon, the evidence that is left to it
    test: Ints  # UP, DOWN or EITHER
    leader: Ints  # the stronger regulon from which it cannot be told, or itself


def compete(regulons: Regulons, responses: list[Response]) -> Competition:
    """Let the best regulon take its targets, judge the others by the genes that are left, and repeat.

    The first of the ``responses`` chooses each regulon's test, and the least evidence of any of them counts.
    """
    null, everyone = RandomRegulons(regulons), np.arange(len(regulons.regulators))
    free = np.ones(len(regulons.genes), bool)

    by_test = np.array([null.z_scores(response, free) for response in responses])
    test = by_test[0].argmax(axis=0)
    z = by_test.min(axis=0)[test, everyone]
    support = regulons.matrix(responses[0].edge_support(regulons, test))
    members = regulons.matrix(np.ones(len(regulons.gene)))
    totals, leader, waiting = support.sum(axis=1), everyone.copy(), np.ones(len(everyone), bool)
    for _ in range(min(_MOST_ROUNDS, len(everyone) - 1)):
        best = int(np.where(waiting, z, -np.inf).argmax())
        free[regulons.gene[regulons.edges_of(best)]] = False
        if z[best] < _WORTH_COMPETING or not free.any():
            break
        waiting[best], leader[best] = False, best
        left = np.min([null.z_scores(response, free)[test, everyone] for response in responses], axis=0)
        # Two regulons cannot be told apart if the targets that they share carry much of the case for each.
        in_theirs = support @ dense(members[[best]])[0] > _SHARED_SUPPORT * totals
        in_its = members @ dense(support[[best]])[0] > _SHARED_SUPPORT * totals[best]
        displaced = waiting & (leader == everyone) & (z > z[best] / 2) & (left < z / 2)
        leader[displaced & in_theirs & in_its] = best
        z[waiting] = np.minimum(z, left)[waiting]
    return Competition(z=z, test=test, leader=leader)


class RandomRegulons:
    """The null hypothesis that a regulon's targets were drawn at random.

    A gene is drawn as often as the regulons list it, since much-studied genes are both listed more and
    more responsive. So that a prior of few regulons is not its own background, 20 uniform ones are added.
    """

    def __init__(self, regulons: Regulons) -> None:
        self.regulons = regulons
        level = np.searchsorted(_STRENGTHS, regulons.strength - 1e-9)
        self.strength, self.represses = _STRENGTHS[level], regulons.sign < 0
        self.kind = (regulons.regulator * 2 + self.represses) * len(_STRENGTHS) + level
        listed = np.bincount(regulons.gene, self.strength, len(regulons.genes))
        self.frequency = listed + _RANDOM_REGULONS * listed.mean() / len(regulons.regulators)

    def z_scores(self, response: Response, free: Bools) -> Floats:
        """Return tests x regulons, on the ``free`` genes. EITHER is only for regulons without signs.

        The statistic is S = sum_g w_g x_g, over the targets g with strength w_g and support x_g.
        """
        regulons, count = self.regulons, len(self.regulons.regulators)
        chance = self.frequency * free / (self.frequency @ free)
        is_free = free[regulons.gene]
        edges = np.bincount(self.kind, is_free, count * 2 * len(_STRENGTHS)).reshape(count, -1)
        scale = np.sqrt(chance @ (response.rise + response.fall) ** 2) + 1e-300
        z = np.full((3, count), -np.inf)
        for test in (UP, DOWN) if regulons.is_signed.all() else (UP, DOWN, EITHER):
            activated, repressed = ((x - chance @ x) / scale for x in response.support(test))
            per_edge = np.where(self.represses, repressed[regulons.gene], activated[regulons.gene])
            sums = regulons.total(per_edge * self.strength * is_free)
            cumulants = np.zeros((edges.shape[1], len(_TILTS)))
            for x, kinds in zip((activated, repressed), np.split(np.arange(len(cumulants)), 2), strict=True):
                used = edges[:, kinds].any(axis=0)
                cumulants[kinds[used]] = _cumulants(x[free], chance[free], _STRENGTHS[used])
            z[test] = _saddlepoint(sums, edges, cumulants)
        z[EITHER, regulons.is_signed] = -np.inf
        return z


def _saddlepoint(sums: Floats, edges: Floats, cumulants: Floats) -> Floats:
    """Return the z-score of each sum's upper tail, which is far from normal as few genes respond strongly.

    With K the sum's cumulant generating function and t the tilt that maximises t S - K(t), let
    r = sqrt(2 (t S - K(t))) and u = t sqrt(K''(t)). Then z = r + log(u / r) / r (Barndorff-Nielsen 1986,
    Biometrika 73, 307). ``edges`` counts each regulon's edges of each kind; ``cumulants`` is kinds x tilts.
    """
    rates = sums[:, None] * _TILTS - edges @ cumulants
    at = rates.argmax(axis=1)
    r = np.sqrt(2 * np.maximum(rates.max(axis=1), 0))
    curvatures = np.gradient(np.gradient(cumulants, _TILTS, axis=1), _TILTS, axis=1)
    u = _TILTS[at] * np.sqrt(np.maximum((edges * curvatures.T[at]).sum(axis=1), 0))
    # The correction is unstable near the mean, where it does not matter, and at the largest possible sum.
    correction = np.log(np.maximum(u / (r + 1e-12), 0.5)) / np.maximum(r, 1)
    return r + correction * np.minimum(r, 1)


def _cumulants(x: Floats, chance: Floats, strengths: Floats) -> Floats:
    """Return strengths x tilts: log E exp(t w x), with x gathered into bins that keep their means."""
    if not len(strengths):
        return np.zeros((0, len(_TILTS)))
    bins = (np.sqrt((x - x.min()) / (np.ptp(x) + 1e-300)) * _BINS).astype(np.intp)
    mass = np.bincount(bins, chance)
    centres = np.bincount(bins, chance * x)[mass > 0] / mass[mass > 0]
    tilts = strengths[:, None] * _TILTS
    return tilts * x.max() + np.log(np.exp(tilts[..., None] * (centres - x.max())) @ mass[mass > 0] + 1e-300)
