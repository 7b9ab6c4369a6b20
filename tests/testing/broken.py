"""Components with one fault each, and the property that must catch it."""

import itertools
import threading
from pathlib import Path

import attrs
import numpy as np

from grnkit.core import (
    Combiner,
    Discretizer,
    EdgeList,
    Evaluation,
    Exporter,
    Fit,
    Found,
    InputError,
    Inputs,
    Method,
    Model,
    Network,
    Predictor,
    Problems,
    Regressor,
    Selection,
    Smoothed,
    Smoother,
    Task,
    Transform,
    dense,
    is_sparse,
    self_pairs,
)
from grnkit.evaluation.builtin import Case, Kinetic, Ranking, Suite
from grnkit.io.readers.builtin import Measurements, Reader
from grnkit.plugins.builtin import (
    Coexpression,
    Decay,
    EdgePrior,
    MutualInformation,
    Ode,
    PriorSource,
    Static,
    Swap,
    Table,
    Weighting,
)

BROKEN = []
_calls = itertools.count()


def breaks(name):
    def record(kind):
        BROKEN.append((kind := attrs.frozen(kind), name))
        return kind

    return record


@attrs.frozen
class Covariance(Regressor):
    """A sound Regressor, for others to spoil."""

    def fit(self, problem, random):
        share, x = problem.weights / problem.weights.sum(), dense(problem.inputs.values) * problem.candidates
        x = x - share @ x
        slopes = share * problem.response @ x / ((share @ x**2).max() + 1) / len(x.T)
        return Fit(importances=np.abs(slopes), predictions=share @ problem.response + x @ slopes)


@attrs.frozen
class Differences(Smoother):
    """A sound Smoother, for others to spoil."""

    def smooth(self, times, values):
        return Smoothed(values=values, slopes=np.gradient(values, times, axis=0))


# Every component


@attrs.define
class Thawed(Regressor):
    penalty: float = 1.0
    fit = Covariance.fit


BROKEN.append((Thawed, "is_frozen"))


@breaks("is_documented")
class Undocumented(Covariance):
    pass


@breaks("pickles")
class HoldsALambda(Covariance):
    link: object = attrs.field(default=lambda x: x)


@breaks("survives_toml")
class HoldsAnArray(Covariance):
    penalties: np.ndarray = attrs.field(default=np.ones(2), eq=False)


@breaks("same_seed_same_result")
class OwnRandomness(Covariance):
    def fit(self, problem, random):
        fit = super().fit(problem, random)
        return attrs.evolve(fit, importances=fit.importances + next(_calls) * problem.candidates)


@breaks("leaves_input_unchanged")
class CentresInPlace(Covariance):
    def fit(self, problem, random):
        problem.response[:] -= problem.response.mean()
        return super().fit(problem, random)


@breaks("sparse_equals_dense")
class SkipsSparse(Covariance):
    def fit(self, problem, random):
        fit = super().fit(problem, random)
        return attrs.evolve(fit, importances=fit.importances * (not is_sparse(problem.inputs.values)))


# Regressors and Selectors


@breaks("gives_a_valid_result")
class DividesByZeroSpread(Covariance):
    def fit(self, problem, random):
        fit = super().fit(problem, random)
        with np.errstate(all="ignore"):
            return attrs.evolve(fit, importances=fit.importances / np.ptp(problem.inputs.values, axis=0))


@breaks("gives_a_valid_result")
class ScoresEveryColumn(Covariance):
    def fit(self, problem, random):
        return super().fit(attrs.evolve(problem, candidates=np.ones_like(problem.candidates)), random)


@breaks("ignores_rows_of_weight_zero")
class Unweighted(Covariance):
    def fit(self, problem, random):
        return super().fit(attrs.evolve(problem, weights=np.ones_like(problem.weights)), random)


@breaks("ignores_other_columns")
class MasksAfterwards(ScoresEveryColumn):
    def fit(self, problem, random):
        fit = super().fit(problem, random)
        return attrs.evolve(fit, importances=fit.importances * problem.candidates)


@breaks("finds_a_plain_signal")
class OffByOne(Covariance):
    def fit(self, problem, random):
        return Fit(importances=np.roll(super().fit(problem, random).importances, 1))


@breaks("predicts_the_response")
class ForgetsTheMean(Covariance):
    def fit(self, problem, random):
        return super().fit(attrs.evolve(problem, response=problem.response - problem.response.mean()), random)


@breaks("gives_a_valid_result")
class KeepsTwice(MutualInformation):
    def select(self, problem, random):
        selection = super().select(problem, random)
        return attrs.evolve(selection, kept=np.tile(selection.kept, 2))


@breaks("keeps_the_best_first")
class WorstFirst(MutualInformation):
    def select(self, problem, random):
        selection = super().select(problem, random)
        return Selection(kept=selection.kept[::-1], confidence=selection.confidence)


@breaks("keeps_a_plain_signal")
class KeepsNothing(MutualInformation):
    def select(self, problem, random):
        return attrs.evolve(super().select(problem, random), kept=np.zeros(0, int))


# Smoothers and Transforms


@breaks("follows_a_trend")
class SwapsGenes(Differences):
    def smooth(self, times, values):
        return super().smooth(times, values[:, ::-1])


@breaks("follows_a_trend")
class ValuesBackwards(Differences):
    def smooth(self, times, values):
        return attrs.evolve(super().smooth(times, values), values=values[::-1])


@breaks("keeps_values_with_their_names")
class ShiftsRows(Transform):
    def apply(self, data):
        return attrs.evolve(data, values=data.values[::-1]).noting("Sorted.")


@breaks("gives_a_valid_result")
class NothingUsable(Differences):
    def smooth(self, times, values):
        return attrs.evolve(super().smooth(times, values), usable=np.zeros(len(times), bool))


@breaks("keeps_constants")
class ShrinksToZero(Differences):
    def smooth(self, times, values):
        return super().smooth(times, 0.9 * values)


@breaks("follows_a_trend")
class RunsBackwards(Differences):
    def smooth(self, times, values):
        return super().smooth(-times, values)


@breaks("ignores_time_unit")
class SlopePerStep(Differences):
    def smooth(self, times, values):
        return super().smooth(np.arange(len(times)), values)


@breaks("ignores_time_origin")
class StartsAtZero(Differences):
    def smooth(self, times, values):
        return super().smooth(np.linspace(0, times[-1], len(times)), values)


@breaks("ignores_gene_order")
class FirstGeneForAll(Differences):
    def smooth(self, times, values):
        return super().smooth(times, values[:, [0] * values.shape[1]])


@breaks("gives_a_valid_result")
class BareLog(Transform):
    def apply(self, data):
        with np.errstate(all="ignore"):
            return attrs.evolve(data, values=np.log(data.values))


@breaks("keeps_sparse_data_sparse")
class Densifies(Transform):
    def apply(self, data):
        return attrs.evolve(data, values=dense(data.values))


@breaks("says_what_it_did")
class Silent(Transform):
    def apply(self, data):
        return attrs.evolve(data, values=2 * data.values)


# Discrete models


@breaks("separates_off_from_on")
class OneLevel(Discretizer):
    def cuts(self, values):
        return np.zeros(0)


@breaks("gives_a_valid_result")
class RepeatsACut(Discretizer):
    def cuts(self, values):
        return np.quantile(values, [1 / 3, 2 / 3])


@breaks("ignores_sample_order")
class CutsAtTheFirst(Discretizer):
    def cuts(self, values):
        return values[:1]


@breaks("keeps_order")
class HighestFirst(CutsAtTheFirst):
    def apply(self, values):
        return 1 - super().apply(values)


@breaks("gives_a_valid_result")
class Boasts(Table):
    def consistency(self, problem, inputs):
        return 1.0


@breaks("ignores_rows_of_weight_zero")
class CountsAllRows(Table):
    def consistency(self, problem, inputs):
        return super().consistency(attrs.evolve(problem, weights=np.ones_like(problem.weights)), inputs)


@breaks("consistencies_agree")
class ForgetsItsInputs(Table):
    def consistencies(self, problem, inputs):
        return super().consistencies(problem, inputs[:0])


@breaks("finds_a_plain_signal")
class ReadsNoInput(Table):
    def consistency(self, problem, inputs):
        return super().consistency(problem, inputs[:0])


@breaks("gives_a_valid_result")
class NegativeScores(Swap):
    def search(self, problem, rule, start, random):
        return Found(inputs=start, scores=-1.0 * problem.candidates)


@breaks("ignores_rows_of_weight_zero")
class SearchesAllRows(Swap):
    def search(self, problem, rule, start, random):
        return super().search(
            attrs.evolve(problem, weights=np.ones_like(problem.weights)), rule, start, random
        )


@breaks("never_worse_than_its_start")
class DropsAnInput(Swap):
    def search(self, problem, rule, start, random):
        return Found(inputs=start[1:], scores=1.0 * problem.candidates)


@breaks("finds_a_plain_signal")
class StaysPut(Swap):
    def search(self, problem, rule, start, random):
        return Found(inputs=start, scores=1.0 * problem.candidates)


@breaks("finds_a_plain_signal")
class ScoresTheRest(Swap):
    def search(self, problem, rule, start, random):
        found = super().search(problem, rule, start, random)
        return attrs.evolve(found, scores=found.scores.max() - found.scores)


# Models and their parts


def _steps(data):
    """The rows before and after each step of each series."""
    steps = [step for rows in data.samples.courses.values() for step in itertools.pairwise(rows)]
    if len(steps) < 2:
        raise InputError("There are no two steps in time.")
    return np.array(steps).T


@attrs.frozen
class NextValue(Model):
    """A sound Model, for others to spoil."""

    def rows(self, data):
        data = data.used().averaged()
        return data, *_steps(data)

    def problems(self, data, run):
        data, before, after = self.rows(data)
        return Problems(
            inputs=Inputs(data.columns(data.regulators)[before], self.input_names(data)),
            targets=data.targets,
            responses=data.columns(data.targets)[after],
            weights=data.samples.weight[after],
        )


@breaks("keeps_the_direction_of_time")
class LastValue(NextValue):
    def rows(self, data):
        data, before, after = super().rows(data)
        return data, after, before


@breaks("keeps_the_direction_of_time")
class OdeBackwards(Ode):
    def problems(self, data, run):
        backwards = attrs.evolve(data.samples, time=100 - data.samples.time)
        return super().problems(attrs.evolve(data, samples=backwards), run)


@breaks("ignores_samples_of_weight_zero")
class InputsOfWeightZero(NextValue):
    def rows(self, data):  # the weight of a step is that of its end alone
        return data.averaged(), *_steps(data.averaged())


@breaks("ignores_samples_of_weight_zero")
class CentresOnAllSamples(Static):
    def problems(self, data, run):
        return super().problems(attrs.evolve(data, values=data.values - data.values.mean(axis=0)), run)


@breaks("finds_a_plain_signal")
class ColumnsOutOfOrder(NextValue):
    def problems(self, data, run):
        problems = super().problems(data, run)
        return attrs.evolve(problems, inputs=Inputs(problems.inputs.values[:, ::-1], data.regulators))


@breaks("gives_a_valid_result")
class NamesItsLags(NextValue):
    def input_names(self, data):
        return tuple(f"{gene}_lag1" for gene in data.regulators)


@breaks("gives_a_valid_result")
class NanInputs(Static):
    def problems(self, data, run):
        problems = super().problems(data, run)
        return attrs.evolve(problems, inputs=Inputs(problems.inputs.values * np.nan, problems.inputs.names))


@breaks("gives_a_valid_result")
class Grows(Decay):
    def rates(self, data, undecayed, run):
        return -np.ones(len(data.targets))


@breaks("ignores_other_targets")
class ByPosition(Decay):
    def rates(self, data, undecayed, run):
        return data.values.max(axis=0)[: len(data.targets)] ** 2


@breaks("gives_a_valid_result")
class OnlySteadyStates(Weighting):
    def weights(self, data):
        return data.samples.steady.astype(float)


@breaks("gives_a_valid_result")
class Transposed(PriorSource):
    def available(self, data):
        return True

    def weights(self, data):
        return np.ones((len(data.targets), len(data.regulators)))


# Methods, Combiners and Predictors


@attrs.frozen
class LaggedCovariance(Method):
    """A sound Method, for others to spoil."""

    def scores(self, data):
        data, before, after = NextValue().rows(data)
        inputs, responses = (
            dense(data.columns(data.regulators))[before],
            dense(data.columns(data.targets))[after],
        )
        return np.abs((inputs - inputs.mean(axis=0)).T @ responses)

    def infer(self, data, run):
        scores = self.scores(data)
        scores[self_pairs(data.regulators, data.targets)] = np.nan
        return Network(regulators=data.regulators, targets=data.targets, scores=scores)


@breaks("scores_no_self_edge")
class KeepsTheDiagonal(LaggedCovariance):
    def infer(self, data, run):
        return attrs.evolve(super().infer(data, run), scores=self.scores(data))


@breaks("keeps_the_direction_of_time")
class TargetsInRows(LaggedCovariance):
    def scores(self, data):
        return super().scores(attrs.evolve(data, regulators=data.targets, targets=data.regulators)).T


@breaks("ignores_samples_of_weight_zero")
class UsesEverySample(LaggedCovariance):
    def scores(self, data):
        samples = attrs.evolve(data.samples, weight=np.ones(len(data.samples)))
        return super().scores(attrs.evolve(data, samples=samples))


@breaks("finds_a_plain_signal")
class AllRepress(LaggedCovariance):
    def infer(self, data, run):
        network = super().infer(data, run)
        return attrs.evolve(network, signs=np.full(network.scores.shape, -1, np.int8))


@breaks("gives_a_valid_result")
class InventsAStimulus(LaggedCovariance):
    def infer(self, data, run):
        scores = np.vstack([super().infer(data, run).scores, np.ones(len(data.targets))])
        return Network(regulators=(*data.regulators, "input:intercept"), targets=data.targets, scores=scores)


@breaks("gives_a_valid_result")
class Overconfident(Coexpression):
    def infer(self, data, run):
        network = super().infer(data, run)
        return attrs.evolve(network, scores=network.scores + 1)


@attrs.frozen
class _WhichThread(Task):
    def solve(self, shared, block):
        return {"main": np.full(len(block.names), threading.current_thread() is threading.main_thread())}


@breaks("ignores_worker_count")
class ByThread(Coexpression):
    def infer(self, data, run):
        return attrs.evolve(super().infer(data, run), target_facts=run.per_target(_WhichThread(), data))


@breaks("finds_a_plain_signal")
class UpsideDown(Coexpression):
    def infer(self, data, run):
        network = super().infer(data, run)
        return attrs.evolve(network, scores=1 - network.scores)


def _with_scores(networks, scores):
    return Network(regulators=networks[0].regulators, targets=networks[0].targets, scores=scores)


@breaks("gives_a_valid_result")
class ScoresSelfEdges(Combiner):
    def combine(self, networks):
        return _with_scores(networks, np.nansum([network.scores for network in networks], axis=0))


@breaks("heeds_every_network")
class TakesTheFirst(Combiner):
    def combine(self, networks):
        return networks[0]


@breaks("keeps_a_unanimous_order")
class BestIsLowest(Combiner):
    def combine(self, networks):
        return _with_scores(networks, -networks[0].scores)


@breaks("ignores_gene_order")
class TiesByPosition(Combiner):
    def combine(self, networks):
        scores = networks[0].scores
        return _with_scores(networks, scores.argsort(axis=0).argsort(axis=0) + 0 * scores)


@breaks("gives_a_valid_result")
class LogOfZero(EdgePrior):
    def log_factors(self, design, beliefs, targets):
        return np.full((len(targets), len(design.regulator_names)), np.nan)


@breaks("ignores_how_targets_are_grouped")
class StartsAtTheFirstTarget(EdgePrior):
    def log_factors(self, design, beliefs, targets):
        return np.eye(len(targets), len(design.regulator_names))


@breaks("predicts_each_knockout_alone")
class CarriesOver(Predictor):
    def steady_states(self, network, data, knockouts):
        return np.cumprod([~np.isin(data.genes, genes) for genes in knockouts], axis=0, dtype=float)

    def fitted(self, network, data):
        return data.columns(network.targets)


@breaks("gives_a_valid_result")
class GenesInRows(CarriesOver):
    def fitted(self, network, data):
        return super().fitted(network, data).T


@breaks("lowers_the_deleted_gene")
class DeletesNothing(CarriesOver):
    def steady_states(self, network, data, knockouts):
        return np.ones((len(knockouts), len(data.genes)))


# Evaluation


@breaks("takes_a_regulator_without_rna")
class LooksUpEveryRegulator(Ranking):
    def evaluate(self, network, gold, data):
        return Evaluation(figures={"last": max(map(data.genes.index, network.regulators))})


@breaks("gives_a_valid_result")
class FigureAsText(Ranking):
    def evaluate(self, network, gold, data):
        return Evaluation(figures={"aupr": "0.5"})


@breaks("ranks_the_true_network_first")
class LowerIsBetter(Ranking):
    def evaluate(self, network, gold, data):
        return Evaluation(figures={"loss": 1 - super().evaluate(network, gold, data).figures["aupr"]})


@breaks("ignores_gene_order")
class AssumesSortedGenes(Ranking):
    def evaluate(self, network, gold, data):
        return super().evaluate(attrs.evolve(network, targets=sorted(network.targets)), gold, data)


@breaks("another_seed_other_data")
class FixedSeed(Kinetic):
    def simulate(self, random):
        return Kinetic(genes=3, series=0).simulate(np.random.default_rng(0))


@breaks("gives_a_valid_result")
class OtherGenes(FixedSeed):
    def simulate(self, random):
        return attrs.evolve(super().simulate(random), gold=EdgeList.build(["a"], ["b"]))


@breaks("gives_a_valid_result")
class OneNameTwice(Suite):
    def cases(self):
        simulation = FixedSeed().simulate(None)
        return iter([Case(name="a", data=simulation.data, gold=simulation.gold, group={})] * 2)

    def evaluators(self):
        return (Ranking(),)


# Readers and Exporters


@attrs.frozen
class PythonLines(Reader):
    """A sound Reader, for others to spoil: each line of a Python file is a gene, measured by its length."""

    tested_on = (Path(__file__),)

    def recognises(self, path):
        return path.suffix == ".py"

    def read(self, path, options):
        lines = path.read_bytes().decode("latin-1").splitlines()
        return Measurements(values=np.array([list(map(len, lines))]), genes=lines, samples=["length"])


@breaks("gives_a_valid_result")
class OpensAnything(PythonLines):
    def recognises(self, path):
        return path.read_text().startswith('"""')


@breaks("leaves_other_formats_alone")
class TakesAllText(PythonLines):
    def recognises(self, path):
        return path.suffix in (".py", ".txt")


@breaks("reads_its_own_examples")
class GenesFirst(PythonLines):
    def read(self, path, options):
        read = super().read(path, options)
        return attrs.evolve(read, values=read.values.T)


@breaks("reads_its_own_examples")
class LeavesACache(PythonLines):
    def read(self, path, options):
        path.with_suffix(".cache").touch()
        return super().read(path, options)


@breaks("gives_a_valid_result")
class AddsAnEnding(Exporter):
    def write(self, network, rows, columns, path):
        network.edge_table(rows, columns).to_csv(f"{path}.csv")


@breaks("writes_only_the_edges_given")
class WritesEveryEdge(Exporter):
    def write(self, network, rows, columns, path):
        network.edges().to_csv(path)
