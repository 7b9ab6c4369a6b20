from typing import Any, Literal

import attrs
import numpy as np
from attrs.validators import deep_iterable, ge, gt, le, min_len, optional

from grnkit.core import Dataset, EdgeList, Floats, InputError, Samples
from grnkit.evaluation.simulators.hill_kinetics import HillKinetics
from grnkit.evaluation.simulators.simulator import MAX_VALUES, Simulation, Simulator

_SETTLE = 800.0  # minutes from one steady state to another
_LEAD_IN = 150.0  # minutes of noise before a series starts, so that replicates start apart


@attrs.frozen(kw_only=True)
class Kinetic(Simulator):
    """mRNA and protein kinetics with Hill regulation and noise. Only mRNA is reported; times are minutes.

    Of `genes`, `regulators` may regulate (unset: half), and a gene has `in_degree` of them on average.
    The regulator list holds every gene, unless `listed` gives the true ones away.
    Each of `series` conditions starts at the wild type and gets its own stimulus, which shifts the
    transcription of a `stimulated` share of the genes: as a `pulse` for the first half, `constant`, or
    `fading` as 0.9^(t/48). It is measured `replicates` times, at `points` times that are `step` apart; a
    list of `points` gives series of different lengths. Steady states are `controls` wild types, and the
    `knockouts` and `knockdowns` (half dose) of that many genes (unset: all). `noise` scales both the
    molecular and the measurement noise. With `reads`, the values are sequencing counts, about that many
    for an average gene, and the depth differs between samples.
    """

    name = "kinetic"

    genes: int = attrs.field(default=20, validator=[ge(2), le(60_000)])
    regulators: int | None = attrs.field(default=None, validator=optional(ge(1)))
    listed: bool = False
    in_degree: float = attrs.field(default=1.8, validator=[ge(1), le(20)])
    series: int = attrs.field(default=6, validator=[ge(0), le(1_000)])
    points: tuple[int, ...] = attrs.field(default=(21,), validator=deep_iterable(ge(2), min_len(1)))
    step: float = attrs.field(default=30.0, validator=[gt(0), le(10_000)])
    replicates: int = attrs.field(default=1, validator=ge(1))
    stimulus: Literal["pulse", "constant", "fading"] = "pulse"
    stimulated: float = attrs.field(default=0.3, validator=[gt(0), le(1)])
    controls: int = attrs.field(default=1, validator=ge(0))
    knockouts: int | None = attrs.field(default=None, validator=optional(ge(0)))
    knockdowns: int | None = attrs.field(default=None, validator=optional(ge(0)))
    noise: float = attrs.field(default=0.05, validator=[ge(0), le(1)])
    reads: float | None = attrs.field(default=None, validator=[optional(gt(0.0)), optional(le(1e9))])

    def __attrs_post_init__(self) -> None:
        for name in ("regulators", "knockouts", "knockdowns"):
            if (getattr(self, name) or 0) > self.genes:
                raise InputError(f"There cannot be more {name} than the {self.genes} genes.")
        samples = self.series * self.replicates * max(self.points) + self.controls
        samples += sum(self.genes if count is None else count for count in (self.knockouts, self.knockdowns))
        if not 0 < samples * self.genes <= MAX_VALUES:
            raise InputError(
                f"That is {samples:,} samples x {self.genes:,} genes, but a simulation has 1 to"
                f" {MAX_VALUES:,} values. With many genes, set knockouts and knockdowns lower."
            )

    def simulate(self, random: np.random.Generator) -> Simulation:
        model = HillKinetics.draw(
            self.genes, self.regulators or max(self.genes // 2, 2), self.in_degree, random
        )
        names, ones = np.array([f"G{index + 1}" for index in range(self.genes)]), np.ones(self.genes)
        wild_type = model.advance(np.full((2, 1, self.genes), 0.5), 3 * _SETTLE, ones, 0 * ones, 0, random)
        rows = [*self._series(model, wild_type, random), *self._steady(model, wild_type, names, random)]

        def column(key: str, blank: object) -> list[Any]:
            return [row.get(key, blank) for row in rows]

        samples = Samples.build(
            column("sample", ""),
            time=column("time", np.nan),
            stimuli={f"S{n + 1}": column(f"S{n + 1}", 0.0) for n in range(self.series)},
            **{key: column(key, "") for key in ("series", "condition", "knockout", "knockdown")},
        )
        true = np.array(column("values", None))
        measured = true * np.exp(random.normal(0, self.noise, true.shape))
        if self.reads is None:
            measured += random.normal(0, self.noise / 5, true.shape)
        else:
            depth = (
                self.reads * random.lognormal(0, 0.3, (len(true), 1)) * random.lognormal(0, 0.8, self.genes)
            )
            measured = random.poisson(depth * measured)
        sources, sinks = names[model.regulators[model.used]], names[np.nonzero(model.used)[0]]
        return Simulation(
            data=Dataset.build(
                np.maximum(measured, 0).round(5),
                names.tolist(),
                samples,
                regulators=names[model.may_regulate].tolist() if self.listed else None,
            ),
            gold=EdgeList.build(sources.tolist(), sinks.tolist(), signs=model.signs[model.used]),
        )

    def _series(
        self, model: HillKinetics, wild_type: Floats, random: np.random.Generator
    ) -> list[dict[str, Any]]:
        condition = np.repeat(np.arange(self.series), self.replicates)
        length = np.resize(self.points, self.series)[condition]
        shape = self.series, self.genes
        responds = random.random(shape).argsort() < max(1, self.stimulated * self.genes)
        direction = random.choice([-1, 1], shape)
        shift = (responds * direction * random.uniform(0.3, 0.7, shape))[condition]
        ones = np.ones(self.genes)
        state = np.repeat(wild_type, len(condition), axis=1)
        state = model.advance(state, _LEAD_IN, ones, 0 * shift, self.noise, random)
        rows = []
        for point in range(length.max(initial=0)):
            level = np.ones(len(condition))
            if self.stimulus == "fading":
                level *= 0.9 ** (point * self.step / 48)
            if self.stimulus == "pulse":
                level *= point < (length - 1) / 2
            for index in np.flatnonzero(point < length):
                name = f"S{condition[index] + 1}"
                series = name if self.replicates == 1 else f"{name}_rep{index % self.replicates + 1}"
                design = {"series": series, "condition": name, "time": point * self.step, name: level[index]}
                rows.append({"sample": f"{series}_{point + 1}", "values": state[0, index], **design})
            state = model.advance(state, self.step, ones, level[:, None] * shift, self.noise, random)
        return rows

    def _steady(
        self, model: HillKinetics, wild_type: Floats, names: Any, random: np.random.Generator
    ) -> list[dict[str, Any]]:
        rows = [{"sample": f"control_{n + 1}", "condition": "control"} for n in range(self.controls)]
        doses = [np.ones(self.genes) for _ in rows]
        for kind, count, dose in [("knockout", self.knockouts, 0.0), ("knockdown", self.knockdowns, 0.5)]:
            for gene in random.permutation(self.genes)[:count]:
                rows.append({"sample": f"{kind}_{names[gene]}", kind: str(names[gene])})
                doses.append(np.where(np.arange(self.genes) == gene, dose, 1.0))
        state, dose_table = np.repeat(wild_type, len(rows), axis=1), np.reshape(doses, (-1, self.genes))
        state = model.advance(state, _SETTLE, dose_table, np.zeros(self.genes), self.noise, random)
        return [{**row, "values": values} for row, values in zip(rows, state[0], strict=True)]
