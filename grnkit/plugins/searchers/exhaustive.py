"""Bayesian model averaging over sets of inputs."""

from collections.abc import Iterator
from typing import ClassVar, Self

import attrs
import numpy as np
from attrs.validators import deep_iterable, ge, le, lt

from grnkit.core import (
    MAX_RULE_INPUTS,
    Array,
    Dataset,
    DiscreteProblem,
    Floats,
    Found,
    Ints,
    Matrix,
    Searcher,
    UpdateRule,
    dense,
)
from grnkit.plugins.searchers.limits import count_states, require_feasible
from grnkit.plugins.searchers.marginal_likelihood import (
    LOG_TIE,
    MarginalLikelihood,
    cost_per_set,
    count_sets,
    pack,
    pool_size,
)

_PERSISTS = np.log(3)  # the Bayes factor from which a target's own past counts as an explanation
_SECONDS_PER_SET = 3e-9  # at a `cost_per_set` of 1


@attrs.frozen(kw_only=True)
class Exhaustive(Searcher):
    """Score every set of up to `size` inputs by marginal likelihood, and average over the sets.

    An edge's score is the posterior probability of the sets that hold it, so equally good explanations
    share it. Edges above `threshold` are selected. The rule is fitted to the most probable set.

    Under each pattern of a set's levels, the next level has a distribution with a Dirichlet prior around
    the target's own frequencies. The likelihood is averaged over three `concentrations` of that prior:
    near 0 a rule is exact, and higher ones allow for noise. Beforehand all sizes of set are equally
    likely. Within a size, an edge's odds are multiplied by `prior_odds` ^ (its weight in the user's prior,
    from 0 to 1).

    Two unrelated genes that both change slowly predict each other. So with `persistence`, a target whose
    own past predicts it has that as a rival explanation, as likely as all other inputs together. It becomes
    an edge, and enters the rule, only if the Model allows that.

    While the most probable set is among the largest scored, larger ones are tried, up to `max_inputs`.
    These are screened: all but one of their members come from the inputs that are most probable so far.
    So are smaller sets, where their number times the words of 32 transitions exceeds `max_sets`.
    """

    name = "exhaustive"
    meaning: ClassVar[str] = "probability"
    uses_prior: ClassVar[bool] = True

    size: int = attrs.field(default=3, validator=[ge(1), le(MAX_RULE_INPUTS)])
    max_inputs: int = attrs.field(default=8, validator=[ge(1), le(MAX_RULE_INPUTS)])
    threshold: float = attrs.field(default=0.5, validator=[ge(0), lt(1)])
    concentrations: tuple[float, float, float] = attrs.field(
        default=(0.001, 0.2, 2.0), validator=deep_iterable([ge(1e-6), le(1e6)])
    )
    prior_odds: float = attrs.field(default=20.0, validator=[ge(1), le(1e6)])
    persistence: bool = True
    max_sets: int = attrs.field(default=10_000_000, validator=ge(1))

    def check(self, data: Dataset) -> None:
        columns, rows = len(data.regulators), count_states(data)
        work = 0.0
        for size in range(1, min(self.size, self.max_inputs, columns) + 1):
            cost = cost_per_set(rows, 3, size)
            work += cost * count_sets(columns, size, pool_size(columns, size, self.max_sets / cost))
        require_feasible(data, "The search `exhaustive`", _SECONDS_PER_SET * work * len(data.targets))

    def search(
        self, problem: DiscreteProblem, rule: UpdateRule, start: Ints, random: np.random.Generator
    ) -> Found:
        scorer = self._scorer(problem)
        likelihood, candidates = scorer.likelihood, scorer.candidates
        # A set's weight is its posterior odds against the empty set, which is the only one so far.
        best, log_best, log_total = start[:0], 0.0, 0.0
        probability = np.zeros(len(scorer.log_odds))
        sets, screened = 1, False
        # No input can explain a target that stays at one level.
        largest = min(self.max_inputs, len(candidates)) if len(likelihood.chance) > 1 else 0
        for size, log_prior in enumerate(scorer.log_priors(largest), start=1):
            if size > self.size and len(best) < size - 1:
                break
            budget = self.max_sets / cost_per_set(likelihood.rows, len(likelihood.planes), size)
            pool = pool_size(len(candidates), size, budget, whole=size <= self.size)
            columns = candidates
            if pool < len(candidates):
                priority = probability.copy()
                priority[best] = np.inf
                columns = candidates[np.argsort(-priority[candidates], kind="stable")]
                screened |= size <= self.size
            scored = likelihood.score(scorer.tables, columns, size, pool, scorer.log_odds)
            log_total = np.logaddexp(log_total, scored.log_total + log_prior)
            size_probability = np.exp(scored.log_total + log_prior - log_total)
            probability += size_probability * (scored.shares - probability)
            if scored.log_best + log_prior > log_best + LOG_TIE:
                best, log_best = scored.best, scored.log_best + log_prior
            sets += count_sets(len(candidates), size, pool)
        width = len(problem.candidates)  # past it is the target's own past, which is no edge
        best, probability = best[best < width], probability[:width].clip(0, 1)
        if 0 < len(start) <= self.max_inputs and scorer.merit(start) > scorer.merit(best):
            best, log_best = start, scorer.merit(start)
        return Found(
            inputs=np.sort(best),
            scores=probability,
            selected=probability > self.threshold,
            facts={
                "rule_probability": np.exp(min(log_best - log_total, 0)),
                "sets_scored": sets,
                "screened": screened,
            },
        )

    def merit(self, problem: DiscreteProblem, rule: UpdateRule, inputs: Ints) -> float:
        """Return the log posterior odds of a set against the empty one."""
        return self._scorer(problem).merit(inputs)

    def _scorer(self, problem: DiscreteProblem) -> _SetScorer:
        outcomes = problem.outcomes
        counts = np.bincount(outcomes)
        classes = np.full(len(problem.response), -1, np.int8)
        classes[problem.rows] = ((counts > 0).cumsum() - 1)[outcomes]  # the levels that occur, from 0
        chance = counts[counts > 0] / len(outcomes)
        likelihood = MarginalLikelihood.build(problem.inputs.encoded(_packed), classes, chance)
        log_odds = np.zeros(len(problem.candidates))
        if problem.priors is not None:
            log_odds += np.log(self.prior_odds) * problem.priors.mean(axis=0) / problem.priors.max(initial=1)
        candidates = problem.candidates.nonzero()[0]
        scorer = _SetScorer(likelihood, likelihood.tables(self.concentrations), candidates, log_odds)
        return scorer.with_own_past(problem) if self.persistence else scorer


@attrs.frozen(eq=False)
class _SetScorer:
    """The likelihood and the prior of one target's sets of inputs."""

    likelihood: MarginalLikelihood
    tables: Array
    candidates: Ints
    log_odds: Floats
    # The column of the target's own past, if it competes without being one of the problem's candidates.
    own_past: Ints = attrs.Factory(lambda: np.zeros(0, np.intp))

    def with_own_past(self, problem: DiscreteProblem) -> Self:
        """If the target's own past predicts it, make that as likely as all the other inputs together."""
        if problem.past is None or not (problem.past >= 0).any() or not len(self.candidates):
            return self
        planes = self.likelihood.planes
        # Steady states get a level of their own, since each would otherwise predict itself.
        past = np.where(problem.past < 0, problem.past.max() + 1, problem.past)
        own_planes = pack(past[:, None], max(len(planes), int(past.max()) + 1))
        alone = attrs.evolve(self.likelihood, planes=own_planes)
        if alone.score(self.tables, np.arange(1), 1, 1, np.zeros(1)).log_best <= _PERSISTS:
            return self
        own_odds = np.log(np.exp(self.log_odds[self.candidates]).sum())
        own = problem.inputs.position.get(problem.target, -1)
        if own in self.candidates:
            is_own = np.arange(len(self.log_odds)) == own
            return attrs.evolve(self, log_odds=np.where(is_own, own_odds, self.log_odds))
        planes = np.pad(planes, [(0, len(own_planes) - len(planes)), (0, 0), (0, 0)])
        added = np.array([len(self.log_odds)])
        return attrs.evolve(
            self,
            likelihood=attrs.evolve(self.likelihood, planes=np.concatenate([planes, own_planes], axis=2)),
            candidates=np.append(self.candidates, added),
            log_odds=np.append(self.log_odds, own_odds),
            own_past=added,
        )

    def log_priors(self, largest: int) -> Iterator[float]:
        """For each size, -ln of the sum over its sets of their odds' product: -ln C(n, size) if all are 1."""
        odds, before = np.exp(self.log_odds[self.candidates]), np.ones(len(self.candidates))
        for _ in range(largest):
            sums = (odds * before).cumsum()
            before = np.append(0, sums[:-1])
            yield -float(np.log(sums[-1]))

    def merit(self, inputs: Ints) -> float:
        def exactly(members: Ints) -> float:
            size = len(members)
            if not size:
                return 0.0
            scored = self.likelihood.score(self.tables, np.sort(members), size, size, self.log_odds)
            return float(scored.log_best + list(self.log_priors(size))[-1])

        return max(exactly(inputs), exactly(np.append(inputs, self.own_past)))


def _packed(values: Matrix) -> Array:
    levels = dense(values).astype(np.int8)
    return pack(levels, int(levels.max(initial=1)) + 1)
