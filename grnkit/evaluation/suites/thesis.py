"""The two case studies of Cao (2021)."""

from abc import abstractmethod
from collections.abc import Iterator
from typing import ClassVar

import attrs
import numpy as np
from attrs.validators import deep_iterable, ge

from grnkit.core import Dataset, EdgeList, Evaluation, Evaluator, Network, Run, dense
from grnkit.evaluation.choice import Choice, share
from grnkit.evaluation.evaluators.dynamics import Dynamics
from grnkit.evaluation.evaluators.ranking import Ranking
from grnkit.evaluation.evaluators.sign import Sign
from grnkit.evaluation.evaluators.structure import Structure
from grnkit.evaluation.simulators.simulator import Simulator
from grnkit.evaluation.simulators.stepwise import Hill, Ternary
from grnkit.evaluation.suites.suite import Case, Suite
from grnkit.plugins.discretizers.clusters import Clusters
from grnkit.plugins.models.levels import find_levels


@attrs.frozen(kw_only=True)
class _CaseStudy(Suite):
    """Random networks with two series each. The second has weight 0: no method learns from it."""

    headline: ClassVar[tuple[str, ...]] = (
        "precision",
        "recall",
        "structural_accuracy",
        "dynamics_accuracy",
        "held_out_accuracy",
        "aupr",
    )

    sizes: tuple[int, ...]
    networks: int = attrs.field(default=20, validator=ge(1))
    seed: int = attrs.field(default=0, validator=ge(0))

    @abstractmethod
    def simulator(self, genes: int) -> Simulator:
        """Return what makes a network of this size, with two series."""

    def cases(self) -> Iterator[Case]:
        for genes in self.sizes:
            for number in range(1, self.networks + 1):
                made = self.simulator(genes).simulate(np.random.default_rng([self.seed, genes, number]))
                samples = made.data.samples
                first = np.array(samples.series) == samples.series[0]
                data = attrs.evolve(made.data, samples=attrs.evolve(samples, weight=first * 1.0))
                three_levels = float(np.mean(find_levels(data, Clusters(), Run()).counts == 3))
                yield Case(
                    name=f"{self.name}{genes}_{number}",
                    data=data,
                    gold=made.gold,
                    group={"genes": genes},
                    facts={"three_level_share": three_levels},
                )

    def evaluators(self) -> tuple[Evaluator, ...]:
        # One discretizer for all methods, since accuracies on two and on three levels do not compare.
        return Structure(among="all"), Dynamics(among="all", discretizer=Clusters()), Ranking(among="all")


@attrs.frozen(kw_only=True)
class TernaryStudy(_CaseStudy):
    """The MIDNI thesis's first case study: ternary `networks` of each of these `sizes`, with 30 points.

    A second series is hidden from the methods, and gives the held-out accuracy. `varying_recall` leaves out
    the targets that never change after the first point.
    """

    name = "ternary"
    citation = Ternary.citation
    recipes: ClassVar[tuple[str, ...]] = ("midni", "exhaustive")

    sizes: tuple[int, ...] = attrs.field(default=tuple(range(10, 201, 10)), validator=deep_iterable(ge(2)))

    def simulator(self, genes: int) -> Simulator:
        return Ternary(genes=genes, series=2)

    def evaluators(self) -> tuple[Evaluator, ...]:
        return (*super().evaluators(), _VaryingRecall())


@attrs.frozen
class _VaryingRecall(Evaluator):
    """Recall without the targets that never change after the first point, whose edges leave no trace.

    One in nine random tables with a single input is constant.
    """

    needs_data: ClassVar[bool] = True

    def evaluate(self, network: Network, gold: EdgeList | None, data: Dataset | None) -> Evaluation:
        assert gold is not None
        assert data is not None
        choice = Choice.of(network, gold, "all", data)
        learned_from = dense(data.used().columns(network.targets))
        varies = np.ptp(learned_from[1:], axis=0) > 0
        hits = (choice.chosen & choice.candidates.truth).sum(axis=0)
        figures = {
            f"varying_recall{ending}": share(
                hits[group & varies].sum(), choice.in_degrees[group & varies].sum()
            )
            for ending, group in choice.groups()
        }
        return Evaluation(figures=figures)


@attrs.frozen(kw_only=True)
class HillStudy(_CaseStudy):
    """The MIDNI thesis's second case study: real-valued `networks` of each of these `sizes`, with 30 points.

    A second series is hidden from the methods, and gives the held-out accuracy.
    """

    name = "hill"
    citation = Hill.citation
    recipes: ClassVar[tuple[str, ...]] = ("midni", "dbn", "micrat", "mibni", "genie3", "exhaustive")

    sizes: tuple[int, ...] = attrs.field(default=(50, 100, 200, 300), validator=deep_iterable(ge(2)))

    def simulator(self, genes: int) -> Simulator:
        return Hill(genes=genes, series=2)

    def evaluators(self) -> tuple[Evaluator, ...]:
        return (*super().evaluators(), Sign(among="all"))
