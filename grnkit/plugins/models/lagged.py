"""Levels now explain levels one step later."""

from collections.abc import Iterator, Mapping, Sequence

import attrs
import numpy as np

from grnkit.core import (
    STIMULUS_PREFIX,
    Array,
    Dataset,
    DiscreteProblem,
    Discretizer,
    InputError,
    Inputs,
    Levels,
    Matrix,
    Model,
    Problems,
    Run,
    column,
)
from grnkit.plugins.discretizers.clusters import Clusters
from grnkit.plugins.models.levels import find_levels
from grnkit.plugins.models.transitions import Transitions
from grnkit.plugins.searchers.limits import require_room


@attrs.frozen(kw_only=True, eq=False)
class DiscreteProblems(Problems):
    """The transitions of all targets, with the levels that they are written in."""

    levels: Levels
    states: Array  # states x inputs
    pasts: Array  # transitions x targets
    perturbed_states: Mapping[str, Sequence[int]]  # per target, the states that it must not learn from
    given_priors: tuple[Matrix, ...]  # the user's priors, each sparse, inputs x targets and at most 1

    def __getitem__(self, index: int) -> DiscreteProblem:
        problem = super().__getitem__(index)
        perturbed = self.perturbed_states.get(problem.target)
        priors = (
            np.array([column(prior, index) for prior in self.given_priors]) if self.given_priors else None
        )
        return DiscreteProblem(
            **{**attrs.asdict(problem, recurse=False), "priors": priors},
            states=self.states if perturbed is None else np.delete(self.states, perturbed, axis=0),
            past=self.pasts[:, index],
        )


@attrs.frozen(kw_only=True)
class Lagged(Model):
    """Explain a target's next level by its regulators' present levels: v(t+1) = f(u_1(t), ..., u_k(t)).

    `discretizer` makes the levels. All series pool their transitions, each of which counts once, and a
    steady state is a transition to itself. Replicates are averaged first. A target never learns from
    samples in which it is itself perturbed. With `self`, its own level is an input too. `stimuli` adds the
    sheet's inputs as regulators, each off or on.
    """

    name = "lagged"

    discretizer: Discretizer = attrs.Factory(Clusters)
    self: bool = attrs.field(default=False, alias="self_input")
    stimuli: bool = True

    def input_names(self, data: Dataset) -> tuple[str, ...]:
        stimuli = data.samples.stimuli if self.stimuli else ()
        return (*data.regulators, *(STIMULUS_PREFIX + name for name in stimuli))

    def check(self, data: Dataset) -> None:
        require_room(data)
        transitions = Transitions.of(data)
        if len(transitions) < 2:
            raise InputError(
                f"A rule needs two transitions at least, but the data has {len(transitions) or 'none'}. A"
                " series of one time point has none; give longer series, or steady states without a time."
            )
        if self.self and not len(transitions.timed):
            raise InputError(
                "With `self = true` steady states alone say nothing: each gene explains itself perfectly."
                " Add a time series, or set `self = false`."
            )

    def caveats(self, data: Dataset) -> Iterator[str]:
        transitions = Transitions.of(data)
        yield from transitions.caveats()
        if not len(transitions.timed):
            yield "There are only steady states, which cannot tell a regulator from its target."

    def problems(self, data: Dataset, run: Run) -> DiscreteProblems:
        return self.problems_at(find_levels(data, self.discretizer, run), data)

    def problems_at(self, levels: Levels, data: Dataset) -> DiscreteProblems:
        """Return the problems with cut points that are already known."""
        transitions, names = Transitions.of(data), self.input_names(data)
        states = transitions.states
        weighted = states.samples.weight > 0
        inputs, targets = levels.of(states, names), levels.of(states, data.targets)
        steady = states.samples.steady[transitions.before, None]
        perturbed = states.samples.take(weighted.nonzero()[0]).perturbed()
        priors = [prior for prior in data.priors if prior.weights.any()]
        return DiscreteProblems(
            inputs=Inputs(inputs[transitions.before], names),
            targets=data.targets,
            responses=targets[transitions.after],
            weights=np.ones(len(transitions)),
            left_out={gene: rows.tolist() for gene, rows in transitions.left_out().items()},
            self_input=self.self,
            levels=levels,
            states=inputs[weighted],
            pasts=np.where(steady, -1, targets[transitions.before]),
            perturbed_states=perturbed,
            given_priors=tuple(abs(p.matrix(names, data.targets)) / np.abs(p.weights).max() for p in priors),
        )
