"""Join genes that are associated, drop indirect links, and direct the rest by entropy."""

from collections.abc import Iterator
from math import ceil
from typing import ClassVar, Self

import attrs
import numpy as np
from attrs.validators import ge, gt, le

from grnkit.core import (
    Array,
    Arrays,
    Block,
    Bools,
    Dataset,
    Floats,
    Ints,
    Method,
    Network,
    Run,
    Task,
    dense,
    positions,
    stop_if_interrupted,
)
from grnkit.plugins.models.transitions import Transitions, require_series, series_caveats
from grnkit.plugins.searchers.limits import require_feasible, require_room, too_large
from grnkit.plugins.selectors.mifs import information

_MOST_REGULATORS = 3000  # several arrays are regulators x regulators
_FEW_POINTS = 100


@attrs.frozen(kw_only=True)
class Associate(Method):
    """Join two genes if their maximal information coefficient (MIC) reaches `threshold`; it is their score.

    In each triangle, the weakest link is dropped if its Gaussian conditional information I has 2 n I below
    `independence`, for n time points. Then a gene is 1 where it is `extreme` standard deviations or more from
    its mean, and a link points the way with the larger

        d(X -> Y) = H(Y | X) / (H(Y) * levels of Y) + I(X(t); Y(t+1)),

    where H is entropy and I mutual information, or away from the regulator if only one of its genes is
    one. Only a regulator can be a triangle's third gene. The sign is that of the correlation between X(t)
    and Y(t+1).
    """

    name = "associate"
    citation = "Yang et al. (2018), BMC Syst Biol 12 (Suppl 7), 115"

    threshold: float = attrs.field(default=0.43, validator=[gt(0), le(1)])
    independence: float = attrs.field(default=3.84, validator=ge(0))
    extreme: float = attrs.field(default=1.2, validator=gt(0))

    def check(self, data: Dataset) -> None:
        require_series(data, "MICRAT's method `associate`")
        regulators, points = len(data.regulators), len(_time_points(Transitions.of(data)))
        if regulators > _MOST_REGULATORS:
            cause = "compares all pairs of regulators, which would take too much memory"
            raise too_large(data, f"The method `associate` {cause}")
        require_room(data)
        pairs = regulators * len(_genes(data))
        require_feasible(data, "The method `associate`", pairs * _seconds_per_pair(points))

    def caveats(self, data: Dataset) -> Iterator[str]:
        yield from series_caveats(data)
        points = len(_time_points(Transitions.of(data)))
        if points < _FEW_POINTS:
            yield (
                f"With only {points} time points, unrelated genes reach a high MIC by chance. The published"
                " thresholds were tuned on 105 and 210."
            )

    def infer(self, data: Dataset, run: Run) -> Network:
        result = run.per_target(_LinkTargets(self), data)
        selected = result["mic"].T > 0
        note = (
            f"No edge is selected: no direct link reaches a MIC of {self.threshold:g}. Lower"
            " method.threshold; this is no evidence that the genes are unconnected."
        )
        return Network(
            regulators=data.regulators,
            targets=data.targets,
            scores=result["mic"].T,
            meaning="maximal information coefficient",
            signs=result["sign"].T,
            selected=selected,
            notes=() if selected.any() else (note,),
        )


def _directions(extremes: Array, points: Ints, before: Ints, after: Ints) -> Bools:
    """Mark X -> Y where d is larger that way; on a tie the lagged information decides, then the order."""
    shared = np.column_stack([information(extremes, points, gene[points]) for gene in extremes.T])
    lagged = np.column_stack([information(extremes, before, gene[after]) for gene in extremes.T])
    entropy = shared.diagonal()
    conditional = entropy - shared  # H(Y | X), with X in the rows
    d = conditional / np.where(entropy > 0, 2 * entropy, np.inf) + lagged
    lead = (d - d.T).round(9)
    lagged_lead = (lagged - lagged.T).round(9)
    listed_first = ~np.tri(len(d), dtype=bool)
    return np.select([lead != 0, lagged_lead != 0], [lead > 0, lagged_lead > 0], listed_first)


def _genes(data: Dataset) -> tuple[str, ...]:
    """The regulators, and then the other targets."""
    return tuple(dict.fromkeys((*data.regulators, *data.targets)))


def _time_points(transitions: Transitions) -> Ints:
    """The states of all time series, pooled."""
    return np.union1d(transitions.before[transitions.timed], transitions.after[transitions.timed])


def _grid_cells(points: int) -> int:
    """A grid has fewer than n^0.6 cells, but 2 x 2 is always allowed."""
    return max(ceil(points**0.6 - 1e-9) - 1, 4)


def _seconds_per_pair(points: int) -> float:
    """A rough fit to timings: each grid passes over the points, and over all pairs of their clumps."""
    cells = _grid_cells(points)
    return cells * (1e-8 * points + 1e-9 * min(points, 7.5 * cells) ** 2)


@attrs.frozen(eq=False)
class _SortedGenes:
    """Each of `_genes` in rising order."""

    values: Floats
    orders: Ints
    regulators: int

    @classmethod
    def of(cls, data: Dataset) -> Self:
        transitions = Transitions.of(data)
        values = np.ascontiguousarray(
            dense(transitions.states.columns(_genes(data)))[_time_points(transitions)].T
        )
        return cls(np.sort(values), values.argsort(kind="stable"), len(data.regulators))

    def mic(self, gene: int) -> Floats:
        """Return a gene's MIC with each regulator."""
        from grnkit.plugins.methods.associate.mic import coefficients

        points, result = self.values.shape[1], np.zeros(self.regulators)
        batch = ceil(1 / _seconds_per_pair(points))  # so that Ctrl-C is heard about once a second
        for first in range(0, self.regulators, batch):
            stop_if_interrupted()
            others = np.arange(first, min(first + batch, self.regulators))
            result[others] = coefficients(self.values, self.orders, gene, others, _grid_cells(points))
        return result.round(12)


@attrs.frozen
class _CompareRegulators(Task):
    """The MIC among the regulators, which must be the targets too."""

    label: ClassVar[str] = "Comparing regulators"

    def prepare(self, data: Dataset, run: Run) -> _SortedGenes:
        return _SortedGenes.of(data)

    def solve(self, shared: _SortedGenes, block: Block) -> Arrays:
        return {"mic": np.array([shared.mic(gene) for gene in block.indices])}


@attrs.frozen(kw_only=True, eq=False)
class _RegulatorGraph:
    """What all targets share. The square arrays are regulators x regulators."""

    genes: _SortedGenes
    places: Ints  # of each target among the genes
    z_scores: Floats  # genes x time points, with mean 0 and variance 1
    before: Floats  # regulators x steps
    after: Floats  # genes x steps, with mean 0
    mic: Floats
    linked: Bools
    correlations: Floats
    forward: Bools  # whether a link would point from the row to the column


@attrs.frozen
class _LinkTargets(Task):
    label: ClassVar[str] = "Linking"

    method: Associate

    def prepare(self, data: Dataset, run: Run) -> _RegulatorGraph:
        genes, count = _genes(data), len(data.regulators)
        transitions = Transitions.of(data)
        mic = run.per_target(_CompareRegulators(), attrs.evolve(data, targets=data.regulators))["mic"]
        values, points = dense(transitions.states.columns(genes)), _time_points(transitions)
        spread = values[points].std(axis=0)
        z_scores = (values - values[points].mean(axis=0)) / np.where(spread > 0, spread, np.inf)
        before, after = transitions.before[transitions.timed], transitions.after[transitions.timed]
        extremes = np.ascontiguousarray(np.abs(z_scores[:, :count]) >= self.method.extreme - 1e-9, np.int8)
        return _RegulatorGraph(
            genes=_SortedGenes.of(data),
            places=positions(data.targets, genes),
            z_scores=np.ascontiguousarray(z_scores[points].T),
            before=z_scores[before, :count].T,
            after=(z_scores[after] - z_scores[after].mean(axis=0)).T,
            mic=mic,
            linked=(mic >= self.method.threshold) & ~np.eye(count, dtype=bool),
            correlations=z_scores[points, :count].T @ z_scores[points, :count] / len(points),
            forward=_directions(extremes, points, before, after),
        )

    def solve(self, shared: _RegulatorGraph, block: Block) -> Arrays:
        from grnkit.plugins.methods.associate.triangles import indirect

        count, points = len(shared.mic), shared.z_scores.shape[1]
        limit = -np.expm1(-self.method.independence / points)  # since 2 n I = -n ln(1 - r^2)
        scores = np.zeros((len(block.names), count))
        signs = np.zeros(scores.shape, np.int8)
        for row, gene in enumerate(shared.places[block.indices].tolist()):
            is_regulator = gene < count
            mic = shared.mic[gene] if is_regulator else shared.genes.mic(gene)
            joined = shared.linked[gene].copy() if is_regulator else mic >= self.method.threshold
            correlations = shared.z_scores[:count] @ shared.z_scores[gene] / points
            joined &= ~indirect(joined, correlations, shared.linked, shared.correlations, limit)
            if is_regulator:
                joined &= shared.forward[:, gene]
                scores[row, gene] = np.nan
            scores[row, joined] = mic[joined]
            signs[row, joined] = np.sign((shared.before[joined] @ shared.after[gene]).round(9))
        return {"mic": scores, "sign": signs}
