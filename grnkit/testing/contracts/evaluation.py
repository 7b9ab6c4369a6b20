"""Contracts of Evaluators, Simulators and Suites."""

from itertools import islice, product
from numbers import Real
from types import MappingProxyType

import attrs
import numpy as np
from hypothesis import strategies as st

from grnkit.core import Array, Bools, Dataset, EdgeList, Evaluation, Evaluator, Network, Samples, dense
from grnkit.evaluation.simulators.simulator import Simulation, Simulator
from grnkit.evaluation.suites.suite import Case, Suite
from grnkit.testing import strategies
from grnkit.testing.contracts.base import ROUNDING, Contract, holds, require, require_same
from grnkit.testing.contracts.networks import reversed_genes
from grnkit.testing.values import differences


@attrs.frozen(kw_only=True, eq=False)
class Scored:
    """What an Evaluator gets, all over the same genes."""

    network: Network
    gold: EdgeList
    data: Dataset


@st.composite
def _scored(draw: st.DrawFn, min_genes: int = 3) -> Scored:
    data = draw(strategies.datasets(min_genes))
    regulators = data.genes[: draw(st.integers(1, len(data.genes)))]
    return Scored(
        network=draw(strategies.networks(regulators, data.genes)),
        gold=draw(strategies.edge_lists(regulators, data.genes)),
        data=attrs.evolve(data, regulators=regulators, targets=data.genes),
    )


def _choosing(like: Network, edges: Bools, signs: Array) -> Network:
    scores = np.where(like.candidates, edges, np.nan)
    return attrs.evolve(like, scores=scores, signs=signs, selected=scores > 0)


def _obeying(data: Dataset, signs: Array) -> Dataset:
    """Step once from every on-off state: a gene turns on if its activators are on and its repressors off."""
    before = np.array(list(product([0, 1], repeat=len(data.genes))))
    agreement = (2 * before[:, : len(signs)] - 1) @ signs
    values = np.hstack([before, agreement == abs(signs).sum(axis=0)]).reshape(-1, len(data.genes))
    rows = np.arange(len(values))
    samples = Samples.build(map(str, rows), time=rows % 2, series=[f"c{row // 2}" for row in rows])
    return Dataset.build(values, data.genes, samples, regulators=data.regulators, scale="linear")


def _has_false_pair(gold: EdgeList) -> bool:
    """Whether there is a wrong answer, however candidates are chosen and even if direction is ignored."""
    linked = gold.matrix(gold.genes, gold.genes).toarray() + np.eye(len(gold.genes))
    return not (linked + linked.T)[np.ix_(gold.regulators, gold.targets)].all()


class EvaluatorContract(Contract[Evaluator]):
    interface = Evaluator
    arguments = MappingProxyType({"given": _scored(), "only_what_it_needs": st.booleans()})

    def call(self, given: Scored, only_what_it_needs: bool = False) -> Evaluation:
        evaluator = self.component
        evaluator.check(given.data)
        gold = None if only_what_it_needs and not evaluator.needs_gold else given.gold
        data = None if only_what_it_needs and not evaluator.needs_data else given.data
        return evaluator.evaluate(given.network, gold, data)

    def validate(self, evaluation: Evaluation, **_: object) -> None:
        require(evaluation.figures, "it gives no figures")
        for name, figure in evaluation.figures.items():
            require(isinstance(figure, Real) and not np.isinf(figure), f"{name!r} is {figure!r}")

    @holds(
        when=lambda evaluator: evaluator.needs_gold,
        effort=0.5,
        given=_scored(min_genes=4).filter(lambda given: _has_false_pair(given.gold)),
    )
    def ranks_the_true_network_first(self, given: Scored) -> None:
        """By the first figure, no network beats the true one, and its opposite does worse or gets NaN.

        The data is replaced by noise-free steps that obey the gold standard.
        """
        network, signs = given.network, np.zeros(given.network.scores.shape, np.int8)
        rows, columns, found = given.gold.locate(network.regulators, network.targets)
        signs[rows, columns] = given.gold.signs[found]
        data = _obeying(given.data, signs)
        best, other, worst = (
            next(iter(self.call(Scored(network=each, gold=given.gold, data=data)).figures.values()))
            for each in (
                _choosing(network, signs != 0, signs),
                network,
                _choosing(network, signs == 0, -signs),
            )
        )
        require(not np.isnan(best), "the true network gets NaN")
        require(not other > best + ROUNDING, f"the true network gets {best:g}, and this one {other:g}")
        require(not worst >= best, f"the true network gets {best:g}, and its opposite {worst:g}")

    @holds(effort=0.3, given=_scored())
    def takes_a_regulator_without_rna(self, given: Scored) -> None:
        """A network may have a regulator that only a prior names, and that is not among `data.genes`."""
        network = given.network

        def with_row(values: Array | None, entry: float) -> Array | None:
            return None if values is None else np.vstack([values, np.full_like(values[:1], entry)])

        prior = EdgeList.build(["TF"], network.targets[:1])
        wider = Network(
            regulators=(*network.regulators, "TF"),
            targets=network.targets,
            scores=with_row(network.scores, 0.5),
            signs=with_row(network.signs, 0),
            selected=with_row(network.selected, True),
        )
        data = attrs.evolve(given.data, priors=(prior,))
        self.validate(self.call(Scored(network=wider, gold=given.gold, data=data)))

    @holds(given=_scored())
    def ignores_gene_order(self, given: Scored) -> None:
        """A network with its genes in reverse order gets the same figures, ties or not."""
        backwards = attrs.evolve(given, network=reversed_genes(given.network))
        require_same(self.call(given).figures, self.call(backwards).figures, "figures")


def _validate_benchmark(data: Dataset, gold: EdgeList) -> None:
    require(not np.isinf(dense(data.values)).any(), "some values are infinite")
    require(gold.weights.any(), "the gold standard has no edge")
    require(set(gold.genes).intersection(data.genes), "the gold standard shares no gene with the data")


class SimulatorContract(Contract[Simulator]):
    interface = Simulator
    arguments = MappingProxyType({"seed": strategies.seeds()})
    effort = 0.075

    def call(self, seed: int) -> Simulation:
        return self.component.simulate(np.random.default_rng(seed))

    def validate(self, simulation: Simulation, seed: int) -> None:
        _validate_benchmark(simulation.data, simulation.gold)

    @holds(usual=True, effort=0.5)
    def another_seed_other_data(self, seed: int) -> None:
        """The next seed gives other data."""
        require(any(differences(self.call(seed).data, self.call(seed + 1).data, 0, "data")), "it is the same")


class SuiteContract(Contract[Suite]):
    interface = Suite
    arguments = MappingProxyType({})
    effort = 0  # one call is all there is to try

    def call(self) -> list[Case]:
        return list(islice(self.component.cases(), 2))

    def validate(self, cases: list[Case]) -> None:
        require(cases and self.component.evaluators(), "it has no case, or no evaluator")
        require(len({case.name for case in cases}) == len(cases), "two cases have one name")
        for case in cases:
            if case.gold is not None:
                _validate_benchmark(case.data, case.gold)
            else:
                needs_gold = any(evaluator.needs_gold for evaluator in self.component.evaluators())
                require(not needs_gold, f"{case.name} has no gold standard, but an evaluator needs one")
