from collections.abc import Iterator

import attrs
import numpy as np

from grnkit.core import Dataset, InputError, Method, Network, Run, counted, positions, self_pairs
from grnkit.plugins.priors.knockout_screen import KnockoutScreen, single_knockouts


@attrs.frozen(kw_only=True)
class KnockoutZ(Method):
    """Score an edge by how far the regulator's knockout moves the target.

    The score is |x - median| / sd, where x is the target's level in the knockout. Its median and standard
    deviation are taken over all single knockouts, the unperturbed steady states, and the first point of
    each series that starts at the wild type. A regulator that was not knocked out scores 0. Indirect
    effects score high too.
    """

    name = "knockout-z"
    citation = "Greenfield et al. (2010), PLoS ONE 5, e13397"

    def check(self, data: Dataset) -> None:
        if not single_knockouts(data):
            raise InputError(
                f"{self.name!r} needs steady states in which one regulator is knocked out, and the data has"
                " none. Name the deleted gene in the sheet's `knockout` column, or use another recipe."
            )

    def caveats(self, data: Dataset) -> Iterator[str]:
        untested = len(data.regulators) - len(single_knockouts(data))
        if untested:
            yield f"With no knockout, and so a knockout score of 0: {counted(untested, 'regulator')}."

    def infer(self, data: Dataset, run: Run) -> Network:
        screen = KnockoutScreen.of(data)
        scores = np.zeros((len(data.regulators), len(data.targets)))
        signs = np.zeros(scores.shape, np.int8)
        for gene, row in zip(screen.rows, positions(screen.rows, data.regulators), strict=True):
            z = screen.z(gene)
            scores[row], signs[row] = np.abs(z), -np.sign(z)
        scores[self_pairs(data.regulators, data.targets)] = np.nan
        return Network(
            regulators=data.regulators,
            targets=data.targets,
            scores=scores,
            signs=signs,
            meaning="absolute z-score in the regulator's knockout",
        )
