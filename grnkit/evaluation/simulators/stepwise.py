"""Networks that move in whole steps: the two kinds in the MIDNI thesis, and Boolean models from a file."""

from collections.abc import Callable
from pathlib import Path

import attrs
import numpy as np
from attrs.validators import ge, gt, le

from grnkit.core import Array, Dataset, EdgeList, InputError, Ints, Samples
from grnkit.evaluation.simulators.simulator import MAX_VALUES, Simulation, Simulator
from grnkit.io.exporters.logic.bnet import read_bnet

_CITATION = "Cao (2021), MSc thesis, University of Ulsan"


@attrs.frozen(kw_only=True)
class _Stepwise(Simulator):
    """Series from random starts, in which all genes move at once."""

    series: int = attrs.field(default=1, validator=ge(1))
    points: int = attrs.field(default=30, validator=ge(2))

    def run(
        self, genes: tuple[str, ...], draw: Callable[[tuple[int, int]], Array], step: Callable[[Array], Array]
    ) -> Dataset:
        """``draw`` gives starts of a shape, and ``step`` moves series x genes on by one step."""
        if self.series * self.points * len(genes) > MAX_VALUES:
            raise InputError(f"Series x points x genes may be at most {MAX_VALUES:,}.")
        states = [draw((self.series, len(genes)))]
        for _ in range(self.points - 1):
            states.append(step(states[-1]))
        design = [(f"series{s + 1}", t) for s in range(self.series) for t in range(self.points)]
        samples = Samples.build(
            (f"{name}_{time}" for name, time in design),
            series=[name for name, _ in design],
            time=[time for _, time in design],
        )
        return Dataset.build(np.stack(states, axis=1).reshape(-1, len(genes)), genes, samples)


@attrs.frozen(kw_only=True)
class _RandomlyWired(_Stepwise):
    """Each gene has from 1 to `max_in_degree` regulators, drawn uniformly from the other genes."""

    genes: int = attrs.field(default=50, validator=[ge(2), le(50_000)])
    max_in_degree: int = attrs.field(default=8, validator=[ge(1), le(8)])

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(f"G{number + 1}" for number in range(self.genes))

    def wire(self, random: np.random.Generator) -> tuple[Ints, Ints, Ints]:
        """Return each edge's regulator and target, sorted by target, and each target's first edge."""
        degrees = random.integers(1, min(self.max_in_degree, self.genes - 1) + 1, self.genes)
        targets = np.repeat(np.arange(self.genes), degrees)
        others = np.concatenate([random.choice(self.genes - 1, degree, replace=False) for degree in degrees])
        return others + (others >= targets), targets, degrees.cumsum() - degrees

    def gold(self, regulators: Ints, targets: Ints, signs: Array | int = 0) -> EdgeList:
        names = np.array(self.names, object)
        return EdgeList.build(names[regulators], names[targets], signs=signs)


@attrs.frozen(kw_only=True)
class Ternary(_RandomlyWired):
    """The MIDNI thesis's first case study: `genes` with levels 0, 1 and 2, and a random table each.

    A gene has from 1 to `max_in_degree` regulators, and an independent, uniform next level for each pattern
    of theirs. Each of `series` starts at random and has `points` time points. With probability `noise` a
    gene goes to one of the two wrong levels.
    """

    name = "ternary"
    citation = _CITATION

    noise: float = attrs.field(default=0.0, validator=[ge(0), le(1)])

    def simulate(self, random: np.random.Generator) -> Simulation:
        regulators, targets, firsts = self.wire(random)
        # The targets' tables lie end to end. The regulators' levels are the ternary digits of a row's number.
        place_values = 3 ** (np.arange(len(targets)) - firsts[targets])
        sizes = 3 ** np.bincount(targets)
        tables = random.integers(0, 3, sizes.sum(), np.int8)
        offsets = sizes.cumsum() - sizes

        def step(states: Array) -> Array:
            rows = np.add.reduceat(states[:, regulators] * place_values, firsts, axis=1)
            is_wrong = random.random(states.shape) < self.noise
            return (tables[offsets + rows] + is_wrong * random.integers(1, 3, states.shape)) % 3

        data = self.run(self.names, lambda shape: random.integers(0, 3, shape), step)
        return Simulation(data=data, gold=self.gold(regulators, targets))


@attrs.frozen(kw_only=True)
class Hill(_RandomlyWired):
    """The MIDNI thesis's second case study: real values, with the wiring of `ternary` and Hill functions.

        x(t+1) = basal + (1 - basal) * mean over the regulators u of h(u(t)),

    where h(u) = u^n / (K^n + u^n) for an activator, and 1 minus that for a repressor; each is as likely.
    K is `half_point` and n is `steepness`. The thesis's own formula and values are not known, so these are
    ours. Each value is multiplied by exp(`noise` * a standard normal number).
    """

    name = "hill"
    citation = _CITATION

    basal: float = attrs.field(default=0.1, validator=[gt(0), le(1)])
    half_point: float = attrs.field(default=0.55, validator=[gt(0), le(1)])
    steepness: float = attrs.field(default=10.0, validator=[gt(0), le(1000)])
    noise: float = attrs.field(default=0.0, validator=[ge(0), le(10)])

    def simulate(self, random: np.random.Generator) -> Simulation:
        regulators, targets, firsts = self.wire(random)
        signs, degrees = random.choice([-1, 1], len(targets)), np.bincount(targets)

        def step(states: Array) -> Array:
            # h = (1 + tanh(n ln(u / K) / 2)) / 2, which cannot overflow.
            swings = signs * np.tanh(self.steepness * np.log(states / self.half_point) / 2)[:, regulators]
            activity = (1 + np.add.reduceat(swings, firsts, axis=1) / degrees) / 2
            return (self.basal + (1 - self.basal) * activity) * random.lognormal(0, self.noise, states.shape)

        data = self.run(self.names, lambda shape: random.uniform(self.basal, 1, shape), step)
        return Simulation(data=data, gold=self.gold(regulators, targets, signs))


@attrs.frozen(kw_only=True)
class Boolean(_Stepwise):
    """Trajectories of the Boolean model in a .bnet `file`, with all genes updated at once.

    Each of `series` starts at random and has `points` time points. With probability `noise` a gene takes the
    wrong value. The gold standard has an edge for each gene that a formula names, signed unless it is named
    both plain and negated.
    """

    name = "bnet"

    file: Path = attrs.field(converter=Path)
    series: int = attrs.field(default=100, validator=ge(1))
    points: int = attrs.field(default=5, validator=ge(2))
    noise: float = attrs.field(default=0.0, validator=[ge(0), le(1)])

    def simulate(self, random: np.random.Generator) -> Simulation:
        model = read_bnet(self.file)
        data = self.run(
            model.genes,
            lambda shape: random.random(shape) < 0.5,
            lambda states: model.step(states) ^ (random.random(states.shape) < self.noise),
        )
        regulators, targets, signs = list(zip(*set(model.edges()), strict=True)) or [(), (), ()]
        gold = EdgeList.build(regulators, targets, signs=signs)
        return Simulation(data=data, gold=attrs.evolve(gold, notes=()))
