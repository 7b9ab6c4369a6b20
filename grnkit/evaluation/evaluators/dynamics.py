from collections.abc import Iterator
from typing import ClassVar

import attrs
import numpy as np
from attrs.validators import ge

from grnkit.core import (
    MAX_RULE_INPUTS,
    Bools,
    Component,
    Dataset,
    Discretizer,
    EdgeList,
    Evaluation,
    Evaluator,
    Floats,
    InputError,
    Ints,
    Levels,
    Method,
    Network,
    RuleSet,
    Run,
    UpdateRule,
    counted,
    positions,
)
from grnkit.core.matrices import constant_genes
from grnkit.evaluation.candidates import Among
from grnkit.evaluation.choice import Choice, share, top_per_target
from grnkit.plugins.discretizers.clusters import Clusters
from grnkit.plugins.models.lagged import Lagged
from grnkit.plugins.models.levels import find_levels
from grnkit.plugins.models.rules.table import Table
from grnkit.plugins.models.transitions import Transitions

_MODEL = Lagged()
type _Splits = Iterator[tuple[Dataset, Bools]]  # training data, and the transitions hidden from it


@attrs.frozen(kw_only=True)
class Dynamics(Evaluator):
    """Fit a `rule` on each target's regulators, and count the transitions whose next level it predicts.

    `dynamics_accuracy` is the thesis's figure, on the transitions that the rule was fitted to. Any large set
    of regulators reaches 1 there. `held_out_accuracy` is the honest one: it uses the samples of weight 0 or,
    without any, runs `method` again with each of `folds` blocks of transitions hidden. If no `method` is
    given either, only the rule is fitted again, and the figure is named `held_out_accuracy_same_regulators`.
    Beside it stands the accuracy of always guessing the commonest level. All are means over the genes; a
    constant gene scores 1. Figures on two and on three levels do not compare.

    The regulators are the inputs of the network's rules, or else its selected edges, or else each target's
    top D edges, D being its true in-degree. The levels are those of `discretizer`, or else the network's
    own, or else those of `kmeans`. `among` is as for `ranking`. With `needs_gold`, a run without a gold
    standard skips this evaluation.
    """

    name = "dynamics"
    citation = "Cao (2021), MSc thesis, University of Ulsan"
    needs_data: ClassVar[bool] = True

    discretizer: Discretizer | None = None
    rule: UpdateRule = attrs.Factory(Table)
    method: Method | None = None
    folds: int = attrs.field(default=5, validator=ge(2))
    among: Among = "auto"
    needs_gold: bool = False  # type: ignore[misc]

    def check(self, data: Dataset) -> None:
        _MODEL.check(data)

    def evaluate(self, network: Network, gold: EdgeList | None, data: Dataset | None) -> Evaluation:
        assert data is not None
        if network.selected is None and gold is None:
            note = (
                "This method only ranks, so `dynamics` needs a gold standard to know how many edges to take."
            )
            return Evaluation(figures={"dynamics_accuracy": float("nan")}, notes=(note,))
        data = _restricted(data, network)
        levels, inputs = self._levels(network, data), self._inputs(network, gold, data)
        problems = _MODEL.problems_at(levels, data)
        trained = np.full(len(data.targets), np.nan)
        for index, chosen in enumerate(inputs):
            problem = problems[index]
            if len(problem.rows):
                trained[index] = self.rule.consistency(problem, chosen)

        name, how, splits = self._splits(data)
        held_out, chance = self._held_out(splits, levels, inputs, gold, data)
        is_no_target = positions(data.genes, data.targets) < 0
        constants = int(constant_genes(data.values)[is_no_target].sum())
        per_gene = {"dynamics_accuracy": trained, name: held_out, f"{name}_chance": chance}
        figures = {key: _mean(values, constants) for key, values in per_gene.items()}
        conflicts = f" ({self.rule.conflicts})" if isinstance(self.rule, Table) else ""
        notes = [
            f"Dynamics: the rule `{self.rule.name}`{conflicts} on up to {levels.counts.max()} levels. {how}"
        ]
        if gold is not None:
            choice = Choice.of(network, gold, self.among, data)
            in_network = positions(data.targets, network.targets)
            for ending, group in choice.groups():
                for key in ("dynamics_accuracy", name):
                    figures[key + ending] = _mean(per_gene[key][group[in_network]])
            notes += choice.notes
        return Evaluation(figures=figures, notes=tuple(notes))

    def _levels(self, network: Network, data: Dataset) -> Levels:
        if self.discretizer is None and RuleSet.stored_in(network):
            return RuleSet.of(network).levels
        return find_levels(data, self.discretizer or Clusters(), Run())

    def _inputs(self, network: Network, gold: EdgeList | None, data: Dataset) -> list[Ints]:
        """Return each target's regulators, as columns of the problems."""
        chosen = network.edge_facts.get("in_rule", network.selected)
        if chosen is None:
            assert gold is not None
            chosen = Choice.of(network, gold, self.among, data).chosen
        if chosen.sum(axis=0).max() > MAX_RULE_INPUTS:
            chosen = top_per_target(network, chosen, np.full(len(network.targets), MAX_RULE_INPUTS))
        columns = positions(network.regulators, _MODEL.input_names(data))
        return [columns[chosen[:, at] & (columns >= 0)] for at in positions(data.targets, network.targets)]

    def _held_out(
        self, splits: _Splits, levels: Levels, inputs: list[Ints], gold: EdgeList | None, data: Dataset
    ) -> Floats:
        """Return each target's accuracy on the hidden transitions, and that of its commonest level."""
        tested = _MODEL.problems_at(levels, _weighted(data, np.ones(len(data.samples))))
        by_rule, by_commonest, tried = np.zeros((3, len(data.targets)))
        for training, hidden in splits:
            fitted = _MODEL.problems_at(levels, training)
            if self.method is not None and training is not data:
                inputs = self._inputs(Run().network(self.method, training), gold, data)
            for index, chosen in enumerate(inputs):
                known, problem = fitted[index], tested[index]
                problem = attrs.evolve(problem, weights=problem.weights * hidden)
                if len(known.rows):
                    predicted = self.rule.checked_fit(known, chosen).apply(problem.patterns(chosen))
                    by_rule[index] += (problem.outcomes == predicted).sum()
                    by_commonest[index] += (problem.outcomes == np.bincount(known.outcomes).argmax()).sum()
                    tried[index] += len(predicted)
        return np.array([by_rule, by_commonest]) / np.where(tried, tried, np.nan)

    def _splits(self, data: Dataset) -> tuple[str, str, _Splits]:
        """Name and explain the held-out figure, and give its splits."""
        transitions = Transitions.of(_weighted(data, np.ones(len(data.samples))))
        is_hidden = data.averaged().samples.weight[transitions.after] == 0
        if is_hidden.any():
            how = f"Held out: {counted(is_hidden.sum(), 'transition')} into samples of weight 0."
            return "held_out_accuracy", how, iter([(data, is_hidden)])

        def folds() -> _Splits:
            block = np.arange(len(transitions)) * self.folds // len(transitions)
            for number in np.unique(block):
                hidden = np.isin(data.samples.replicate_group, transitions.after[block == number])
                training = _weighted(data, data.samples.weight * ~hidden)
                if _can_use(self.method or _MODEL, training):
                    yield training, block == number

        if self.method is not None:
            how = f"Held out: {self.folds} blocks in turn, the method run anew."
            return "held_out_accuracy", how, folds()
        how = (
            f"Held out: {self.folds} blocks in turn, but the regulators were chosen on all of them, which"
            " flatters. Give some samples weight 0, or give `dynamics` the method, for the honest figure."
        )
        return "held_out_accuracy_same_regulators", how, folds()


def _restricted(data: Dataset, network: Network) -> Dataset:
    """Return the data with the network's regulators and targets."""
    regulators, targets = set(network.regulators), set(network.targets)
    data = attrs.evolve(
        data,
        regulators=tuple(gene for gene in data.genes if gene in regulators),
        targets=tuple(gene for gene in data.genes if gene in targets),
    )
    if not data.regulators or not data.targets:
        raise InputError("The data does not hold the network's regulators and targets.")
    return data


def _can_use(component: Component, data: Dataset) -> bool:
    try:
        for part in component.walk():
            part.check(data)
    except InputError:
        return False
    return True


def _weighted(data: Dataset, weights: Floats) -> Dataset:
    return attrs.evolve(data, samples=attrs.evolve(data.samples, weight=weights))


def _mean(values: Floats, constants: int = 0) -> float:
    known = values[~np.isnan(values)]
    return share(known.sum() + constants, len(known) + constants) if len(known) else float("nan")
