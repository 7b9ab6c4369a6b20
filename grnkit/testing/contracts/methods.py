"""Contracts of Methods, of their parts, and of the Predictors that use their fitted models."""

from functools import cache
from types import MappingProxyType
from typing import Any, ClassVar

import attrs
import numpy as np
from hypothesis import strategies as st

from grnkit.core import (
    NOT_IN_KEY,
    Component,
    Dataset,
    Floats,
    InputError,
    Method,
    Network,
    Predictor,
    require_finite,
    self_pairs,
)
from grnkit.io.results.result import to_json
from grnkit.plugins.builtin import Beliefs, Design, EdgePrior
from grnkit.testing import strategies
from grnkit.testing.contracts.base import (
    Breach,
    Contract,
    MatrixContract,
    holds,
    new_run,
    require,
    require_same,
)
from grnkit.testing.contracts.networks import require_known_inputs, validate_network
from grnkit.testing.contracts.plain_data import (
    DATA_AND_SEED,
    PARTLY_UNUSED,
    delayed_data,
    other_unused_values,
    plain_data,
)
from grnkit.testing.variants import host_of, installed, variants


class MethodContract(MatrixContract[Any]):
    interface: ClassVar[type[Component]] = Method
    arguments = DATA_AND_SEED
    effort = 0.4

    def method(self) -> Method:
        return self.component

    def call(self, data: Dataset, seed: int, workers: int = 1) -> Network:
        method = self.method()
        return new_run(seed, workers).network(method, self.accepted(data, method))

    def validate(self, network: Network, data: Dataset, seed: int) -> None:
        validate_network(network)
        require_known_inputs(network.regulators, self.accepted(data, self.method()))
        fitted = network.model.arrays if network.model else {}
        for name, values in {**network.edge_facts, **network.target_facts, **fitted}.items():
            require(values.dtype != object, f"{name!r} holds Python objects, which a result folder cannot")
        network.edges()  # fails if a category has no label
        to_json(network.facts)  # fails unless they are plain values

    @holds(usual=True, effort=0.3)
    def scores_no_self_edge(self, data: Dataset, seed: int) -> None:
        """A gene's edge to itself is NaN. `grnkit.core.self_pairs` gives those places."""
        network = self.call(data, seed)
        own = network.scores[self_pairs(network.regulators, network.targets)]
        require(np.isnan(own).all(), f"the self-edges score {own}")

    @holds(usual=True, effort=0.5, may_refuse=True, data=PARTLY_UNUSED)
    def ignores_samples_of_weight_zero(self, data: Dataset, seed: int) -> None:
        """Other values in the samples of weight 0 change no score. `data.used()` leaves them out."""
        method = self.method()
        data = self.accepted(data, method)
        first, second = (new_run(seed).network(method, each) for each in (data, other_unused_values(data)))
        require_same(first.scores, second.scores, "scores")

    @holds(effort=0.05, may_refuse=True, seed=strategies.seeds())
    def keeps_the_direction_of_time(self, seed: int) -> None:
        """Of two genes, one repeating the other a step later, the later is not clearly made the regulator."""
        for earlier, later, backwards in [("G1", "G2", False), ("G2", "G1", True)]:
            network = self.call(delayed_data(seed, backwards=backwards), seed)
            (_, right), (wrong, _) = network.take([earlier, later], [earlier, later]).scores
            # A method that ignores time may favour either edge, but not the wrong one both times.
            if wrong - right <= np.ptp(network.scores[network.candidates]) / 2:
                return
        raise Breach(f"the earlier gene's edge scores {right:.3g}, and the later gene's {wrong:.3g}")

    @holds(usual=True, effort=0.5)
    def ignores_worker_count(self, data: Dataset, seed: int) -> None:
        """Three workers give exactly the result of one."""
        require_same(self.call(data, seed), self.call(data, seed, workers=3), tolerance=0)

    @holds(effort=0.1, seed=strategies.seeds())
    def finds_a_plain_signal(self, seed: int) -> None:
        """Where G2 closely follows G1, G1 is its best regulator, ahead of G3 to G5, and is no repressor."""
        network = self.call(plain_data(seed), seed).take(["G1", "G3", "G4", "G5"], ["G2"])
        scores = network.scores.ravel()
        require(scores[0] > np.nan_to_num(scores[1:], nan=-np.inf).max(), f"G1, G3, G4 and G5 score {scores}")
        require(network.signs is None or network.signs[0, 0] >= 0, "the sign of G1 -> G2 is negative")


class PartContract(MethodContract):
    """For a part whose interface has no contract: a Method that holds it must keep its own."""

    effort = 0.2

    def method(self) -> Method:
        host = host_of(self.component)
        if host is None:
            raise Breach("no installed Method takes it")
        return host


@attrs.frozen
class _Recorder(EdgePrior):
    """Keeps what a Method gives its EdgePriors."""

    given: list[tuple[Design, Beliefs]] = attrs.field(factory=list, metadata=NOT_IN_KEY)

    def log_factors(self, design: Design, beliefs: Beliefs, targets: range) -> Floats:
        self.given.append((design, beliefs))
        return np.zeros((len(targets), len(design.regulator_names)))


class EdgePriorContract(PartContract):
    interface = EdgePrior

    @holds(effort=0.25, seed=strategies.seeds())
    def ignores_how_targets_are_grouped(self, seed: int) -> None:
        """It gives targets x regulators, and a target the same factors alone as among the others."""
        recorder = _Recorder()
        PartContract(recorder).call(plain_data(seed), seed)
        design, beliefs = recorder.given[-1]
        targets = range(len(design.target_names))
        together = self.component.log_factors(design, beliefs, targets)
        for target in targets:
            alone = self.component.log_factors(design, beliefs, range(target, target + 1))
            require_finite("factors", alone, (1, len(design.regulator_names)))
            require_same(together[target], alone[0], f"the row of {design.target_names[target]}")


@cache
def _fitted_for(predictor: str) -> Method:
    """Return an installed Method whose fitted model names this Predictor or, failing that, a plain one."""
    methods = [variants(kind)[0] for kind in installed().of(Method).values()]
    for method in methods:
        try:
            model = MethodContract(method).call(plain_data(0), 0).model
        except InputError:
            continue
        if model is not None and model.predictor == predictor:
            return method
    return variants(installed().component(Method, "regress"))[0]


_KNOCKOUTS = st.lists(st.lists(st.integers(0, 4), max_size=2), min_size=1, max_size=3)


class PredictorContract(Contract[Predictor]):
    interface = Predictor
    arguments = MappingProxyType({"data": strategies.datasets(), "knockouts": _KNOCKOUTS})
    effort = 0.25

    def fit(self, data: Dataset) -> tuple[Network, Dataset]:
        fitting = MethodContract(_fitted_for(self.component.name))
        return fitting.call(data, 0), fitting.accepted(data)

    def settled(self, network: Network, data: Dataset, knockouts: list[list[int]]) -> Floats:
        genes = [sorted({data.regulators[at % len(data.regulators)] for at in picks}) for picks in knockouts]
        states = self.component.steady_states(network, data, genes)
        require_finite("steady states", states, (len(knockouts), len(data.genes)))
        return states

    def call(self, data: Dataset, knockouts: list[list[int]]) -> dict[str, Floats]:
        network, data = self.fit(data)
        fitted = self.component.fitted(network, data)
        shape = (len(data.samples), len(network.targets))
        require(fitted.shape == shape and not np.isinf(fitted).any(), "`fitted` is not samples x targets")
        return {"steady_states": self.settled(network, data, knockouts), "fitted": fitted}

    @holds(usual=True)
    def predicts_each_knockout_alone(self, data: Dataset, knockouts: list[list[int]]) -> None:
        """A knockout, given here by positions among the regulators, does not affect the next in the list."""
        network, data = self.fit(data)
        together = self.settled(network, data, knockouts)[-1]
        require_same(together, self.settled(network, data, knockouts[-1:])[0], "the last state", 1e-3)

    @holds(effort=0.1, may_refuse=True, seed=strategies.seeds())
    def lowers_the_deleted_gene(self, seed: int) -> None:
        """G1 settles lower when it is deleted than when G3, which has nothing to do with it, is."""
        own, other = self.settled(*self.fit(plain_data(seed)), [[0], [2]])[:, 0]
        require(own < other, f"it settles at {own:g} when deleted, and otherwise at {other:g}")
