from collections.abc import Hashable, Iterator

import attrs
import numpy as np
from attrs.validators import ge, optional

from grnkit.core import Bools, Dataset, InputError, Ints, Method, Network, Run, Samples, positions
from grnkit.core.matrices import constant_genes

_FEW_UNITS = 5  # fewer have under ten different halves


@attrs.frozen(kw_only=True)
class Resample(Method):
    """Run `method` on all the data, then on random halves, and add how often each edge recurs.

    Whole time courses, each with its replicates, and whole steady states are drawn, without replacement
    and in proportion from each kind: courses, knockouts, knockdowns, overexpressions and the rest.
    Estimates from halves scatter as widely as those from a bootstrap, but no sample is there twice
    to pass for independent evidence.

    `recurrence` is the share of the `draws` in which an edge is among the `top` best. Unless it is
    given, `top` is the number of edges between genes that `method` selects, or else that of targets.
    Scores, signs, the selection and the model are those from all the data.
    """

    name = "resample"
    citation = "Meinshausen and Bühlmann (2010), J R Stat Soc B 72, 417-473"

    method: Method
    draws: int = attrs.field(default=30, validator=ge(2))
    top: int | None = attrs.field(default=None, validator=optional(ge(1)))

    def check(self, data: Dataset) -> None:
        if not _Units.of(data.samples).drawable:
            raise InputError(
                f"{self.name!r} redraws whole time courses and steady states, with their replicates, and"
                " needs at least two of one kind. The data has no more than one."
            )

    def caveats(self, data: Dataset) -> Iterator[str]:
        units = _Units.of(data.samples)
        if units.drawable < _FEW_UNITS:
            yield (
                f"Only {units.drawable} time courses or steady states can be redrawn, so recurrence is a"
                " rough guide."
            )
        if len(data.samples.courses) == 1:
            yield "The only time course is in every draw: recurrence does not show what depends on it."

    def infer(self, data: Dataset, run: Run) -> Network:
        network = run.network(self.method, data)
        selected = 0 if network.selected is None else int((network.selected & network.between_genes).sum())
        top = self.top or selected or len(network.targets)
        found, tried = np.zeros(network.scores.shape, np.float32), np.zeros(len(network.targets), np.intp)
        halves = _Units.of(data.samples).halves(self.draws, run.random(self))
        for number, rows in enumerate(halves, start=1):
            half = self._on_half(data.take(rows), run, number)
            at = positions(half.regulators, network.regulators), positions(half.targets, network.targets)
            sources, sinks = np.nonzero(_among_best(half, top))
            found[at[0][sources], at[1][sinks]] += 1
            tried[at[1]] += 1
        found /= number
        found[~network.candidates] = np.nan
        note = f"Recurrence is how often an edge was among the best {top:,} in {number} halves of the data."
        return attrs.evolve(
            network,
            edge_facts={**network.edge_facts, "recurrence": found},
            target_facts={**network.target_facts, "draws": tried},
            notes=(*network.notes, note),
        )

    def _on_half(self, half: Dataset, run: Run, number: int) -> Network:
        """A gene or a stimulus that does not vary in this half is left out of it."""
        varies = ~constant_genes(half.values)
        varying = {gene for gene, keep in zip(half.genes, varies, strict=True) if keep}
        samples, applied = half.samples, ~constant_genes(half.samples.stimulus)
        stimuli = tuple(name for name, keep in zip(samples.stimuli, applied, strict=True) if keep)
        half = attrs.evolve(
            half,
            samples=attrs.evolve(samples, stimuli=stimuli, stimulus=samples.stimulus[:, applied]),
            regulators=tuple(gene for gene in half.regulators if gene in varying),
            targets=tuple(gene for gene in half.targets if gene in varying),
        )
        try:
            if not half.regulators or not half.targets or len({*half.regulators, *half.targets}) < 2:
                raise InputError("No regulator and target both vary in it.")
            for part in self.method.walk():
                part.check(half)
        except InputError as error:
            raise InputError(f"Half of the data is too little for {self.name!r}. {error}") from error
        return run.network(self.method, half, replicate=number)


def _among_best(network: Network, top: int) -> Bools:
    """Stimuli take no places, since a half lacks some of them. They need only score as well as the last."""
    genes, supported = network.between_genes, network.scores != 0
    at = network.ranking(top, genes & supported)
    best = ~genes & supported & (network.scores >= network.scores[at].min(initial=np.inf))
    best[at] = True
    return best


@attrs.frozen(eq=False)
class _Units:
    """What is drawn whole: a time course or a steady state, with its replicates."""

    of_sample: Ints
    kinds: list[Ints]  # the units of each kind

    @classmethod
    def of(cls, samples: Samples) -> _Units:
        unit = samples.replicate_group.copy()
        for rows in samples.courses.values():
            unit[rows] = unit[rows[0]]
        counts = np.bincount(unit, samples.weight) > 0
        kinds: dict[Hashable, set[int]] = {}
        design = zip(samples.knockout, samples.knockdown, samples.overexpression, strict=True)
        for number, steady, perturbed in zip(unit.tolist(), samples.steady.tolist(), design, strict=True):
            if counts[number]:
                kinds.setdefault(tuple(map(bool, perturbed)) if steady else "course", set()).add(number)
        return cls(unit, [np.array(sorted(units)) for units in kinds.values()])

    @property
    def drawable(self) -> int:
        return sum(len(units) for units in self.kinds if len(units) > 1)

    def halves(self, count: int, random: np.random.Generator) -> Iterator[Ints]:
        """Yield the rows of ``count`` different halves, or of as many as there are."""
        seen: set[bytes] = set()
        for _ in range(20 * count):
            drawn = [random.permutation(units)[: (len(units) + 1) // 2] for units in self.kinds]
            kept = np.isin(self.of_sample, np.concatenate(drawn))
            if len(seen) < count and (key := kept.tobytes()) not in seen:
                seen.add(key)
                yield np.flatnonzero(kept)
