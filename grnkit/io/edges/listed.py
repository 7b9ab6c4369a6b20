"""Edges as a file lists them, whatever its form."""

from typing import Self

import attrs
import numpy as np

from grnkit.core import Array, Bools, Floats, Ints


@attrs.frozen(kw_only=True, eq=False)
class Listed:
    """Parallel arrays in the order of the file. ``regulators`` and ``targets`` hold names."""

    name: str
    regulators: Array
    targets: Array
    numbers: Floats | None  # larger is stronger
    signs: Array
    by_magnitude: bool = True  # whether a negative number is a repression, and not just a low score
    directed: bool = True
    headed: bool = True
    aliases: dict[str, list[str]] = attrs.Factory(dict)  # what other columns call a gene
    # What only grnkit's own tables have
    facts: dict[str, Array] = attrs.Factory(dict)
    symbols: dict[str, str] = attrs.Factory(dict)
    notes: tuple[str, ...] = ()

    def take(self, rows: Ints | Bools) -> Self:
        return attrs.evolve(
            self,
            regulators=self.regulators[rows],
            targets=self.targets[rows],
            numbers=None if self.numbers is None else self.numbers[rows],
            signs=self.signs[rows],
            facts={name: values[rows] for name, values in self.facts.items()},
        )

    def both_ways(self, among: Bools) -> Self:
        """Follow each of these edges with its reverse."""
        rows = np.repeat(np.arange(len(among)), 1 + among)
        doubled, reverse = self.take(rows), np.diff(rows, prepend=-1) == 0
        return attrs.evolve(
            doubled,
            regulators=np.where(reverse, doubled.targets, doubled.regulators),
            targets=np.where(reverse, doubled.regulators, doubled.targets),
        )

    def renamed(self, end: str, codes: Ints, names: list[tuple[str, ...]]) -> Self:
        """Give edge i the names ``names[codes[i]]`` at one end, repeating the edge for each of them."""
        rows, flat = expand(codes, [len(group) for group in names])
        renamed = np.array([name for group in names for name in group], object)[flat]
        return attrs.evolve(self.take(rows), **{end: renamed})  # type: ignore[arg-type]

    @property
    def weights(self) -> Floats:
        if self.numbers is None:
            return np.ones(len(self.signs))
        return np.abs(self.numbers) if self.by_magnitude else self.numbers.clip(0)


def expand(codes: Ints, sizes: list[int]) -> tuple[Ints, Ints]:
    """Pair each row with each member of its group. Return the rows, and the members' places in all groups."""
    counts, ends = np.array(sizes, int)[codes], np.cumsum(sizes, dtype=int)[codes]
    rows = np.repeat(np.arange(len(codes)), counts)
    return rows, np.arange(len(rows)) + np.repeat(ends - np.cumsum(counts), counts)
