"""The cut points of a whole data set."""

from itertools import compress
from typing import ClassVar

import attrs
import numpy as np

from grnkit.core import (
    MAX_LEVELS,
    STIMULUS_PREFIX,
    Arrays,
    Block,
    Dataset,
    Discretizer,
    Floats,
    Levels,
    Run,
    Task,
    column,
    positions,
)
from grnkit.core.matrices import constant_genes
from grnkit.plugins.discretizers.clusters import Clusters
from grnkit.plugins.discretizers.simple import AsGiven, top_level


def find_levels(data: Dataset, discretizer: Discretizer, run: Run) -> Levels:
    """Cut the regulators, the targets and the constant genes into levels, and the stimuli into off and on.

    Data that is already Boolean or ternary keeps its numbers, if the discretizer tells those apart. So a
    gene that only ever shows 1 and 2 is not renumbered, and a constant 1 stays 1.
    """
    used = {*data.regulators, *data.targets, *compress(data.genes, constant_genes(data.values))}
    genes = tuple(gene for gene in data.genes if gene in used)
    top = top_level(data)
    if top in (1, 2) and np.array_equal(discretizer.apply(np.arange(top + 1.0)), np.arange(top + 1)):
        discretizer = AsGiven()
    of_genes = run.per_target(_Cut(discretizer), attrs.evolve(data, targets=genes))["cuts"]
    of_stimuli = [_padded(Clusters(levels=2), values, "") for values in data.samples.stimulus.T]
    cuts = np.vstack([of_genes, *of_stimuli])
    stimuli = (STIMULUS_PREFIX + name for name in data.samples.stimuli)
    return Levels(nodes=(*genes, *stimuli), cuts=cuts[:, np.isfinite(cuts).any(axis=0)])


def _padded(discretizer: Discretizer, values: Floats, gene: str) -> Floats:
    cuts = discretizer.checked_cuts(values, gene)
    if not len(cuts) and values.min() > 0:
        cuts = values.min(keepdims=True) / 2  # always expressed, so "on" and not level 0
    return np.append(cuts, np.full(MAX_LEVELS - 1 - len(cuts), np.inf))


@attrs.frozen
class _Cut(Task):
    label: ClassVar[str] = "Finding levels"

    discretizer: Discretizer

    def prepare(self, data: Dataset, run: Run) -> tuple[Dataset, list[int]]:
        return data.averaged().used(), positions(data.targets, data.genes).tolist()

    def block_size(self, data: Dataset) -> int:
        return max(1, min(500, 100_000 // len(data.samples)))

    def solve(self, shared: tuple[Dataset, list[int]], block: Block) -> Arrays:
        states, at = shared
        genes = zip(block.indices, block.names, strict=True)
        cuts = [_padded(self.discretizer, column(states.values, at[index]), gene) for index, gene in genes]
        return {"cuts": np.array(cuts)}
