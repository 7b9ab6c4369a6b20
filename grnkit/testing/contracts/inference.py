"""Contracts of Models, Methods, Combiners and Predictors."""

from collections.abc import Sequence
from functools import cache
from itertools import product
from types import MappingProxyType
from typing import Any

import attrs
import numpy as np
from hypothesis import strategies as st

from grnkit.core import (
    STIMULUS_PREFIX,
    Combiner,
    Dataset,
    Floats,
    InputError,
    Method,
    Model,
    Network,
    Predictor,
    Problem,
    column,
    dense,
    require_finite,
    self_pairs,
)
from grnkit.io.results.result import to_json
from grnkit.testing import strategies
from grnkit.testing.contracts.base import (
    ROUNDING,
    Breach,
    Contract,
    MatrixContract,
    holds,
    new_run,
    require,
    require_same,
)
from grnkit.testing.contracts.plain_data import delayed_data, plain_data
from grnkit.testing.variants import host_of, installed, variants

_DATA_AND_SEED = MappingProxyType({"data": strategies.datasets(), "seed": strategies.seeds()})


def reversed_genes(network: Network) -> Network:
    return network.take(network.regulators[::-1], network.targets[::-1])


def _validate_network(network: Network) -> None:
    scores = network.scores[network.candidates]
    require(np.isfinite(scores).all(), "some scores are infinite")
    if network.meaning == "probability":
        require(((scores >= 0) & (scores <= 1)).all(), f"some probabilities are not from 0 to 1: {scores}")
    if network.signs is not None:
        whole = network.signs.dtype.kind == "i"
        require(whole and (abs(network.signs) <= 1).all(), "its signs are not the integers -1, 0 and 1")
    if network.selected is not None:
        require(network.selected.dtype == bool, "`selected` is no mask")
        require(
            not (network.selected & ~network.candidates).any(), "it selected an edge that is no candidate"
        )


def _require_known_inputs(names: Sequence[str], data: Dataset) -> None:
    """Edges are named after the inputs, so each is a regulator or a stimulus of the data."""
    optional = {*(STIMULUS_PREFIX + name for name in data.samples.stimuli), *data.unmeasured_regulators}
    unknown = [name for name in names if name not in optional and name not in data.regulators]
    require(not unknown, f"these inputs are named after no regulator or stimulus of the data: {unknown}")
    genes = tuple(name for name in names if name not in optional)
    require(genes == data.regulators, f"its inputs {genes} are not `data.regulators`, in their order")


def _with_a_zero_weight(data: Dataset) -> Dataset:
    weights = data.samples.weight.copy()
    if weights.all():
        weights[len(weights) // 2] = 0
    return attrs.evolve(data, samples=attrs.evolve(data.samples, weight=weights))


def _disturbed(data: Dataset) -> Dataset:
    """Put other values in the samples of weight 0, beyond the range of the rest."""
    values = dense(data.values)
    unused = (data.samples.weight == 0)[:, None]
    return attrs.evolve(data, values=np.where(unused, values + np.arange(11, 11 + len(data.genes)), values))


_PARTLY_UNUSED = (strategies.datasets(min_genes=3) | strategies.seeds().map(plain_data)).map(
    _with_a_zero_weight
)


class ModelContract(MatrixContract[Model]):
    interface = Model
    arguments = _DATA_AND_SEED

    def call(self, data: Dataset, seed: int) -> list[Problem]:
        return self.problems(self.accepted(data), seed)

    def problems(self, data: Dataset, seed: int) -> list[Problem]:
        problems = self.component.problems(data, new_run(seed))
        require(problems.targets == data.targets, f"its targets are {problems.targets}")
        names = problems.inputs.names
        require(names == self.component.input_names(data), f"its inputs {names} are not its `input_names`")
        return [problems[index] for index in range(len(problems))]

    def validate(self, problems: list[Problem], data: Dataset, seed: int) -> None:
        _require_known_inputs(problems[0].inputs.names, self.accepted(data))
        for problem in problems:
            rows = len(problem.response)
            require_finite("inputs", dense(problem.inputs.values), (rows, len(problem.inputs.names)))
            require_finite("responses", problem.response, (rows,))
            require_finite("weights", problem.weights, (rows,))
            require((problem.weights >= 0).all(), f"some weights are negative: {problem.weights}")

    @holds(usual=True, data=_PARTLY_UNUSED)
    def ignores_samples_of_weight_zero(self, data: Dataset, seed: int) -> None:
        """Other values in the samples of weight 0 change no row that has a weight."""

        def rows_that_count(given: Dataset) -> dict[str, Any]:
            return {
                problem.target: {
                    "inputs": dense(problem.inputs.values)[problem.weights > 0],
                    "response": problem.response[problem.weights > 0],
                    "weights": problem.weights,
                    "priors": problem.priors,
                }
                for problem in self.problems(given, seed)
            }

        data = self.accepted(data)
        require_same(rows_that_count(data), rows_that_count(_disturbed(data)), "problem")

    @holds(effort=0.1, seed=strategies.seeds())
    def finds_a_plain_signal(self, seed: int) -> None:
        """Where G2 repeats G1 one step later, G2's response correlates more with G1 than with G3 to G5."""
        of_g2 = self.call(delayed_data(seed), seed)[1]
        found = np.abs([_correlation(of_g2, gene) for gene in ("G1", "G3", "G4", "G5")])
        require(found[0] > found[1:].max(), f"the correlations are {found.round(2)} in size")

    @holds(effort=0.1, seed=strategies.seeds())
    def keeps_the_direction_of_time(self, seed: int) -> None:
        """Where G2 repeats G1 one step later, G1 explains G2's response no worse than G2 explains G1's."""
        of_g1, of_g2, *_ = self.call(delayed_data(seed), seed)
        forward, backward = _correlation(of_g2, "G1"), _correlation(of_g1, "G2")
        require(forward > backward - 0.1, f"the correlations are {forward:.2f}, and {backward:.2f} backwards")


def _correlation(problem: Problem, gene: str) -> float:
    """Return the weighted correlation of an input with the response, or 0 if either is constant."""
    require(gene in problem.inputs.position, f"no input is named {gene}")
    values = column(problem.inputs.values, problem.inputs.position[gene])
    (first, shared), (_, second) = np.cov(values, problem.response, aweights=problem.weights)
    return float(shared / np.sqrt(first * second)) if first * second else 0.0


class MethodContract(MatrixContract[Any]):
    interface = Method
    arguments = _DATA_AND_SEED
    effort = 0.4

    def method(self) -> Method:
        return self.component

    def call(self, data: Dataset, seed: int, workers: int = 1) -> Network:
        method = self.method()
        return new_run(seed, workers).network(method, self.accepted(data, method))

    def validate(self, network: Network, data: Dataset, seed: int) -> None:
        _validate_network(network)
        _require_known_inputs(network.regulators, self.accepted(data, self.method()))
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

    @holds(usual=True, effort=0.5, data=_PARTLY_UNUSED)
    def ignores_samples_of_weight_zero(self, data: Dataset, seed: int) -> None:
        """Other values in the samples of weight 0 change no score. `data.used()` leaves them out."""
        method = self.method()
        data = self.accepted(data, method)
        first, second = (new_run(seed).network(method, each) for each in (data, _disturbed(data)))
        require_same(first.scores, second.scores, "scores")

    @holds(effort=0.05, seed=strategies.seeds())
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
        return _host(self.component)


def _host(part: Any) -> Method:
    if (host := host_of(part)) is None:
        raise Breach("no installed Method takes it")
    return host


@st.composite
def _aligned_networks(draw: st.DrawFn) -> list[Network]:
    first = draw(strategies.networks())
    return [first, *draw(st.lists(strategies.networks(first.regulators, first.targets), max_size=2))]


class CombinerContract(Contract[Combiner]):
    interface = Combiner
    arguments = MappingProxyType({"networks": _aligned_networks()})

    def call(self, networks: Sequence[Network]) -> Network:
        return self.component.checked_combine(networks)

    def validate(self, combined: Network, networks: Sequence[Network]) -> None:
        _validate_network(combined)
        first = networks[0]
        require(
            (combined.regulators, combined.targets) == (first.regulators, first.targets), "its genes differ"
        )
        require_same(first.candidates, combined.candidates, "which scores are not NaN")

    @holds(network=strategies.networks(), count=st.integers(1, 3))
    def keeps_a_unanimous_order(self, network: Network, count: int) -> None:
        """Given `count` copies of a network, it never swaps two regulators of a target."""
        before, after = network.scores, self.call([network] * count).scores
        swapped = (before[:, None] > before) & (after[:, None] < after - ROUNDING)
        require(not swapped.any(), f"the scores are {after.tolist()}")

    @holds(effort=0.3, count=st.integers(2, 3))
    def heeds_every_network(self, count: int) -> None:
        """Of `count` networks, each can change the scores by ranking the edges the other way round."""
        falling = Network(regulators=list("ABCDE"), targets=["T"], scores=np.linspace(1, 0, 5)[:, None])
        rising = attrs.evolve(falling, scores=falling.scores[::-1])
        results = {
            choice: self.call([rising if flipped else falling for flipped in choice]).scores
            for choice in product([False, True], repeat=count)
        }
        for place in range(count):
            opposite = {
                choice: (*choice[:place], not choice[place], *choice[place + 1 :]) for choice in results
            }
            changes = [not np.allclose(results[choice], results[opposite[choice]]) for choice in results]
            require(any(changes), f"network {place + 1} has no effect")

    @holds(usual=True)
    def ignores_gene_order(self, networks: Sequence[Network]) -> None:
        """Genes in reverse order get the same scores."""
        backwards = self.call([reversed_genes(network) for network in networks])
        require_same(self.call(networks).scores, reversed_genes(backwards).scores, "scores")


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

    @holds(effort=0.1, seed=strategies.seeds())
    def lowers_the_deleted_gene(self, seed: int) -> None:
        """G1 settles lower when it is deleted than when G3, which has nothing to do with it, is."""
        own, other = self.settled(*self.fit(plain_data(seed)), [[0], [2]])[:, 0]
        require(own < other, f"it settles at {own:g} when deleted, and otherwise at {other:g}")
