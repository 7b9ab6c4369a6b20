"""What is particular to one experiment among many."""

from typing import Self

import attrs
import numpy as np

from grnkit.analysis.contrasts import Contrast, contrasts
from grnkit.core import Dataset, Floats, InputError, Ints, Matrix, dense, spread_out

_COMMON_AT = 0.5  # a pattern that n other contrasts show keeps (1 + n / 0.5)^-1/2 of its size
_FEWEST_OTHERS, _MOST_OTHERS = 5, 150  # contrasts, to tell what is common


@attrs.frozen(kw_only=True, eq=False)
class Compendium:
    tested_rows: list[Ints]  # of each contrast that the design implies
    patterns: Floats  # contrasts x genes: the mean change, scaled to length 1
    overlaps: Floats  # contrasts x contrasts

    @classmethod
    def of(cls, data: Dataset, values: Matrix) -> Self:
        try:
            implied = contrasts(data)
        except InputError:
            implied = []
        if len(implied) > _MOST_OTHERS:
            implied = [implied[at] for at in spread_out(len(implied), _MOST_OTHERS)]
        shares = np.zeros((len(implied), len(data.samples)))
        for row, contrast in zip(shares, implied, strict=True):
            for group, coefficient in zip(contrast.groups, contrast.differences.mean(axis=0), strict=True):
                row[group] += coefficient / len(group)
        patterns = dense(shares @ values)
        patterns -= patterns.mean(axis=1, keepdims=True)
        patterns /= np.linalg.norm(patterns, axis=1, keepdims=True) + 1e-300
        return cls(
            tested_rows=[one.tested_rows for one in implied],
            patterns=patterns,
            overlaps=patterns @ patterns.T,
        )

    def particular(self, contrast: Contrast, changes: Floats) -> Floats | None:
        """Return differences x genes with the common programs damped, or None if there are too few others.

        A program that most experiments set off, such as slower growth, would otherwise head every list.
        The changes x are whitened by the patterns P of the contrasts on other samples: x (I + P'P / c)^-1/2.
        """
        rows = contrast.rows
        others = np.flatnonzero([not np.isin(tested, rows).any() for tested in self.tested_rows])
        if len(others) < _FEWEST_OTHERS:
            return None
        counts, axes = np.linalg.eigh(self.overlaps[np.ix_(others, others)])
        counts = np.maximum(counts, 1e-9)
        removed = (axes * (1 - (1 + counts / _COMMON_AT) ** -0.5) / counts) @ axes.T
        loadings = np.zeros((len(changes), len(self.patterns)))
        loadings[:, others] = (changes @ self.patterns.T)[:, others] @ removed
        return changes - loadings @ self.patterns
