"""Whether the data bears a prior out, and how well hidden known edges are found again."""

from collections.abc import Callable
from typing import Any

import numpy as np

from grnkit.core import Array, Floats, Ints
from grnkit.plugins.methods.prior_knowledge.evidence import HeldOut
from grnkit.plugins.methods.prior_knowledge.learning import Examples
from grnkit.plugins.methods.prior_knowledge.listing import Listing

# Two targets of a regulator vouch for each other, which doubles the variance of the statistic below.
# So this is a one-sided p-value of about .002.
CONVINCING = 4.0
_MOST_EDGES, _MOST_PAIRS, _MOST_DECOYS = 10_000, 300_000, 500
_SHUFFLED_FROM = 10  # regulators; with fewer, nearly all known genes are targets of the one in question


def agreement(listing: Listing, score: Callable[[Ints, Ints], Array], random: np.random.Generator) -> float:
    """Return how many standard errors better the listed edges score than those of a shuffled list.

    Each edge is ranked among decoys with the same regulator and other listed targets, so neither a large
    regulon nor a much studied gene counts. For a shuffled list, -log(rank / decoys) is exponential.
    """
    edges = listing.take(random.permutation(len(listing))[:_MOST_EDGES])
    sizes = listing.per_regulator / len(listing)
    pool = listing.columns if 1 / (sizes @ sizes) >= _SHUFFLED_FROM else np.arange(listing.shape[1])
    shape = len(edges), min(_MOST_PAIRS // len(edges), _MOST_DECOYS)
    decoys = score(edges.rows[:, None], random.choice(pool, shape))
    own = score(edges.rows, edges.columns)[:, None]
    better, tied = (decoys > own).sum(axis=1), (decoys == own).sum(axis=1)
    share = (better + (1 - random.random(len(edges))) * (tied + 1)) / ((~np.isnan(decoys)).sum(axis=1) + 1)
    surprise = -np.log(share[~np.isnan(own[:, 0])])
    return float((surprise - 1).sum() / np.sqrt(max(len(surprise), 1)))


def self_check(examples: Examples, scores: Array, held_out: HeldOut) -> dict[str, Any]:
    """Judge ``scores``, one per example, on the studied genes. The prior says nothing of the others."""
    is_hidden, blocks = held_out.is_studied, held_out.expression.blocks
    judged = is_hidden[examples.genes]
    labels, counts = (examples.labels[judged] > 0).astype(float), examples.counts[judged]
    sizes = held_out.sizes[examples.rows, blocks[examples.genes]]
    return {
        "average_precision": round(average_precision(scores[judged], labels, counts), 4),
        "chance": round(float(np.average(labels, weights=counts)), 4),
        "regulon_size_alone": round(average_precision(sizes[judged], labels, counts), 4),
        "hidden_genes": int(is_hidden.sum()),
    }


def average_precision(scores: Array, labels: Floats, counts: Floats) -> float:
    """Each pair stands for ``counts`` of them. Tied pairs share the precision at the end of their tie."""
    level = np.unique(-scores, return_inverse=True)[1]
    found, taken = np.bincount(level, labels * counts), np.bincount(level, counts)
    return float(found @ (np.cumsum(found) / np.cumsum(taken)) / found.sum())
