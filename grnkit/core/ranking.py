"""Put the best of a matrix of scores in order, without sorting the others, which may be tens of millions."""

from collections.abc import Callable, Iterator
from typing import Literal

import numpy as np

from grnkit.core.arrays import Array, Bools, Ints

_CELLS_AT_ONCE = 1 << 20


def best_first(
    scores: Array, among: Bools | None, top: int | None, tie_breaks: Callable[[Ints, Ints], Array]
) -> tuple[Ints, Ints]:
    """Return the rows and columns of the ``top`` scores that are not NaN. The lower tie break wins a tie."""
    # Methods fill the matrix by target, and a pass across the order in memory takes ten times as long.
    layout: Literal["C", "F"] = "F" if scores.flags.f_contiguous else "C"
    flat = scores.ravel(layout)
    wanted = ~np.isnan(flat)
    if among is not None:
        wanted &= np.broadcast_to(among, scores.shape).ravel(layout)

    def positions(cells: Ints) -> tuple[Ints, Ints]:
        rows, columns = np.unravel_index(cells, scores.shape, layout)
        return rows, columns

    if top is None or top >= np.count_nonzero(wanted):
        cells = np.flatnonzero(wanted)
    else:
        cells = _best(flat, wanted, top, lambda cells: tie_breaks(*positions(cells)))
    cells = cells[np.argsort(tie_breaks(*positions(cells)))]
    return positions(cells[np.argsort(-flat[cells], kind="stable")])


def _spans(size: int) -> Iterator[slice]:
    return (slice(start, start + _CELLS_AT_ONCE) for start in range(0, size, _CELLS_AT_ONCE))


def _best(flat: Array, wanted: Bools, top: int, tie_breaks: Callable[[Ints], Array]) -> Ints:
    cut = _nth_largest(flat, wanted, max(top, 1))
    above = np.flatnonzero(wanted & (flat > cut))
    room, tied, breaks, worst = top - len(above), above[:0], tie_breaks(above[:0]), None
    for span in _spans(len(flat)):
        more = span.start + np.flatnonzero(wanted[span] & (flat[span] == cut))
        if not len(more):
            continue
        more_breaks = tie_breaks(more)
        hopeful = slice(None) if worst is None else more_breaks < worst
        tied, breaks = np.r_[tied, more[hopeful]], np.r_[breaks, more_breaks[hopeful]]
        if len(tied) > 2 * room:
            order = np.argpartition(breaks, room)
            tied, breaks, worst = tied[order[:room]], breaks[order[:room]], breaks[order[room]]
    return np.r_[above, tied[np.argsort(breaks)[:room]]]


def _nth_largest(flat: Array, wanted: Bools, n: int) -> float:
    parts, cut = [], None
    for span in _spans(len(flat)):
        parts.append(flat[span][wanted[span] if cut is None else wanted[span] & (flat[span] > cut)])
        if sum(map(len, parts)) > 2 * n or span.stop >= len(flat):
            kept = np.concatenate(parts)
            kept.sort()  # `partition` is far slower where most scores are equal
            parts, cut = [kept[-n:]], kept[-n]
    return kept[-n]
