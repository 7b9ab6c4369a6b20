"""Read and run the rules of a discrete model."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import attrs
import numpy as np
from attrs.validators import ge

from grnkit.core import (
    Array,
    Dataset,
    Floats,
    InputError,
    Network,
    Predictor,
    RuleSet,
    dense,
    did_you_mean,
    positions,
)
from grnkit.core.formulas import boolean_formula, level_formula
from grnkit.plugins.models.transitions import Transitions

if TYPE_CHECKING:
    import pandas as pd


@attrs.frozen(kw_only=True, eq=False)
class Trajectory:
    """States from the start until one would come round again."""

    nodes: tuple[str, ...]
    states: Array  # steps x nodes
    period: int  # 1 for a fixed point; 0 if no state repeated in the steps allowed

    @property
    def attractor(self) -> Array:
        """The states that repeat for ever, in order; none if the period is 0."""
        return self.states[len(self.states) - self.period :]


@attrs.frozen(kw_only=True)
class Rules(Predictor):
    """Update all genes at once by their rules, with each deleted gene held at level 0.

    A run starts from the wild type and ends when a state repeats, or after `max_steps`. The steady state is
    the mean over the attractor, or over the run's second half if it reached none. A level stands for the
    mean of the gene's measurements at that level.
    """

    name = "rules"

    max_steps: int = attrs.field(default=1000, validator=ge(1))

    def rule_text(self, network: Network, gene: str) -> str:
        """Return the gene's next level as a formula: with !, & and | if it is Boolean, and else in words."""
        rules = RuleSet.of(network)
        return _text(rules, _node(rules, gene))

    def rule_texts(self, network: Network) -> dict[str, str]:
        """Return ``rule_text`` for every node."""
        rules = RuleSet.of(network)
        return {name: _text(rules, node) for node, name in enumerate(rules.levels.nodes)}

    def rule_table(self, network: Network, gene: str) -> pd.DataFrame:
        """Return a column per input and then "next level". The last row, of blanks, is any other pattern."""
        import pandas as pd

        rules = RuleSet.of(network)
        inputs, rule = rules.rule(_node(rules, gene))
        rows = [*np.c_[rule.patterns, rule.outputs].tolist(), [*[None] * len(inputs), rule.default]]
        return pd.DataFrame(
            rows, columns=[*(rules.levels.nodes[at] for at in inputs), "next level"], dtype="Int8"
        )

    def levels(self, network: Network, data: Dataset) -> pd.DataFrame:
        """Return the data's levels, samples x nodes."""
        import pandas as pd

        levels = RuleSet.of(network).levels
        return pd.DataFrame(levels.of(data, levels.nodes), list(data.samples.names), list(levels.nodes))

    def cuts(self, network: Network) -> dict[str, Floats]:
        """Return the values at which each node passes to its next level."""
        levels = RuleSet.of(network).levels
        return {name: cuts[np.isfinite(cuts)] for name, cuts in zip(levels.nodes, levels.cuts, strict=True)}

    def trajectory(
        self, network: Network, data: Dataset, knockout: Sequence[str] = (), start: Array | None = None
    ) -> Trajectory:
        """Run the model with these genes deleted, from a level per node or else from the wild type."""
        rules = RuleSet.of(network)
        return self._run(rules, data, knockout, _wild_type(rules, data) if start is None else start)

    def steady_states(self, network: Network, data: Dataset, knockouts: Sequence[Sequence[str]]) -> Floats:
        rules = RuleSet.of(network)
        start, values = _wild_type(rules, data), _level_values(rules, data)
        at = positions(rules.levels.nodes[: len(values)], data.genes)
        result = np.tile(np.ravel(data.values.mean(axis=0)), (len(knockouts), 1))
        for row, genes in zip(result, knockouts, strict=True):
            run = self._run(rules, data, genes, start)
            states = (run.attractor if run.period else run.states[len(run.states) // 2 :])[:, : len(at)]
            row[at] = sum(
                values[:, level] * (states == level).mean(axis=0) for level in range(values.shape[1])
            )
            absent = np.inf if data.scale == "log" else 0  # a log has no zero, so its least value stands in
            row[positions(genes, data.genes)] = dense(data.columns(genes)).min(axis=0, initial=absent)
        return result

    def fitted(self, network: Network, data: Dataset) -> Floats:
        rules, transitions = RuleSet.of(network), Transitions.of(data)
        shown = rules.levels.of(transitions.states, rules.levels.nodes)[transitions.before]
        values, left_out = _level_values(rules, data), transitions.left_out()
        result = np.full((len(transitions.states.samples), len(network.targets)), np.nan)
        for column, gene in enumerate(network.targets):
            node = rules.levels.index[gene]
            inputs, rule = rules.rule(node)
            result[transitions.after, column] = values[node, rule.apply(shown[:, inputs])]
            if gene in left_out:
                result[transitions.after[left_out[gene]], column] = np.nan
        return result[data.samples.replicate_group]

    def _run(self, rules: RuleSet, data: Dataset, knockout: Sequence[str], start: Array) -> Trajectory:
        nodes, state = rules.levels.nodes, np.array(start, np.int8)
        if state.shape != (len(nodes),) or (state < 0).any() or (state >= rules.levels.counts.clip(2)).any():
            raise InputError(
                f"A start needs a level for each of the model's {len(nodes):,} nodes, and one it has."
            )
        deleted = [
            _node(rules, gene) for gene in knockout if gene in rules.levels.index or gene not in data.genes
        ]
        steps: dict[bytes, int] = {}
        state[deleted] = 0
        while state.tobytes() not in steps and len(steps) <= self.max_steps:
            steps[state.tobytes()] = len(steps)
            state = rules.step(state)
            state[deleted] = 0
        states = np.frombuffer(b"".join(steps), np.int8).reshape(len(steps), len(nodes))
        period = len(steps) - steps.get(state.tobytes(), len(steps))
        return Trajectory(nodes=nodes, states=states, period=period)


def _node(rules: RuleSet, gene: str) -> int:
    if gene not in rules.levels.index:
        raise InputError(f"The model has no gene {gene!r}.{did_you_mean(gene, rules.levels.nodes)}")
    return rules.levels.index[gene]


def _text(rules: RuleSet, node: int) -> str:
    inputs, rule = rules.rule(node)
    counts = rules.levels.counts
    names = [rules.levels.nodes[at] for at in inputs]
    if rules.held[node]:
        return names[0]
    if counts[[node, *inputs]].max() <= 2:
        return boolean_formula(rule, names)
    return level_formula(rule, names, counts[inputs])


def _wild_type(rules: RuleSet, data: Dataset) -> Array:
    """Return the levels of the first unperturbed steady state, or else of the first unperturbed sample."""
    states = data.averaged()
    samples, perturbed = states.samples, states.samples.is_perturbed
    order = np.lexsort((~samples.steady, samples.stimulus.any(axis=1), perturbed, samples.weight == 0))
    return rules.levels.of(states.take(order[:1]), rules.levels.nodes)[0]


def _level_values(rules: RuleSet, data: Dataset) -> Floats:
    """Return genes x levels: the mean measurement at each level, and 0 for a level that has none."""
    states = data.averaged()
    genes = rules.levels.nodes[: len(rules.levels.nodes) - len(data.samples.stimuli)]
    levels, values = rules.levels.of(states, genes), dense(states.columns(genes))
    masks = (levels == level for level in range(rules.levels.counts.max()))
    return np.column_stack([values.sum(axis=0, where=mask) / mask.sum(axis=0).clip(1) for mask in masks])
