"""What speaks for an edge apart from the regression of its own target."""

from abc import abstractmethod

import attrs
import numpy as np
from attrs.validators import ge

from grnkit.core import Component, Floats
from grnkit.plugins.methods.kinetic.beliefs import Beliefs
from grnkit.plugins.methods.kinetic.design import Design
from grnkit.plugins.methods.odds import EXPECTED_REGULATORS, even_rate, likelihood_ratio, prior_log_odds

_SILENT_KNOCKOUT, _SILENT_PARTIAL = 0.03, 0.55  # how often a true target does not move
_FREEDOM, _MOVED_WIDTH = 4, 8  # a shift follows Student's t, this many times as wide if the target moved
_UNEXPLAINED = 0.01  # how often a target moves although none of its regulators did
_SHAPES = (0.1, 1.5)  # the bounds on how evenly targets are spread over regulators
_MISSED_TARGETS = 1.25  # the power on a factor above 1, since a hub's weak edges are missing from its count
_MOST_RAISED = 0.25  # the rate up to which that holds; beyond it, a hub would feed on its own edges
_OWN_VOTE = 0.5  # the weight of a regulator's own rate, beside that of one sure partner


class EdgePrior(Component):
    """Shift the odds of edges before each round of `sparse-effects`, given what the last round believed."""

    @abstractmethod
    def log_factors(self, design: Design, beliefs: Beliefs, targets: range) -> Floats:
        """Return targets x regulators, to add to the log odds. No edge may serve as its own evidence.

        ``targets`` indexes ``design.target_names``, which are only some of the data's in a pilot.
        """


@attrs.frozen(kw_only=True)
class Hubs(EdgePrior):
    """A gene that regulates many targets probably regulates one more, and most genes regulate none.

    Each regulator has its own rate of edges, (d + s) / (n + s / m), where d is its expected number of targets
    among the n others, m is the mean rate, and the shape s is learned from the spread of d.
    Regulators also work in groups: the rate rises for one that shares other targets with this target's
    present regulators. `partners` is how many targets it takes for that to count half; 0 turns it off.
    """

    name = "hubs"

    partners: float = attrs.field(default=3.0, validator=ge(0))

    def log_factors(self, design: Design, beliefs: Beliefs, targets: range) -> Floats:
        count, degrees = len(beliefs.sources), beliefs.degrees[: beliefs.regulators]
        if not degrees.any():
            return np.zeros((len(targets), beliefs.regulators))
        even = even_rate(beliefs.regulators)
        mean = (degrees.sum() + EXPECTED_REGULATORS) / (
            beliefs.regulators * count + EXPECTED_REGULATORS / even
        )
        # The shape of a gamma distribution with the degrees' mean and variance.
        shape = np.clip(degrees.mean() ** 2 / max(degrees.var(), 1e-9), *_SHAPES)
        rate = (degrees - beliefs.of(targets)[:, : beliefs.regulators] + shape) / (count - 1 + shape / mean)
        if self.partners:
            rate = self._given_partners(rate, beliefs, targets)
        log_factors = prior_log_odds(rate) - prior_log_odds(even)
        raised = np.minimum(
            _MISSED_TARGETS * log_factors, prior_log_odds(_MOST_RAISED) - prior_log_odds(even)
        )
        return np.maximum(log_factors, raised)

    def _given_partners(self, rate: Floats, beliefs: Beliefs, targets: range) -> Floats:
        """Average over the target's other regulators k the share of k's other targets that i has too."""
        own = beliefs.likely[targets.start : targets.stop].toarray()
        vote = own / (beliefs.degrees[: beliefs.regulators] - own + self.partners)

        def of_others(values: Floats) -> Floats:
            return values.sum(axis=1, keepdims=True) - values

        shared = vote @ beliefs.shared_targets - own * of_others(vote * own)
        return (shared + rate * (self.partners * of_others(vote) + _OWN_VOTE)) / (of_others(own) + _OWN_VOTE)


@attrs.frozen(kw_only=True)
class Perturbations(EdgePrior):
    """A target moves when its regulator is knocked out, knocked down or overexpressed.

    The evidence is a Bayes factor on the target's shift in each steady state with that one gene perturbed.
    No shift speaks against the edge. A shift speaks for it only as far as it is not explained already,
    by another of the target's regulators having moved:

        factor = (q + (1 - q) L) / (1 - u + u L)

    L is the likelihood ratio of moved to unmoved, q the chance that a true target does not move, and u the
    chance that it moves through other regulators. `weight` multiplies the log of the factor.
    """

    name = "perturbations"

    weight: float = attrs.field(default=1.0, validator=ge(0))

    def log_factors(self, design: Design, beliefs: Beliefs, targets: range) -> Floats:
        observations, responses = design.observations, design.responses
        factors, single = np.zeros((beliefs.regulators, len(targets))), responses.regulator >= 0
        if not single.any():
            return factors.T
        genes = observations.targets[targets.start : targets.stop]
        squares = responses.shifts[:, genes][single].astype(float) ** 2
        ratio = likelihood_ratio(squares, _FREEDOM, _MOVED_WIDTH)
        by_others = (beliefs.likely[targets.start : targets.stop] @ responses.moved_regulators).T[single]
        indirect = 1 - (1 - _UNEXPLAINED) * np.exp(-by_others)
        silent = np.where(responses.deleted[single], _SILENT_KNOCKOUT, _SILENT_PARTIAL)[:, None]
        evidence = np.log((silent + (1 - silent) * ratio) / (1 - indirect + indirect * ratio))
        evidence *= observations.usable[np.ix_(responses.rows[single], genes)]
        np.add.at(factors, responses.regulator[single], evidence)
        return self.weight * factors.T
