"""Expression values with their design: all that a method may see."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, Self

import attrs
import numpy as np

from grnkit.core.arrays import Bools, Ints, Matrix, as_matrix, dense, is_sparse, read_only, take_columns
from grnkit.core.edge_list import EdgeList
from grnkit.core.errors import InputError, some
from grnkit.core.keys import NOT_IN_KEY, digest
from grnkit.core.names import natural_key, positions
from grnkit.core.samples import Samples

if TYPE_CHECKING:
    import pandas as pd

type Scale = Literal["counts", "linear", "log"]


@attrs.frozen(kw_only=True, eq=False, repr=False)
class Dataset:
    """Samples x genes, frozen. Make one with ``grnkit.read`` or ``Dataset.build``.

    NaN marks a missing value. A method never meets one: they are filled in first, and ``filled`` says where.
    """

    values: Matrix = attrs.field(converter=as_matrix)
    genes: tuple[str, ...]
    samples: Samples
    regulators: tuple[str, ...]
    targets: tuple[str, ...]
    priors: tuple[EdgeList, ...] = ()
    scale: Scale | None = None
    log_base: float | None = None  # where the values are logs and their base is known
    filled: Bools | None = attrs.field(default=None, converter=read_only)
    # These three are for people. They cannot change a result, and methods do not get them.
    symbols: Mapping[str, str] = attrs.field(factory=dict, metadata=NOT_IN_KEY)
    notes: tuple[str, ...] = attrs.field(default=(), metadata=NOT_IN_KEY)
    sources: tuple[str, ...] = attrs.field(default=(), metadata=NOT_IN_KEY)  # paths of the files read

    @classmethod
    def build(
        cls,
        values: Any,
        genes: Iterable[str],
        samples: Samples | None = None,
        *,
        regulators: Iterable[str] | None = None,
        targets: Iterable[str] | None = None,
        **fields: Any,
    ) -> Self:
        """Put genes and samples in canonical order, so that the order of a file cannot change a result."""
        matrix, names = as_matrix(values), tuple(genes)
        if samples is None:
            samples = Samples.build(f"sample{row + 1}" for row in range(matrix.shape[0]))
        if repeated := [name for name, count in Counter(names).items() if count > 1]:
            raise InputError(f"Gene names must differ, but these repeat: {some(repeated)}.")
        as_given = cls(
            values=matrix,
            genes=names,
            samples=samples,
            regulators=names if regulators is None else tuple(regulators),
            targets=names if targets is None else tuple(targets),
            **fields,
        )
        data = as_given.take(samples.canonical_order()).with_genes(names)
        # The caller may go on to change their array, and a data set must not change with it.
        return attrs.evolve(data, values=matrix.copy()) if _shares_memory(data.values, values) else data

    def __attrs_post_init__(self) -> None:
        if self.values.shape != (len(self.samples), len(self.genes)):
            expected = f"{len(self.samples)} samples x {len(self.genes)} genes"
            raise InputError(f"The values have shape {self.values.shape}, but there are {expected}.")
        if unknown := {*self.regulators, *self.targets}.difference(self.genes):
            raise InputError(f"These regulators or targets are not among the genes: {some(sorted(unknown))}.")

    def __repr__(self) -> str:
        return (
            f"Dataset({len(self.samples)} samples x {len(self.genes)} genes,"
            f" {len(self.regulators)} regulators, {len(self.samples.courses)} time courses,"
            f" {self.samples.steady.sum()} steady states)"
        )

    @cached_property
    def fingerprint(self) -> str:
        return digest(self)

    @cached_property
    def unmeasured_regulators(self) -> tuple[str, ...]:
        """The regulators in directed priors that have no RNA here, such as complexes and filtered genes."""
        directed = [prior for prior in self.priors if prior.directed]
        named = {prior.genes[at] for prior in directed for at in np.unique(prior.regulators)}
        return tuple(sorted(named.difference(self.genes), key=natural_key))

    def columns(self, genes: Sequence[str]) -> Matrix:
        """Return samples x these genes, sparse if the data is."""
        return take_columns(self.values, positions(genes, self.genes))

    def take(self, rows: Ints) -> Self:
        """Return these samples, in this order."""
        if np.array_equal(rows, np.arange(len(self.samples))):
            return self
        filled = None if self.filled is None else self.filled[rows]
        return attrs.evolve(self, values=self.values[rows], samples=self.samples.take(rows), filled=filled)

    def used(self) -> Self:
        """Leave out the samples of weight 0, from which nothing may be learned."""
        return self.take(np.flatnonzero(self.samples.weight))

    def with_genes(self, genes: Iterable[str]) -> Self:
        """Keep only these genes."""
        kept = tuple(sorted(genes, key=natural_key))
        at, regulators, targets = positions(kept, self.genes), set(self.regulators), set(self.targets)
        return attrs.evolve(
            self,
            values=take_columns(self.values, at),
            genes=kept,
            regulators=tuple(gene for gene in kept if gene in regulators),
            targets=tuple(gene for gene in kept if gene in targets),
            filled=None if self.filled is None else self.filled[:, at],
        )

    def noting(self, *notes: str) -> Self:
        return attrs.evolve(self, notes=(*self.notes, *notes))

    def averaged(self) -> Self:
        """Return one sample per state, the weighted mean of its replicates. Times then never repeat."""
        group = self.samples.replicate_group
        first = np.unique(group, return_index=True)[1]
        if len(first) == len(group):
            return self
        from scipy import sparse

        weight, size = self.samples.weight, np.bincount(group)
        total = np.bincount(group, weight)
        share = np.divide(weight, total[group], out=1 / size[group], where=total[group] > 0)
        mean = sparse.csr_array((share, (group, np.arange(len(group)))))
        samples = self.samples.take(first)
        samples = attrs.evolve(
            samples,
            series=tuple(c if s else "" for c, s in zip(samples.condition, samples.series, strict=True)),
            weight=total / size,
            stimulus=mean @ self.samples.stimulus,
        )
        filled = None if self.filled is None else (mean @ ~self.filled) == 0
        # The sparse operand keeps its layout, so that the whole matrix is not copied into another.
        values = (self.values.T @ mean.T).T if is_sparse(self.values) else mean @ self.values
        return attrs.evolve(self, values=values, samples=samples, filled=filled)

    def to_frame(self) -> pd.DataFrame:
        """Return the values as a dense samples x genes table."""
        import pandas as pd

        return pd.DataFrame(dense(self.values), list(self.samples.names), list(self.genes), copy=True)


def _shares_memory(ours: Matrix, theirs: Any) -> bool:
    if is_sparse(ours):
        return np.may_share_memory(ours.data, theirs.data)
    return not isinstance(theirs, list | tuple) and np.may_share_memory(ours, theirs)
