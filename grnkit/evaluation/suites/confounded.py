"""Data in which no gene regulates another, with the structure that real experiments have."""

from collections.abc import Iterator
from itertools import product
from string import ascii_lowercase
from typing import Any, Literal, get_args

import attrs
import numpy as np
import pandas as pd
from attrs.validators import ge, le

from grnkit.core import Bools, Dataset, Evaluator, Floats, InputError
from grnkit.evaluation.evaluators.selected import Selected
from grnkit.evaluation.suites.suite import Case, Suite
from grnkit.io.options import ReadOptions
from grnkit.io.reading import read_dataset

type DesignName = Literal[
    "outlier",
    "batch",
    "loading",
    "tissues",
    "cell_types",
    "knockouts_in_a_batch",
    "circadian",
    "impulse",
    "batch_in_mid_course",
]
type _Experiment = tuple[Floats, dict[str, Any]]  # log2 values as samples x genes, and the sheet's columns

_DESIGNS: tuple[DesignName, ...] = get_args(DesignName.__value__)
_STEADY_STATES = 60
_IN_SECOND_GROUP = np.arange(_STEADY_STATES)[:, None] % 2


@attrs.frozen(kw_only=True)
class Confounded(Suite):
    """Nine simulated experiments in which no gene regulates another, so that every selected edge is false.

    Genes still vary together, for the ordinary reasons that `designs` names: one outlying sample, a hidden
    batch, unequal loading, two tissues, a varying mix of cell types, knockout strains grown on another day,
    a circadian rhythm, an impulse response, and a change of batch in mid-course. The measure is the number
    of edges selected, which should be 0. The first `regulators` of the `genes` are the candidates.
    """

    name = "confounded"
    headline = ("selected_edges",)

    genes: int = attrs.field(default=100, validator=[ge(2), le(60_000)])
    regulators: int = attrs.field(default=20, validator=[ge(1), le(2_000)])
    seed: int = attrs.field(default=0, validator=ge(0))
    designs: tuple[DesignName, ...] = _DESIGNS

    def __attrs_post_init__(self) -> None:
        if self.regulators > self.genes:
            raise InputError(f"There cannot be more regulators than the {self.genes} genes.")

    def cases(self) -> Iterator[Case]:
        experiments = _Experiments(self.genes, self.regulators, np.random.default_rng(self.seed))
        for design in _DESIGNS:
            # All are drawn, so that a design's values do not depend on which others were asked for.
            values, sheet = getattr(experiments, design)()
            if design in self.designs:
                yield Case(name=design, data=self._read(values, sheet), gold=None, group={"design": design})

    def evaluators(self) -> tuple[Evaluator, ...]:
        return (Selected(),)

    def _read(self, values: Floats, sheet: dict[str, Any]) -> Dataset:
        """Read the tables as a user's would be. The samples' names have no digit to suggest a design."""
        genes = [f"g{number}" for number in range(self.genes)]
        samples = ["library" + "".join(end) for end in product(ascii_lowercase, repeat=3)][: len(values)]
        tables: dict[str, Any] = {
            "path": pd.DataFrame(values.round(4), samples, genes),
            "samples": pd.DataFrame({"sample": samples, **sheet}) if sheet else None,
            "regulators": genes[: self.regulators],
        }
        return read_dataset(ReadOptions(**tables, values="log"))


@attrs.frozen
class _Experiments:
    """A method for each design. Its numbers are effect sizes in log2 units, usual for RNA-seq."""

    genes: int
    regulators: int
    random: np.random.Generator

    def outlier(self) -> _Experiment:
        values = self._independent(_STEADY_STATES)
        values[0] += self._effects(2)
        return values, {}

    def batch(self) -> _Experiment:
        return self._independent(_STEADY_STATES) + _IN_SECOND_GROUP * self._effects(0.6), {}

    def loading(self) -> _Experiment:
        return self._independent(_STEADY_STATES) + self.random.normal(0, 0.7, (_STEADY_STATES, 1)), {}

    def tissues(self) -> _Experiment:
        values = self._independent(_STEADY_STATES) + _IN_SECOND_GROUP * self._effects(1)
        return values, {"tissue": ["leaf", "root"] * (_STEADY_STATES // 2)}

    def cell_types(self) -> _Experiment:
        """Each of two types has 15% of the genes as markers, eight times higher than in the other."""
        share = self.random.beta(2, 2, (_STEADY_STATES, 1))
        marker = self.random.random(self.genes)
        mixture = share * np.where(marker < 0.15, 8, 1) + (1 - share) * np.where(marker > 0.85, 8, 1)
        return self._independent(_STEADY_STATES) + np.log2(mixture), {}

    def knockouts_in_a_batch(self) -> _Experiment:
        """Each regulator is deleted in three replicates. The first three strains were grown another day."""
        deleted, wild_types = np.repeat(np.arange(self.regulators), 3), 6
        values = self._independent(len(deleted) + wild_types, noise=0.2)
        values[np.arange(len(deleted)), deleted] -= 5
        values[:9] += self._effects(1.5) * self._some(0.3) * (np.arange(self.genes) >= self.regulators)
        knockout = [f"g{gene}" for gene in deleted] + [""] * wild_types
        return values, {"knockout": knockout, "condition": [gene or "wt" for gene in knockout]}

    def circadian(self) -> _Experiment:
        hours, sheet = _courses(1, np.arange(0, 48, 2), replicates=2)
        values = self._independent(len(hours), noise=0.15)
        amplitude = self._some(0.3) * self.random.uniform(0.5, 1.5, self.genes)
        phase = self.random.random(self.genes)
        return values + amplitude * np.cos(2 * np.pi * (hours / 24 - phase)), sheet

    def impulse(self) -> _Experiment:
        """Every gene responds to the stimulus on its own, with one sigmoid up and another back."""
        minutes, sheet = _courses(1, [0, 5, 10, 15, 20, 30, 45, 60, 90, 120, 180, 240], replicates=3)
        onset = self.random.uniform(5, 60, self.genes)
        offset = onset + self.random.uniform(20, 150, self.genes)
        response = 1 / (1 + np.exp(5 - 5 * minutes / onset)) / (1 + np.exp(5 * minutes / offset - 5))
        return self._independent(len(minutes), noise=0.15) + self._effects(2) * response, sheet

    def batch_in_mid_course(self) -> _Experiment:
        """Every gene drifts on its own, and the second half of each course is another batch."""
        conditions, times, replicates = 4, np.arange(0, 80, 10), 3
        minutes, sheet = _courses(conditions, times, replicates)
        drift = self.random.normal(0, 0.5, (conditions, len(times), self.genes))
        for step in range(1, len(times)):
            drift[:, step] = 0.8 * drift[:, step - 1] + 0.6 * drift[:, step]  # keeps the variance
        drift = np.repeat(drift, replicates, axis=0).reshape(-1, self.genes)
        values = self._independent(len(minutes), noise=0.15) + drift
        return values + (minutes >= 40) * self._effects(1), sheet

    def _independent(self, samples: int, noise: float = 0.3) -> Floats:
        """Return each gene's own level, with measurement noise."""
        return self.random.uniform(6, 11, self.genes) + self.random.normal(0, noise, (samples, self.genes))

    def _effects(self, spread: float) -> Floats:
        return self.random.normal(0, spread, self.genes)

    def _some(self, share: float) -> Bools:
        return self.random.random(self.genes) < share


def _courses(conditions: int, times: Any, replicates: int) -> _Experiment:
    """Return the samples' times, as a column, and their sheet."""
    condition, replicate, time = zip(*product(range(conditions), range(replicates), times), strict=True)
    sheet = {"condition": [f"c{number}" for number in condition], "time": time, "replicate": replicate}
    return np.array(time, float)[:, None], sheet
