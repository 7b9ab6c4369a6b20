from typing import NamedTuple

import attrs
import numpy as np
from attrs.validators import ge, le

from grnkit.core import (
    NOT_IN_KEY,
    Array,
    Arrays,
    Block,
    Dataset,
    Floats,
    Matrix,
    Method,
    Network,
    Run,
    Task,
    positions,
)
from grnkit.plugins.methods.probabilities import probabilities
from grnkit.plugins.methods.profiles import Profiles, edge_probabilities, some_genes

_COHERENT = 4.0  # standard errors above chance at which a listed regulon counts half


@attrs.frozen(kw_only=True)
class Regulons(Method):
    """Read a regulator's activity from the targets that the user's priors list, where its RNA says little.

    Many regulators are switched by a ligand or by phosphorylation. The sum of the profiles of their listed
    targets, without the target in question, shows when they act. It is scored as in `coexpression`, with
    the same `flatten`. The score takes the place of that of `method` as far as the listed targets vary
    together more than random genes do, and as far as `method` does not `trust` its own model.
    The column `data_support` keeps the probability without any prior.
    """

    name = "regulons"
    uses_prior = True

    method: Method
    flatten: float = attrs.field(default=0.6, validator=[ge(0), le(1)])

    def infer(self, data: Dataset, run: Run) -> Network:
        alone = probabilities(self, self.method, data, run)
        doubt = 1 - alone.target_facts.get("trust", np.zeros(len(data.targets)))
        if not data.priors or not doubt.any():
            return alone
        regulons = _Regulons.of(data, self.flatten)
        scores, resemblance = (
            alone.scores.copy(order="K"),
            run.per_target(_Resemble(self.flatten, regulons), data),
        )
        for column, row in enumerate(positions(data.regulators, alone.regulators)):
            scores[row] += (
                doubt * regulons.coherence[column] * (resemblance["score"][:, column] - scores[row])
            )
        return attrs.evolve(
            alone, scores=scores, edge_facts={"data_support": alone.scores, **alone.edge_facts}
        )


class _Regulons(NamedTuple):
    profiles: Profiles
    members: Matrix  # sparse targets x regulators: 1, or -1 for a listed repression
    sums: Array  # samples x regulators: of the members' profiles
    coherence: Floats  # per regulator, from 0 to 1
    typical_square: float  # of the correlation of two genes

    @classmethod
    def of(cls, data: Dataset, flatten: float) -> _Regulons:
        from scipy import sparse
        from scipy.special import expit

        profiles, members = (
            Profiles.of(data, flatten),
            sparse.csr_array((len(data.targets), len(data.regulators))),
        )
        for prior in data.priors:
            rows, columns, at = prior.locate(data.regulators, data.targets)
            signs = np.where(prior.signs[at] < 0, -1.0, 1.0) * (prior.weights[at] != 0)
            members = (members + sparse.csr_array((signs, (columns, rows)), members.shape)).sign()
        spans = (slice(start, start + 500) for start in range(0, len(data.targets), 500))
        sums = np.asarray(sum(profiles(data.targets[span]) @ members[span] for span in spans))

        # The length of a sum of m unit vectors gives their mean correlation; random genes give its null.
        sample = profiles(some_genes(data, 500))
        chance = (sample.T @ sample).astype(float)
        np.fill_diagonal(chance, np.nan)
        size = abs(members).sum(axis=0)
        pairs = np.maximum(size * (size - 1), 1)
        excess = ((sums**2).sum(axis=0) - size) / pairs - max(np.nanmean(chance), 0)
        variance = 2 * np.nanvar(chance) / pairs + 4 * np.nanmean(chance, axis=0).var() / np.maximum(size, 1)
        coherence = expit(2 * (excess / np.sqrt(variance + 1e-12) - _COHERENT)) * (size > 1)
        return cls(profiles, members, sums, coherence, float(np.nanmean(chance**2)))


@attrs.frozen(eq=False)
class _Resemble(Task):
    label = "Comparing with regulons"

    flatten: float
    regulons: _Regulons = attrs.field(metadata=NOT_IN_KEY)  # it follows from the data and `flatten`

    def block_size(self, data: Dataset) -> int:
        return 200

    def prepare(self, data: Dataset, run: Run) -> None:
        """The task holds all that it needs."""

    def solve(self, shared: None, block: Block) -> Arrays:
        profiles, members, sums, _, typical = self.regulons
        own, products = (
            members[block.indices.start : block.indices.stop].toarray(),
            profiles(block.names).T @ sums,
        )
        squares = (sums**2).sum(axis=0) - 2 * own * products + own**2  # of each sum without this target
        return {"score": edge_probabilities((products - own) / np.sqrt(np.maximum(squares, 1e-3)), typical)}
