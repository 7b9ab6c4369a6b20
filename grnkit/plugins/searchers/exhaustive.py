"""Bayesian model averaging over sets of inputs."""

from collections.abc import Iterator
from typing import ClassVar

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
from grnkit.plugins.searchers.evidence import Evidence, count_sets, effort, pack, pool_size
from grnkit.plugins.searchers.limits import require_feasible

_PERSISTS = np.log(3)  # the Bayes factor from which a target's own past counts as an explanation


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
        work = sum(count_sets(*plan[:3]) * plan[3] for plan in self._plan(data))
        require_feasible(data, "The search `exhaustive`", 3e-9 * work * len(data.targets))

    def _plan(self, data: Dataset) -> Iterator[tuple[int, int, int, float]]:
        columns, rows = len(data.regulators), int(data.samples.replicate_group.max()) + 1
        for size in range(1, min(self.size, self.max_inputs, columns) + 1):
            cost = effort(rows, 3, size)
            yield columns, size, pool_size(columns, size, self.max_sets / cost), cost

    def search(
        self, problem: DiscreteProblem, rule: UpdateRule, start: Ints, random: np.random.Generator
    ) -> Found:
        target, width = self._target(problem), len(problem.candidates)
        evidence, candidates, best = target.evidence, target.candidates, start[:0]
        probability, log_total, log_best = np.zeros(len(target.log_odds)), 0.0, 0.0  # only the empty set yet
        sets, screened = 1, False
        # No input can explain a target that stays at one level.
        largest = min(self.max_inputs, len(candidates)) if len(evidence.chance) > 1 else 0
        for size, log_prior in enumerate(target.log_priors(largest), start=1):
            if size > self.size and len(best) < size - 1:
                break
            budget = self.max_sets / effort(evidence.rows, len(evidence.planes), size)
            pool, columns = pool_size(len(candidates), size, budget, size <= self.size), candidates
            if pool < len(candidates):
                promise = probability.copy()
                promise[best] = np.inf
                columns = candidates[np.argsort(-promise[candidates], kind="stable")]
                screened |= size <= self.size
            scored = evidence.score(target.tables, columns, size, pool, target.log_odds)
            log_total = np.logaddexp(log_total, scored.log_total + log_prior)
            probability += np.exp(scored.log_total + log_prior - log_total) * (scored.shares - probability)
            if scored.log_best + log_prior > log_best + 1e-4:
                best, log_best = scored.best, scored.log_best + log_prior
            sets += count_sets(len(candidates), size, pool)
        best, probability = best[best < width], probability[:width].clip(0, 1)
        if 0 < len(start) <= self.max_inputs and target.merit(start) > target.merit(best):
            best, log_best = start, target.merit(start)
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
        return self._target(problem).merit(inputs)

    def _target(self, problem: DiscreteProblem) -> _Target:
        counts, candidates = np.bincount(outcomes := problem.outcomes), problem.candidates.nonzero()[0]
        classes = np.full(len(problem.response), -1, np.int8)
        classes[problem.rows] = ((counts > 0).cumsum() - 1)[outcomes]
        planes, log_odds = problem.inputs.encoded(_packed), np.zeros(len(problem.candidates))
        evidence, hidden = Evidence.build(planes, classes, counts[counts > 0] / len(outcomes)), candidates[:0]
        tables = evidence.tables(self.concentrations)
        if problem.priors is not None:
            log_odds += np.log(self.prior_odds) * problem.priors.mean(axis=0) / problem.priors.max(initial=1)
        if self.persistence and problem.past is not None and len(candidates):
            # Steady states get a level of their own, since each would otherwise predict itself.
            past = np.where(problem.past < 0, problem.past.max() + 1, problem.past)
            own_planes = pack(past[:, None], max(len(planes), int(past.max()) + 1))
            alone = attrs.evolve(evidence, planes=own_planes).score(tables, np.arange(1), 1, 1, np.zeros(1))
            if alone.log_best > _PERSISTS and (problem.past >= 0).any():
                own = problem.inputs.position.get(problem.target, -1)
                if own not in candidates:
                    planes = np.pad(planes, [(0, len(own_planes) - len(planes)), (0, 0), (0, 0)])
                    evidence = attrs.evolve(evidence, planes=np.concatenate([planes, own_planes], axis=2))
                    own, log_odds, hidden = len(log_odds), np.append(log_odds, 0), np.array([len(log_odds)])
                log_odds[own] = np.log(np.exp(log_odds[candidates]).sum())
        return _Target(evidence, tables, np.append(candidates, hidden), log_odds, hidden)


@attrs.frozen(eq=False)
class _Target:
    evidence: Evidence
    tables: Array
    candidates: Ints
    log_odds: Floats
    hidden: Ints  # the column of the target's own past, if it competes without being a candidate

    def log_priors(self, largest: int) -> Iterator[float]:
        """For each size, -ln of the sum over its sets of their odds' product: -ln C(n, size) if all are 1."""
        odds, before = np.exp(self.log_odds[self.candidates]), np.ones(len(self.candidates))
        for _ in range(largest):
            sums = (odds * before).cumsum()
            before = np.append(0, sums[:-1])
            yield -float(np.log(sums[-1]))

    def merit(self, inputs: Ints) -> float:
        def exactly(members: Ints) -> float:
            if not (size := len(members)):
                return 0.0
            scored = self.evidence.score(self.tables, np.sort(members), size, size, self.log_odds)
            return float(scored.log_best + list(self.log_priors(size))[-1])

        return max(exactly(inputs), exactly(np.append(inputs, self.hidden)))


def _packed(values: Matrix) -> Array:
    levels = dense(values).astype(np.int8)
    return pack(levels, int(levels.max(initial=1)) + 1)
