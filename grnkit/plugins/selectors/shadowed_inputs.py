"""Inputs beside shuffled copies of themselves."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from grnkit.core import Inputs, Ints, Matrix, is_sparse
from grnkit.kernels.trees.encoding import for_best_cuts, for_random_cuts
from grnkit.kernels.trees.shuffling import shuffles, with_shuffled_copies


class ShadowedInputs(Inputs):
    """Some `columns` of other inputs, then a copy of each with the `movable` rows shuffled.

    Nothing is built until it is asked for: the tree engine never needs the values themselves.
    """

    def __init__(self, original: Inputs, columns: Ints, movable: Ints, random: np.random.Generator) -> None:
        self._original, self._columns = original, columns
        self._moves = shuffles(len(columns), original.values.shape[0], movable, int(random.integers(2**63)))

    def encoded(self, encode: Callable[[Matrix], Any]) -> Any:
        if encode in (for_best_cuts, for_random_cuts):
            original = self._original.encoded(encode)
            if not original.sparse:
                return with_shuffled_copies(original, self._columns, self._moves)
        return encode(self.values)

    @cached_property
    def values(self) -> Matrix:
        kept = self._original.values[:, self._columns]
        if not is_sparse(kept):
            shuffled = np.empty_like(kept)
            np.put_along_axis(shuffled, self._moves.T, kept, axis=0)
            return np.hstack([kept, shuffled])
        from scipy import sparse

        cells = kept.tocoo()
        shuffled = sparse.csc_array((cells.data, (self._moves[cells.col, cells.row], cells.col)), kept.shape)
        return sparse.hstack([kept, shuffled], format="csc")

    @cached_property
    def names(self) -> tuple[str, ...]:  # type: ignore[override]
        kept = [self._original.names[column] for column in self._columns]
        return (*kept, *(f"shadow:{name}" for name in kept))

    @cached_property
    def position(self) -> dict[str, int]:  # type: ignore[override]
        return {name: index for index, name in enumerate(self.names)}

    def __reduce__(self) -> tuple[type, tuple[Matrix, tuple[str, ...]]]:
        return Inputs, (self.values, self.names)
