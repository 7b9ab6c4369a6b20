"""Areas under precision-recall and ROC curves, by each convention in use."""

import attrs
import numpy as np

from grnkit.core import Bools, Floats, Ints, Network
from grnkit.evaluation.candidates import Candidates


@attrs.frozen(kw_only=True, eq=False)
class RankedList:
    """Edges best first. The rest of the ``total`` candidates are unlisted, and tied in last place."""

    hits: Bools
    scores: Floats
    total: int
    positives: int

    @classmethod
    def of(cls, network: Network, candidates: Candidates) -> RankedList:
        """A score of 0 is no prediction, so the list ends before it (unless lower scores follow)."""
        listed = candidates.mask & network.candidates
        if not (network.scores < 0).any():
            listed = listed & (network.scores != 0)
        rising = network.scores[listed]
        rising.sort()
        # Of tens of millions of edges, only those that tie with a true one need to be put in order.
        true_scores = np.unique(network.scores[listed & candidates.truth])
        padded = np.r_[true_scores, np.inf]
        ties_with_true = np.array([padded[true_scores.searchsorted(row)] == row for row in network.scores])
        ordered = network.ranking(among=listed & ties_with_true)
        scores = network.scores[ordered]
        higher = len(rising) - rising.searchsorted(scores, "right")
        place_in_tie = np.arange(len(scores)) - (-scores).searchsorted(-scores)
        hits = np.zeros(len(rising), bool)
        hits[higher + place_in_tie] = candidates.truth[ordered]
        return cls(hits=hits, scores=rising[::-1], total=candidates.total, positives=candidates.positives)

    def steps(self) -> tuple[Ints, Ints]:
        return curve_steps(self.scores[::-1], self.scores[self.hits][::-1], self.total, self.positives)

    def official_aupr(self) -> float:
        """A true edge at rank k adds (1 - F_k ln(k / (k - 1))) / P to the area.

        F_k is the number of false edges before it, and P that of all true edges. The pairs that are not
        listed count as a random order. Stolovitzky et al. (2009), Ann N Y Acad Sci 1158, 159-195.
        """
        rank = np.flatnonzero(self.hits) + 1
        false_before = rank - 1 - np.arange(len(rank))
        area = np.sum(1 - false_before * np.log(rank / np.maximum(rank - 1, 1)))
        missed = self.positives - len(rank)
        if missed:
            length = len(self.hits)
            density = missed / (self.total - length)
            area += density * (missed + (len(rank) - density * length) * np.log(self.total / max(length, 1)))
        return float(area / self.positives)

    def official_auroc(self) -> float:
        """The share of pairs of a true and a false edge in the right order. Two unlisted ones count half."""
        rank = np.flatnonzero(self.hits)
        negatives = self.total - self.positives
        false_listed = len(self.hits) - len(rank)
        missed = self.positives - len(rank)
        outranked = np.sum(rank - np.arange(len(rank))) + missed * (false_listed + negatives) / 2
        return float(1 - outranked / (self.positives * negatives))

    def average_precision(self) -> float:
        """The mean, over the true edges, of the precision at each one's score."""
        called, found = self.steps()
        return float(np.diff(found, prepend=0) @ (found / called) / self.positives)

    def trapezoid_aupr(self) -> float:
        called, found = self.steps()
        return float(np.trapezoid(np.r_[1, found / called], np.r_[0, found / self.positives]))

    def early_precision(self) -> float:
        """Pratapa et al. (2020): precision among the top P edges, and any that tie with the last."""
        if not len(self.hits):
            return 0.0
        return float(self.hits[self.scores >= self.scores[: self.positives][-1]].mean())


def curve_steps(scores: Floats, true_scores: Floats, total: int, positives: int) -> tuple[Ints, Ints]:
    """Return the edges called, and the true ones among them, just above and at each true edge's score.

    Both lists of scores rise. The last step calls the ``total`` candidates, listed or not.
    """
    cuts = np.unique(true_scores)[::-1]

    def above(rising: Floats, end: int) -> Ints:
        counts = len(rising) - np.c_[rising.searchsorted(cuts, "right"), rising.searchsorted(cuts)]
        return np.r_[0, counts.ravel(), len(rising), end]

    called, first = np.unique(above(scores, total), return_index=True)
    return called[1:], above(true_scores, positives)[first[1:]]
